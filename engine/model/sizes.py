"""How much room a scenario's records take in a file, worked out without writing one."""

import json
from typing import NamedTuple

from pydantic_core import PydanticSerializationError

from engine.model.records import Record, Zone
from engine.model.scenario import BOARD_TABLES, SCENARIO_TABLES, Scenario
from engine.model.terrain import LAYERS

_BYTES_A_HEX = len("[1999, 1999], ")
_LINE_BYTES = 16
"""For a line's indent, quotes and end."""


class Size(NamedTuple):
    """Room in a file, by both the measures that are limited."""

    bytes: int
    parts: int
    """JSON objects and lists."""


def size_of(record: Record) -> Size:
    """A record's size in a file, or a little more."""
    if isinstance(record, Zone) and record.hexes:
        # A zone can have millions of hexes, and writing them out would take seconds.
        bare = size_of(record.model_copy(update={"hexes": ()}))
        return Size(bare.bytes + _BYTES_A_HEX * len(record.hexes), bare.parts + len(record.hexes))
    try:
        text = record.model_dump_json().encode()
    except PydanticSerializationError:
        # Half of a surrogate pair, which a file can hold and the quick encoder cannot.
        text = json.dumps(record.model_dump(mode="json")).encode()
    # A file has a space after each comma and colon, which the quick encoder leaves out.
    spaces = text.count(b",") + text.count(b":")
    parts = text.count(b"{") + text.count(b"[")
    return Size(len(text) + spaces + _LINE_BYTES, parts)


class ScenarioSize:
    """Measures a scenario again and again. A record that has not been replaced is measured only once."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._measured: dict[int, tuple[Record, Size]] = {}
        """By the record's identity. Holding the record keeps that from being reused."""

    def measure(self) -> Size:
        """The size of its records, and of its map with every layer in use."""
        scenario = self._scenario
        earlier = self._measured
        measured = {}
        for name in *BOARD_TABLES, *SCENARIO_TABLES, *scenario.lists:
            for record in scenario.table(name).values():
                identity = id(record)
                measured[identity] = earlier.get(identity) or (record, size_of(record))
        self._measured = measured
        sizes = [size for _, size in self._measured.values()]
        grid = scenario.board.grid
        layers = len(LAYERS) + len(scenario.painted)
        bytes_a_layer = grid.size + _LINE_BYTES * grid.rows
        record_bytes = sum(size.bytes for size in sizes)
        return Size(layers * bytes_a_layer + record_bytes, sum(size.parts for size in sizes))
