"""The order of play."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.operational.mechanics import ground_changes, supply, upkeep, victory, weather
from engine.rules.operational.mechanics.trigger_host import OperationalTriggerHost
from engine.rules.operational.schema.events import SideTurnFacts
from engine.rules.operational.schema.schedules import Allotment
from engine.rules.operational.state.game_state import SIDES, OperationalState


def prepare(state: OperationalState) -> None:
    """Settle the weather, and both sides' supply, as they stand before anybody moves."""
    weather.advance(state)
    for side in SIDES:
        for country in state.countries[side]:
            state.now.stocks[country] = dict.fromkeys(Allotment().stocks(), 0)
        supply.work_out(state, side, use_stocks=False)
        for regiment in state.forces[side]:
            regiment.supplied = regiment.afloat or regiment.cell in state.supply[regiment.country]


def _draw_unknown_units(state: OperationalState) -> None:
    pool = state.settings.pool
    for regiment in state.regiments.values():
        if regiment.kind.role == "combat":
            strength_percent = state.dice.pick(pool.strengths)
            shock_change = state.dice.pick(pool.shocks)
            regiment.make_unknown(strength_percent, shock_change)


def begin(state: OperationalState) -> Iterator[Event]:
    """Run a new game up to its first decision."""
    if state.settings.unknown_units:
        _draw_unknown_units(state)
    prepare(state)
    yield from _open_turn(state)


def _open_turn(state: OperationalState) -> Iterator[Event]:
    now = state.now
    now.side = state.first_side
    yield weather.event(state, "turn")
    yield from OperationalTriggerHost(state).begin_turn()
    if state.ending:
        return
    # An answer may call for reinforcements or supply, which the first side should get as promptly as the second.
    if state.special.questions:
        now.seat = 0
        now.awaits_answers = True
    else:
        yield from _open_side_turn(state)


def resume(state: OperationalState) -> Iterator[Event]:
    """Open a turn that has been waiting for the scenario's questions, once the last is answered."""
    if state.now.awaits_answers and not state.special.questions and not state.ending:
        state.now.awaits_answers = False
        yield from _open_side_turn(state)


def _open_side_turn(state: OperationalState) -> Iterator[Event]:
    now = state.now
    holders = victory.holders(state)
    now.seat = 0
    yield state.public("go", SideTurnFacts(side=state.sides[now.side]))
    formations = (regiment.formation for regiment in state.regiments.values() if regiment.side == now.side)
    yield from OperationalTriggerHost(state).roll_for_released(formations)
    yield from upkeep.open_turn(state, now.side)
    yield from victory.captures(state, holders)


def end_turn(state: OperationalState) -> Iterator[Event]:
    """Pass play to the next seat. A side with several seats plays each in turn, within its one half of the turn."""
    now = state.now
    if now.seat + 1 < len(state.side_seats[now.side]):
        now.seat += 1
        return
    holders = victory.holders(state)
    upkeep.close_turn(state, now.side)
    yield from victory.captures(state, holders)
    if now.side == state.first_side:
        now.side = 1 - now.side
        yield from _open_side_turn(state)
        return
    victory.score_turn(state)
    yield from OperationalTriggerHost(state).end_turn()
    if state.ending:
        return
    if not state.gets_another_turn():
        state.end("The last turn is over.")
        return
    state.turn += 1
    had_ice = state.has_ice
    weather.advance(state)
    if had_ice:
        yield from ground_changes.leave_thawed_marshes(state)
    yield from _open_turn(state)
