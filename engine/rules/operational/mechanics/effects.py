"""What a trigger's effects do to units, supply and the weather."""

from collections.abc import Iterator
from typing import Literal

from engine.model.fields import read_or_default
from engine.model.triggers import Effect, Shift
from engine.play.events import Event
from engine.rules.operational.mechanics import exposure, ground_changes, upkeep, weather
from engine.rules.operational.schema.events import ShiftFacts, UnitFacts
from engine.rules.operational.schema.schedules import Calendar
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

_MOST_MORALE = 75
"""However many triggers fire, a unit's strengths change by no greater percentage."""


def _units_under(state: OperationalState, formation: str) -> list[Regiment]:
    units = state.scenario.units_under(formation)
    return [state.regiments[unit.id] for unit in units if unit.id in state.regiments]


def _release(state: OperationalState, formation: str) -> None:
    for regiment in _units_under(state, formation):
        if regiment.status == "waiting":
            regiment.arrival_turn = state.turn


def _withdraw(state: OperationalState, formation: str) -> Iterator[Event]:
    for regiment in _units_under(state, formation):
        if regiment.status == "active":
            yield exposure.unit_event(state, "withdraw", regiment, UnitFacts(unit=regiment.id))
        if regiment.status in ("waiting", "active"):
            state.take_off(regiment, "withdrawn")


def _units_shifted(state: OperationalState, shift: Shift) -> list[Regiment]:
    units = _units_under(state, shift.formation) if shift.formation else state.regiments.values()
    return [regiment for regiment in units if state.sides[regiment.side] == shift.side]


def _shift_event(state: OperationalState, shift: Shift, what: Literal["supply", "morale"]) -> Event:
    facts = ShiftFacts(side=shift.side, what=what, by=shift.by)
    if shift.formation:
        facts["formation"] = shift.formation
    return state.private("shift", facts, to=state.audience(state.sides.index(shift.side)))


def _change_supply(state: OperationalState, shift: Shift) -> Event:
    """Add to the supply level of a formation, or of all a side's countries, for the rest of the game."""
    if shift.formation:
        for regiment in _units_shifted(state, shift):
            regiment.supply_change += shift.by
    else:
        changes = state.now.supply_changes
        for country in state.countries[state.sides.index(shift.side)]:
            changes[country] = changes.get(country, 0) + shift.by
    return _shift_event(state, shift, "supply")


def _change_morale(state: OperationalState, shift: Shift) -> Event:
    for regiment in _units_shifted(state, shift):
        regiment.morale = min(max(regiment.morale + shift.by, -_MOST_MORALE), _MOST_MORALE)
    return _shift_event(state, shift, "morale")


def _change_weather(state: OperationalState, schedule: Calendar) -> Iterator[Event]:
    had_ice = state.has_ice
    weather.replace_schedule(state, schedule)
    if not state.good_air:
        for stocks in state.now.stocks.values():
            stocks.update(dict.fromkeys(upkeep.FLYING_STOCKS, 0))
    yield weather.event(state, "weather")
    if had_ice:
        yield from ground_changes.leave_thawed_marshes(state)


def carry_out(state: OperationalState, effect: Effect) -> Iterator[Event]:
    """Do whatever an effect means under these rules. The kernel sees to the rest."""
    if effect.release:
        _release(state, effect.release.formation)
    elif effect.withdraw:
        yield from _withdraw(state, effect.withdraw.formation)
    elif effect.supply:
        yield _change_supply(state, effect.supply)
    elif effect.morale:
        yield _change_morale(state, effect.morale)
    elif effect.weather:
        yield from _change_weather(state, read_or_default(Calendar, effect.weather.to))
