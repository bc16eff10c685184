"""The files that a command has read, and so must not replace."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

_inputs: ContextVar[set[Path] | None] = ContextVar("inputs", default=None)


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Within this, no file that has been read can be written over."""
    token = _inputs.set(set())
    try:
        yield
    finally:
        _inputs.reset(token)


def note_input(path: Path) -> None:
    """`read_bytes` does this. It is needed only for a file that a library opens itself."""
    if (paths := _inputs.get()) is not None:
        paths.add(path)


def is_input(path: Path) -> bool:
    """Whether it is a protected input, under any of its names."""
    for read in _inputs.get() or ():
        with suppress(OSError):
            if path.samefile(read):
                return True
    return False
