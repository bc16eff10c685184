"""Bringing on reinforcements."""

from engine.grid.hexes import Hex
from engine.grid.shapes import disc
from engine.rules.tactical.schema.orders import MOST_WAYPOINTS
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit, WrittenOrder


def _entry_if_due(state: TacticalState, unit: TacticalUnit) -> Hex | None:
    """The entry hex of a unit in reserve, or None if it is not due, is late, or has no entry decided."""
    formation = state.scenario.arriving_with(unit.formation)
    if formation is None or formation.arrival is None:
        return None
    due = state.due[formation.id]
    return state.special.arrivals.entry(formation.id) if due and due <= state.turn else None


def _free_cell(state: TacticalState, unit: TacticalUnit, entry: Hex) -> int | None:
    """The nearest cell to an entry hex in which a unit can come on, if any. It is on the edge if the entry is."""
    grid = state.grid
    is_inland = not grid.on_edge(entry)
    for at in disc(grid, entry, state.settings.edges.entry_spread):
        cell = grid.cell(at)
        if (
            (is_inland or grid.on_edge(at))
            and state.has_room(unit, cell)
            and state.field.hex_effects(cell).depth <= unit.mover.mobility.wading
        ):
            return cell
    return None


def arrive(state: TacticalState) -> list[TacticalUnit]:
    """Bring on each unit that is due, at its entry hex or near it. With no room it tries again next turn.

    Under written orders, it comes with an order to move along its formation's last waypoints.
    """
    grid = state.grid
    middle = Hex(grid.columns // 2, grid.rows // 2)
    arrived = []
    for unit in list(state.reserve):
        entry = _entry_if_due(state, unit)
        if entry is None:
            continue
        cell = _free_cell(state, unit, entry)
        if cell is None:
            continue
        state.bring_on(unit, cell)
        state.entered[unit.side].add(cell)
        unit.static = False
        unit.facing = grid.bearing(entry, middle)
        commander = state.standing.commanders[unit.formation]
        if state.settings.written_orders and commander and commander.orders.waypoints:
            waypoints = commander.orders.waypoints[-MOST_WAYPOINTS:]
            unit.written = WrittenOrder("move", tuple(map(grid.cell, waypoints)))
        arrived.append(unit)
    return arrived
