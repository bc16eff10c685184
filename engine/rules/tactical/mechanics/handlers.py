"""How each kind of order is carried out, and the table that pairs that with its refusal."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.play.events import Event
from engine.play.kernel.referee import Handler, never_refused
from engine.play.orders import Order
from engine.rules.tactical.mechanics import air, command, turns, written_orders
from engine.rules.tactical.mechanics.assault import Melee
from engine.rules.tactical.mechanics.fire import fire_volley, reactions
from engine.rules.tactical.mechanics.losses import abandon
from engine.rules.tactical.mechanics.missions import Mission, Screen
from engine.rules.tactical.mechanics.movement import march, occupy
from engine.rules.tactical.mechanics.planning import Planner
from engine.rules.tactical.mechanics.refusals import refusal
from engine.rules.tactical.mechanics.shelling import bombard, lay_smoke
from engine.rules.tactical.mechanics.spotting import look
from engine.rules.tactical.mechanics.victory import concede
from engine.rules.tactical.schema.events import MountFacts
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
    Write,
)
from engine.rules.tactical.state.game_state import TacticalState


@dataclass(slots=True)
class Acting:
    """What a handler is given. An order is planned on what its seat knows, and carried out on the true state."""

    state: TacticalState
    planner: Planner


def _refusal(acting: Acting, order: Order) -> str | None:
    return refusal(acting.planner, order)


def _move(acting: Acting, order: Move) -> Iterable[Event]:
    state = acting.state
    unit = state.units[order.unit]
    route = acting.planner.move(unit, order.to)
    if route.assault:
        return Melee(state, unit, state.grid.cell(order.to)).fight()
    return march(state, unit, route.steps)


def _fire(acting: Acting, order: Fire) -> list[Event]:
    state = acting.state
    unit = state.units[order.unit]
    plan = acting.planner.fire(unit, order.at, order.target, order.smoke)
    if isinstance(plan, Mission):
        events = list(bombard(state, unit, state.grid.cell(order.at), plan))
    elif isinstance(plan, Screen):
        events = list(lay_smoke(state, unit, state.grid.cell(order.at), plan))
    else:
        events = list(fire_volley(state, unit, state.units[plan.target.id], plan.volley, auto=False))
    return events + reactions(state, unit)


def _face(acting: Acting, order: Face) -> None:
    unit = acting.state.units[order.unit]
    unit.facing = order.direction
    acting.state.note_change(unit)


def _mount(acting: Acting, order: Mount) -> Iterator[Event]:
    """Mount or dismount. Helicopters that have landed their passengers leave the game, and are no loss."""
    state = acting.state
    unit = state.units[order.unit]
    landing = unit.flying and not order.mounted
    unit.mounted = order.mounted
    if landing:
        state.departed[unit.id] = [0, unit.carriers]
        unit.carrier = None
        unit.carriers = 0
    state.refit(unit)
    if state.turn:
        unit.remounted = True
        unit.points = unit.allowance
        look(state, unit)
        yield state.local("mount", MountFacts(**state.unit_facts(unit), mounted=order.mounted, landing=landing), unit)
        yield from occupy(state, unit)


def _discipline(acting: Acting, order: Discipline) -> None:
    acting.state.units[order.unit].hold_fire = order.hold_fire


def _rest(acting: Acting, order: Rest) -> None:
    acting.state.units[order.unit].resting = True


def _leave(acting: Acting, order: Leave) -> Iterator[Event]:
    state = acting.state
    unit = state.units[order.unit]
    yield from abandon(state, unit)
    if not unit.alive:
        return
    state.depart(unit)
    if order.by_exit:
        if not acting.planner.knowledge.scoring_exit_refusal(unit):
            state.exited[unit.side] += unit.value
        state.exits.note(unit.id, unit.cell, state.turn, state.value_departed(unit.id))
        yield state.public("exit", state.unit_facts(unit))
    else:
        yield state.local("flee", state.unit_facts(unit), unit)


def _redeploy(acting: Acting, order: Redeploy) -> None:
    state = acting.state
    unit = state.units[order.unit]
    state.place(unit, state.grid.cell(order.to))
    state.starts[unit.id] = unit.cell


def _write(acting: Acting, order: Write) -> Iterator[Event]:
    unit = acting.state.units[order.unit]
    return written_orders.send(acting.state, unit, acting.planner.write(unit, order))


def _strike(acting: Acting, order: Strike) -> Iterator[Event]:
    state = acting.state
    aimed = None if order.at is None else state.grid.cell(order.at)
    yield from air.fly(state, aimed)
    yield from turns.check_triggers_and_end(state)


def _loiter(acting: Acting, order: Loiter) -> Iterator[Event]:
    yield air.loiter(acting.state)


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
    Move: Handler(_refusal, _move),
    Fire: Handler(_refusal, _fire),
    Face: Handler(_refusal, _face),
    Mount: Handler(_refusal, _mount),
    Discipline: Handler(_refusal, _discipline),
    Rest: Handler(_refusal, _rest),
    Leave: Handler(_refusal, _leave),
    Redeploy: Handler(_refusal, _redeploy),
    Write: Handler(_refusal, _write),
    Strike: Handler(_refusal, _strike),
    Loiter: Handler(never_refused, _loiter),
    Defer: Handler(_refusal, _defer),
    EndTurn: Handler(never_refused, _end_turn),
    EndGame: Handler(never_refused, _end_game),
}
