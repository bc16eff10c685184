"""Laying smoke, to cover an assault or a friend who is outgunned."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.play.orders import IllegalOrder
from engine.rules.tactical.ai.appraisal import Appraisal, Proposal
from engine.rules.tactical.ai.duels import OPEN_HEX, firepower
from engine.rules.tactical.ai.tasks import ASSAULTS
from engine.rules.tactical.ai.ways import way
from engine.rules.tactical.mechanics.missions import Screen
from engine.rules.tactical.schema.orders import Fire
from engine.rules.tactical.state.units import THERMAL, TacticalUnit

_OUTGUNNED = 2
"""A friend is outgunned if he would lose more than this many times what he would destroy."""
_STRIKING_DISTANCE = 7
"""An assault is covered once it is within this many hexes of its goal."""
_LONGEST_BOUND = 3
_TRIES = 2


class _Exposure(NamedTuple):
    """A hex in which a friend could come under fire."""

    friend: TacticalUnit
    cell: int
    goal: int | None
    """What he assaults, if anything."""


def _assault_goals(appraisal: Appraisal) -> list[int]:
    """The places that are being assaulted. They are kept for the turn, since a large army has many assignments."""
    plan = appraisal.plan
    known = appraisal.knowledge.notes(_assault_goals)
    if known.get("plan") is not plan:
        known["plan"] = plan
        known["goals"] = list(dict.fromkeys(part.goal for part in plan.assignments if part.task in ASSAULTS))
    goals: list[int] = known["goals"]
    return goals


def _next_bounds(appraisal: Appraisal, goal: int) -> Iterator[_Exposure]:
    """Where one unit goes next, of each group that is assaulting a place from nearby."""
    groups = set()
    for friend in appraisal.knowledge.friends_near(goal, _STRIKING_DISTANCE):
        part = appraisal.plan.of(friend.id)
        if part and part.goal == goal and part.task in ASSAULTS and friend.fresh and part.units not in groups:
            groups.add(part.units)
            steps = min(max(friend.points // OPEN_HEX, 1), _LONGEST_BOUND)
            if ahead := way(appraisal.field.map_cache, friend.mover.mobility, friend.cell, part.place, steps):
                yield _Exposure(friend, ahead[-1], goal)


def _exposures(appraisal: Appraisal) -> Iterator[_Exposure]:
    """Where each assault goes next, and where friends are under fire. Only guns look after others than themselves."""
    knowledge = appraisal.knowledge
    field = appraisal.field
    unit = appraisal.unit
    if not unit.indirect_range:
        yield _Exposure(unit, unit.cell, None)
        return
    for goal in _assault_goals(appraisal):
        is_in_range = field.distance(unit.cell, goal) <= unit.indirect_range + _STRIKING_DISTANCE
        if is_in_range and knowledge.enemies_near(goal, _STRIKING_DISTANCE):
            yield from _next_bounds(appraisal, goal)
    for friend in knowledge.friends_under_fire(unit.cell, unit.indirect_range):
        if friend.mover.speed <= OPEN_HEX or not friend.points:
            yield _Exposure(friend, friend.cell, None)


def _fire_stopped(appraisal: Appraisal, exposure: _Exposure, enemy: TacticalUnit, gap: int) -> float:
    """What blinding an enemy would save a friend, less the shots that it would cost him."""
    field = appraisal.field
    friend = exposure.friend
    loss = firepower(field, enemy, friend, front=True).turn.item(gap)
    if not loss:
        return 0
    answer = firepower(field, friend, enemy, field.in_front(enemy, exposure.cell)).turn.item(gap)
    if exposure.goal is None:
        return loss - _OUTGUNNED * answer
    # An assault fights those in its goal, and is better off not seeing the rest.
    return loss - answer if enemy.cell == exposure.goal else loss - answer / _OUTGUNNED


def _screens(appraisal: Appraisal) -> dict[tuple[int, bool], float]:
    """What smoke would save in each hex just in front of an enemy, and whether it is for an assault."""
    field = appraisal.field
    knowledge = appraisal.knowledge
    screens: dict[tuple[int, bool], float] = {}
    for exposure in _exposures(appraisal):
        cell = exposure.cell
        gaps = knowledge.enemies_near(cell, knowledge.longest_enemy_range)
        for enemy in field.lines.in_the_clear(cell, exposure.friend.flying, gaps):
            gap = gaps[enemy]
            if not 1 < gap <= enemy.direct_range or enemy.vision == THERMAL:
                continue
            saved = _fire_stopped(appraisal, exposure, enemy, gap)
            if saved > 0 and field.sighted_range(enemy, cell, exposure.friend.flying):
                key = field.terrain.neighbour(enemy.cell, field.bearing(enemy.cell, cell)), exposure.goal is not None
                screens[key] = screens.get(key, 0) + saved
    return screens


def screen(appraisal: Appraisal, least: float) -> Proposal | None:
    """Blind the enemy who most threatens an assault or a friend, if that is worth more than some other fire."""
    unit = appraisal.unit
    field = appraisal.field
    screens = _screens(appraisal)
    for cell, is_for_assault in sorted(screens, key=screens.__getitem__, reverse=True)[:_TRIES]:
        saved = screens[cell, is_for_assault] * appraisal.skill.screening
        if saved <= least or cell < 0 or cell in field.smoke.cells or appraisal.knowledge.stack(cell):
            continue
        at = field.grid.hex(cell)
        try:
            plan = appraisal.planner.fire(unit, at, smoke=True)
        except IllegalOrder:
            continue
        assert isinstance(plan, Screen)
        if saved * plan.chance > least:
            reason = (
                "It covers the assault with smoke." if is_for_assault else "It blinds an enemy who outguns a friend."
            )
            return Proposal(saved * plan.chance, Fire(unit=unit.id, at=at, smoke=True, reason=reason))
    return None
