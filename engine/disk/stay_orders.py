"""Part of the upgrade from version 1, in which a formation without orders stood still. It now needs the order “stay”.

A formation without orders follows the one above it, in both versions. So the order goes only to those that have none
above them, and whatever stood still beneath them goes on doing so.
"""

from typing import Any

from engine.model.fields import Data

_RULESETS = "tactical", "skirmish", "operational", "theater"
"""Those whose computer players stood still. A plug-in's go on doing whatever they did."""
_STANDING_ORDERS = "standing", "orders"
"""The keys under which those rules keep a game's changed orders."""


def _objects(holder: Any, key: str) -> list[Data]:
    """The objects in the list under `key`."""
    listed = holder.get(key) if isinstance(holder, dict) else None
    return [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []


def _has_no_task(holder: Data) -> bool:
    orders = holder.get("orders", {})
    return isinstance(orders, dict) and not orders.get("stance")


def _tell_to_stay(holder: Data) -> None:
    holder["orders"] = holder.get("orders", {}) | {"stance": "stay"}


def _topmost(scenario: Data) -> dict[str, Data]:
    """By id, the formations that are part of no other."""
    formations = _objects(scenario, "formations")
    return {str(formation.get("id")): formation for formation in formations if not formation.get("parent")}


def _blank_orders(scenario: Data) -> list[Data]:
    """The new orders, in its triggers, that give no task."""
    effects = [effect for trigger in _objects(scenario, "triggers") for effect in _objects(trigger, "then")]
    new_orders = [effect["orders"] for effect in effects if isinstance(effect.get("orders"), dict)]
    return [new for new in new_orders if _has_no_task(new)]


def _mere_headings(scenario: Data) -> set[str]:
    """The formations that only gather others, all of which have and keep tasks. Nothing stood still for them."""
    parts = [formation for formation in _objects(scenario, "formations") if formation.get("parent")]
    headings = {str(part["parent"]) for part in parts}
    headings -= {str(unit.get("formation")) for unit in _objects(scenario, "units")}
    headings -= {str(part["parent"]) for part in parts if _has_no_task(part)}
    return set() if _blank_orders(scenario) else headings


def write_into_scenario(scenario: Data) -> None:
    """Tell whatever stood still for lack of orders, from the start or after a trigger, to stay."""
    if scenario.get("ruleset") not in _RULESETS:
        return
    topmost = _topmost(scenario)
    headings = _mere_headings(scenario)
    for id, formation in topmost.items():
        if _has_no_task(formation) and id not in headings:
            _tell_to_stay(formation)
    for new in _blank_orders(scenario):
        if str(new.get("formation")) in topmost:
            _tell_to_stay(new)


def write_into_positions(game: Data) -> None:
    """Do the same for the blank orders that triggers had given already, in each position that a saved game keeps."""
    scenario = game.get("scenario")
    if not isinstance(scenario, dict) or scenario.get("ruleset") not in _RULESETS:
        return
    topmost = _topmost(scenario)
    for holder in game, *_objects(game, "checkpoints"):
        for key in _STANDING_ORDERS:
            for id, orders in _object_at(holder, "position", "state", key, "changed").items():
                if id in topmost and isinstance(orders, dict) and not orders.get("stance"):
                    orders["stance"] = "stay"


def _object_at(holder: Any, *keys: str) -> Data:
    """The object that some keys lead to, or an empty one."""
    for key in keys:
        holder = holder.get(key) if isinstance(holder, dict) else None
    return holder if isinstance(holder, dict) else {}
