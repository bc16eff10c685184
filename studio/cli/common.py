"""What the commands share: their common options, and how they answer."""

import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from engine.disk.reading import errors_from
from engine.model.fields import Data
from engine.model.limits import BadInput

AsJson = Annotated[bool, typer.Option("--json", help="Answer with one JSON object.")]
Output = Annotated[
    Path, typer.Option("-o", "--output", help="Where to write. A file that is there is kept as a backup.")
]
Seed = Annotated[int, typer.Option(min=0, max=999_999_999, help="The same seed gives the same result.")]
ScenarioName = Annotated[str, typer.Argument(metavar="SCENARIO", help="A scenario file, or example:NAME.")]


def answer(as_json: bool, facts: Data, lines: Iterable[str]) -> None:
    text = json.dumps(facts) if as_json else "\n".join(lines)
    with errors_from("The answer could not be written"):
        print(text, flush=True)


def warn(message: str) -> None:
    print(message, file=sys.stderr)


def pair(text: str, option: str, example: str) -> tuple[int, int]:
    """Two whole numbers, as in `60x40` or `13,3`."""
    found = re.fullmatch(r"\s*(-?\d{1,18})\s*[,xX×]\s*(-?\d{1,18})\s*", text)
    if found is None:
        raise BadInput(f"{option} should look like {example}, not “{text}”.")
    return int(found[1]), int(found[2])


def figures(text: str, option: str, example: str) -> list[float]:
    """As many decimal numbers as the example has, between commas."""
    parts = text.split(",")
    if len(parts) != example.count(",") + 1 or not all(re.fullmatch(r"\s*[-+]?\d*\.?\d+\s*", one) for one in parts):
        raise BadInput(f"{option} should look like {example}, not “{text}”.")
    return list(map(float, parts))
