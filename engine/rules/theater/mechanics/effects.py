"""What a trigger's effects do to a theater game."""

from collections.abc import Iterator

import numpy as np

from engine.grid.hexes import Ints
from engine.model.fields import Data
from engine.model.triggers import Effect, Shift
from engine.model.words import half_up
from engine.play.events import Event
from engine.rules.theater.mechanics import frost, supply, weather
from engine.rules.theater.schema.events import ShiftFacts, UnitFacts, WeatherFacts
from engine.rules.theater.schema.record_fields import CHANGEABLE
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import NEUTRAL, Division


def _units_under(state: TheaterState, formation: str) -> list[Division]:
    return [state.divisions[unit.id] for unit in state.scenario.units_under(formation)]


def _release(state: TheaterState, formation: str) -> None:
    for division in _units_under(state, formation):
        if division.status == "waiting":
            division.due = state.turn


def _withdraw(state: TheaterState, formation: str) -> Iterator[Event]:
    for division in _units_under(state, formation):
        if division.status in ("waiting", "reserve", "active"):
            state.remove(division, "withdrawn")
            yield state.private("withdraw", UnitFacts(unit=division.id), to=state.audience(division.side))


def _change_conditions(state: TheaterState, new: Data) -> Event:
    """Set the light, weather and ground. Ground that is left to the weather goes on from how it stands."""
    ground = state.ground
    was_following = frost.follows_weather(state)
    state.now.conditions |= {name: new[name] for name in CHANGEABLE if name in new}
    state.take_conditions()
    if frost.follows_weather(state) != was_following:
        frost.start_from(state, ground)
    facts = WeatherFacts(weather=list(weather.current(state)), ground=state.ground, night=state.is_night)
    return state.public("weather", facts)


def _shift_stockpile(state: TheaterState, side: int, percent: int) -> int:
    """Change a side's stockpile by a percentage of the greatest, and return by how much."""
    most = state.settings.logistics.most
    before = state.now.stockpiles[side]
    state.now.stockpiles[side] = min(max(before + half_up(most * percent / 100), 0), most)
    return state.now.stockpiles[side] - before


def _shift_morale(state: TheaterState, side: int, points: int) -> None:
    now = state.now
    for country in state.members(side):
        if country not in now.at_peace:
            now.morale_shifts[country] = now.morale_shifts.get(country, 0) + points
            now.morale[country] = max(now.morale[country] + points, 0.0)


def _shift(state: TheaterState, kind: str, shift: Shift) -> Event:
    """Change a side's stockpile or national morale. A formation has neither, so its readiness changes instead."""
    side = state.sides.index(shift.side)
    facts = ShiftFacts(side=shift.side, by=shift.by)
    if shift.formation:
        facts["formation"] = shift.formation
        for division in _units_under(state, shift.formation):
            division.tire(-shift.by)
    elif kind == "supply":
        facts["by"] = _shift_stockpile(state, side, shift.by)
    else:
        _shift_morale(state, side, shift.by)
    return state.private(kind, facts, to=state.audience(side))


def carry_out(state: TheaterState, effect: Effect) -> Iterator[Event]:
    """Do whatever an effect means under these rules. The kernel sees to the rest."""
    if effect.release:
        _release(state, effect.release.formation)
    elif effect.withdraw:
        yield from _withdraw(state, effect.withdraw.formation)
    elif effect.weather:
        yield _change_conditions(state, effect.weather.to)
    elif shift := effect.supply or effect.morale:
        yield _shift(state, effect.kind, shift)


def _nearest_owner(state: TheaterState, cell: int, land: Ints) -> int:
    """The owner of the nearest of some cells, or `NEUTRAL` if there are none."""
    if not len(land):
        return NEUTRAL
    return int(state.owners[land[state.terrain.gaps(np.array([cell]), land).argmin()]])


def fit_to_ground(state: TheaterState, cells: list[int]) -> None:
    """Bring owners, plots and supply into line with some cells that have changed.

    New land goes to whoever has the nearest. A unit whose hex has become impassable stays, and may leave it.
    """
    land = state.terrain.land
    old_land = (state.owners != NEUTRAL) | state.neutral_ground
    old_cells = np.flatnonzero(old_land)
    for cell in cells:
        if land[cell] and not old_land[cell]:
            state.owners[cell] = _nearest_owner(state, cell, old_cells)
        elif not land[cell] and cell not in state.stacks:
            state.owners[cell] = NEUTRAL
    state.index_sides()
    for division in state.divisions.values():
        if not all(land[cell] for cell in division.plot):
            division.plot = ()
    supply.trace(state)
