"""The sequence of play."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.tactical import air, command
from engine.rules.tactical.arrivals import arrive
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.declared import MOST_PIECES
from engine.rules.tactical.engineering import clear_obstacles, dig_in
from engine.rules.tactical.hiding import conceal, flush_out
from engine.rules.tactical.losses import Toll
from engine.rules.tactical.movement import occupy
from engine.rules.tactical.smoke import drift
from engine.rules.tactical.stage import TacticalStage
from engine.rules.tactical.troops import FULL_LOAD, Troop


def start_turn(battle: Battle) -> Iterator[Event]:
    """Everything up to the air strikes, which may need a player's choice."""
    if battle.turn:
        battle.standings.append(battle.scores())
    battle.turn += 1
    battle.opening, battle.changes, battle.relays = True, [0, 0], []
    yield battle.public("turn", {})
    yield from TacticalStage(battle).fire()
    if battle.ending:
        return
    if battle.turn == 1:
        conceal(battle)
    for troop in [troop for troop in battle.troops.values() if troop.damage]:
        toll = Toll(battle, troop)
        toll.pass_turn()
        yield from toll.settle()
    idle = [troop for troop in battle.troops.values() if troop.fresh and battle.turn > 1]
    for troop in battle.troops.values():
        _look_back(troop, battle.turn)
    for side, known in enumerate(battle.intelligence):
        known.start_turn(battle.turn, battle.forces[1 - side])
    arrived = list(arrive(battle))
    drift(battle)
    for known in battle.intelligence:
        known.glances.clear()
    battle.ambushes = any(troop.hidden for troop in battle.troops.values())
    recovered = [event for troop in idle for event in _recover(battle, troop)]
    for troop in battle.troops.values():
        troop.points = troop.allowance
        battle.look(troop)
    for troop in arrived:
        yield battle.local("arrive", {}, troop)
        yield from flush_out(battle, troop)
    yield from recovered
    yield from clear_obstacles(battle)
    yield from dig_in(battle, idle)
    for troop in battle.troops.values() if battle.turn == 1 else arrived:
        yield from occupy(battle, troop)
    yield from _merge(battle)
    yield from command.reorganise(battle)
    air.call_sorties(battle)
    yield from settle(battle)


def _look_back(troop: Troop, turn: int) -> None:
    """What a unit did this turn becomes what it did last turn."""
    quiet = turn > 1 and not troop.volleys and not troop.shot_at
    troop.quiet_turns = quiet * (1 + troop.quiet_turns * (troop.moved == troop.moved_before))
    troop.moved_before, troop.gun_fired_before, troop.shot_at_before = troop.moved, troop.gun_fired, troop.shot_at
    troop.volleys, troop.moving = 0, troop.moved
    troop.moved = troop.remounted = troop.resting = troop.screened = troop.gun_fired = troop.shot_at = False


def _recover(battle: Battle, troop: Troop) -> Iterator[Event]:
    """After an idle turn a unit may become static, and a static one may be resupplied."""
    settings, ratings, dice = battle.settings, battle.ratings[troop.formation], battle.dice
    troop.static = troop.static or dice.chance(settings.movement.settling / 100)
    if troop.static and not settings.simple_ammunition and min(troop.ammunition) < FULL_LOAD:
        rules = settings.supply
        divisor = {"daylight": rules.by_day, "twilight": rules.in_twilight, "night": rules.at_night}
        chance = (
            battle.morale[troop.formation]
            * ratings.supply
            * ratings.control
            / divisor[battle.field.environment.lighting]
        )
        if (roll := dice.share()) < chance:
            troop.ammunition = [FULL_LOAD] * 4
            facts = {
                "unit": troop.id,
                "at": battle.coordinates(troop.cell),
                "chance": round(chance, 4),
                "roll": round(roll, 4),
            }
            if troop.weapons or troop.kit.weapons:
                yield battle.private("resupply", facts, to=battle.audience(troop.side))


def settle(battle: Battle) -> Iterator[Event]:
    """After anything has happened: fire the triggers, and see whether a side is gone."""
    if battle.scenario.triggers:
        yield from TacticalStage(battle).fire()
    battle.entered = [set(), set()]
    battle.end_if_destroyed()


def _can_join(remnant: Troop, host: Troop) -> bool:
    alike = (remnant.formation, remnant.kit, remnant.carrier) == (host.formation, host.kit, host.carrier)
    return alike and host is not remnant and host.pieces + host.carriers < MOST_PIECES


def _merge(battle: Battle) -> Iterator[Event]:
    for troop in [troop for troop in battle.troops.values() if troop.pieces + troop.carriers == 1]:
        host = next((other for other in battle.stacks[troop.cell] if _can_join(troop, other)), None)
        if host and troop.pieces + troop.carriers == 1:
            host.pieces, host.carriers = host.pieces + troop.pieces, host.carriers + troop.carriers
            for id, sign in (troop.id, 1), (host.id, -1):
                pieces, carriers = battle.merged.get(id, [0, 0])
                battle.merged[id] = [pieces + sign * troop.pieces, carriers + sign * troop.carriers]
            host.damage += troop.damage
            host.refit()
            host.points = host.allowance
            battle.remove(troop)
            yield battle.local("merge", {"unit": troop.id, "into": host.id}, host)


def next_go(battle: Battle) -> Iterator[Event]:
    """Run on until somebody must decide something, or the game ends."""
    while not battle.ending:
        if battle.sorties:
            if air.control(battle, battle.sorties[0].country) != "none":
                return
            yield from air.fly(battle)
            yield from settle(battle)
        elif battle.opening:
            battle.opening = False
            if battle.troops and all(troop.formation in battle.reorganising for troop in battle.troops.values()):
                battle.end("Poor morale has made both sides disengage.")
            else:
                yield from command.line_up(battle)
        elif troops := command.in_communication(battle):
            for troop in troops:
                troop.moving = troop.moved
            return
        elif battle.waiting:
            battle.waiting.pop(0)
        elif battle.gets_another_turn():
            yield from start_turn(battle)
        else:
            battle.end("The last turn has been played.")
