"""The sequence of play."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.tactical.mechanics import air, command
from engine.rules.tactical.mechanics.arrivals import arrive
from engine.rules.tactical.mechanics.effects import follow_calendar
from engine.rules.tactical.mechanics.engineering import clear_obstacles, dig_in, find_hidden_mines
from engine.rules.tactical.mechanics.hiding import conceal, flush_out
from engine.rules.tactical.mechanics.losses import PendingLosses
from engine.rules.tactical.mechanics.movement import occupy
from engine.rules.tactical.mechanics.smoke import drift
from engine.rules.tactical.mechanics.spotting import forget_sight, look
from engine.rules.tactical.mechanics.trigger_host import TacticalTriggerHost
from engine.rules.tactical.mechanics.upkeep import merge_remnants, recover, reset_for_turn
from engine.rules.tactical.mechanics.victory import scores
from engine.rules.tactical.schema.events import TurnFacts
from engine.rules.tactical.state.activation import Activation
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def open_game(state: TacticalState) -> Iterator[Event]:
    """Run up to the first decision. A seat sets up only if it has a set-up zone, or orders to write."""
    setting_up = {
        state.seat_of[id] for id in state.formations() if state.settings.written_orders or state.scenario.setup_zone(id)
    }
    seats = sorted(state.seat_sides, key=lambda seat: state.seat_sides[seat] != state.first_side)
    state.waiting = [Activation(seat) for seat in seats if seat in setting_up]
    return run_to_decision(state)


def start_turn(state: TacticalState) -> Iterator[Event]:
    """Do everything up to the air strikes, which may need a player's choice."""
    if state.turn:
        state.standings.append(scores(state))
    state.turn += 1
    state.opening = True
    state.order_changes = [0, 0]
    state.relays = []
    yield state.public("turn", TurnFacts())
    yield from follow_calendar(state)
    host = TacticalTriggerHost(state)
    yield from host.begin_turn()
    if state.ending:
        return
    is_first = state.turn == 1
    if is_first:
        conceal(state)
    for unit in [unit for unit in state.units.values() if unit.damage]:
        losses = PendingLosses(state, unit)
        losses.pass_turn()
        yield from losses.settle()

    idle = [] if is_first else [unit for unit in state.units.values() if unit.fresh]
    for unit in state.units.values():
        reset_for_turn(unit, state.turn)
    forget_sight(state)
    arrived = arrive(state)
    drift(state)
    state.may_have_hidden_units = any(unit.hidden for unit in state.units.values())
    # Units settle before they look, since a static one reports better. Their events come after the arrivals'.
    resupplies = [event for unit in idle for event in recover(state, unit)]
    for unit in state.units.values():
        unit.points = unit.allowance
        look(state, unit)
    for unit in arrived:
        yield state.local("arrive", state.unit_facts(unit), unit)
        yield from flush_out(state, unit)
    yield from resupplies

    newly_placed = list(state.units.values()) if is_first else arrived
    for unit in newly_placed:
        yield from find_hidden_mines(state, unit)
    yield from clear_obstacles(state)
    yield from dig_in(state, idle)
    for unit in newly_placed:
        yield from occupy(state, unit)
    yield from merge_remnants(state)
    yield from command.reorganise(state)
    # Everybody has now looked about, so a fixed formation may have had its sighting.
    yield from host.free_formations()
    air.call_sorties(state)
    yield from check_triggers_and_end(state)


def check_triggers_and_end(state: TacticalState) -> list[Event]:
    """After anything has happened, fire the triggers and see whether a side is gone."""
    events = list(TacticalTriggerHost(state).fire()) if state.scenario.triggers else []
    for cells in state.entered:
        cells.clear()
    state.end_if_destroyed()
    return events


def _open_orders(state: TacticalState) -> Iterator[Event]:
    """Settle who acts when in this turn, unless every formation is reorganising."""
    state.opening = False
    if state.units and all(unit.formation in state.reorganising for unit in state.units.values()):
        state.end("Poor morale has made both sides disengage.")
    else:
        yield from command.line_up(state)


def _begin_activation(state: TacticalState, units: list[TacticalUnit]) -> None:
    """Units that moved last turn cease to be moving targets."""
    for unit in units:
        if unit.moving != unit.moved:
            unit.moving = unit.moved
            state.note_change(unit)


def run_to_decision(state: TacticalState) -> Iterator[Event]:
    """Run on until somebody must decide something, or the game ends."""
    while not state.ending:
        if state.sorties:
            if air.strike_control(state, state.sorties[0].country) != "none":
                return
            yield from air.fly(state)
            yield from check_triggers_and_end(state)
        elif state.opening:
            yield from _open_orders(state)
        elif state.waiting:
            units = command.active_units(state).units
            if units:
                _begin_activation(state, units)
                return
            state.waiting.pop(0)
        elif state.special.questions:
            return  # Nobody had a go in which to answer.
        else:
            yield from _end_turn(state)


def _end_turn(state: TacticalState) -> Iterator[Event]:
    """Judge the goals, and go on to the next turn if there is one."""
    yield from TacticalTriggerHost(state).end_turn()
    state.end_if_destroyed()
    if state.ending:
        return
    if state.gets_another_turn():
        yield from start_turn(state)
    else:
        state.end("The last turn has been played.")
