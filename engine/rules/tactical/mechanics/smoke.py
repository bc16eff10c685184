"""Smoke: how it is laid by mortars, and how it drifts and clears."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def pop_smoke(state: TacticalState, unit: TacticalUnit) -> Iterator[Event]:
    """A unit with smoke mortars screens itself after being fired on, once a turn."""
    if unit.alive and "smoke_mortars" in unit.traits and not unit.screened:
        unit.screened = True
        state.field.smoke.add(unit.cell)
        yield state.public("smoke", {"at": state.coordinates(unit.cell), "cause": "mortars"})


def drift(state: TacticalState) -> None:
    """At the start of a turn. A fire that is still burning smokes its hex afresh."""
    rules = state.settings.smoke
    weather = state.field.environment
    smoke = state.field.smoke
    lasting = [cell for cell in sorted(smoke) if not state.dice.chance(rules.clearing / 100)]
    smoke.clear()
    for cell in lasting:
        blown = state.dice.chance(getattr(rules, weather.wind) / 100)
        smoke.add(int(state.field.terrain.neighbours[cell, weather.wind_direction]) if blown else cell)
    smoke.discard(-1)
    state.fires = {cell: turns - 1 for cell, turns in state.fires.items() if turns > 1}
    smoke.update(state.fires)
