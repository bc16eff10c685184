"""Choices that are made for a whole force: air strikes and written orders."""

from engine.play.orders import Decision, Order
from engine.rules.tactical.computer.skills import Skill
from engine.rules.tactical.computer.tasks import task
from engine.rules.tactical.orders import Loiter, Strike, Write
from engine.rules.tactical.troops import MOST_WAYPOINTS, Troop
from engine.rules.tactical.view import TacticalView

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


def _wanted(view: TacticalView, troop: Troop, skill: Skill) -> Write | None:
    """The written order that would suit a unit's task, unless the one that it has will do."""
    field, (commander, leg) = view.field, view.commander(troop)
    threatened = any(gap <= skill.vigilance for gap in field.lines.distances(troop.cell, view.contacts).values())
    duty = task(view, troop, threatened, turn=999)
    goals = view.waypoints(commander)[leg:] if commander else []
    goals = goals[:MOST_WAYPOINTS] if goals[:1] == [duty.goal] else [duty.goal]
    on_the_way = len(troop.written.cells) > 1 or (
        troop.written.cells
        and field.distance(troop.written.cells[0], goals[0]) <= _NEAR_ENOUGH * (goals[0] not in view.objectives)
    )
    if not duty.mobile or on_the_way or field.distance(troop.cell, goals[-1]) <= duty.slack:
        return None
    hexes, reason = tuple(map(field.grid.hex, goals)), duty.reason
    if troop.kit.indirect_range and not troop.mounted:
        return Write(unit=troop.id, duty="support", hexes=hexes[-1:], reason=reason)
    return Write(unit=troop.id, duty="move" if len(hexes) > 1 else "attack", hexes=hexes, reason=reason)


def dispatch(view: TacticalView, skill: Skill) -> Write | None:
    """The side's one change goes to the first unit that needs it, which favours leaders, since they can relay."""
    for troop in view.active:
        fresh = view.turn or not troop.written.cells
        if fresh and view.may_write(troop) and (order := _wanted(view, troop, skill)):
            return order
    return None
