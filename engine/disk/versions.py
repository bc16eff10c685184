"""The kinds of file, their versions, and the upgrades from each version to the next."""

from collections.abc import Callable
from typing import Any, Literal, get_args

from engine.disk import upgrades
from engine.model.fields import Data
from engine.model.limits import BadInput

Kind = Literal["scenario", "map", "oob", "campaign", "game", "pack"]

HandWritten = Literal["tileset", "nation", "list", "tile_mapping", "sheet_mapping"]
Steps = tuple[Callable[[Data], Data], ...]
"""A format's upgrades: from version 1 to 2, from 2 to 3 and so on."""

UPGRADES: dict[Kind, Steps] = {
    "scenario": (upgrades.scenario_to_2,),
    "map": (upgrades.map_to_2,),
    "oob": (upgrades.forces_to_2,),
    "campaign": (upgrades.campaign_to_2,),
    "game": (upgrades.game_to_2,),
    "pack": (),
}
HAND_UPGRADES: dict[HandWritten, Steps] = dict.fromkeys(get_args(HandWritten), ())

NOUNS: dict[Kind, str] = {
    "scenario": "a scenario",
    "map": "a map",
    "oob": "an order of battle",
    "campaign": "a campaign",
    "game": "a saved game",
    "pack": "a pack",
}


def heading(kind: Kind) -> Data:
    """The “format” and “version” that start a file of today's version."""
    return {"format": f"hexfront.{kind}", "version": len(UPGRADES[kind]) + 1}


def kind_named(format: object) -> Kind | None:
    """The kind that a file's “format” names, if any."""
    return next((kind for kind in UPGRADES if format == heading(kind)["format"]), None)


def upgraded(content: Data) -> tuple[Kind, Data]:
    """A file's kind, and its content in today's version without the heading."""
    kind = kind_named(content.get("format"))
    if kind is None:
        raise BadInput("It is not a Hexfront file: “format” is missing or unknown.")
    content = _apply_upgrades(content, content.get("version", 0), UPGRADES[kind])
    return kind, {key: value for key, value in content.items() if key not in ("format", "version")}


def upgraded_by_hand(kind: HandWritten, content: Data) -> Data:
    """The content, in today's version, of a file that a designer writes. One that names no version is the first."""
    # A table called “version” is the designer's own, and not the number of the format.
    if "version" not in content or isinstance(content["version"], dict):
        return _apply_upgrades(dict(content), 1, HAND_UPGRADES[kind])
    body = {key: value for key, value in content.items() if key != "version"}
    return _apply_upgrades(body, content["version"], HAND_UPGRADES[kind])


def _apply_upgrades(content: Data, version: Any, steps: Steps) -> Data:
    if type(version) not in (int, float) or version % 1 or version < 1:
        raise BadInput("“version” should be a whole number from 1.")
    newest = len(steps) + 1
    if version > newest:
        raise BadInput(f"It is version {version}, and this Hexfront reads up to version {newest}. Update Hexfront.")
    for upgrade in steps[int(version) - 1 :]:
        content = upgrade(content)
    return content
