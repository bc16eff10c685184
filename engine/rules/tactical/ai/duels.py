"""What two units would do to each other at each range, as tables that any game on a map can use.

What matters about a hex to one enemy is its *code*: the range, plus the band for how he looks on it.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats
from engine.rules.tactical.mechanics.gunnery import can_engage, kill_chance
from engine.rules.tactical.schema.equipment import UnitType
from engine.rules.tactical.schema.settings import DirectFire
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.units import Fighting, TacticalUnit

RANGES = 32
"""More than the longest range at which anything can see."""
AHEAD = 0
ON_HIS_FLANK = 1
OUT_OF_SIGHT = 2
_BANDS = 3
CODES = _BANDS * RANGES

TURNS_LOSS = 0
"""The points that a unit would lose in a turn there."""
REPLY = 1
"""Those that it would lose to the auto-fire that one step or volley draws."""
VOLLEY = 2
"""Those that a volley of its own would destroy."""
SEEN = 3
"""1 where it would be seen."""
TABLE_ROWS = 4

OPEN_HEX = 3
"""About what a step costs."""
_USUAL_HITS = 0.75
"""About the share of shots that pass the miss tests."""
_ON_THE_FLANK = 0.2
"""The share of the enemy's fire that strikes the side of a unit that means to show him its front."""
_AUTO_FIRE = 0.2
"""About the kills that a volley must promise, to be fired unasked."""
_BREAKING = 0.2
"""About the chance that a unit breaks in a round of an assault."""
CLOSE_QUARTERS = 2
"""Within this range an enemy could assault a unit, or catch its passengers aboard."""
_RIDING_IN = 0.25
"""The share of its value that a mounted unit risks within that range of an enemy, in sight or not."""
_USUAL_SHELLING = 0.45
"""About the share of a unit in the open, with no armour, that a battery destroys in a turn."""
_USUAL_HARM = (0, 0.6, 0.55, 0.45, 0.35, 0.25, 0.15, 0.1, 0.05)
"""By range, about the share of a unit that an unknown enemy would destroy in a turn."""
_USUAL_RATE = 3
_BY_FEW = 0.45
"""What a hex counts for if only a few of a place's hexes can see it."""


class Firepower(NamedTuple):
    """One unit's direct fire at another. Each array has a figure for each range."""

    points: Floats
    """What a volley would destroy."""
    kills: Floats
    turn: Floats
    """What a turn's fire would destroy, in points."""


@lru_cache(maxsize=8192)
def _one_piece(rules: DirectFire, firer: UnitType, victims: tuple[UnitType, ...], front: bool, radius: int) -> Floats:
    """The figures of a `Firepower` for one piece, as rows, if there were no end of victims."""
    points = [0.0] * RANGES
    kills = [0.0] * RANGES
    rates = [RANGES] * RANGES
    for weapon in firer.weapons:
        targets = [victim for victim in victims if can_engage(firer, weapon, victim)]
        for distance, percent in enumerate(weapon.hit[:radius], start=1):
            for victim in targets:
                if chance := kill_chance(rules, weapon, distance, victim, front) * percent * _USUAL_HITS / 100:
                    points[distance] += chance * victim.value
                    kills[distance] += chance
                    rates[distance] = min(rates[distance], weapon.rate)
                    break
    return np.array([points, kills, np.multiply(points, rates)])


def _levelled(losses: Floats, most: float) -> Floats:
    """Losses that level off smoothly at all that there is to lose."""
    levelled: Floats = losses / np.sqrt(1 + np.square(losses / most))
    return levelled


def _worth(fighting: Fighting) -> int:
    return sum([unit_type.value * count for unit_type, count in fighting])


def firepower(field: Battlefield, firer: TacticalUnit, target: TacticalUnit, front: bool) -> Firepower:
    """About what one unit's fire does to another."""
    radius = field.halted_radius(firer)
    key = firepower, firer.fighting, target.fighting, front, radius
    known: Firepower | None = field.map_cache.memo.get(key)
    if known:
        return known
    victims = tuple([unit_type for unit_type, _ in target.fighting])
    figures = np.zeros((3, RANGES))
    for unit_type, pieces in firer.fighting:
        figures += _one_piece(field.settings.direct_fire, unit_type, victims, front, radius) * pieces
    points, _, turn = _levelled(figures, _worth(target.fighting))
    return field.map_cache.remember(key, Firepower(points, figures[1], turn))


@lru_cache(maxsize=4096)
def shelling_loss(fighting: Fighting) -> float:
    """About the points that one battery would destroy in a turn, in the open."""
    loss = 0.0
    for unit_type, count in fighting:
        if not unit_type.mobility.flying:
            armour = max(unit_type.armour.side, 1) if unit_type.armour else 1
            loss += unit_type.value * count * _USUAL_SHELLING / armour
    return loss


def duel(field: Battlefield, unit: TacticalUnit, enemy: TacticalUnit) -> bytes:
    """A unit's table against one enemy: each of its rows, by code. Joining bytes is quicker than stacking arrays."""
    table = np.zeros((TABLE_ROWS, _BANDS, RANGES))
    at_front = firepower(field, enemy, unit, front=True)
    at_side = firepower(field, enemy, unit, front=False)
    own_at_front = firepower(field, unit, enemy, front=True)
    table[TURNS_LOSS, :OUT_OF_SIGHT] = at_front.turn + _ON_THE_FLANK * (at_side.turn - at_front.turn)
    reply = at_front.points * (at_front.kills >= _AUTO_FIRE)
    reply += _ON_THE_FLANK * (at_side.points * (at_side.kills >= _AUTO_FIRE) - reply)
    table[REPLY, AHEAD] = reply
    if "facing_critical" not in enemy.traits:
        table[REPLY, ON_HIS_FLANK] = reply
    table[SEEN, :OUT_OF_SIGHT, : field.halted_radius(enemy) + 1] = 1
    table[VOLLEY, AHEAD] = own_at_front.points
    table[VOLLEY, ON_HIS_FLANK] = firepower(field, unit, enemy, front=False).points
    if unit.mounted and not unit.flying:
        table[TURNS_LOSS, :, : CLOSE_QUARTERS + 1] += _RIDING_IN * _worth(unit.fighting)
    elif not unit.flying and not enemy.flying:
        # In an assault the dearer unit has more to lose by breaking.
        table[VOLLEY, :OUT_OF_SIGHT, 1] += _BREAKING * max(enemy.value - _worth(unit.fighting), 0) / 2
        charge = CLOSE_QUARTERS if enemy.mover.speed > OPEN_HEX else 1
        table[TURNS_LOSS, :, : charge + 1] += _BREAKING * max(_worth(unit.fighting) - enemy.value, 0)
    table[:, :, 0] = 0
    return table.tobytes()


@lru_cache(maxsize=4096)
def duel_with_unknown(worth: int, rides: bool, radius: int) -> bytes:
    """A unit's table against whoever may be in a place. The second band is for hexes that few of its own can see."""
    table = np.zeros((TABLE_ROWS, _BANDS, RANGES))
    harm = _USUAL_HARM[: radius + 1]
    table[TURNS_LOSS, AHEAD, : len(harm)] = np.multiply(harm, worth)
    table[REPLY, AHEAD] = table[TURNS_LOSS, AHEAD] / _USUAL_RATE
    table[SEEN, AHEAD, 1 : radius + 1] = 1
    table[:, ON_HIS_FLANK] = table[:, AHEAD] * _BY_FEW
    if rides:
        table[TURNS_LOSS, :, 1 : CLOSE_QUARTERS + 1] += _RIDING_IN * worth
    return table.tobytes()
