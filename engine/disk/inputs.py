"""The files that a command has read, and so must not replace."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

_inputs: ContextVar[set[Path] | None] = ContextVar("inputs", default=None)


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Keep every file that is read within the block from being written over."""
    token = _inputs.set(set())
    try:
        yield
    finally:
        _inputs.reset(token)


def note_input(path: Path) -> None:
    """Record that a file has been read. `read_bytes` does so, but a library that opens files itself does not."""
    if (paths := _inputs.get()) is not None:
        paths.add(path)


def is_input(path: Path) -> bool:
    """Whether a file is a protected input, under any of its names."""
    input_paths = _inputs.get()
    if input_paths is None:
        return False
    for input_path in input_paths:
        with suppress(OSError):
            if path.samefile(input_path):
                return True
    return False
