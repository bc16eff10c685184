"""Choices that are made for a whole force: air strikes and written orders."""

from collections.abc import Sequence

from engine.play.commander.plan import Plan
from engine.play.orders import Decision, Order
from engine.rules.tactical.ai.skills import Skill
from engine.rules.tactical.ai.tasks import Task, is_gun, task_for
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.schema.orders import MOST_WAYPOINTS, Loiter, Strike, Write
from engine.rules.tactical.state.units import TacticalUnit

_NEAR_ENOUGH = 2
"""A written order that leads to within this many hexes of a goal will do, but for an objective or an exit."""


def direct_air(knowledge: TacticalKnowledge, decision: Decision) -> Order:
    """Strike the known stack that has most to lose. With none, wait for one if allowed, or leave it to the pilots."""
    worths: dict[int, float] = {}
    for enemy in knowledge.enemies:
        if enemy.flying:
            continue
        for unit_type, count in enemy.fighting:
            if unit_type.armour:
                exposure = 1 / max(unit_type.armour.side, 1)
            else:
                exposure = knowledge.field.hex_effects(enemy.cell).exposure
            worths[enemy.cell] = worths.get(enemy.cell, 0) + unit_type.value * count * exposure
    if worths:
        richest = max(worths, key=lambda cell: worths[cell])
        return Strike(at=knowledge.grid.hex(richest), reason="That is the richest target in sight.")
    if knowledge.turn < knowledge.last_turn and any(option.form is Loiter for option in decision.options):
        return Loiter(reason="No target is in sight yet.")
    return Strike(reason="No target is in sight, so the pilots choose.")


def _goals(knowledge: TacticalKnowledge, unit: TacticalUnit, task: Task) -> Sequence[int]:
    """Where an order should send a unit: by its formation's waypoints if it is following them, or else to its goal.

    Few orders can be changed, so an attack is written all the way, with no halt to form up.
    """
    ahead = knowledge.designers_orders(unit.formation).ahead
    if ahead and ahead[0] == task.goal:
        return ahead[:MOST_WAYPOINTS]
    return [task.place if task.watches or task.goal not in knowledge.objectives else task.goal]


def _is_on_the_way(knowledge: TacticalKnowledge, unit: TacticalUnit, task: Task, goal: int) -> bool:
    """Whether a unit's written order still has waypoints to pass, or leads near enough to a goal."""
    cells = unit.written.cells
    if len(cells) != 1:
        return len(cells) > 1
    near_enough = 0 if task.leaves or goal in knowledge.objectives else _NEAR_ENOUGH
    return knowledge.field.distance(cells[0], goal) <= near_enough


def _order_for(knowledge: TacticalKnowledge, unit: TacticalUnit, task: Task) -> Write | None:
    """The written order that would suit a unit's task, or None if the one that it has will do."""
    goals = _goals(knowledge, unit, task)
    slack = task.slack if is_gun(unit) or goals[-1] not in knowledge.objectives else 0
    has_arrived = knowledge.field.distance(unit.cell, goals[-1]) <= slack
    if not task.mobile or has_arrived or _is_on_the_way(knowledge, unit, task, goals[0]):
        return None
    hexes = tuple(map(knowledge.grid.hex, goals))
    if unit.unit_type.indirect_range and not unit.mounted and not task.leaves:
        return Write(unit=unit.id, duty="support", hexes=(hexes[-1],), reason=task.reason)
    return Write(unit=unit.id, duty="move" if len(hexes) > 1 else "attack", hexes=hexes, reason=task.reason)


def next_written_order(knowledge: TacticalKnowledge, plan: Plan, skill: Skill) -> Write | None:
    """An order for the first unit that needs one and may be sent it. That favours leaders, who can then relay."""
    for unit in knowledge.writable_units():
        if not knowledge.turn and unit.written.cells:
            continue
        order = _order_for(knowledge, unit, task_for(knowledge, unit, plan.of(unit.id), skill))
        if order:
            return order
    return None
