"""Saving a game's state by declared keys, so that stored games outlive any renaming in the code."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, get_type_hints

from pydantic import TypeAdapter, ValidationError

from engine.model.fields import Data
from engine.model.limits import BadInput

_SCALARS = frozenset({int, bool, str, float, type(None)})
_MISSING = object()


class DamagedPosition(BadInput):
    """A stored value that the rules could not have written. `place` is the keys that lead to it."""

    def __init__(self, cause: str, place: tuple[str, ...] = ()) -> None:
        super().__init__(cause, place)
        self.cause = cause
        self.place = place

    def __str__(self) -> str:
        return f"The saved position is damaged at “{'.'.join(self.place)}”: {self.cause}."


@contextmanager
def _within(key: object) -> Iterator[None]:
    """Add a key to the place of any damage that is found inside."""
    try:
        yield
    except DamagedPosition as damage:
        raise DamagedPosition(damage.cause, (str(key), *damage.place)) from None
    except ValidationError as failure:
        first = failure.errors()[0]
        raise DamagedPosition(first["msg"].lower(), (str(key), *map(str, first["loc"]))) from None
    except (LookupError, ValueError):
        raise DamagedPosition("it does not fit the scenario", (str(key),)) from None


class Codec:
    """Turns one attribute into plain JSON and back."""

    def dump(self, value: Any) -> Any:
        raise NotImplementedError

    def load(self, stored: Any, fresh: Any, root: Any) -> Any:
        """The attribute's value. `fresh` is what it is in a new game, and `root` is the whole state being loaded."""
        raise NotImplementedError


class Typed(Codec):
    """A value of a type that pydantic can check. Tuples and sets are stored as lists, and dataclasses as objects."""

    def __init__(self, kind: Any) -> None:
        self._kind = kind

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self._kind)

    def dump(self, value: Any) -> Any:
        # Most values are scalars, and a big game saves hundreds of thousands of them in every turn.
        if type(value) in _SCALARS:
            return value
        return self._adapter.dump_python(value, mode="json")

    def load(self, stored: Any, fresh: Any, root: Any) -> Any:
        if type(stored) is self._kind:
            return stored
        return self._adapter.validate_python(stored)


class Converted(Codec):
    """A value that is stored as one of another type. `read` is given that, once checked, and the whole state."""

    def __init__(self, stored_as: Any, write: Callable[[Any], Any], read: Callable[[Any, Any], Any]) -> None:
        self._stored_as = Typed(stored_as)
        self._write = write
        self._read = read

    def dump(self, value: Any) -> Any:
        return self._stored_as.dump(self._write(value))

    def load(self, stored: Any, fresh: Any, root: Any) -> Any:
        return self._read(self._stored_as.load(stored, None, root), root)


CELL_SET = Converted(list[int], sorted, lambda cells, _: set(cells))
"""A set of cells, stored in order so that the same game gives the same bytes."""


class Part(Codec):
    """A `Saveable`, which is loaded in place. With `as_row` it is stored as a list of its values, without keys."""

    def __init__(self, as_row: bool = False) -> None:
        self._as_row = as_row

    def dump(self, value: "Saveable") -> Any:
        stored = value.snapshot()
        return list(stored.values()) if self._as_row else stored

    def load(self, stored: Any, fresh: "Saveable", root: Any) -> Any:
        if self._as_row:
            keys = [field.key for field in fresh._fields()]
            stored = dict(zip(keys, _require(stored, list), strict=True))
        _load(fresh, stored, root)
        return fresh


class Each(Codec):
    """A list or dictionary that always has the same members, such as one for each side or for each unit."""

    def __init__(self, member: Codec) -> None:
        self._member = member

    def dump(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._member.dump(member) for key, member in value.items()}
        return [self._member.dump(member) for member in value]

    def load(self, stored: Any, fresh: Any, root: Any) -> Any:
        if len(_require(stored, type(fresh))) != len(fresh):
            raise DamagedPosition(f"it has {len(stored)} entries, and should have {len(fresh)}")
        keys = list(fresh) if isinstance(fresh, dict) else range(len(fresh))
        for key in keys:
            with _within(key):
                fresh[key] = self._member.load(stored[key], fresh[key], root)
        return fresh


class Made(Codec):
    """A list of `Saveable`s that come and go. `make` gives a fresh one, from what is stored and the whole state."""

    def __init__(self, make: Callable[[Data, Any], "Saveable"]) -> None:
        self._make = make

    def dump(self, value: Any) -> Any:
        return [member.snapshot() for member in value]

    def load(self, stored: Any, fresh: Any, root: Any) -> Any:
        members = []
        for place, entry in enumerate(_require(stored, list)):
            with _within(place):
                member = self._make(_require(entry, dict), root)
                _load(member, entry, root)
            members.append(member)
        return members


@dataclass(frozen=True)
class Saved:
    """One stored value. A game that was saved without it keeps what a new game starts with."""

    key: str
    """Its name in the file, which must never change. `now.turn` is the key `turn` inside the key `now`."""
    codec: Any = None
    """A `Codec` or a type. With neither, the class's annotation of the attribute is its type."""
    attribute: str = ""
    """Its name in the code, if that is not the key. It may have dots, and may be a property."""
    unless_empty: bool = False
    """Whether to leave it out while it is empty or zero, so that games which never use it are stored as before."""


class _Field(NamedTuple):
    """A `Saved`, made ready for use."""

    outer_keys: list[str]
    key: str
    codec: Codec
    get: Callable[[Any], Any]
    attribute: str
    unless_empty: bool


class Saveable:
    """Something whose class lists what it stores, in `SAVED`. A bare key there is short for `Saved(key)`."""

    __slots__ = ()
    SAVED: ClassVar[tuple[Saved | str, ...]] = ()

    def snapshot(self) -> Data:
        """All that it stores, as plain JSON that shares nothing with it."""
        snapshot: Data = {}
        for field in self._fields():
            stored = field.codec.dump(field.get(self))
            if field.unless_empty and not stored:
                continue
            holder = snapshot
            for key in field.outer_keys:
                holder = holder.setdefault(key, {})
            holder[field.key] = stored
        return snapshot

    def restore(self, snapshot: Data) -> None:
        """Make a fresh object as a snapshot has it. Raises `DamagedPosition`, which names any bad value."""
        _load(self, deepcopy(snapshot), self)

    def after_restore(self) -> None:
        """Work out again whatever follows from the stored values."""

    @classmethod
    @cache
    def _fields(cls) -> list[_Field]:
        fields = []
        for entry in cls.SAVED:
            saved = Saved(entry) if isinstance(entry, str) else entry
            attribute = saved.attribute or saved.key
            codec = saved.codec or get_type_hints(cls)[attribute]
            if not isinstance(codec, Codec):
                codec = Typed(codec)
            *outer_keys, key = saved.key.split(".")
            fields.append(_Field(outer_keys, key, codec, attrgetter(attribute), attribute, saved.unless_empty))
        return fields


def _require(stored: Any, kind: type) -> Any:
    if not isinstance(stored, kind):
        raise DamagedPosition(f"it should be {'a list' if kind is list else 'an object'}")
    return stored


def _load(target: Saveable, snapshot: Any, root: Any) -> None:
    _require(snapshot, dict)
    for field in target._fields():
        with _within(".".join([*field.outer_keys, field.key])):
            holder = snapshot
            for key in field.outer_keys:
                holder = _require(holder.get(key, {}), dict)
            stored = holder.get(field.key, _MISSING)
            if stored is not _MISSING:
                _assign(target, field.attribute, field.codec.load(stored, field.get(target), root))
    target.after_restore()


def _assign(target: object, attribute: str, value: Any) -> None:
    *outer, name = attribute.split(".")
    for part in outer:
        target = getattr(target, part)
    setattr(target, name, value)
