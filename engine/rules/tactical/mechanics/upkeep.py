"""What becomes of each unit between turns: settling, resupply and merging."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.tactical.schema.events import MergeFacts, ResupplyFacts
from engine.rules.tactical.schema.record_fields import MOST_PIECES
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import FULL_LOAD, RACKS, TacticalUnit


def reset_for_turn(unit: TacticalUnit, turn: int) -> None:
    """Make what a unit did this turn into what it did last turn."""
    if turn == 1 or unit.volleys or unit.shot_at:
        unit.quiet_turns = 0
    elif unit.moved == unit.moved_before:
        unit.quiet_turns += 1
    else:
        unit.quiet_turns = 1
    unit.moved_before = unit.moved
    unit.gun_fired_before = unit.gun_fired
    unit.shot_at_before = unit.shot_at
    unit.moving = unit.moved
    unit.moved = False
    unit.volleys = 0
    unit.remounted = False
    unit.resting = False
    unit.screened = False
    unit.gun_fired = False
    unit.shot_at = False


def _resupply_chance(state: TacticalState, unit: TacticalUnit) -> float:
    rules = state.settings.supply
    ratings = state.ratings[unit.formation]
    divisors = {"daylight": rules.by_day, "twilight": rules.in_twilight, "night": rules.at_night}
    return state.morale[unit.formation] * ratings.supply * ratings.control / divisors[state.weather.lighting]


def recover(state: TacticalState, unit: TacticalUnit) -> Iterator[Event]:
    """After an idle turn a unit may become static, and a static one may be resupplied."""
    settings = state.settings
    if not unit.static and state.dice.chance(settings.movement.settling / 100):
        unit.static = True
        state.note_change(unit)
    if not unit.static or settings.simple_ammunition or min(unit.ammunition) >= FULL_LOAD:
        return
    chance = _resupply_chance(state, unit)
    roll = state.dice.share()
    if roll < chance:
        unit.ammunition = [FULL_LOAD] * RACKS
        if unit.weapons or unit.unit_type.weapons:
            facts = ResupplyFacts(**state.unit_facts(unit), chance=round(chance, 4), roll=round(roll, 4))
            yield state.secret("resupply", facts, unit.side)


def _is_remnant(unit: TacticalUnit) -> bool:
    return unit.pieces + unit.carriers == 1


def _may_mix(state: TacticalState, formation: str, other: str) -> bool:
    """Whether a piece may pass from one formation to another."""
    if not state.settings.merge_across_formations or not state.named_formations.isdisjoint((formation, other)):
        return False
    formations = state.scenario.formations
    return formations[formation].country == formations[other].country and not state.special.fixed.is_fixed(formation)


def _can_join(state: TacticalState, remnant: TacticalUnit, host: TacticalUnit) -> bool:
    if host is remnant or host.id in state.named_units or host.pieces + host.carriers >= MOST_PIECES:
        return False
    alike = remnant.unit_type is host.unit_type and remnant.carrier is host.carrier
    return alike and (remnant.formation == host.formation or _may_mix(state, remnant.formation, host.formation))


def _host_for(state: TacticalState, remnant: TacticalUnit) -> TacticalUnit | None:
    """The unit that a remnant joins, if any. One of its own formation comes first."""
    hosts = [other for other in state.stacks[remnant.cell] if _can_join(state, remnant, other)]
    return min(hosts, key=lambda host: host.formation != remnant.formation, default=None)


def _note_handed_over(state: TacticalState, unit: TacticalUnit, pieces: int, carriers: int) -> None:
    pieces_before, carriers_before = state.merged.get(unit.id, [0, 0])
    state.merged[unit.id] = [pieces_before + pieces, carriers_before + carriers]


def merge_remnants(state: TacticalState) -> Iterator[Event]:
    """Let each unit that is down to one piece join a like unit in the same hex.

    A unit that the scenario names, or that has a leader, neither joins another nor is joined.
    """
    for unit in list(state.units.values()):
        if not _is_remnant(unit) or unit.id in state.named_units:
            continue
        host = _host_for(state, unit)
        if host is None:
            continue
        host.pieces += unit.pieces
        host.carriers += unit.carriers
        host.damage += unit.damage
        state.refit(host)
        host.points = host.allowance
        _note_handed_over(state, unit, unit.pieces, unit.carriers)
        _note_handed_over(state, host, -unit.pieces, -unit.carriers)
        state.remove(unit)
        yield state.local("merge", MergeFacts(**state.unit_facts(unit), into=host.id), host)
