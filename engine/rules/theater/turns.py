"""The order of play."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater import (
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
from engine.rules.theater.settings import COMPETENCES
from engine.rules.theater.stage import TheaterStage
from engine.rules.theater.war import War


def prepare(war: War) -> None:
    """The weather and supply, as they stand before anybody moves."""
    chosen = war.settings.competence
    war.now.competence = war.dice.pick(COMPETENCES) if chosen == "random" else chosen
    weather.advance(war)
    supply.trace(war)
    supply.issue(war)


def begin(war: War) -> Iterator[Event]:
    prepare(war)
    spotting.gather(war, (0, 0))
    air_staff.allot_all(war)
    yield from _open_turn(war)


def _open_turn(war: War) -> Iterator[Event]:
    now = war.now
    now.side, (day, pm) = int(war.settings.second_side_first), war.time(war.turn)
    yield war.public("turn", {"day": day, "pm": pm, "weather": now.weather[0]})
    yield from TheaterStage(war).fire()


def _resolve(war: War) -> Iterator[Event]:
    now, settings = war.now, war.settings
    if not settings.air_campaign:
        air_staff.allot_all(war)
    if not settings.deployments:
        postures.deploy_all(war)
    yield from air.fight(war)
    yield from maneuvers.carry_out(war)
    yield from raids.harass(war)
    yield from campaigns.resolve(war)
    yield from arrivals.arrive(war)
    supply.resupply(war)
    spotting.gather(war, [raids.launch(war, side, "intelligence") for side in (0, 1)])
    yield from politics.take_stock(war)
    weather.advance(war)
    now.special = [{}, {}]
    war.standings.append(politics.scores(war))
    yield war.public("score", {"scores": war.standings[-1], "level": politics.level(war)})


def end_orders(war: War) -> Iterator[Event]:
    """A side with several seats takes each in turn, within its one orders phase."""
    now = war.now
    now.given, now.seat = [], (now.seat + 1) % len(war.side_seats[now.side])
    if now.seat:
        return
    if now.side == war.settings.second_side_first:
        now.side = 1 - now.side
        yield war.public("go", {"side": war.sides[now.side]})
        return
    yield from _resolve(war)
    yield from TheaterStage(war).fire()
    war.end_if_destroyed()
    if not war.ending and not war.gets_another_turn():
        war.end("The last turn is over.")
    if not war.ending:
        war.turn += 1
        supply.issue(war)
        yield from _open_turn(war)
