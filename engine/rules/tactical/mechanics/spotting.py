"""Looking around: what a unit adds to its side's sight and to its map."""

from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def can_report(state: TacticalState, unit: TacticalUnit) -> bool:
    """Whether what a unit sees becomes spotted for the guns."""
    rules = state.settings.seeing
    control = state.ratings[unit.formation].control
    if not unit.moved:
        control += rules.halted_bonus
        if unit.static:
            control += rules.static_bonus
    return control >= rules.reporting


def look(state: TacticalState, unit: TacticalUnit) -> None:
    """Add a unit's view to what its side has seen this turn and, if it can report, to what is spotted."""
    intelligence = state.intelligence[unit.side]
    field = state.field
    reports = can_report(state, unit)
    radius = field.view_radius(unit)
    this_look = (unit.cell, radius, unit.vision, unit.flying, reports)
    if this_look in intelligence.looks_taken:
        return
    intelligence.looks_taken.add(this_look)
    cells = field.in_view(unit)
    intelligence.seen[cells] = True
    if reports:
        intelligence.spotted[cells] = True
    if state.has_helicopters:
        intelligence.airspace[field.in_view(unit, at_aircraft=True)] = True
    state.trackers[unit.side].looked_from.append(unit.cell)
    if intelligence.unseen_works.cells:
        intelligence.learn_works(field.works, unit.cell, radius)


def forget_sight(state: TacticalState) -> None:
    """As a turn begins, each side remembers the enemies in sight and must look for them again."""
    for side, intelligence in enumerate(state.intelligence):
        contacts = [enemy.as_contact() for enemy in state.forces[1 - side].units if intelligence.knows(enemy)]
        intelligence.start_turn(state.turn, contacts)
        intelligence.looks_taken.clear()
    state.restart_tracking()
