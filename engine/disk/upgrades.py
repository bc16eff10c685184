"""The steps from one version of a format to the next.

They work on unchecked JSON, so each passes over whatever has the wrong shape, and leaves it for the reader to name.
They name rulesets and settings as those stood at the time, and so must not follow later changes to the rules.
"""

import hashlib
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from engine.disk import stay_orders
from engine.model.fields import Data

_VERSION_1_DEFAULTS: dict[str, Data] = {"tactical": {"variation": 10}}
"""By ruleset, the settings whose defaults were different in version 1."""

_VERSION_1_FAULTS: dict[str, tuple[str, ...]] = {
    "tactical": ("literal_scoring",),
    "operational": ("literal_scoring", "empty_countries_act"),
    "theater": ("literal_scoring",),
}
"""By ruleset, the switches that bring back what version 1 always did. A design loses that, and a game keeps it."""


def _with_defaults(holder: Any, key: str, defaults: Data) -> Any:
    """An object in which the object under `key` has some defaults written out."""
    if not defaults or not isinstance(holder, dict) or not isinstance(holder.get(key, {}), dict):
        return holder
    return holder | {key: defaults | holder.get(key, {})}


def _with_copies(content: Data, *keys: str) -> Data:
    """An object whose parts under some keys can be changed in place."""
    return content | {key: deepcopy(content[key]) for key in keys if key in content}


def map_to_2(content: Data) -> Data:
    """Version 2 only adds the doubts of an import."""
    return content


def forces_to_2(content: Data) -> Data:
    """Write out the old default by which operational units were in plain view unless their side hid them."""
    if content.get("ruleset") != "operational" or not isinstance(content.get("sides"), list):
        return content
    return content | {"sides": [_with_defaults(side, "data", {"hidden": False}) for side in content["sides"]]}


def scenario_to_2(content: Data) -> Data:
    """Write out the defaults of version 1, and the order to stay. Its faults are off unless the scenario has them."""
    ruleset = str(content.get("ruleset"))
    defaults = _VERSION_1_DEFAULTS.get(ruleset, {}) | dict.fromkeys(_VERSION_1_FAULTS.get(ruleset, ()), False)
    upgraded: Data = _with_defaults(forces_to_2(content), "settings", defaults)
    upgraded = _with_copies(upgraded, "formations", "triggers")
    stay_orders.write_into_scenario(upgraded)
    return upgraded


def _with_file_upgraded(holder: Any, key: str, step: Callable[[Data], Data]) -> Any:
    """An object in which the whole file under `key` is at version 2, if it was at version 1."""
    file = holder.get(key) if isinstance(holder, dict) else None
    if not isinstance(file, dict) or file.get("version") != 1:
        return holder
    return holder | {key: step(file) | {"version": 2}}


def campaign_to_2(content: Data) -> Data:
    """Upgrade the scenario of each chapter."""
    chapters = content.get("chapters")
    if not isinstance(chapters, dict):
        return content
    upgraded = {id: _with_file_upgraded(chapter, "scenario", scenario_to_2) for id, chapter in chapters.items()}
    return content | {"chapters": upgraded}


def _played_scenario_to_2(content: Data) -> Data:
    """Upgrade the scenario within a saved game, with the faults of version 1 switched on."""
    faults = dict.fromkeys(_VERSION_1_FAULTS.get(str(content.get("ruleset")), ()), True)
    return scenario_to_2(_with_defaults(content, "settings", faults))


def _with_levels(sitting: Any, scenario: Any) -> Any:
    """A sitting that names a player for every seat. One that it left out played at `moderate`."""
    seats = scenario.get("seats") if isinstance(scenario, dict) else None
    if not isinstance(seats, list):
        return sitting
    levels = {str(seat.get("id")): "moderate" for seat in seats if isinstance(seat, dict)}
    return _with_defaults(sitting, "players", levels)


def game_to_2(content: Data) -> Data:
    """Keep a game's rules and players, and give a match by file an id that both its players arrive at."""
    content = _with_copies(content, "position", "checkpoints")
    stay_orders.write_into_positions(content)
    upgraded: Data = _with_file_upgraded(content, "scenario", _played_scenario_to_2) | {"begun_in_version_1": True}
    if content.get("campaign"):
        upgraded["campaign"] = _with_file_upgraded(content["campaign"], "plan", campaign_to_2)
    sitting = _with_levels(content.get("sitting", {}), content.get("scenario"))
    upgraded["sitting"] = sitting
    if isinstance(sitting, dict) and sitting.get("kind") == "file":
        known_to_both = ascii((content.get("seed"), sitting.get("stem")))
        match_id = hashlib.sha256(known_to_both.encode()).hexdigest()[:16]
        upgraded["sitting"] = sitting | {"match": match_id}
    return upgraded
