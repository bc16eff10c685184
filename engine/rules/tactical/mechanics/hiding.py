"""Which units are hidden, and what gives them away."""

from collections.abc import Iterable

from engine.play.events import Event
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def conceal(state: TacticalState) -> None:
    """As the first turn begins. Nobody hides under simple spotting, or next to the enemy."""
    for unit in () if state.settings.simple_spotting else state.units.values():
        suited = "concealable" in unit.kit.traits and "vehicle" not in unit.kit.traits and not unit.carriers
        unit.hidden = suited and state.field.footing(unit.cell).conceals
    for unit in state.units.values():
        flush_out(state, unit, own_hex=False)


def reveal(state: TacticalState, units: Iterable[TacticalUnit]) -> list[Event]:
    events = []
    for unit in units:
        if unit.hidden:
            unit.hidden = False
            events.append(state.local("revealed", {}, unit))
    return events


def flush_out(state: TacticalState, mover: TacticalUnit, own_hex: bool = True) -> list[Event]:
    """A unit that enters a hex uncovers whoever is in it, and every enemy next to it."""
    found = list(state.stacks[mover.cell]) if own_hex else []
    stacks = state.stacks
    for cell in state.field.terrain.beside(mover.cell):
        if cell in stacks and stacks[cell][0].side != mover.side:
            found += stacks[cell]
    return reveal(state, found)
