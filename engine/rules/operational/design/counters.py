"""Giving a unit the figures of a board game's counter."""

import math
from collections.abc import Sequence

from engine.model.fields import Data, read_or_default
from engine.model.words import half_up
from engine.play.counters import CounterFigures
from engine.rules.operational.schema.definitions import MOST_STEPS, UnitSetup
from engine.rules.operational.schema.settings import Settings

_MOST_OPS = 99
_MOST_POINTS = 9999
_EXTENDED_MOVE = 1.6
"""An extended capacity, as a multiple of the regular one."""


def _by_steps(figures: tuple[int, ...], steps: int) -> list[int]:
    """A figure for each step. Unless each is given, they fall evenly from full strength."""
    if len(figures) == steps:
        return list(figures)
    return [math.ceil(figures[-1] * step / steps) for step in range(1, steps + 1)]


def _full_strength(figures: Sequence[int]) -> int:
    return figures[-1] if figures else 0


def _strengths(unit: UnitSetup, figures: CounterFigures) -> Data:
    """A unit's strengths from a counter's, and its points in proportion. A lone figure is both attack and defence."""
    printed_steps = max(len(figures.attack), len(figures.defence))
    # A counter with figures for only one step says nothing of how many the unit has.
    steps = min(printed_steps, MOST_STEPS) if printed_steps > 1 else unit.steps or len(unit.defence)
    defence = [max(figure, 1) for figure in _by_steps(figures.defence or figures.attack, steps)]
    changes: Data = {"defence": defence}
    new_total = _full_strength(defence)
    if unit.role == "combat" or (any(figures.attack) and unit.role != "ship"):
        # Only a combat unit has an attack strength. It may still have guns.
        attack = _by_steps(figures.attack or unit.attack or (0,), steps)
        changes |= {"role": "combat", "attack": attack}
        new_total += _full_strength(attack)
    old_total = _full_strength(unit.attack) + _full_strength(unit.defence)
    changes["points"] = min(half_up(unit.points * new_total / max(old_total, 1)), _MOST_POINTS)
    return changes


def _allowance(unit: UnitSetup, hexes: int, settings: Settings) -> Data:
    """The OPs for that many clear hexes in every turn. A third are basic, and the rest depend on supply."""
    movement_type = unit.movement.removeprefix("motorised_")
    total = hexes * (settings.terrain["open"].cost(movement_type, mud=False) or 1)
    basic = math.ceil(total / 3) if unit.capacity else total
    capacity = total - basic
    allowance = {
        "basic": basic,
        "capacity": capacity,
        "resupply": capacity,
        "extended": half_up(_EXTENDED_MOVE * capacity),
        "most_reserve": 2 * capacity,
    }
    return {name: min(ops, _MOST_OPS) for name, ops in allowance.items()}


def counter_values(data: Data, figures: CounterFigures, settings: Settings) -> Data:
    """The values to change in a unit's data, so that it has a counter's figures."""
    unit = read_or_default(UnitSetup, data)
    changes = _strengths(unit, figures) if figures.attack or figures.defence else {}
    if figures.movement is not None:
        changes |= _allowance(unit, figures.movement, settings)
    return changes
