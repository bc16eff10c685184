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
_LEFT_OUT = ("side", "unit", "event", "item", "time_area")


@dataclass
class ScenarioMap:
    text: str = ""
    """The map itself, if the scenario holds it."""
    first_line: int = 1
    file: str = ""
    """Otherwise, the file that it names."""
    labels: list[dict[str, str]] = field(default_factory=list)
    """The keys of each [label], with its `line`."""


def is_scenario(text: str) -> bool:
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
    included = re.fullmatch(r"\s*\{(.*)\}\s*", value)
    if found.text or found.file:
        account.leave_out("map", "only the first in a file is read", f"line {line}")
    elif key == "map_file" or included:
        found.file = included[1] if included else value
    else:
        found.text = value
        found.first_line = line


def read_scenario(text: str, account: Account) -> ScenarioMap:
    found = ScenarioMap()
    open_tags: list[str] = []
    for line, token in _tokens(text):
        if token["tag"] and token["closing"]:
            del open_tags[-1:]
        elif token["tag"]:
            if token["tag"] in _LEFT_OUT and "event" not in open_tags:
                account.leave_out(token["tag"].replace("_", " "), "only a scenario's map is read", f"line {line}")
            open_tags.append(token["tag"])
            if token["tag"] == "label":
                found.labels.append({"line": str(line)})
        elif token["keys"]:
            keys = [key.strip() for key in token["keys"].split(",")]
            value = (token["quoted"] or "").replace('""', '"') or token["raw"] or (token["bare"] or "").strip()
            if keys[0] in ("map_data", "map_file") and value.strip():
                _take_map(found, keys[0], value, line, account)
            elif open_tags[-1:] == ["label"]:
                found.labels[-1].update(zip(keys, value.split(",", len(keys) - 1), strict=False))
    if not (found.text or found.file):
        raise BadInput("It has no “map_data” or “map_file”, so it holds no map.")
    return found


def find_map_file(scenario: Path, named: str) -> Path:
    """Wesnoth keeps an add-on's maps in a folder beside that of its scenarios."""
    name = PurePosixPath(named.replace("\\", "/")).name
    for folder in scenario.parent, scenario.parent / "maps", scenario.resolve().parent.parent / "maps":
        if name and (folder / name).is_file():
            return folder / name
    raise BadInput(f"Its map is in another file, “{named}”, which was not found. Import that file instead.")
