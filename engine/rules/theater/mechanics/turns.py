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
    weather,
)
from engine.rules.theater.mechanics.trigger_host import TheaterTriggerHost
from engine.rules.theater.schema.settings import COMPETENCES
from engine.rules.theater.state.game_state import TheaterState


def prepare(state: TheaterState) -> None:
    """The weather and supply, as they stand before anybody moves."""
    chosen = state.settings.competence
    state.now.competence = state.dice.pick(COMPETENCES) if chosen == "random" else chosen
    weather.advance(state)
    supply.trace(state)
    supply.issue(state)


def begin(state: TheaterState) -> Iterator[Event]:
    prepare(state)
    spotting.gather(state, (0, 0))
    air_staff.allot_all(state)
    yield from _open_turn(state)


def _open_turn(state: TheaterState) -> Iterator[Event]:
    now = state.now
    now.side = int(state.settings.second_side_first)
    day, pm = state.time(state.turn)
    yield state.public("turn", {"day": day, "pm": pm, "weather": now.weather[0]})
    yield from TheaterTriggerHost(state).fire()


def _resolve(state: TheaterState) -> Iterator[Event]:
    now = state.now
    settings = state.settings
    if not settings.air_campaign:
        air_staff.allot_all(state)
    if not settings.deployments:
        postures.deploy_all(state)
    yield from air.fight(state)
    yield from maneuvers.carry_out(state)
    yield from raids.harass(state)
    yield from campaigns.resolve(state)
    yield from arrivals.arrive(state)
    supply.resupply(state)
    spotting.gather(state, [raids.launch(state, side, "intelligence") for side in (0, 1)])
    yield from politics.take_stock(state)
    weather.advance(state)
    now.special = [{}, {}]
    state.standings.append(politics.scores(state))
    yield state.public("score", {"scores": state.standings[-1], "level": politics.level(state)})


def end_orders(state: TheaterState) -> Iterator[Event]:
    """A side with several seats takes each in turn, within its one orders phase."""
    now = state.now
    now.given, now.seat = [], (now.seat + 1) % len(state.side_seats[now.side])
    if now.seat:
        return
    if now.side == state.settings.second_side_first:
        now.side = 1 - now.side
        yield state.public("go", {"side": state.sides[now.side]})
        return
    yield from _resolve(state)
    yield from TheaterTriggerHost(state).fire()
    state.end_if_destroyed()
    if not state.ending and not state.gets_another_turn():
        state.end("The last turn is over.")
    if not state.ending:
        state.turn += 1
        supply.issue(state)
        yield from _open_turn(state)
