"""The sequence of play."""

from collections.abc import Iterator
from fractions import Fraction
from statistics import mean

from engine.play.dice import Dice
from engine.play.events import Event
from engine.rules.tactical.air import air_strikes
from engine.rules.tactical.arrivals import arrive
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.declared import MOST_PIECES
from engine.rules.tactical.movement import occupy
from engine.rules.tactical.stage import TacticalStage
from engine.rules.tactical.troops import FULL_LOAD, Troop
from engine.rules.tactical.victory import end, end_if_destroyed


def start_turn(battle: Battle, dice: Dice) -> Iterator[Event]:
    """Triggers, arrivals, static recovery and resupply, fresh points, views, merging, air strikes and initiative."""
    battle.turn += 1
    for mask in *battle.seen, *battle.spotted:
        mask[:] = battle.field.settings.simple_spotting
    events = list(battle.triggers.fire(TacticalStage(battle)))
    if battle.ending:
        yield from events
        return
    for troop in battle.troops.values() if battle.turn > 1 else ():
        _recover(battle, dice, troop)
    arrived = list(arrive(battle))
    for troop in battle.troops.values():
        troop.points, troop.volleys, troop.moving = troop.mover.speed, 0, troop.moved
        troop.moved = troop.remounted = troop.resting = False
        battle.look(troop)
    events += [battle.local("arrive", {"unit": troop.id, "at": battle.where(troop.cell)}, troop) for troop in arrived]
    events += [
        event for troop in (battle.troops.values() if battle.turn == 1 else arrived) for event in occupy(battle, troop)
    ]
    events += [*_merge(battle), *air_strikes(battle, dice)]
    first = _initiative(battle, dice)
    battle.waiting = sorted(battle.seats, key=lambda seat: battle.seats[seat] != first)
    yield battle.event("turn", {"first": battle.sides[first]})
    yield from events
    yield from settle(battle)


def _recover(battle: Battle, dice: Dice, troop: Troop) -> None:
    """After a quiet turn a unit may become static, and a static one may be resupplied."""
    settings, ratings = battle.field.settings, battle.ratings[troop.formation]
    if troop.fresh and not troop.static:
        troop.static = dice.chance(settings.movement.settling / 100)
    if troop.fresh and troop.static and not settings.simple_ammunition and min(troop.ammunition) < FULL_LOAD:
        rules = settings.supply
        divisor = {"daylight": rules.by_day, "twilight": rules.in_twilight, "night": rules.at_night}
        if dice.chance(ratings.morale * ratings.supply * ratings.control / divisor[battle.field.environment.lighting]):
            troop.ammunition = [FULL_LOAD] * 4


def settle(battle: Battle) -> Iterator[Event]:
    """After anything has happened: fire the triggers, and see whether a side is gone."""
    yield from battle.triggers.fire(TacticalStage(battle))
    battle.entered = [set(), set()]
    if not battle.ending:
        yield from end_if_destroyed(battle)


def _can_join(remnant: Troop, host: Troop) -> bool:
    alike = (remnant.formation, remnant.kit, remnant.carrier) == (host.formation, host.kit, host.carrier)
    return alike and host is not remnant and host.pieces + host.carriers < MOST_PIECES


def _merge(battle: Battle) -> Iterator[Event]:
    for troop in [troop for troop in battle.troops.values() if troop.pieces + troop.carriers == 1]:
        host = next((other for other in battle.stacks[troop.cell] if _can_join(troop, other)), None)
        if host and troop.pieces + troop.carriers == 1:
            host.pieces, host.carriers = host.pieces + troop.pieces, host.carriers + troop.carriers
            host.points = host.mover.speed
            battle.remove(troop)
            yield battle.local("merge", {"unit": troop.id, "into": host.id, "at": battle.where(host.cell)}, host)


def _initiative(battle: Battle, dice: Dice) -> int:
    """The side whose formations have the higher mean of morale + control + mean speed. A die breaks a tie."""
    agility = list[Fraction]()
    for force in battle.forces:
        speeds: dict[str, list[Fraction]] = {}
        for troop in force:
            speeds.setdefault(troop.formation, []).append(Fraction(troop.mover.speed))
        ratings = [battle.ratings[id].morale + battle.ratings[id].control + mean(own) for id, own in speeds.items()]
        agility.append(mean(ratings or [Fraction()]))
    return dice.roll(2) - 1 if agility[0] == agility[1] else agility.index(max(agility))


def _runs_over(battle: Battle, dice: Dice) -> bool:
    about = battle.scenario.about
    return battle.turn < battle.last_turn + about.overtime and dice.chance(about.overtime_chance / 100)


def next_go(battle: Battle, dice: Dice) -> Iterator[Event]:
    """Pass play to the next seat that has units, starting a new turn or ending the game when none is left."""
    while not battle.ending:
        commanded = [troop for troop in battle.troops.values() if battle.seat_of[troop.formation] in battle.waiting[:1]]
        for troop in commanded:
            troop.moving = troop.moved
        if commanded:
            return
        if battle.waiting:
            battle.waiting.pop(0)
        elif battle.turn < battle.last_turn or _runs_over(battle, dice):
            yield from start_turn(battle, dice)
        else:
            yield from end(battle, "The last turn has been played.")
