"""The order of play."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.operational.mechanics import supply, upkeep, victory, weather
from engine.rules.operational.mechanics.trigger_host import OperationalTriggerHost
from engine.rules.operational.schema.schedules import Allotment
from engine.rules.operational.state.game_state import OperationalState


def prepare(state: OperationalState) -> None:
    """The weather, and both sides' supply, as they stand before anybody moves."""
    weather.advance(state)
    for side in 0, 1:
        state.now.stocks |= {
            id: dict.fromkeys(Allotment().model_dump(exclude={"supply"}), 0) for id in state.countries[side]
        }
        supply.work_out(state, side, keeping=False)
        for regiment in state.forces[side]:
            regiment.supplied = regiment.afloat or regiment.cell in state.supply[regiment.country]


def begin(state: OperationalState) -> Iterator[Event]:
    pool = state.settings.pool
    for regiment in state.regiments.values() if state.settings.unknown_units else ():
        if regiment.kind.role == "combat":
            regiment.factor = state.dice.pick(pool.strengths)
            regiment.shock_change = state.dice.pick(pool.shocks)
            regiment.proven = False
    prepare(state)
    yield from _open_turn(state)


def _open_turn(state: OperationalState) -> Iterator[Event]:
    now = state.now
    now.side = int(state.settings.second_side_first)
    yield state.public("turn", {"weather": now.weather, "mud": now.mud})
    yield from OperationalTriggerHost(state).fire()
    yield from () if state.ending else _open_side(state)


def _open_side(state: OperationalState) -> Iterator[Event]:
    now = state.now
    before = victory.holders(state)
    now.seat = 0
    yield state.public("go", {"side": state.sides[now.side]})
    yield from upkeep.open_turn(state, now.side)
    yield from victory.captures(state, before)


def end_turn(state: OperationalState) -> Iterator[Event]:
    """A side with several seats plays each in turn, within its one player turn."""
    now = state.now
    before = victory.holders(state)
    if now.seat + 1 < len(state.side_seats[now.side]):
        now.seat += 1
        return
    upkeep.close_turn(state, now.side)
    yield from victory.captures(state, before)
    if now.side == state.settings.second_side_first:
        now.side = 1 - now.side
        yield from _open_side(state)
        return
    victory.score_turn(state)
    if not state.gets_another_turn():
        state.end("The last turn is over.")
        return
    state.turn += 1
    weather.advance(state)
    yield from _open_turn(state)
