"""When a unit gets in and out of its transport."""

from engine.play.orders import IllegalOrder
from engine.rules.tactical.ai.appraisal import Appraisal
from engine.rules.tactical.ai.reach import bare_reach
from engine.rules.tactical.schema.orders import Mount

_LEAST_RIDE = 3
"""The fewest hexes for which it is worth mounting."""
_LONGEST_WALK = 7
"""Within this many hexes of their goal, passengers get out as soon as they could be shot at."""
_MOUNTING_MARGIN = 4
"""How much further off the enemy must be for a unit to mount again."""
_IN_TRUCKS = 2
"""How many hexes sooner it gets out of transport that has no armour."""


def _dismounting_range(appraisal: Appraisal) -> int:
    """How near to the enemy its passengers get out."""
    unit = appraisal.unit
    if unit.carrier and unit.carrier.armour:
        return max(appraisal.skill.dismounting, unit.unit_type.direct_range - 1)
    return max(appraisal.skill.dismounting + _IN_TRUCKS, unit.unit_type.direct_range)


def _gap_to_enemy(appraisal: Appraisal, radius: int) -> int:
    """How far it is to the nearest enemy who is seen, remembered or likely. Any beyond a radius may be left out."""
    knowledge = appraisal.knowledge
    cell = appraisal.unit.cell
    gaps = [appraisal.nearest_gap, *knowledge.lost_enemies_near(cell, radius).values()]
    for objective in knowledge.enemy_objectives:
        if not knowledge.is_seen_empty(objective):
            gaps.append(appraisal.field.distance(cell, objective))
    return min(gaps)


def _is_under_guns(appraisal: Appraisal) -> bool:
    """Whether an enemy has it within his range and his sight."""
    return any(appraisal.gaps[enemy] <= enemy.direct_range for enemy in appraisal.in_view)


def _is_safe_to_mount(appraisal: Appraisal) -> bool:
    safe_gap = _dismounting_range(appraisal) + _MOUNTING_MARGIN
    return _gap_to_enemy(appraisal, safe_gap) > safe_gap and not _is_under_guns(appraisal)


def _can_snatch_objective(appraisal: Appraisal) -> bool:
    """Whether the game is ending, and only by riding could it get to an objective that lies open."""
    knowledge = appraisal.knowledge
    unit = appraisal.unit
    if knowledge.turn < knowledge.last_turn or not appraisal.task.mobile or unit.cell in knowledge.objectives:
        return False
    assert unit.carrier
    riding = bare_reach(appraisal.field, unit.carrier, unit.cell).cells
    return any(not held and cell in riding and not knowledge.stack(cell) for cell, held in knowledge.objectives.items())


def _should_ride(appraisal: Appraisal) -> bool:
    unit = appraisal.unit
    task = appraisal.task
    if _can_snatch_objective(appraisal):
        return not unit.stranded
    to_go = appraisal.field.distance(unit.cell, task.place) - task.slack if task.mobile else 0
    if to_go < (1 if unit.mounted else _LEAST_RIDE) or unit.is_stuck:
        return False
    if task.rides:
        return unit.mounted or not unit.stranded
    if unit.mounted:
        safe_gap = _dismounting_range(appraisal)
        if _is_under_guns(appraisal) and appraisal.field.distance(unit.cell, task.goal) <= _LONGEST_WALK:
            return False
        return _gap_to_enemy(appraisal, safe_gap) > safe_gap
    return not unit.stranded and _is_safe_to_mount(appraisal)


def _change(appraisal: Appraisal, mounted: bool, reason: str) -> Mount | None:
    try:
        appraisal.planner.mount(appraisal.unit, mounted)
    except IllegalOrder:
        return None
    return Mount(unit=appraisal.unit.id, mounted=mounted, reason=reason)


def ride(appraisal: Appraisal) -> Mount | None:
    """Dismount on arrival or when the enemy is near, or likely to be; mount for a long, safe march.

    A unit that must wait where it is stays aboard until it is threatened.
    """
    unit = appraisal.unit
    if not unit.fresh or unit.remounted or not unit.pieces or not unit.carriers:
        return None
    is_waiting = not appraisal.task.mobile and appraisal.knowledge.is_held(unit)
    if (is_waiting and not appraisal.in_view) or _should_ride(appraisal) == unit.mounted:
        return None
    if unit.mounted:
        return _change(appraisal, False, "It is time to fight on foot.")
    return _change(appraisal, True, "It has far to go, and no enemy is near.")


def get_out(appraisal: Appraisal) -> Mount | None:
    """Dismount a unit that is near the enemy, and has nowhere better to drive to."""
    if not appraisal.unit.mounted or appraisal.task.rides or _is_safe_to_mount(appraisal):
        return None
    return _change(appraisal, False, "It can ride no further.")
