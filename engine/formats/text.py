"""JSON that diffs well and is read with care."""

import json
import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from engine.disk.encodings import decode
from engine.disk.reading import read_bytes, read_toml
from engine.model.fields import Data
from engine.model.limits import JSON_PARTS, BadInput

_DEEPEST = 64
_NESTING = dict, list, tuple
_NOT_BRACKETS = bytes(set(range(256)) - set(b"{}[]"))
_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)', re.DOTALL)


class Lines(list[Any]):
    """A list that is written with one item to a line."""


class Encoded(Lines):
    """Lines whose items are JSON text already."""


def in_order(value: Any) -> Any:
    """The same data with the keys of every object sorted, so that equal content gives equal bytes."""
    if isinstance(value, dict):
        return {key: in_order(part) if isinstance(part := value[key], _NESTING) else part for key in sorted(value)}
    return [in_order(item) for item in value] if isinstance(value, _NESTING) else value


compact = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def _laid_out(value: Any, indent: str) -> str:
    inner = indent + "  "
    if isinstance(value, Lines) and value:
        items = f",\n{inner}".join(value if isinstance(value, Encoded) else map(compact, value))
        return f"[\n{inner}{items}\n{indent}]"
    if isinstance(value, dict) and (not indent or any(isinstance(part, dict | Lines) for part in value.values())):
        lines = (f"{inner}{compact(key)}: {_laid_out(part, inner)}" for key, part in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    return compact(value)


def to_bytes(content: Data) -> bytes:
    return (_laid_out(content, "") + "\n").encode("utf-8", "backslashreplace")


def _object(pairs: list[tuple[str, Any]]) -> Data:
    content = dict(pairs)
    if len(content) < len(pairs):
        keys = [key for key, _ in pairs]
        twice = next(key for key in content if keys.count(key) > 1)
        raise BadInput(f"The key “{twice}” appears twice in one object.")
    return content


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise BadInput(f"“{text}” is not a number that can be stored.")
    return number


def _check_shape(text: str, deepest: int) -> None:
    """Before it is parsed, since its objects take many times the memory of its text."""
    if text.count("{") + text.count("[") > JSON_PARTS:
        raise BadInput(f"It has over {JSON_PARTS:,} objects and lists, which is the limit.")
    bare = _STRING.sub("", text).encode("ascii", "ignore").translate(None, _NOT_BRACKETS)
    brackets = np.frombuffer(bare, np.uint8)[: 2 * JSON_PARTS] | 0x20
    if len(brackets) and np.cumsum(ord("|") - brackets.astype(np.int32)).max() > deepest:
        raise BadInput(f"Its contents are nested more than {deepest} deep.")


def from_bytes(raw: bytes, expected: str = "a Hexfront file") -> Data:
    return parse(decode(raw).text, expected)


def parse(text: str, expected: str, deepest: int = _DEEPEST) -> Data:
    """The object that some JSON holds. `expected` says what kind of file was wanted, for the refusal."""
    if not text.strip():
        raise BadInput("The file is empty.")
    _check_shape(text, deepest)
    try:
        content = json.loads(text, object_pairs_hook=_object, parse_float=_finite, parse_constant=_finite)
    except json.JSONDecodeError as failure:
        cause = (
            "the file is cut short" if failure.pos >= len(text.rstrip()) else failure.msg.removesuffix(" at").lower()
        )
        raise BadInput(f"Line {failure.lineno}, column {failure.colno} is not valid JSON: {cause}.") from None
    except ValueError:
        raise BadInput("It holds a number that is too long to read.") from None
    if not isinstance(content, dict):
        raise BadInput(f"It is JSON, but not {expected}, which starts with “{{”.")
    return content


def read_settings(path: Path) -> Data:
    """A file that a designer may have written, in JSON or, by any other name, TOML."""
    return from_bytes(read_bytes(path)) if path.suffix.lower() == ".json" else read_toml(path)
