"""The public API and the command line as lines of text. `python -m tests.support.interface` prints them."""

import inspect
from typing import get_type_hints

import typer

import engine
from engine.scripted import ScriptedGame
from studio.cli.main import commands

RESULTS = {
    "Outcome": ("winner", "turns", "scores", "losses"),
    "Balance": ("games", "wins", "draws", "failed", "intervals"),
    "Problem": ("severity", "message", "remedy", "where"),
}


def _callable(name, function):
    parameters = [taken for taken in inspect.signature(function).parameters.values() if taken.name != "self"]
    yield f"{name} needs {[taken.name for taken in parameters if taken.default is taken.empty]}"
    for place, taken in enumerate(parameters):
        default = "" if taken.default is taken.empty else f" = {taken.default!r}"
        yield f"{name} takes {taken.name}{default}, {taken.kind.description}, at {place}"


def _members(name, public):
    for member, value in inspect.getmembers(public):
        if not member.startswith("_") and inspect.isfunction(value):
            yield from _callable(f"{name}.{member}", value)
        elif not member.startswith("_") and isinstance(value, property):
            yield f"{name} has {member}"


def _api():
    yield f"engine.BadInput is an Exception: {issubclass(engine.BadInput, Exception)}"
    for name in sorted(set(engine.__all__) - {"BadInput"}):
        yield from _callable(f"engine.{name}", getattr(engine, name))
        yield from _members(f"engine.{name}", getattr(engine, name))
    yield from _members("engine.start()", ScriptedGame)


def _command_line():
    for name, command in typer.main.get_command(commands()).commands.items():
        types = get_type_hints(inspect.unwrap(command.callback))
        words = {one: [word for word in (*one.opts, *one.secondary_opts) if word[0] == "-"] for one in command.params}
        yield f"hexfront {name} needs {[(words[one] or ['an argument'])[-1] for one in command.params if one.required]}"
        for one in command.params:
            kind = str(types[one.name]).removeprefix("<class '").removesuffix("'>").replace("._local", "")
            default = "" if one.required else f", by default {one.default!r}"
            yield from (f"hexfront {name} takes {word}: {kind}{default}" for word in words[one] or ["an argument"])


def interface():
    return [*_api(), *_command_line()]


if __name__ == "__main__":
    print("\n".join(interface()))
