"""The field types that records and rulesets share, and a description of any model's fields.

Forms, checks and templates all work from the description, so a ruleset needs no editor code.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from engine.grid.hexes import Hex
from engine.model.words import titled

Data = dict[str, Any]
"""Plain JSON values by name."""

NOT_IN_FORMS = {"id", "data", "doubts", "symbol_code"}
"""The parts of a record that a designer does not fill in, or that its ruleset describes."""

Path = tuple[str | int, ...]
"""The keys and indices that lead to a part of a stored value."""

Kind = Literal[
    "switch", "whole", "decimal", "text", "prose", "colour", "choice", "hex", "direction", "reference",
    "group", "list", "schedule", "table", "environment", "moment",
]  # fmt: skip


@dataclass(frozen=True)
class Is:
    """Marks a field as one of the shared types that its Python type does not reveal."""

    kind: Kind


@dataclass(frozen=True)
class RefersTo:
    """Marks a field as the id of a record in one of the scenario's tables.

    On a table of rows, it means that each such record may be given a row too.
    """

    table: str


@dataclass(frozen=True)
class Within:
    """A range that is reported as a Problem but, unlike pydantic's, never stops a file from opening."""

    low: float
    high: float


@dataclass(frozen=True)
class Unset:
    """What an optional field means when it is left empty."""

    meaning: str


@dataclass(frozen=True)
class Sheet:
    """Marks a table, a schedule or a list of lists as edited in a grid. A list of lists needs both sets of titles."""

    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()


Direction = Annotated[int, Is("direction"), Within(0, 5)]
Prose = Annotated[str, Is("prose")]
Colour = Annotated[str, Is("colour")]
UnitId = Annotated[str, RefersTo("units")]
SideId = Annotated[str, RefersTo("sides")]
CountryId = Annotated[str, RefersTo("countries")]
FormationId = Annotated[str, RefersTo("formations")]
ZoneId = Annotated[str, RefersTo("zones")]
ObjectiveId = Annotated[str, RefersTo("objectives")]
GoalId = Annotated[str, RefersTo("goals")]
Moment = Annotated[str, Is("moment")]
"""A date and time, as `1944-06-06 06:30`."""
PER_TURN = Is("schedule")
"""Marks a list as having a value for each turn."""


class Declared(BaseModel):
    """The base of everything that a ruleset declares. It reads stored data, which keeps any keys that it ignores."""

    model_config = ConfigDict(frozen=True, extra="ignore", allow_inf_nan=False)


Model = TypeVar("Model", bound=Declared)


def read_or_default(model: type[Model], data: Data) -> Model:
    """Stored data as its model or, while it has an error that the checks will report, the defaults."""
    try:
        return model.model_validate(data)
    except ValidationError:
        return model()


def number(default: int, title: str, low: int, high: int, help: str = "") -> Any:
    """Declare a whole-number field."""
    return Field(default=default, title=title, ge=low, le=high, description=help)


def optional(meaning: str, low: int, high: int) -> Any:
    """The marks of a whole number that may be left unset: `Annotated[int | None, optional(...)]`."""
    marks = Field(ge=low, le=high)
    marks.metadata.append(Unset(meaning))
    return marks


def percent(default: int, title: str, help: str = "") -> Any:
    """Declare a whole-number field from 0 to 100."""
    return number(default, f"{title} (%)", 0, 100, help)


@dataclass(frozen=True)
class Spec:
    """The description of one field. A group has `fields`; a list, schedule or table has an `item`."""

    kind: Kind
    name: str = ""
    title: str = ""
    help: str = ""
    default: Any = None
    unset: str | None = None
    """What leaving the field empty means, or None if it must have a value."""
    low: float | None = None
    high: float | None = None
    most: int | None = None
    """The greatest length of a list or text."""
    choices: tuple[str, ...] = ()
    table: str = ""
    """The scenario's table that it refers to."""
    fields: tuple["Spec", ...] = ()
    item: "Spec | None" = None
    sheet: Sheet | None = None
    one_of: bool = False
    """Whether it is a group of which just one field is set."""

    def allows(self, figure: float) -> bool:
        """Whether a number is within the field's range. With no range, any is."""
        return self.low is None or self.high is None or self.low <= figure <= self.high

    def only(self, *names: str) -> "Spec":
        """This group with just the named fields, in that order."""
        by_name = {field.name: field for field in self.fields}
        return replace(self, fields=tuple(by_name[name] for name in names))


_PLAIN_KINDS: dict[Any, Kind] = {bool: "switch", int: "whole", float: "decimal", str: "text", Hex: "hex", Any: "text"}


def _with_marks(spec: Spec, marks: Iterable[Any]) -> Spec:
    """A description, amended by the marks of an `Annotated` type: ours, and pydantic's constraints."""
    for mark in marks:
        if isinstance(mark, Is):
            # Of the marked kinds, only a schedule has items.
            item = spec.item if mark.kind == "schedule" else None
            spec = replace(spec, kind=mark.kind, item=item)
        elif isinstance(mark, RefersTo):
            kind: Kind = "table" if spec.kind == "table" else "reference"
            spec = replace(spec, kind=kind, table=mark.table)
        elif isinstance(mark, Within):
            spec = replace(spec, low=mark.low, high=mark.high)
        elif isinstance(mark, Sheet):
            spec = replace(spec, sheet=mark)
        elif isinstance(mark, Unset):
            spec = replace(spec, unset=mark.meaning)
        elif hasattr(mark, "metadata"):
            # A pydantic `Field` holds marks of its own.
            spec = _with_marks(spec, mark.metadata)
        else:
            low = getattr(mark, "ge", spec.low)
            high = getattr(mark, "le", spec.high)
            most = getattr(mark, "max_length", spec.most)
            spec = replace(spec, low=low, high=high, most=most)
    return spec


def _describe_type(annotation: Any) -> Spec:
    origin = get_origin(annotation)
    arguments = get_args(annotation)
    if origin is Annotated:
        bare_type, *marks = arguments
        return _with_marks(_describe_type(bare_type), marks)
    if origin in (Union, UnionType):
        # The only union that a field may have is of one type with None.
        (bare_type,) = (argument for argument in arguments if argument is not NoneType)
        return replace(_describe_type(bare_type), unset="None")
    if origin is Literal:
        return Spec("choice", choices=arguments)
    if origin in (list, tuple):
        return Spec("list", item=_describe_type(arguments[0]))
    if origin is dict:
        _, value_type = arguments
        return Spec("table", item=_describe_type(value_type))
    if annotation in _PLAIN_KINDS:
        return Spec(_PLAIN_KINDS[annotation])
    return describe(annotation)


def _describe_field(name: str, info: FieldInfo) -> Spec:
    spec = _with_marks(_describe_type(info.annotation), info.metadata)
    default = None if info.is_required() else to_jsonable_python(info.get_default(call_default_factory=True))
    return replace(spec, name=name, title=info.title or titled(name), help=info.description or "", default=default)


@cache
def describe(model: type[BaseModel]) -> Spec:
    """A model as a group of fields. Those of `NOT_IN_FORMS` are not among them."""
    fields = tuple(_describe_field(name, info) for name, info in model.model_fields.items() if name not in NOT_IN_FORMS)
    title = model.model_config.get("title") or ""
    return Spec("group", title=title, fields=fields, one_of=hasattr(model, "one_of"))


def read_moment(text: str) -> datetime | None:
    """A stored `Moment`, or None if it is none."""
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        return None


def is_hex(value: Any) -> bool:
    """Whether a stored value has the shape of a hex."""
    return isinstance(value, list | tuple) and [type(part) for part in value] == [int, int]


def parts(spec: Spec, value: Any) -> Iterator[tuple[str | int, Spec, Any]]:
    """The parts of a stored value that fit its description, each with its key and its own description."""
    if spec.kind == "group" and isinstance(value, Mapping):
        for field in spec.fields:
            if field.name in value:
                yield field.name, field, value[field.name]
    elif spec.item and spec.kind == "table" and isinstance(value, Mapping):
        for key, part in value.items():
            yield key, spec.item, part
    elif spec.item and spec.kind != "table" and isinstance(value, list | tuple):
        for index, part in enumerate(value):
            yield index, spec.item, part


def walk(spec: Spec, value: Any, path: Path = ()) -> Iterator[tuple[Path, Spec, Any]]:
    """A stored value and everything inside it, each with its path and its description."""
    yield path, spec, value
    if spec.fields or spec.item:
        for key, part_spec, part in parts(spec, value):
            yield from walk(part_spec, part, (*path, key))


def references(model: type[BaseModel], data: Data) -> Iterator[tuple[str, str]]:
    """The table and id of every record that the data refers to."""
    for _, spec, value in walk(describe(model), data):
        if spec.kind == "reference" and isinstance(value, str):
            yield spec.table, value


def referenced_tables(spec: Spec) -> set[str]:
    """The tables that a value of some description can refer to."""
    if spec.kind == "reference":
        return {spec.table}
    part_specs = [spec.item] if spec.item else spec.fields
    return {table for part_spec in part_specs for table in referenced_tables(part_spec)}


def path_title(spec: Spec, path: Path) -> str:
    """Where a path leads, in the words of the form."""
    titles = []
    for key in path:
        part_spec = spec.item or next((field for field in spec.fields if field.name == key), None)
        if part_spec is None:
            break
        if part_spec.title:
            titles.append(part_spec.title)
        elif isinstance(key, str):
            titles.append(titled(key))
        else:
            titles.append(str(key + 1))
        spec = part_spec
    return " › ".join(titles)
