"""The ids of the records that a sheet's rows become."""

from collections.abc import Iterator

from engine.formats.sheets.lines import Line
from engine.formats.sheets.values import as_cell
from engine.model.records import fresh_ids
from engine.model.scenario import Scenario


def _stated_id(line: Line) -> str | None:
    """The id in a row's Id cell, or in its Details if those hold the same one more exactly."""
    exact = line.details.get("id")
    if isinstance(exact, str) and as_cell(exact) == line["id"]:
        return exact
    return line["id"] or None


class RecordIds:
    """Hands out ids. A new one is never that of another row, nor of a formation or unit in the scenario."""

    def __init__(self, lines: list[Line], scenario: Scenario) -> None:
        self._reserved = {line["id"] for line in lines if line.table} | {*scenario.formations, *scenario.units}
        self._unused: dict[str, Iterator[str]] = {}
        self._claimed: set[tuple[str, str]] = set()

    def new(self, table: str) -> str:
        if table not in self._unused:
            self._unused[table] = fresh_ids(self._reserved, table[0])
        return next(self._unused[table])

    def for_line(self, table: str, line: Line) -> str:
        """The id for a row's record. Only a row that says what it is keeps its id, and a copied row gets a new one."""
        id = _stated_id(line)
        if not line.table:
            line.kept.add("id")
            id = self.new(table)
        elif id is None or (table, id) in self._claimed:
            id = self.new(table)
        self._claimed.add((table, id))
        return id
