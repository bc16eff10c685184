"""Finding the map and its labels within a scenario in Wesnoth's markup. Macros are not expanded."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from engine.formats.account import Account
from engine.model.limits import BadInput

_TOKEN = re.compile(
    r"""
    \#[^\n]*
    | \[(?P<closing>/?)\+?(?P<tag>\w+)\]
    | ^[ \t]*(?P<keys>\w[\w, \t]*)=[ \t]*_?[ \t]*
      (?: "(?P<quoted>[^"]*(?:""[^"]*)*)" | <<(?P<raw>.*?)>> | (?P<bare>[^\n\#]*) )
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
"""A comment, a tag, or some keys with their value."""
_LEFT_OUT = ("side", "unit", "event", "item", "time_area")


@dataclass
class ScenarioMap:
    """What a scenario says of its map."""

    text: str = ""
    """The map itself, if the scenario holds it."""
    first_line: int = 1
    file: str = ""
    """The file that holds the map, if the scenario does not."""
    labels: list[dict[str, str]] = field(default_factory=list)
    """The keys of each [label], with its `line`."""


def is_scenario(text: str) -> bool:
    """Whether some text is in Wesnoth's markup, and is not a bare map."""
    return re.search(r"^[ \t]*(map_data|map_file)[ \t]*=|^[ \t]*\[\w+\]", text, re.MULTILINE) is not None


def _tokens(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each tag and each value, with its line."""
    line = 1
    counted_to = 0
    for token in _TOKEN.finditer(text):
        line += text.count("\n", counted_to, token.start())
        counted_to = token.start()
        yield line, token


def _take_map(found: ScenarioMap, key: str, value: str, line: int, account: Account) -> None:
    """Note the map that a `map_data` or `map_file` holds or names. A value in braces includes another file."""
    included = re.fullmatch(r"\s*\{(.*)\}\s*", value)
    if found.text or found.file:
        account.leave_out("map", "only the first in a file is read", f"line {line}")
    elif included:
        found.file = included[1]
    elif key == "map_file":
        found.file = value
    else:
        found.text = value
        found.first_line = line


def _value(token: re.Match[str]) -> str:
    if token["quoted"]:
        return token["quoted"].replace('""', '"')
    return token["raw"] or (token["bare"] or "").strip()


def read_scenario(text: str, account: Account) -> ScenarioMap:
    """Find a scenario's map and labels, and account for the sides, units and events that are left out."""
    found = ScenarioMap()
    open_tags: list[str] = []
    for line, token in _tokens(text):
        tag = token["tag"]
        if tag and token["closing"]:
            if open_tags:
                open_tags.pop()
        elif tag:
            if tag in _LEFT_OUT and "event" not in open_tags:
                account.leave_out(tag.replace("_", " "), "only a scenario's map is read", f"line {line}")
            open_tags.append(tag)
            if tag == "label":
                found.labels.append({"line": str(line)})
        elif token["keys"]:
            keys = [key.strip() for key in token["keys"].split(",")]
            value = _value(token)
            if keys[0] in ("map_data", "map_file") and value.strip():
                _take_map(found, keys[0], value, line, account)
            elif open_tags and open_tags[-1] == "label":
                # One line may give several keys, as in `x,y=3,4`.
                values = value.split(",", len(keys) - 1)
                found.labels[-1].update(zip(keys, values, strict=False))
    if not (found.text or found.file):
        raise BadInput("It has no “map_data” or “map_file”, so it holds no map.")
    return found


def find_map_file(scenario: Path, named: str) -> Path:
    """The map file that a scenario names. Wesnoth keeps an add-on's maps in a folder beside its scenarios'."""
    name = PurePosixPath(named.replace("\\", "/")).name
    for folder in scenario.parent, scenario.parent / "maps", scenario.resolve().parent.parent / "maps":
        if name and (folder / name).is_file():
            return folder / name
    raise BadInput(f"Its map is in another file, “{named}”, which was not found. Import that file instead.")
