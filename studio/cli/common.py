"""What the commands share: their common options, and how they answer."""

import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from pydantic import BaseModel

from engine.disk.reading import errors_from
from engine.model.fields import Data
from engine.model.limits import BadInput

AsJson = Annotated[bool, typer.Option("--json", help="Answer with one JSON object.")]
Output = Annotated[
    Path, typer.Option("-o", "--output", help="Where to write. A file that is there is kept as a backup.")
]
Seed = Annotated[int, typer.Option(min=0, max=999_999_999, help="The same seed gives the same result.")]
ScenarioName = Annotated[str, typer.Argument(metavar="SCENARIO", help="A scenario file, or example:NAME.")]

_Options = TypeVar("_Options", bound=BaseModel)


def answer(as_json: bool, facts: Data, lines: Iterable[str]) -> None:
    """Print a command's result: its facts as JSON for a program, or its lines for a person."""
    text = json.dumps(facts) if as_json else "\n".join(lines)
    with errors_from("The answer could not be written"):
        print(text, flush=True)


def warn(message: str) -> None:
    """Print to standard error, which leaves the answer alone on standard output."""
    print(message, file=sys.stderr)


def parse_pair(text: str, option: str, example: str) -> tuple[int, int]:
    """An option's two whole numbers, as in `60x40` or `13,3`."""
    # Eighteen digits always fit in 64 bits.
    found = re.fullmatch(r"\s*(-?\d{1,18})\s*[,xX×]\s*(-?\d{1,18})\s*", text)
    if found is None:
        raise BadInput(f"{option} should look like {example}, not “{text}”.")
    first, second = found.groups()
    return int(first), int(second)


def parse_decimals(text: str, option: str, example: str) -> list[float]:
    """An option's decimal numbers, between commas. There must be as many as the example has."""
    parts = text.split(",")
    all_numbers = all(re.fullmatch(r"\s*[-+]?\d*\.?\d+\s*", part) for part in parts)
    if len(parts) != len(example.split(",")) or not all_numbers:
        raise BadInput(f"{option} should look like {example}, not “{text}”.")
    return [float(part) for part in parts]


def only_given(options: Data) -> Data:
    """Some options, less those that the command line left out."""
    return {name: value for name, value in options.items() if value is not None}


def read_options(model: type[_Options], options: Data) -> _Options:
    """Some options as a model, whose defaults stand for those left out. Raises `BadInput` if one is wrong."""
    with errors_from("The options"):
        return model.model_validate(only_given(options))
