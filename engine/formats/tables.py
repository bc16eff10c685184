"""Tables of records and layers of hexes, as files hold them."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from engine.formats.text import Lines, in_order
from engine.grid.hexes import Grid
from engine.model.board import Layer
from engine.model.fields import Data
from engine.model.limits import BadInput
from engine.model.records import Record, Stored

R = TypeVar("R", bound=Record)

_CHARACTERS = b".123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+*"
"""One character for each value from 0 to 63."""
LAYER_VALUES = len(_CHARACTERS)
"""How many different values a layer in a file can hold."""

_VALUE_TO_CHARACTER = _CHARACTERS.ljust(256, b"?")
_CHARACTER_TO_VALUE = bytes(_CHARACTERS.find(byte) % 256 for byte in range(256))
"""A table for `bytes.translate`. A character that stands for no value gives 255."""


def write_stored(stored: Stored) -> Data:
    """A record as JSON. Its data and unknown keys come last and in order, so that equal records give equal bytes."""
    content = stored.model_dump(mode="json")
    free_form_keys = {"data", *(stored.model_extra or ())}
    for key in sorted(free_form_keys & content.keys()):
        content[key] = in_order(content.pop(key))
    return content


def write_table(records: Iterable[Record]) -> Lines:
    return Lines(map(write_stored, records))


def read_table(name: str, records: Sequence[R]) -> dict[str, R]:
    """The records by id. Two with one id are refused."""
    table: dict[str, R] = {}
    for index, record in enumerate(records):
        if record.id in table:
            raise BadInput(f"“{name}[{index}]” has the id “{record.id}”, which is already taken.")
        table[record.id] = record
    return table


def write_rows(layer: Layer) -> Lines:
    """A layer as a line of text for each row, with a character for each hex."""
    text = layer.tobytes().translate(_VALUE_TO_CHARACTER).decode()
    columns = layer.shape[1]
    return Lines(text[start : start + columns] for start in range(0, len(text), columns))


def read_rows(name: str, rows: Sequence[str], grid: Grid, values: int) -> Layer:
    """The layer in some rows of text, whose every value must be below `values`. No rows give a layer of zeros."""
    if not rows:
        return np.zeros(grid.shape, np.uint8)
    if len(rows) != grid.rows:
        raise BadInput(f"“{name}” has {len(rows)} rows, but the map has {grid.rows}.")
    for index, row in enumerate(rows):
        if len(row) != grid.columns:
            raise BadInput(f"Row {index} of “{name}” has {len(row)} hexes, but the map has {grid.columns} columns.")
    characters = "".join(rows).encode("ascii", "replace")
    layer = np.frombuffer(characters.translate(_CHARACTER_TO_VALUE), np.uint8).reshape(grid.shape)
    if layer.max() >= values:
        col, row_number = grid.hex(int((layer >= values).argmax()))
        raise BadInput(f"“{name}” has “{rows[row_number][col]}” at hex {col},{row_number}, which means nothing there.")
    return layer.copy()
