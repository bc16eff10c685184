"""The sequence of play, and how a game ends."""

from collections.abc import Iterator
from fractions import Fraction
from statistics import mean

from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.referee import Outcome
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.declared import MOST_PIECES
from engine.rules.tactical.movement import occupy
from engine.rules.tactical.troops import Troop


def start_turn(battle: Battle, dice: Dice) -> Iterator[Event]:
    """Static recovery, fresh points, views, merging and initiative, in that order."""
    battle.turn += 1
    settings = battle.field.settings
    for mask in *battle.seen, *battle.spotted:
        mask[:] = settings.simple_spotting
    for troop in battle.troops.values():
        if battle.turn > 1 and troop.fresh and not troop.static:
            troop.static = dice.chance(settings.movement.settling / 100)
        troop.points, troop.volleys, troop.moving = troop.mover.speed, 0, troop.moved
        troop.moved = troop.remounted = troop.resting = False
        battle.look(troop)
    merges = list(_merge(battle))
    first = _initiative(battle, dice)
    battle.waiting = sorted(battle.seats, key=lambda seat: battle.seats[seat] != first)
    yield battle.event("turn", {"first": battle.sides[first]})
    yield from merges
    for troop in battle.troops.values() if battle.turn == 1 else ():
        yield from occupy(battle, troop)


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
    agility = []
    for force in battle.forces:
        speeds: dict[str, list[Fraction]] = {}
        for troop in force:
            speeds.setdefault(troop.formation, []).append(Fraction(troop.mover.speed))
        agility.append(
            mean(battle.ratings[id].morale + battle.ratings[id].control + mean(own) for id, own in speeds.items())
        )
    return dice.roll(2) - 1 if agility[0] == agility[1] else agility.index(max(agility))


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
        elif battle.turn < battle.last_turn:
            yield from start_turn(battle, dice)
        else:
            yield from _end(battle, "The last turn has been played.")


def end_if_destroyed(battle: Battle) -> Iterator[Event]:
    """A side that is alone on the field holds every objective."""
    survivors = [side for side, force in enumerate(battle.forces) if force]
    if len(survivors) == 1:
        battle.holders = dict.fromkeys(battle.holders, survivors[0])
        yield from _end(battle, f"{battle.scenario.sides[battle.sides[1 - survivors[0]]].title} has no units left.")
    elif not survivors:
        yield from _end(battle, "Neither side has any units left.")


def _end(battle: Battle, cause: str) -> Iterator[Event]:
    battle.ending, battle.waiting = cause, []
    result = outcome(battle)
    yield battle.event("end", {"winner": result.winner, "grade": result.grade, "cause": cause})


def outcome(battle: Battle) -> Outcome:
    scores, rules = battle.scores(), battle.field.settings.victory
    leader, margin = scores.index(max(scores)), Fraction(100 * abs(scores[0] - scores[1]), sum(battle.totals))
    costly = battle.lost[leader] * 100 >= rules.pyrrhic * battle.totals[leader]
    narrow = "Pyrrhic" if costly else "Debatable"
    grade = "Brilliant" if margin >= rules.brilliant else "Notable" if margin >= rules.notable else narrow
    return Outcome(
        battle.sides[leader] if margin else None,
        f"{grade} victory" if margin else "Draw",
        battle.ending,
        battle.turn,
        dict(zip(battle.sides, scores, strict=True)),
        dict(zip(battle.sides, battle.lost, strict=True)),
    )
