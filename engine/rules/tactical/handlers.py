"""For each kind of order, why it may be refused and how it is carried out."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from engine.play.events import Event
from engine.play.kernel.referee import Handler, never_refused
from engine.play.orders import IllegalOrder, Order
from engine.rules.tactical import air, command, dispatches, turns
from engine.rules.tactical.assault import Melee
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.fire import bombard, fire_volley, lay_smoke, reactions
from engine.rules.tactical.losses import abandon
from engine.rules.tactical.missions import Mission, Screen
from engine.rules.tactical.movement import march, occupy
from engine.rules.tactical.orders import (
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
from engine.rules.tactical.troops import Troop
from engine.rules.tactical.victory import concede
from engine.rules.tactical.view import TacticalView


class Acting(NamedTuple):
    """What a handler is given. An order is planned on the deciding seat's view, and carried out on the true state."""

    battle: Battle
    view: TacticalView


def _for_unit(check: Callable[[TacticalView, Troop, Any], None]) -> Callable[[Acting, Any], str | None]:
    """The refusal for an order to one unit. `check` raises `IllegalOrder`, as the planner does."""

    def refusal(acting: Acting, order: UnitOrder) -> str | None:
        battle, view = acting
        troop = view.own(order.unit)
        if troop is None:
            return "You command no such unit."
        if not view.is_active(troop):
            reorganising = troop.formation in battle.reorganising
            return "Its formation is reorganising this turn." if reorganising else "It is not in the active formation."
        try:
            check(view, troop, order)
        except IllegalOrder as illegal:
            return str(illegal)
        return None

    return refusal


def _check_move(view: TacticalView, troop: Troop, order: Move) -> None:
    view.planner.move(troop, order.to, order.abandon)


def _move(acting: Acting, order: Move) -> Iterator[Event]:
    battle, view = acting
    troop = battle.troops[order.unit]
    route = view.planner.move(troop, order.to)
    if route.assault:
        return Melee(battle, troop, route.steps[0][0]).fight()
    return march(battle, troop, route.steps)


def _check_fire(view: TacticalView, troop: Troop, order: Fire) -> None:
    view.planner.fire(troop, order.at, order.target, order.smoke)


def _fire(acting: Acting, order: Fire) -> Iterator[Event]:
    battle, view = acting
    troop = battle.troops[order.unit]
    planned = view.planner.fire(troop, order.at, order.target, order.smoke)
    if isinstance(planned, Mission):
        yield from bombard(battle, troop, battle.grid.cell(order.at), planned)
    elif isinstance(planned, Screen):
        yield from lay_smoke(battle, troop, battle.grid.cell(order.at), planned)
    else:
        contact, volley = planned
        yield from fire_volley(battle, troop, battle.troops[contact.id], volley, auto=False)
    yield from reactions(battle, troop)


def _check_may_set_up(view: TacticalView, troop: Troop) -> None:
    if not view.turn and not view.zone(troop):
        raise IllegalOrder("The unit has no set-up zone, so it starts as the designer left it.")


def _check_face(view: TacticalView, troop: Troop, order: Face) -> None:
    _check_may_set_up(view, troop)
    if order.direction not in range(6):
        raise IllegalOrder("There are six directions, numbered 0 to 5.")


def _face(acting: Acting, order: Face) -> None:
    acting.battle.troops[order.unit].facing = order.direction


def _check_mount(view: TacticalView, troop: Troop, order: Mount) -> None:
    _check_may_set_up(view, troop)
    view.planner.mount(troop, order.mounted)


def _mount(acting: Acting, order: Mount) -> Iterator[Event]:
    """Mount or dismount. Helicopters that have landed their passengers leave the game, and are no loss."""
    battle = acting.battle
    troop = battle.troops[order.unit]
    landing = troop.flying
    troop.mounted = order.mounted
    if landing:
        battle.departed[troop.id] = [0, troop.carriers]
        troop.carrier = None
        troop.carriers = 0
    troop.refit()
    if battle.turn:
        troop.remounted = True
        troop.points = troop.allowance
        battle.look(troop)
        yield battle.local("mount", {"mounted": order.mounted, "landing": landing}, troop)
        yield from occupy(battle, troop)


def _check_discipline(view: TacticalView, troop: Troop, order: Discipline) -> None:
    if order.hold_fire == troop.hold_fire:
        raise IllegalOrder("The unit already has that order.")


def _discipline(acting: Acting, order: Discipline) -> None:
    acting.battle.troops[order.unit].hold_fire = order.hold_fire


def _check_rest(view: TacticalView, troop: Troop, order: Rest) -> None:
    if troop.resting:
        raise IllegalOrder("The unit is already done for the turn.")


def _rest(acting: Acting, order: Rest) -> None:
    command.rest(acting.battle, acting.battle.troops[order.unit])


def _check_leave(view: TacticalView, troop: Troop, order: Leave) -> None:
    view.planner.leave(troop, order.by_exit)


def _leave(acting: Acting, order: Leave) -> Iterator[Event]:
    battle = acting.battle
    troop = battle.troops[order.unit]
    yield from abandon(battle, troop)
    if not troop.alive:
        return
    battle.depart(troop)
    if order.by_exit:
        battle.exited[troop.side] += troop.value
        yield battle.public("exit", {"unit": troop.id, "at": battle.coordinates(troop.cell)})
    else:
        yield battle.local("flee", {}, troop)


def _check_redeploy(view: TacticalView, troop: Troop, order: Redeploy) -> None:
    view.planner.redeploy(troop, order.to)


def _redeploy(acting: Acting, order: Redeploy) -> None:
    battle = acting.battle
    troop = battle.troops[order.unit]
    battle.place(troop, battle.grid.cell(order.to))
    battle.starts[troop.id] = troop.cell


def _check_write(view: TacticalView, troop: Troop, order: Write) -> None:
    view.planner.write(troop, order)


def _write(acting: Acting, order: Write) -> Iterator[Event]:
    battle, view = acting
    troop = battle.troops[order.unit]
    return dispatches.send(battle, troop, view.planner.write(troop, order))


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
    battle = acting.battle
    yield from air.fly(battle, None if order.at is None else battle.grid.cell(order.at))
    yield from turns.settle(battle)


def _loiter(acting: Acting, order: Loiter) -> Iterator[Event]:
    yield air.loiter(acting.battle)


def _defer_refusal(acting: Acting, order: Defer) -> str | None:
    if not acting.view.active:
        return "The formation has no units left."
    return "The last formation of a turn cannot defer." if len(acting.battle.waiting) == 1 else None


def _defer(acting: Acting, order: Defer) -> Iterator[Event]:
    yield command.defer(acting.battle)


def _end_turn(acting: Acting, order: EndTurn) -> None:
    acting.battle.waiting.pop(0)


def _end_game(acting: Acting, order: EndGame) -> None:
    battle = acting.battle
    caller = battle.scenario.seats[battle.waiting[0].seat].title
    concede(battle, None)
    battle.end(f"A halt has been called by {caller}.")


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
