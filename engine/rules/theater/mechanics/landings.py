"""Airborne and marine landings from the theater reserve."""

from collections.abc import Collection, Iterator

from engine.play.events import Event
from engine.rules.theater.mechanics import combat, losses, mines, spotting, travel
from engine.rules.theater.schema.events import AbortFacts, LandingFacts
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division, enemy_of

_FLIGHT_COLUMNS = 6
"""How far off the aircraft of an airborne landing are shown to start."""


def is_too_late(state: TheaterState) -> bool:
    """Whether the game is in its last turns, which allow no landings."""
    return state.turn > state.last_turn - state.settings.special.closing


def refusal(state: TheaterState, division: Division, cell: int) -> str | None:
    """Why a unit may not be ordered to land in a cell."""
    if is_too_late(state):
        return f"There are no landings in the last {state.settings.special.closing} turns."
    if not state.terrain.land[cell] or state.neutral_ground[cell]:
        return "Nothing can land in that hex."
    return travel.NOT_ASKED if state.is_barred(division, cell) else None


def _percent_lost(state: TheaterState, side: int, cell: int) -> int:
    """The percentage of its equipment that a landing costs a unit."""
    rules = state.settings.special
    base = rules.night_loss if state.is_night else rules.day_loss
    enemy_aircraft = sum(wing.count for wing in state.air_force(enemy_of(side)))
    depth = int(state.terrain.depths(state.alliances[side].home)[cell])
    return min(base + enemy_aircraft // rules.aircraft + depth // rules.depth, rules.worst_loss)


def _landing_event(state: TheaterState, division: Division, cell: int, percent_lost: int) -> Event:
    seen = LandingFacts(unit=division.id, at=state.coordinates(cell))
    if division.kind.role == "airborne":
        column, row = seen["at"]
        from_east = state.alliances[division.side].home == "east"
        seen["flight"] = [column + _FLIGHT_COLUMNS if from_east else column - _FLIGHT_COLUMNS, row]
    facts = seen.copy()
    facts["share"] = percent_lost
    return state.private("landing", facts, to=state.audience(division.side), others_see=seen)


def land(state: TheaterState, division: Division, cell: int, busy: Collection[Division]) -> Iterator[Event]:
    """Land a unit, which must clear the hex of any enemy or be destroyed. One that aborts stays in the reserve."""
    rules = state.settings.special
    side = division.side
    enemy = enemy_of(side)
    inland = division.kind.role == "marine" and not state.terrain.coast[cell]
    full = state.occupier(cell) == side and not state.has_room(cell)
    # A trigger may have closed the hex since the order was given.
    if inland or full or not state.terrain.land[cell]:
        facts = AbortFacts(unit=division.id, at=state.coordinates(cell), inland=inland)
        yield state.private("abort", facts, to=state.audience(side))
        return
    percent_lost = _percent_lost(state, side, cell)
    losses.lose_share(state, division, percent_lost)
    division.tire(rules.night_fatigue if state.is_night else rules.day_fatigue)
    yield _landing_event(state, division, cell, percent_lost)
    if division.living and state.occupier(cell) == enemy:
        attack = combat.Party([division], attacking=True, surprise=rules.surprise / 100)
        yield from combat.fight(state, attack, cell, busy)
    if state.occupier(cell) == enemy:
        losses.lose_share(state, division, 100)
    if division.living:
        state.put(division, cell)
        state.spotted[enemy].add(division.id)
        spotting.look_around(state, division)
        yield from mines.meet(state, [division], cell)
    yield from losses.remove_destroyed(state, [division])
