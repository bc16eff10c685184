"""A ruleset's force templates: nations with their units and formations, and the lists that those draw on."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from engine.disk.folders import bundled_folder, pack_folders, toml_files, user_folder
from engine.disk.reading import errors_from, read_toml
from engine.disk.versions import upgraded_by_hand
from engine.edit.transfers import repointed
from engine.model.fields import Data, describe, references
from engine.model.limits import BadInput
from engine.model.records import Entry, Formation, Unit
from engine.model.scenario import Scenario
from engine.model.schema import Schema

Edge = Literal["north", "east", "south", "west"]


def chronological(period: str) -> tuple[int, str]:
    return int(year[0]) if (year := re.search(r"\d{4}", period)) else 9999, period


class _Template(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")
    name: str


class UnitTemplate(_Template):
    data: Data = Field(default_factory=dict)


class FormationTemplate(_Template):
    units: tuple[str, ...] = ()
    formations: tuple[str, ...] = ()
    """Subordinates, which must come earlier in the file."""
    data: Data = Field(default_factory=dict)
    """What it carries, where that differs from its nation's standard."""
    draw: int = Field(default=0, ge=0)
    """How likely random forces are to pick it, beside the nation's other formations."""
    supports: bool = False
    """Whether it stays behind the line."""


class Nation(_Template):
    """One nation in one period."""

    period: str
    generic: bool = False
    """Whether it serves any country, and so lends none its name."""
    opponents: dict[str, Edge] = Field(default_factory=dict)
    """The nations that it really faced, each with the edge of the map from which this one comes against it."""
    standard: Data = Field(default_factory=dict)
    """What its formations carry at first."""
    country: Data = Field(default_factory=dict)
    """What a country takes on when it is given this nation."""
    units: dict[str, UnitTemplate]
    formations: dict[str, FormationTemplate] = Field(default_factory=dict)
    lists: dict[str, dict[str, UnitTemplate]] = Field(default_factory=dict)
    """Rows of the ruleset's lists that only this file uses, as a scenario stores them."""

    @property
    def title(self) -> str:
        return f"{self.name} · {self.period}"

    def roster(self, formation: str) -> list[UnitTemplate]:
        """Every unit of a formation template, at any depth."""
        template = self.formations[formation]
        below = [unit for part in template.formations for unit in self.roster(part)]
        return [self.units[key] for key in template.units] + below


def read_nation(content: Data) -> Nation:
    return Nation.model_validate(upgraded_by_hand("nation", content))


@dataclass
class Catalogue:
    nations: dict[str, Nation] = field(default_factory=dict)
    lists: dict[str, dict[str, Entry]] = field(default_factory=dict)
    bundled_nations: set[str] = field(default_factory=set)
    bundled_rows: set[tuple[str, str]] = field(default_factory=set)
    """By list and id. Every player has these rows and nations, so no pack need carry them."""
    faults: list[str] = field(default_factory=list)
    """A message for each file that could not be read."""
    outfit: Callable[[Scenario, Formation, Unit], Unit] = lambda scenario, formation, unit: unit
    """What the rules make of a unit that a designer raises into a formation."""

    def home_edge(self, scenario: Scenario) -> Edge | None:
        """Where the first side comes from, if its nation really faced the second's."""
        nations = [
            [country.nation for country in scenario.countries.values() if country.side == side]
            for side in scenario.sides
        ]
        fronts = (self.nations[own].opponents for own in (nations[0] if nations else ()) if own in self.nations)
        return next((front[enemy] for front in fronts for enemy in nations[-1] if enemy in front), None)

    @contextmanager
    def reading(self, path: Path) -> Iterator[None]:
        try:
            with errors_from(path):
                yield
        except BadInput as fault:
            self.faults.append(str(fault))


@dataclass
class _Source:
    """What one folder of templates holds: a pack's, the bundled one or the designer's own."""

    rows: dict[tuple[str, str], Entry] = field(default_factory=dict)
    """By list and id."""
    nations: dict[Path, Nation] = field(default_factory=dict)


def read_catalogue(ruleset: str, schema: Schema, rate: Callable[[str, Data], Data]) -> Catalogue:
    """Read `oob_templates/RULESET/`. `rate` turns a list's row, as written there, into what a scenario stores.

    The designer's own templates replace bundled ones of the same name. A pack's replace nothing.
    """
    catalogue = Catalogue(lists={name: {} for name in schema.lists})
    homes = [pack / "oob_templates" for pack in pack_folders()]
    homes += [bundled_folder("oob_templates"), user_folder() / "oob_templates"]
    *packs, bundled, own = sources = [_read_source(home / ruleset, schema, rate, catalogue) for home in homes]
    packs = [_kept_apart(pack, sources, schema) for pack in packs]
    for source in *packs, bundled, own:
        for (name, id), entry in source.rows.items():
            catalogue.lists.setdefault(name, {})[id] = entry
    for source in *packs, bundled, own:
        for path, nation in source.nations.items():
            with catalogue.reading(path):
                _check(nation, schema, catalogue)
                key = path.stem
                if source is not bundled and source is not own and catalogue.nations.get(key, nation) != nation:
                    key = f"{key}-{_mark(nation)}"
                catalogue.nations[key] = nation
    catalogue.bundled_rows = bundled.rows.keys() - own.rows.keys()
    catalogue.bundled_nations = {path.stem for path in bundled.nations} - {path.stem for path in own.nations}
    return catalogue


def _read_source(folder: Path, schema: Schema, rate: Callable[[str, Data], Data], catalogue: Catalogue) -> _Source:
    """A file that cannot be read goes among the catalogue's faults."""
    source = _Source()
    for name, model in schema.lists.items():
        for path in toml_files(folder / name):
            with catalogue.reading(path):
                for id, row in upgraded_by_hand("list", read_toml(path)).items():
                    with errors_from(f"[{id}]"):
                        named = Entry.model_validate({"id": id, **row} if isinstance(row, dict) else row)
                        data = model.model_validate(rate(name, named.model_extra or {})).model_dump(mode="json")
                    source.rows[name, id] = Entry(id=id, name=named.name, data=data)
    for path in toml_files(folder / "nations"):
        with catalogue.reading(path):
            nation = read_nation(read_toml(path))
            for name, rows in nation.lists.items():
                for id, template in rows.items():
                    with errors_from(f"[lists.{name}.{id}]"):
                        data = schema.model(name).model_validate(template.data).model_dump(mode="json")
                    source.rows[name, id] = Entry(id=id, name=template.name, data=data)
            source.nations[path] = nation
    return source


def _mark(content: BaseModel) -> str:
    return hashlib.sha256(content.model_dump_json().encode()).hexdigest()[:8]


def _kept_apart(pack: _Source, sources: list[_Source], schema: Schema) -> _Source:
    """A pack whose templates use an id of their own for each row that another source defines differently."""
    renamed: dict[str, dict[str, str]] = {}
    for (name, id), entry in pack.rows.items():
        if any(other.rows.get((name, id), entry) != entry for other in sources):
            renamed.setdefault(name, {})[id] = f"{id}-{_mark(entry)}"
    # The first id stays in use too, since the designer's own templates may refer to it.
    apart = _Source(dict(pack.rows))
    for (name, id), entry in pack.rows.items():
        new_id = renamed.get(name, {}).get(id, id)
        apart.rows[name, new_id] = entry.but(
            id=new_id, data=repointed(describe(schema.model(name)), entry.data, renamed)
        )
    for path, nation in pack.nations.items():
        units = {
            key: unit.model_copy(update={"data": repointed(describe(schema.model("units")), unit.data, renamed)})
            for key, unit in nation.units.items()
        }
        apart.nations[path] = nation.model_copy(update={"units": units})
    return apart


def _check(nation: Nation, schema: Schema, catalogue: Catalogue) -> None:
    with errors_from("[country]"):
        schema.model("countries").model_validate(nation.country)
    with errors_from("[standard]"):
        schema.model("formations").model_validate(nation.standard)
    for key, unit in nation.units.items():
        with errors_from(f"[units.{key}]"):
            schema.model("units").model_validate(unit.data)
            for table, id in references(schema.model("units"), unit.data):
                if id not in catalogue.lists.get(table, [id]):
                    raise BadInput(f"There is no “{id}” in the {table} list.")
    earlier: set[str] = set()
    for key, formation in nation.formations.items():
        missing = [unit for unit in formation.units if unit not in nation.units]
        missing += [part for part in formation.formations if part not in earlier]
        if missing:
            raise BadInput(f"[formations.{key}]: “{missing[0]}” is not defined above it.")
        earlier.add(key)
