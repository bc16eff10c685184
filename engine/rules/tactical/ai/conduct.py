"""One unit's next order, as it carries out its task."""

from functools import lru_cache

from engine.play.orders import Order
from engine.rules.tactical.ai.advancing import Choice, choose_position
from engine.rules.tactical.ai.appraisal import Appraisal, Proposal
from engine.rules.tactical.ai.assaulting import assault
from engine.rules.tactical.ai.duels import OPEN_HEX
from engine.rules.tactical.ai.firing import shoot
from engine.rules.tactical.ai.leaving import leave
from engine.rules.tactical.ai.reach import bare_reach
from engine.rules.tactical.ai.riding import get_out, ride
from engine.rules.tactical.ai.screening import screen
from engine.rules.tactical.ai.shelling import shell
from engine.rules.tactical.ai.tasks import is_gun
from engine.rules.tactical.ai.ways import WALKING_PACE
from engine.rules.tactical.schema.orders import Discipline, Face, Rest
from engine.rules.tactical.state.units import TacticalUnit

_REAR_DIRECTIONS = (2, 3, 4)
"""Counted clockwise from a unit's facing."""
_CLOSE = 4
"""An enemy within this many hexes keeps a unit on its guard, even out of sight."""


@lru_cache(maxsize=4096)
def _rest(unit: str, reason: str) -> Rest:
    """The order to rest. It is slow to make, and is given often, so they are kept."""
    return Rest(unit=unit, reason=reason)


def _is_too_far_to_walk(appraisal: Appraisal) -> bool:
    """Whether a unit on foot could not get within range of its place before the game ends."""
    unit = appraisal.unit
    if unit.mover.speed > WALKING_PACE or unit.carriers:
        return False
    task = appraisal.task
    to_go, _ = bare_reach(appraisal.field, unit.mover, unit.cell).march(task.place, task.slack)
    turns_left = appraisal.knowledge.last_turn - appraisal.knowledge.turn + 1
    return to_go > (turns_left + unit.direct_range) * WALKING_PACE


def _stays_put(appraisal: Appraisal) -> bool:
    """Whether a unit need not think of moving: it has just chosen its hex, is at peace there, or is too late."""
    unit = appraisal.unit
    task = appraisal.task
    knowledge = appraisal.knowledge
    if not task.mobile:
        return True
    if not unit.fresh and unit.points < OPEN_HEX and not appraisal.is_ending:
        return True
    if unit.moved:
        return not unit.shot_at and not unit.volleys
    if unit.under_fire or appraisal.nearest_gap <= _CLOSE:
        return False
    if task.seizes and appraisal.is_ending:
        return False
    if appraisal.field.distance(unit.cell, task.place) > task.slack:
        return _is_too_far_to_walk(appraisal)
    if task.hides:
        return not appraisal.in_view or is_gun(unit)
    if any(appraisal.gaps[enemy] <= max(unit.direct_range, enemy.direct_range) for enemy in appraisal.in_view):
        return False
    return not unit.moved_before and knowledge.turn > 1


def _may_lay_smoke(appraisal: Appraisal) -> bool:
    """One battery of each group looks after the smoke. Other units lay it only for themselves, under fire."""
    unit = appraisal.unit
    if "smoke_shells" not in unit.traits or unit.volleys or not appraisal.skill.screening:
        return False
    if not unit.indirect_range:
        return unit.under_fire and bool(appraisal.in_view)
    assignment = appraisal.plan.of(unit.id)
    return bool(appraisal.knowledge.enemies) and assignment is not None and assignment.units[0] == unit.id


def _best_shot(appraisal: Appraisal) -> Proposal | None:
    """The unit's best volley or barrage from where it stands."""
    unit = appraisal.unit
    direct = shoot(appraisal) if appraisal.in_view and unit.direct_range else None
    shelling = shell(appraisal) if unit.indirect_range else None
    return shelling if shelling and (not direct or shelling.score > direct.score) else direct


def _or_smoke(appraisal: Appraisal, shot: Proposal | None) -> Proposal | None:
    """A shot, or smoke if that is worth more. Only guns give up a shot for it."""
    if (shot and not appraisal.unit.indirect_range) or not _may_lay_smoke(appraisal):
        return shot
    return screen(appraisal, shot.score if shot else 0) or shot


def _fires_first(appraisal: Appraisal, choice: Choice) -> bool:
    """Whether a unit that means to move has the points for a volley too, and no better one where it is going."""
    unit = appraisal.unit
    volley_cost = -(-unit.mover.speed // unit.weapons[0].weapon.rate)
    return unit.points - volley_cost >= choice.cost and not choice.has_better_shot


def _stand_and_fight(appraisal: Appraisal, shot: Proposal | None) -> Order | None:
    fire = _or_smoke(appraisal, shot)
    if appraisal.nearest_gap == 1 and (storming := assault(appraisal, fire.score if fire else 0)):
        return storming.order
    return fire.order if fire else None


def _is_good_enough(appraisal: Appraisal, shot: Proposal) -> bool:
    """Whether to fire without a thought of moving: it has begun to, or the target is a rich one."""
    unit = appraisal.unit
    if appraisal.is_ending or appraisal.task.hurries:
        return False
    return unit.volleys > 0 or shot.score > appraisal.skill.good_shot * unit.value


def _fight_or_move(appraisal: Appraisal, shot: Proposal | None) -> Order | None:
    unit = appraisal.unit
    choice = choose_position(appraisal)
    if appraisal.nearest_gap == 1 and (storming := assault(appraisal, choice.prospects.shots_here)):
        return storming.order
    if not choice.move:
        if choice.prospects.has_enemies and (dismounting := get_out(appraisal)):
            return dismounting
        fire = _or_smoke(appraisal, shot)
        return fire.order if fire else None
    if appraisal.task.rides:
        return choice.move
    if unit.indirect_range:
        fire = _or_smoke(appraisal, shot)
        return fire.order if fire and fire.score * appraisal.skill.shelling > choice.gain else choice.move
    return shot.order if shot and _fires_first(appraisal, choice) else choice.move


def has_a_front(unit: TacticalUnit) -> bool:
    """Whether it matters which way a unit faces."""
    armour = unit.fighting[0][0].armour
    return (armour is not None and armour.front > armour.side) or "facing_critical" in unit.traits


def _face_the_enemy(appraisal: Appraisal) -> Face | None:
    """Turn the front to the enemy who is most nearly in range, or to where he is expected, if it makes a difference."""
    unit = appraisal.unit
    field = appraisal.field
    if not has_a_front(unit) or not unit.can_turn:
        return None
    if appraisal.nearest_gap <= field.horizon:
        gaps = appraisal.gaps
        threat = min(gaps, key=lambda enemy: gaps[enemy] - enemy.direct_range).cell
    elif appraisal.task.watches and appraisal.task.threat != unit.cell:
        threat = appraisal.task.threat
    else:
        return None
    direction = field.bearing(unit.cell, threat)
    if (direction - unit.facing) % 6 not in _REAR_DIRECTIONS:
        return None
    return Face(unit=unit.id, direction=direction, reason="It turns its front to the enemy.")


def _action(appraisal: Appraisal) -> Order | None:
    unit = appraisal.unit
    if appraisal.task.leaves and (leaving := leave(appraisal)):
        return leaving
    if unit.hold_fire and unit.volleys:
        return Discipline(unit=unit.id, hold_fire=False, reason="Its ambush is sprung.")
    if not unit.points:
        return None
    if unit.carrier and (mounting := ride(appraisal)):
        return mounting
    shot = _best_shot(appraisal)
    if (shot and _is_good_enough(appraisal, shot)) or _stays_put(appraisal):
        return _stand_and_fight(appraisal, shot)
    return _fight_or_move(appraisal, shot)


def next_order(appraisal: Appraisal) -> Order:
    """What a unit does next. With nothing more to do it rests, and keeps its points for auto-fire."""
    order = _action(appraisal) or _face_the_enemy(appraisal)
    if order:
        return order
    return _rest(appraisal.unit.id, appraisal.task.reason)
