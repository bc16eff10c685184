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

SIGNS = b".123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+*"
"""One character for each value from 0 to 63."""

_WRITE = SIGNS.ljust(256, b"?")
_READ = bytes(SIGNS.find(byte) % 256 for byte in range(256))


def write_stored(stored: Stored) -> Data:
    content = stored.model_dump(mode="json")
    for key in sorted({"data", *(stored.model_extra or ())} & content.keys()):
        content[key] = in_order(content.pop(key))
    return content


def write_table(records: Iterable[Record]) -> Lines:
    return Lines(map(write_stored, records))


def read_table(name: str, records: Sequence[R]) -> dict[str, R]:
    table: dict[str, R] = {}
    for index, record in enumerate(records):
        if table.setdefault(record.id, record) is not record:
            raise BadInput(f"“{name}[{index}]” has the id “{record.id}”, which is already taken.")
    return table


def write_rows(layer: Layer) -> Lines:
    text = layer.tobytes().translate(_WRITE).decode()
    columns = layer.shape[1]
    return Lines(text[start : start + columns] for start in range(0, len(text), columns))


def read_rows(name: str, rows: Sequence[str], grid: Grid, values: int) -> Layer:
    """A layer whose every value is below `values`. No rows at all is a layer of zeros."""
    if not rows:
        return np.zeros(grid.shape, np.uint8)
    if len(rows) != grid.rows:
        raise BadInput(f"“{name}” has {len(rows)} rows, but the map has {grid.rows}.")
    for index, row in enumerate(rows):
        if len(row) != grid.columns:
            raise BadInput(f"Row {index} of “{name}” has {len(row)} hexes, but the map has {grid.columns} columns.")
    layer = np.frombuffer("".join(rows).encode("ascii", "replace").translate(_READ), np.uint8).reshape(grid.shape)
    if layer.max() >= values:
        col, row_number = grid.hex(int((layer >= values).argmax()))
        raise BadInput(f"“{name}” has “{rows[row_number][col]}” at hex {col},{row_number}, which means nothing there.")
    return layer.copy()
