"""The order of play."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.operational import supply, upkeep, victory, weather
from engine.rules.operational.battle import Battle
from engine.rules.operational.schedules import Allotment
from engine.rules.operational.stage import OperationalStage


def prepare(battle: Battle) -> None:
    """The weather, and both sides' supply, as they stand before anybody moves."""
    weather.advance(battle)
    for side in 0, 1:
        battle.now.stocks |= {
            id: dict.fromkeys(Allotment().model_dump(exclude={"supply"}), 0) for id in battle.countries[side]
        }
        supply.work_out(battle, side, keeping=False)
        for one in battle.forces[side]:
            one.supplied = one.afloat or one.cell in battle.supply[one.country]


def begin(battle: Battle) -> Iterator[Event]:
    pool = battle.settings.pool
    for one in battle.regiments.values() if battle.settings.unknown_units else ():
        if one.kind.role == "combat":
            one.factor, one.shock_change, one.proven = (
                battle.dice.pick(pool.strengths),
                battle.dice.pick(pool.shocks),
                False,
            )
    prepare(battle)
    yield from _open_turn(battle)


def _open_turn(battle: Battle) -> Iterator[Event]:
    now = battle.now
    now.side = int(battle.settings.second_side_first)
    yield battle.public("turn", {"weather": now.weather, "mud": now.mud})
    yield from OperationalStage(battle).fire()
    yield from () if battle.ending else _open_side(battle)


def _open_side(battle: Battle) -> Iterator[Event]:
    now, before = battle.now, victory.holders(battle)
    now.seat = 0
    yield battle.public("go", {"side": battle.sides[now.side]})
    yield from upkeep.open_turn(battle, now.side)
    yield from victory.captures(battle, before)


def end_turn(battle: Battle) -> Iterator[Event]:
    """A side with several seats plays each in turn, within its one player turn."""
    now, before = battle.now, victory.holders(battle)
    if now.seat + 1 < len(battle.side_seats[now.side]):
        now.seat += 1
        return
    upkeep.close_turn(battle, now.side)
    yield from victory.captures(battle, before)
    if now.side == battle.settings.second_side_first:
        now.side = 1 - now.side
        yield from _open_side(battle)
        return
    victory.score_turn(battle)
    if not battle.gets_another_turn():
        battle.end("The last turn is over.")
        return
    battle.turn += 1
    weather.advance(battle)
    yield from _open_turn(battle)
