"""Giving a unit the figures of a board game's counter."""

import math

from engine.model.fields import Data, read_or_default
from engine.model.words import half_up
from engine.play.counters import CounterFigures
from engine.rules.operational.schema.definitions import MOST_STEPS, Establishment
from engine.rules.operational.schema.settings import Settings

_MOST_OPS = 99


def _by_steps(figures: tuple[int, ...], steps: int) -> list[int]:
    """A figure for each step. Unless each is given, they fall evenly from full strength."""
    if len(figures) == steps:
        return list(figures)
    return [math.ceil(figures[-1] * step / steps) for step in range(1, steps + 1)]


def _strengths(unit: Establishment, figures: CounterFigures) -> Data:
    """A counter with one figure for combat both attacks and defends with it."""
    sides = max(len(figures.attack), len(figures.defence))
    steps = min(sides, MOST_STEPS) if sides > 1 else unit.steps or len(unit.defence)
    defence = [max(figure, 1) for figure in _by_steps(figures.defence or figures.attack, steps)]
    attack = _by_steps(figures.attack or unit.attack or (0,), steps)
    changes: Data = {"defence": defence}
    if unit.role == "combat" or (any(figures.attack) and unit.role != "ship"):
        # Only a combat unit has an attack strength. It may still have guns.
        changes |= {"role": "combat", "attack": attack}
    before = sum(unit.attack[-1:]) + unit.defence[-1]
    after = sum(changes.get("attack", [])[-1:]) + defence[-1]
    return changes | {"points": min(half_up(unit.points * after / max(before, 1)), 9999)}


def _allowance(unit: Establishment, hexes: int, settings: Settings) -> Data:
    """The OPs for that many clear hexes in every turn. A third are basic, and the rest depend on supply."""
    going = "leg" if unit.movement == "motorised_leg" else unit.movement
    total = hexes * (settings.terrain["open"].cost(going, mud=False) or 1)
    basic = math.ceil(total / 3) if unit.capacity else total
    capacity = total - basic
    allowance = {"basic": basic, "capacity": capacity, "resupply": capacity}
    allowance |= {"extended": half_up(1.6 * capacity), "most_reserve": 2 * capacity}
    return {name: min(ops, _MOST_OPS) for name, ops in allowance.items()}


def counter_values(data: Data, figures: CounterFigures, settings: Settings) -> Data:
    unit = read_or_default(Establishment, data)
    changes = _strengths(unit, figures) if figures.attack or figures.defence else {}
    if figures.movement is not None:
        changes |= _allowance(unit, figures.movement, settings)
    return changes
