"""For each kind of order, why it may be refused and how it is carried out."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from engine.play.events import Event
from engine.play.kernel.referee import Handler, never_refused
from engine.play.orders import IllegalOrder, Order
from engine.rules.tactical.mechanics import air, command, turns, written_orders
from engine.rules.tactical.mechanics.assault import Melee
from engine.rules.tactical.mechanics.fire import bombard, fire_volley, lay_smoke, reactions
from engine.rules.tactical.mechanics.losses import abandon
from engine.rules.tactical.mechanics.missions import Mission, Screen
from engine.rules.tactical.mechanics.movement import march, occupy
from engine.rules.tactical.mechanics.victory import concede
from engine.rules.tactical.schema.orders import (
    Defer,
    Discipline,
    EndGame,
    EndTurn,
    Face,
    Fire,
    Leave,
    Loiter,
    Mount,
    Move,
    Redeploy,
    Rest,
    Strike,
    UnitOrder,
    Write,
)
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.view.view import TacticalView


class Acting(NamedTuple):
    """What a handler is given. An order is planned on the deciding seat's view, and carried out on the true state."""

    state: TacticalState
    view: TacticalView


def _for_unit(check: Callable[[TacticalView, TacticalUnit, Any], None]) -> Callable[[Acting, Any], str | None]:
    """The refusal for an order to one unit. `check` raises `IllegalOrder`, as the planner does."""

    def refusal(acting: Acting, order: UnitOrder) -> str | None:
        state, view = acting
        unit = view.own(order.unit)
        if unit is None:
            return "You command no such unit."
        if not view.is_active(unit):
            reorganising = unit.formation in state.reorganising
            return "Its formation is reorganising this turn." if reorganising else "It is not in the active formation."
        try:
            check(view, unit, order)
        except IllegalOrder as illegal:
            return str(illegal)
        return None

    return refusal


def _check_move(view: TacticalView, unit: TacticalUnit, order: Move) -> None:
    view.planner.move(unit, order.to, order.abandon)


def _move(acting: Acting, order: Move) -> Iterator[Event]:
    state, view = acting
    unit = state.units[order.unit]
    route = view.planner.move(unit, order.to)
    if route.assault:
        return Melee(state, unit, route.steps[0][0]).fight()
    return march(state, unit, route.steps)


def _check_fire(view: TacticalView, unit: TacticalUnit, order: Fire) -> None:
    view.planner.fire(unit, order.at, order.target, order.smoke)


def _fire(acting: Acting, order: Fire) -> Iterator[Event]:
    state, view = acting
    unit = state.units[order.unit]
    planned = view.planner.fire(unit, order.at, order.target, order.smoke)
    if isinstance(planned, Mission):
        yield from bombard(state, unit, state.grid.cell(order.at), planned)
    elif isinstance(planned, Screen):
        yield from lay_smoke(state, unit, state.grid.cell(order.at), planned)
    else:
        contact, volley = planned
        yield from fire_volley(state, unit, state.units[contact.id], volley, auto=False)
    yield from reactions(state, unit)


def _check_may_set_up(view: TacticalView, unit: TacticalUnit) -> None:
    if not view.turn and not view.zone(unit):
        raise IllegalOrder("The unit has no set-up zone, so it starts as the designer left it.")


def _check_face(view: TacticalView, unit: TacticalUnit, order: Face) -> None:
    _check_may_set_up(view, unit)
    if order.direction not in range(6):
        raise IllegalOrder("There are six directions, numbered 0 to 5.")


def _face(acting: Acting, order: Face) -> None:
    acting.state.units[order.unit].facing = order.direction


def _check_mount(view: TacticalView, unit: TacticalUnit, order: Mount) -> None:
    _check_may_set_up(view, unit)
    view.planner.mount(unit, order.mounted)


def _mount(acting: Acting, order: Mount) -> Iterator[Event]:
    """Mount or dismount. Helicopters that have landed their passengers leave the game, and are no loss."""
    state = acting.state
    unit = state.units[order.unit]
    landing = unit.flying
    unit.mounted = order.mounted
    if landing:
        state.departed[unit.id] = [0, unit.carriers]
        unit.carrier = None
        unit.carriers = 0
    unit.refit()
    if state.turn:
        unit.remounted = True
        unit.points = unit.allowance
        state.look(unit)
        yield state.local("mount", {"mounted": order.mounted, "landing": landing}, unit)
        yield from occupy(state, unit)


def _check_discipline(view: TacticalView, unit: TacticalUnit, order: Discipline) -> None:
    if order.hold_fire == unit.hold_fire:
        raise IllegalOrder("The unit already has that order.")


def _discipline(acting: Acting, order: Discipline) -> None:
    acting.state.units[order.unit].hold_fire = order.hold_fire


def _check_rest(view: TacticalView, unit: TacticalUnit, order: Rest) -> None:
    if unit.resting:
        raise IllegalOrder("The unit is already done for the turn.")


def _rest(acting: Acting, order: Rest) -> None:
    command.rest(acting.state, acting.state.units[order.unit])


def _check_leave(view: TacticalView, unit: TacticalUnit, order: Leave) -> None:
    view.planner.leave(unit, order.by_exit)


def _leave(acting: Acting, order: Leave) -> Iterator[Event]:
    state = acting.state
    unit = state.units[order.unit]
    yield from abandon(state, unit)
    if not unit.alive:
        return
    state.depart(unit)
    if order.by_exit:
        state.exited[unit.side] += unit.value
        yield state.public("exit", {"unit": unit.id, "at": state.coordinates(unit.cell)})
    else:
        yield state.local("flee", {}, unit)


def _check_redeploy(view: TacticalView, unit: TacticalUnit, order: Redeploy) -> None:
    view.planner.redeploy(unit, order.to)


def _redeploy(acting: Acting, order: Redeploy) -> None:
    state = acting.state
    unit = state.units[order.unit]
    state.place(unit, state.grid.cell(order.to))
    state.starts[unit.id] = unit.cell


def _check_write(view: TacticalView, unit: TacticalUnit, order: Write) -> None:
    view.planner.write(unit, order)


def _write(acting: Acting, order: Write) -> Iterator[Event]:
    state, view = acting
    unit = state.units[order.unit]
    return written_orders.send(state, unit, view.planner.write(unit, order))


def _strike_refusal(acting: Acting, order: Strike) -> str | None:
    view = acting.view
    if order.at is None:
        return None
    try:
        stack = view.stack(view.planner.cell(order.at))
    except IllegalOrder as illegal:
        return str(illegal)
    return "A strike is never ordered at friends." if stack and stack[0].side == view.side else None


def _strike(acting: Acting, order: Strike) -> Iterator[Event]:
    state = acting.state
    yield from air.fly(state, None if order.at is None else state.grid.cell(order.at))
    yield from turns.settle(state)


def _loiter(acting: Acting, order: Loiter) -> Iterator[Event]:
    yield air.loiter(acting.state)


def _defer_refusal(acting: Acting, order: Defer) -> str | None:
    if not acting.view.active:
        return "The formation has no units left."
    return "The last formation of a turn cannot defer." if len(acting.state.waiting) == 1 else None


def _defer(acting: Acting, order: Defer) -> Iterator[Event]:
    yield command.defer(acting.state)


def _end_turn(acting: Acting, order: EndTurn) -> None:
    acting.state.waiting.pop(0)


def _end_game(acting: Acting, order: EndGame) -> None:
    state = acting.state
    caller = state.scenario.seats[state.waiting[0].seat].title
    concede(state, None)
    state.end(f"A halt has been called by {caller}.")


HANDLERS: dict[type[Order], Handler] = {
    Move: Handler(_for_unit(_check_move), _move),
    Fire: Handler(_for_unit(_check_fire), _fire),
    Face: Handler(_for_unit(_check_face), _face),
    Mount: Handler(_for_unit(_check_mount), _mount),
    Discipline: Handler(_for_unit(_check_discipline), _discipline),
    Rest: Handler(_for_unit(_check_rest), _rest),
    Leave: Handler(_for_unit(_check_leave), _leave),
    Redeploy: Handler(_for_unit(_check_redeploy), _redeploy),
    Write: Handler(_for_unit(_check_write), _write),
    Strike: Handler(_strike_refusal, _strike),
    Loiter: Handler(never_refused, _loiter),
    Defer: Handler(_defer_refusal, _defer),
    EndTurn: Handler(never_refused, _end_turn),
    EndGame: Handler(never_refused, _end_game),
}
