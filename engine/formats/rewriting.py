"""Writing one scenario over and over, at little more than the cost of what has changed."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from engine.formats import text
from engine.formats.files import with_heading
from engine.formats.scenarios import write_scenario
from engine.formats.tables import write_stored
from engine.model.records import Unit
from engine.model.scenario import Scenario


class _WrittenUnit(NamedTuple):
    unit: Unit
    line: str


class Rewriter:
    """Writes a scenario, and remembers the line of each unit for the next time.

    Units are most of the work, and they are immutable, so each keeps its line until it is swapped for another.
    """

    def __init__(self) -> None:
        self._written: dict[str, _WrittenUnit] = {}

    def _write_unit(self, unit: Unit) -> _WrittenUnit:
        written = self._written.get(unit.id)
        if written and written.unit is unit:
            return written
        return _WrittenUnit(unit, text.compact(write_stored(unit)))

    def cache_units(self, units: dict[str, Unit]) -> None:
        """Work out the lines of these units, and forget those of any others."""
        self._written = {id: self._write_unit(unit) for id, unit in units.items()}

    def to_bytes(self, scenario: Scenario) -> bytes:
        """The same bytes as a save would write."""
        self.cache_units(scenario.units)
        # One unit is left in, to keep the table's place in the file.
        first_unit = dict(islice(scenario.units.items(), 1))
        body = write_scenario(replace(scenario, units=first_unit))
        if scenario.units:
            body["units"] = text.Encoded(written.line for written in self._written.values())
        return with_heading("scenario", body)
