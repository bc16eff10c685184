"""The entry point. With no command it opens the studio."""

import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import typer

from engine.disk.inputs import protecting_inputs
from engine.examples import PREFIX, locate
from engine.model.limits import BadInput, failure_in_words
from studio.cli import assessing, balancing, importing, inspecting, making, playing, publishing, tuning
from studio.cli.common import warn
from studio.cli.qt import require_display

_COMMANDS: dict[str, Callable[..., None]] = {
    "examples": inspecting.examples,
    "new": making.new,
    "info": inspecting.info,
    "check": inspecting.check,
    "play": playing.play,
    "replay": playing.replay,
    "assess": assessing.assess,
    "balance": balancing.balance,
    "tune": tuning.tune,
    "import": importing.import_,
    "export": publishing.export,
    "pack": publishing.pack,
    "unpack": publishing.unpack,
}


def commands() -> typer.Typer:
    """The command line's parser, with every command."""
    app = typer.Typer(
        help="Design and play hex wargames. `hexfront` or `hexfront FILE` opens the studio.",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, command in _COMMANDS.items():
        app.command(name)(command)
    return app


def _names_a_file(word: str) -> bool:
    """Whether a lone argument is a file to open, rather than a command, an option or a misspelling of one."""
    if word in _COMMANDS or word.startswith("-"):
        return False
    return "." in word or word.startswith(PREFIX) or Path(word).exists()


def _open_studio(path: Path | None) -> NoReturn:
    if path and not path.is_file():
        raise BadInput(f"{path}: There is no such file.")
    require_display()
    from studio.shell.application import run_studio

    sys.exit(run_studio(path))


def _run(arguments: list[str]) -> None:
    if not arguments:
        _open_studio(None)
    if len(arguments) == 1 and _names_a_file(arguments[0]):
        _open_studio(locate(arguments[0]))
    with protecting_inputs():
        commands()(arguments, prog_name="hexfront")


def _drop_unwritten_output() -> None:
    """Throw away any output that cannot be written. Python would try again at exit, and complain of the failure."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(arguments: list[str] | None = None) -> None:
    """Run a command line.

    Exit with 0 when done, 1 when the answer is no, and 2 on unusable input or for want of memory or disk.
    """
    # A name that the terminal's encoding lacks must not stop the command.
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        _run(sys.argv[1:] if arguments is None else arguments)
    except (BadInput, OSError, MemoryError) as failure:
        _drop_unwritten_output()
        with suppress(OSError):
            warn(failure_in_words(failure))
        sys.exit(2)
