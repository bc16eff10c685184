"""Which units are hidden, and what gives them away."""

from collections.abc import Iterable

from engine.play.events import Event
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def conceal(state: TacticalState) -> None:
    """Hide the units that start in cover, as the first turn begins.

    Those that the designer has hidden are so already, even under simple spotting. Nobody hides next to the enemy.
    """
    if not state.settings.simple_spotting:
        for unit in state.units.values():
            traits = unit.unit_type.traits
            can_hide = "concealable" in traits and "vehicle" not in traits and not unit.carriers
            if can_hide and state.field.hex_effects(unit.cell).conceals:
                unit.hidden = True
    for unit in state.units.values():
        reveal(state, _adjacent_enemies(state, unit))


def reveal(state: TacticalState, units: Iterable[TacticalUnit]) -> list[Event]:
    """Uncover any of some units that are hidden."""
    events = []
    for unit in units:
        if unit.hidden:
            unit.hidden = False
            state.note_change(unit)
            events.append(state.local("revealed", state.unit_facts(unit), unit))
    return events


def _adjacent_enemies(state: TacticalState, unit: TacticalUnit) -> list[TacticalUnit]:
    stacks = state.stacks
    enemies = []
    for cell in state.field.terrain.beside(unit.cell):
        if cell in stacks and stacks[cell][0].side != unit.side:
            enemies += stacks[cell]
    return enemies


def flush_out(state: TacticalState, mover: TacticalUnit) -> list[Event]:
    """Uncover whoever is in the hex that a unit has entered, and every enemy next to it.

    A reinforcement that comes on hidden gives nobody away, unless it meets the enemy.
    """
    enemies = _adjacent_enemies(state, mover)
    if mover.hidden and not enemies:
        return []
    return reveal(state, state.stacks[mover.cell] + enemies)
