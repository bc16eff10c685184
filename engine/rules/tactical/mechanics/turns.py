"""The sequence of play."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.tactical.mechanics import air, command
from engine.rules.tactical.mechanics.arrivals import arrive
from engine.rules.tactical.mechanics.engineering import clear_obstacles, dig_in
from engine.rules.tactical.mechanics.hiding import conceal, flush_out
from engine.rules.tactical.mechanics.losses import PendingLosses
from engine.rules.tactical.mechanics.movement import occupy
from engine.rules.tactical.mechanics.smoke import drift
from engine.rules.tactical.mechanics.trigger_host import TacticalTriggerHost
from engine.rules.tactical.schema.record_fields import MOST_PIECES
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import FULL_LOAD, TacticalUnit


def start_turn(state: TacticalState) -> Iterator[Event]:
    """Everything up to the air strikes, which may need a player's choice."""
    if state.turn:
        state.standings.append(state.scores())
    state.turn += 1
    state.opening = True
    state.changes = [0, 0]
    state.relays = []
    yield state.public("turn", {})
    yield from TacticalTriggerHost(state).fire()
    if state.ending:
        return
    if state.turn == 1:
        conceal(state)
    for unit in [unit for unit in state.units.values() if unit.damage]:
        toll = PendingLosses(state, unit)
        toll.pass_turn()
        yield from toll.settle()
    idle = [unit for unit in state.units.values() if unit.fresh and state.turn > 1]
    for unit in state.units.values():
        _look_back(unit, state.turn)
    for side, known in enumerate(state.intelligence):
        known.start_turn(state.turn, state.forces[1 - side])
    arrived = list(arrive(state))
    drift(state)
    for known in state.intelligence:
        known.glances.clear()
    state.ambushes = any(unit.hidden for unit in state.units.values())
    recovered = [event for unit in idle for event in _recover(state, unit)]
    for unit in state.units.values():
        unit.points = unit.allowance
        state.look(unit)
    for unit in arrived:
        yield state.local("arrive", {}, unit)
        yield from flush_out(state, unit)
    yield from recovered
    yield from clear_obstacles(state)
    yield from dig_in(state, idle)
    for unit in state.units.values() if state.turn == 1 else arrived:
        yield from occupy(state, unit)
    yield from _merge(state)
    yield from command.reorganise(state)
    air.call_sorties(state)
    yield from settle(state)


def _look_back(unit: TacticalUnit, turn: int) -> None:
    """What a unit did this turn becomes what it did last turn."""
    quiet = turn > 1 and not unit.volleys and not unit.shot_at
    unit.quiet_turns = quiet * (1 + unit.quiet_turns * (unit.moved == unit.moved_before))
    unit.moved_before = unit.moved
    unit.gun_fired_before = unit.gun_fired
    unit.shot_at_before = unit.shot_at
    unit.volleys = 0
    unit.moving = unit.moved
    unit.moved = unit.remounted = unit.resting = unit.screened = unit.gun_fired = unit.shot_at = False


def _recover(state: TacticalState, unit: TacticalUnit) -> Iterator[Event]:
    """After an idle turn a unit may become static, and a static one may be resupplied."""
    settings = state.settings
    ratings = state.ratings[unit.formation]
    dice = state.dice
    unit.static = unit.static or dice.chance(settings.movement.settling / 100)
    if unit.static and not settings.simple_ammunition and min(unit.ammunition) < FULL_LOAD:
        rules = settings.supply
        divisor = {"daylight": rules.by_day, "twilight": rules.in_twilight, "night": rules.at_night}
        chance = (
            state.morale[unit.formation] * ratings.supply * ratings.control / divisor[state.field.environment.lighting]
        )
        if (roll := dice.share()) < chance:
            unit.ammunition = [FULL_LOAD] * 4
            facts = {
                "unit": unit.id,
                "at": state.coordinates(unit.cell),
                "chance": round(chance, 4),
                "roll": round(roll, 4),
            }
            if unit.weapons or unit.kit.weapons:
                yield state.private("resupply", facts, to=state.audience(unit.side))


def settle(state: TacticalState) -> Iterator[Event]:
    """After anything has happened: fire the triggers, and see whether a side is gone."""
    if state.scenario.triggers:
        yield from TacticalTriggerHost(state).fire()
    state.entered = [set(), set()]
    state.end_if_destroyed()


def _can_join(remnant: TacticalUnit, host: TacticalUnit) -> bool:
    alike = (remnant.formation, remnant.kit, remnant.carrier) == (host.formation, host.kit, host.carrier)
    return alike and host is not remnant and host.pieces + host.carriers < MOST_PIECES


def _merge(state: TacticalState) -> Iterator[Event]:
    for unit in [unit for unit in state.units.values() if unit.pieces + unit.carriers == 1]:
        host = next((other for other in state.stacks[unit.cell] if _can_join(unit, other)), None)
        if host and unit.pieces + unit.carriers == 1:
            host.pieces = host.pieces + unit.pieces
            host.carriers = host.carriers + unit.carriers
            for id, sign in (unit.id, 1), (host.id, -1):
                pieces, carriers = state.merged.get(id, [0, 0])
                state.merged[id] = [pieces + sign * unit.pieces, carriers + sign * unit.carriers]
            host.damage += unit.damage
            host.refit()
            host.points = host.allowance
            state.remove(unit)
            yield state.local("merge", {"unit": unit.id, "into": host.id}, host)


def next_go(state: TacticalState) -> Iterator[Event]:
    """Run on until somebody must decide something, or the game ends."""
    while not state.ending:
        if state.sorties:
            if air.control(state, state.sorties[0].country) != "none":
                return
            yield from air.fly(state)
            yield from settle(state)
        elif state.opening:
            state.opening = False
            if state.units and all(unit.formation in state.reorganising for unit in state.units.values()):
                state.end("Poor morale has made both sides disengage.")
            else:
                yield from command.line_up(state)
        elif units := command.in_communication(state):
            for unit in units:
                unit.moving = unit.moved
            return
        elif state.waiting:
            state.waiting.pop(0)
        elif state.gets_another_turn():
            yield from start_turn(state)
        else:
            state.end("The last turn has been played.")
