"""Airborne and marine landings from the theater reserve."""

from collections.abc import Collection, Iterator

from engine.play.events import Event
from engine.rules.theater.mechanics import combat, losses, spotting
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division


def is_too_late(state: TheaterState) -> bool:
    return state.turn > state.last_turn - state.settings.special.closing


def refusal(state: TheaterState, cell: int) -> str | None:
    if is_too_late(state):
        return f"There are no landings in the last {state.settings.special.closing} turns."
    return None if state.terrain.land[cell] and cell not in state.neutral_cells else "Nothing can land in that hex."


def toll(state: TheaterState, side: int, cell: int) -> tuple[int, int]:
    """The percentage of its equipment that a landing costs a unit, and the readiness."""
    rules = state.settings.special
    aircraft = sum(wing.count for wing in state.air_force(1 - side))
    base, fatigue = (rules.night_loss, rules.night_fatigue) if state.is_pm else (rules.day_loss, rules.day_fatigue)
    depth = int(state.terrain.depths(state.alliances[side].home)[cell])
    return min(base + aircraft // rules.aircraft + depth // rules.depth, rules.worst_loss), fatigue


def land(state: TheaterState, division: Division, cell: int, busy: Collection[Division]) -> Iterator[Event]:
    """One that aborts stays in the reserve."""
    side = division.side
    at = state.coordinates(cell)
    inland = division.kind.role == "marine" and not state.terrain.coast[cell]
    if inland or (state.holder(cell) == side and not state.has_room(cell)):
        yield state.private("abort", {"unit": division.id, "at": at, "inland": inland}, to=state.audience(side))
        return
    share, fatigue = toll(state, side, cell)
    losses.forfeit(state, division, share)
    division.tire(fatigue)
    flight = [at[0] + (6 if state.alliances[side].home == "east" else -6), at[1]]
    shown = {"unit": division.id, "at": at} | ({"flight": flight} if division.kind.role == "airborne" else {})
    yield state.private("landing", shown | {"share": share}, to=state.audience(side), others_see=shown)
    if division.living and state.holder(cell) == 1 - side:
        yield from combat.fight(
            state, combat.Party([division], True, state.settings.special.surprise / 100), cell, busy
        )
    if state.holder(cell) == 1 - side:
        losses.forfeit(state, division, 100)
    if division.living:
        state.put(division, cell)
        state.spotted[1 - side].add(division.id)
        spotting.look_around(state, division)
    yield from losses.remove_destroyed(state, [division])
