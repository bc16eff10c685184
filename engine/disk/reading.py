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
    """A sentence that gives the place and cause of the first error, and counts the others."""
    error = failure.errors()[0]
    steps = [f"[{key}]" if isinstance(key, int) else f".{key}" for key in error["loc"]]
    place = "".join(steps).lstrip(".")
    subject = f"“{place}”" if place else "The content"
    if error["type"] == "missing":
        cause = "is missing"
    elif error["type"] == "extra_forbidden":
        cause = "is not a key that Hexfront knows"
    else:
        cause = "is wrong: " + error["msg"].replace("Input should", "it should").removeprefix("Value error, ")
    if failure.error_count() > 1:
        cause += f" (and {failure.error_count() - 1} more)"
    return f"{subject} {cause}."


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


def check_ordinary_file(path: Path) -> None:
    """Refuse a pipe or a device, since it might never end."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise BadInput("It is not an ordinary file.")


def read_bytes(path: Path) -> bytes:
    """The whole of an ordinary file that is within the limit of size. It is noted as an input."""
    check_ordinary_file(path)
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
