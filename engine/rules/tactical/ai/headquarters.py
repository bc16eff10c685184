"""Choices that are made for a whole force: air strikes and written orders."""

from engine.play.orders import Decision, Order
from engine.rules.tactical.ai.skills import Skill
from engine.rules.tactical.ai.tasks import task
from engine.rules.tactical.schema.orders import MOST_WAYPOINTS, Loiter, Strike, Write
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.view.view import TacticalView

_NEAR_ENOUGH = 2


def direct_air(view: TacticalView, decision: Decision) -> Order:
    """Strike the known stack that has most to lose. With none, wait for one if allowed, or leave it to the pilots."""
    worths: dict[int, float] = {}
    for enemy in view.contacts:
        for kit, count in () if enemy.flying else enemy.fighting:
            exposure = 1 / max(kit.armour.side, 1) if kit.armour else view.field.footing(enemy.cell).exposure
            worths[enemy.cell] = worths.get(enemy.cell, 0) + kit.value * count * exposure
    if worths:
        at = view.field.grid.hex(max(worths, key=lambda cell: worths[cell]))
        return Strike(at=at, reason="That is the richest target in sight.")
    if view.turn < view.last_turn and any(option.form is Loiter for option in decision.options):
        return Loiter(reason="No target is in sight yet.")
    return Strike(reason="No target is in sight, so the pilots choose.")


def _wanted(view: TacticalView, unit: TacticalUnit, skill: Skill) -> Write | None:
    """The written order that would suit a unit's task, unless the one that it has will do."""
    field = view.field
    commander, leg = view.commander(unit)
    threatened = any(gap <= skill.vigilance for gap in field.lines.distances(unit.cell, view.contacts).values())
    duty = task(view, unit, threatened, turn=999)
    goals = view.waypoints(commander)[leg:] if commander else []
    goals = goals[:MOST_WAYPOINTS] if goals[:1] == [duty.goal] else [duty.goal]
    on_the_way = len(unit.written.cells) > 1 or (
        unit.written.cells
        and field.distance(unit.written.cells[0], goals[0]) <= _NEAR_ENOUGH * (goals[0] not in view.objectives)
    )
    if not duty.mobile or on_the_way or field.distance(unit.cell, goals[-1]) <= duty.slack:
        return None
    hexes = tuple(map(field.grid.hex, goals))
    reason = duty.reason
    if unit.kit.indirect_range and not unit.mounted:
        return Write(unit=unit.id, duty="support", hexes=hexes[-1:], reason=reason)
    return Write(unit=unit.id, duty="move" if len(hexes) > 1 else "attack", hexes=hexes, reason=reason)


def dispatch(view: TacticalView, skill: Skill) -> Write | None:
    """The side's one change goes to the first unit that needs it, which favours leaders, since they can relay."""
    for unit in view.active:
        fresh = view.turn or not unit.written.cells
        if fresh and view.may_write(unit) and (order := _wanted(view, unit, skill)):
            return order
    return None
