"""Reading files, with errors that name the file, the place and the cause."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from engine.disk.encodings import decode
from engine.disk.inputs import note_input
from engine.model.fields import Data
from engine.model.limits import FILE_BYTES, BadInput


def _explain(failure: ValidationError) -> str:
    error = failure.errors()[0]
    place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in error["loc"]).lstrip(".")
    cause = {"missing": "is missing", "extra_forbidden": "is not a key that Hexfront knows"}.get(error["type"])
    cause = cause or "is wrong: " + error["msg"].replace("Input should", "it should").removeprefix("Value error, ")
    others = f" (and {failure.error_count() - 1} more)" if failure.error_count() > 1 else ""
    return f"{f'“{place}”' if place else 'The content'} {cause}{others}."


@contextmanager
def errors_from(source: object) -> Iterator[None]:
    """Put the name of a file, or of a part of one, in front of whatever is found wrong with it."""
    try:
        yield
    except BadInput as failure:
        raise type(failure)(f"{source}: {failure}") from None
    except ValidationError as failure:
        raise BadInput(f"{source}: {_explain(failure)}") from None
    except RecursionError:
        raise BadInput(f"{source}: Its contents are nested too deeply.") from None
    except MemoryError:
        raise BadInput(f"{source}: It is too large for this machine's memory.") from None
    except OSError as failure:
        raise BadInput(f"{source}: {failure.strerror or failure}.") from None


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise BadInput(f"It is {size >> 20:,} MB, and one file may be at most {FILE_BYTES >> 20} MB.")


def read_bytes(path: Path) -> bytes:
    """A pipe or a device is refused, since it might never end."""
    if not (path.is_file() or path.is_dir()) and path.exists():
        raise BadInput("It is not an ordinary file.")
    check_file_size(path.stat().st_size)
    note_input(path)
    return path.read_bytes()


def read_toml(path: Path) -> Data:
    return parse_toml(read_bytes(path))


def parse_toml(content: bytes) -> Data:
    try:
        return tomllib.loads(decode(content).text)
    except tomllib.TOMLDecodeError as failure:
        raise BadInput(f"It is not valid TOML: {failure}.") from None
