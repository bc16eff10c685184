"""The order of play."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater.mechanics import (
    air,
    air_staff,
    arrivals,
    campaigns,
    maneuvers,
    politics,
    postures,
    raids,
    spotting,
    supply,
    victory,
    weather,
)
from engine.rules.theater.mechanics.trigger_host import TheaterTriggerHost
from engine.rules.theater.schema.events import GoFacts, ScoreFacts, TurnFacts
from engine.rules.theater.schema.settings import COMPETENCES
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import SIDES, enemy_of


def prepare(state: TheaterState) -> None:
    """Settle the competence, weather and supply, as they stand before anybody moves."""
    chosen = state.settings.competence
    state.now.competence = state.dice.pick(COMPETENCES) if chosen == "random" else chosen
    weather.advance(state, state.turn)
    supply.trace(state)
    supply.issue_mps(state)


def begin(state: TheaterState) -> Iterator[Event]:
    """Start a game, and run up to its first decision."""
    prepare(state)
    spotting.spot_afresh(state, missions=(0, 0))
    air_staff.allot_all(state)
    yield from _open_turn(state)


def _open_turn(state: TheaterState) -> Iterator[Event]:
    state.now.side = state.opening_side
    time = state.time(state.turn)
    facts = TurnFacts(day=time.day, pm=time.is_pm, weather=list(weather.current(state)))
    if state.ground != "firm":
        facts["ground"] = state.ground
    yield state.public("turn", facts)
    yield from TheaterTriggerHost(state).begin_turn()


def _resolve(state: TheaterState) -> Iterator[Event]:
    """Play all that follows both sides' orders."""
    if not state.settings.air_campaign:
        air_staff.allot_all(state)
    if not state.settings.deployments:
        postures.deploy_all(state)
    yield from air.fight(state)
    yield from maneuvers.carry_out(state)
    yield from raids.raid_rear(state)
    yield from campaigns.resolve(state)
    yield from TheaterTriggerHost(state).roll_for_released(state.scenario.formations)
    yield from arrivals.arrive(state)
    supply.resupply(state)
    missions = [raids.launch(state, side, "intelligence") for side in SIDES]
    spotting.spot_afresh(state, missions)
    yield from politics.hear_appeals(state)
    yield from politics.check_morale(state)
    state.now.special = [{}, {}]
    weather.advance(state, state.turn + 1)
    scores = victory.scores(state)
    state.standings.append(scores)
    yield state.public("score", ScoreFacts(scores=scores, level=victory.level(state)))


def _end_turn(state: TheaterState) -> Iterator[Event]:
    """Resolve the turn, and then begin the next or end the game."""
    yield from _resolve(state)
    host = TheaterTriggerHost(state)
    yield from host.fire()
    yield from host.end_turn()
    state.end_if_destroyed()
    if state.ending:
        return
    if not state.gets_another_turn():
        state.end("The last turn is over.")
        return
    state.turn += 1
    supply.issue_mps(state)
    yield from _open_turn(state)


def end_orders(state: TheaterState) -> Iterator[Event]:
    """Pass play on: to the side's next seat if it has one, or else to the other side, or else to the turn's end."""
    now = state.now
    now.orders_given = []
    now.seat = (now.seat + 1) % len(state.side_seats[now.side])
    if now.seat:
        return
    if now.side == state.opening_side:
        now.side = enemy_of(now.side)
        yield state.public("go", GoFacts(side=state.sides[now.side]))
    else:
        yield from _end_turn(state)
