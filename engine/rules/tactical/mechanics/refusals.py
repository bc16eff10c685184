"""Why an order may not be given, judged only on what its seat knows."""

from collections.abc import Callable
from typing import Any

from engine.grid.hexes import DIRECTIONS
from engine.play.orders import IllegalOrder, Order
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.mechanics.planning import Planner
from engine.rules.tactical.schema.orders import (
    Defer,
    Discipline,
    Face,
    Fire,
    Leave,
    Mount,
    Move,
    Redeploy,
    Rest,
    Strike,
    Write,
)
from engine.rules.tactical.state.units import TacticalUnit


def _check_may_set_up(planner: Planner, unit: TacticalUnit) -> None:
    if not planner.knowledge.turn and not planner.knowledge.setup_zone(unit):
        raise IllegalOrder("The unit has no set-up zone, so it starts as the designer left it.")


def _check_move(planner: Planner, unit: TacticalUnit, order: Move) -> None:
    planner.move(unit, order.to, order.abandon)


def _check_fire(planner: Planner, unit: TacticalUnit, order: Fire) -> None:
    planner.fire(unit, order.at, order.target, order.smoke)


def _check_face(planner: Planner, unit: TacticalUnit, order: Face) -> None:
    _check_may_set_up(planner, unit)
    if not unit.can_turn:
        raise IllegalOrder("None of its vehicles has the power to turn.")
    if order.direction not in DIRECTIONS:
        raise IllegalOrder("There are six directions, numbered 0 to 5.")


def _check_mount(planner: Planner, unit: TacticalUnit, order: Mount) -> None:
    _check_may_set_up(planner, unit)
    planner.mount(unit, order.mounted)


def _check_discipline(planner: Planner, unit: TacticalUnit, order: Discipline) -> None:
    if order.hold_fire == unit.hold_fire:
        raise IllegalOrder("The unit already has that order.")


def _check_rest(planner: Planner, unit: TacticalUnit, order: Rest) -> None:
    if unit.resting:
        raise IllegalOrder("The unit is already done for the turn.")


def _check_leave(planner: Planner, unit: TacticalUnit, order: Leave) -> None:
    planner.leave(unit, order.by_exit)


def _check_redeploy(planner: Planner, unit: TacticalUnit, order: Redeploy) -> None:
    planner.redeploy(unit, order.to)


def _check_write(planner: Planner, unit: TacticalUnit, order: Write) -> None:
    planner.write(unit, order)


_UNIT_CHECKS: dict[type[Order], Callable[[Planner, TacticalUnit, Any], None]] = {
    Move: _check_move,
    Fire: _check_fire,
    Face: _check_face,
    Mount: _check_mount,
    Discipline: _check_discipline,
    Rest: _check_rest,
    Leave: _check_leave,
    Redeploy: _check_redeploy,
    Write: _check_write,
}
"""For each kind of order to one unit, a check that raises `IllegalOrder`, as the planner does."""


def _active_unit(knowledge: TacticalKnowledge, id: str) -> TacticalUnit:
    """The unit that an order names, if it can be given orders now."""
    unit = knowledge.own(id)
    if unit is None:
        raise IllegalOrder("You command no such unit.")
    if knowledge.is_active(unit):
        return unit
    if knowledge.is_reorganising(unit):
        raise IllegalOrder("Its formation is reorganising this turn.")
    raise IllegalOrder("It is not in the active formation.")


def _check_strike(planner: Planner, order: Strike) -> None:
    if order.at is None:
        return
    stack = planner.knowledge.stack(planner.cell(order.at))
    if stack and stack[0].side == planner.knowledge.own_side:
        raise IllegalOrder("A strike is never ordered at friends.")


def _check_defer(knowledge: TacticalKnowledge) -> None:
    if not knowledge.active_units():
        raise IllegalOrder("The formation has no units left.")
    if knowledge.is_last_activation:
        raise IllegalOrder("The last formation of a turn cannot defer.")


def refusal(planner: Planner, order: Any) -> str | None:
    """Why an order of a kind that the decision offers may not be given, or None if it may."""
    # It goes by exact type, since `isinstance` is slow on a pydantic model.
    form = type(order)
    try:
        if form in _UNIT_CHECKS:
            _UNIT_CHECKS[form](planner, _active_unit(planner.knowledge, order.unit), order)
        elif form is Strike:
            _check_strike(planner, order)
        elif form is Defer:
            _check_defer(planner.knowledge)
    except IllegalOrder as illegal:
        return str(illegal)
    return None
