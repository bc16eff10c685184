"""Writing one scenario over and over, at little more than the cost of what has changed."""

from dataclasses import replace
from itertools import islice

from engine.disk.versions import heading
from engine.formats import text
from engine.formats.scenarios import write_scenario
from engine.formats.tables import write_stored
from engine.model.records import Unit
from engine.model.scenario import Scenario


class Rewriter:
    """Units are most of the work, and they are immutable, so each keeps its line until it is swapped for another."""

    def __init__(self) -> None:
        self._written: dict[str, tuple[Unit, str]] = {}

    def _line(self, unit: Unit) -> tuple[Unit, str]:
        written = self._written.get(unit.id)
        return written if written and written[0] is unit else (unit, text.compact(write_stored(unit)))

    def learn(self, units: dict[str, Unit]) -> None:
        self._written = {id: self._line(unit) for id, unit in units.items()}

    def to_bytes(self, scenario: Scenario) -> bytes:
        """The same bytes as a save would write. One unit is left in, to keep the table's place in the file."""
        self.learn(scenario.units)
        top = heading("scenario")
        body = write_scenario(replace(scenario, units=dict(islice(scenario.units.items(), 1))))
        if scenario.units:
            body["units"] = text.Encoded(line for _, line in self._written.values())
        return text.to_bytes(top | body | top)
