"""The formations that a sheet's rows name, but that have no rows of their own."""

from engine.formats.sheets.ids import RecordIds
from engine.formats.sheets.lines import Line
from engine.formats.sheets.values import uncited
from engine.model.fields import Data
from engine.model.records import Formation
from engine.model.scenario import Scenario
from engine.play.ruleset import Ruleset


def national_standard(forces: Scenario, ruleset: Ruleset, country: str) -> Data:
    """The values that a country's nation gives to its formations, if it has a nation."""
    owner = forces.countries.get(country)
    nation = ruleset.catalogue.nations.get(owner.nation if owner else "")
    return nation.standard if nation else {}


class ImpliedFormations:
    """Adds each such formation to the forces when it is first named."""

    def __init__(self, forces: Scenario, ruleset: Ruleset, ids: RecordIds) -> None:
        self._forces = forces
        self._ruleset = ruleset
        self._ids = ids
        self._added: dict[tuple[str, str | None, str], str] = {}
        """The id of each, by its country, its parent and its name."""

    def named(self, name: str, country: str, parent: str | None) -> str:
        """The id of the formation of a name, within a country and a parent."""
        key = country, parent, " ".join(name.casefold().split())
        if key not in self._added:
            id = self._ids.new("formations")
            data = self._ruleset.schema.blank("formations") | national_standard(self._forces, self._ruleset, country)
            self._forces.formations[id] = Formation(id=id, name=name, country=country, parent=parent, data=data)
            self._added[key] = id
        return self._added[key]

    def lowest_of(self, line: Line, country: str) -> str | None:
        """The id of the lowest formation that a row's echelons and its parent cell name, or None if they name none."""
        names = list(line.path)
        if line["parent"]:
            names.append(uncited(line["parent"]).name)
        parent = None
        for name in names:
            parent = self.named(name, country, parent)
        return parent
