"""Smoke: how it is laid by mortars, and how it drifts and clears."""

from engine.play.events import Event
from engine.rules.tactical.schema.events import SmokeFacts
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def pop_smoke(state: TacticalState, unit: TacticalUnit) -> list[Event]:
    """Let a unit with smoke mortars screen itself after being fired on, once a turn."""
    if "smoke_mortars" not in unit.traits or unit.screened or not unit.alive:
        return []
    unit.screened = True
    state.field.smoke.add(unit.cell)
    return [state.public("smoke", SmokeFacts(at=state.coordinates(unit.cell), cause="mortars"))]


def drift(state: TacticalState) -> None:
    """Let smoke clear or blow on, at the start of a turn. A fire that is still burning smokes its hex afresh."""
    rules = state.settings.smoke
    field = state.field
    weather = field.environment
    lasting = [cell for cell in sorted(field.smoke.cells) if not state.dice.chance(rules.clearing / 100)]
    smoked = []
    for cell in lasting:
        if state.dice.chance(getattr(rules, weather.wind) / 100):
            cell = field.terrain.neighbour(cell, weather.wind_direction)
        if cell >= 0:
            smoked.append(cell)
    state.fires = {cell: turns - 1 for cell, turns in state.fires.items() if turns > 1}
    field.smoke.replace([*smoked, *state.fires])
