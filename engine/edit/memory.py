"""Roughly how much memory an edit holds, so that the undo history can be bounded."""

from dataclasses import fields, is_dataclass

import numpy as np

from engine.model.records import Record
from engine.model.sizes import size_of

_OBJECT_BYTES = 100
"""About what any Python object takes, apart from its contents."""
_MEMORY_PER_STORED_BYTE = 10
"""As Python objects, a record takes about ten times the room that it does in a file."""


def bytes_held(held: object) -> int:
    """The memory taken by an edit, or by anything within one."""
    if isinstance(held, np.ndarray):
        return _OBJECT_BYTES + held.nbytes
    if isinstance(held, Record):
        return _MEMORY_PER_STORED_BYTE * size_of(held).bytes
    if isinstance(held, dict):
        return _OBJECT_BYTES + sum(map(bytes_held, held.values()))
    if isinstance(held, list | tuple):
        return _OBJECT_BYTES + sum(map(bytes_held, held))
    if is_dataclass(held):
        return sum(bytes_held(getattr(held, field.name)) for field in fields(held))
    return _OBJECT_BYTES
