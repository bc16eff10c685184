"""Bringing on reinforcements."""

from collections.abc import Iterator

from engine.grid.hexes import Hex
from engine.grid.shapes import disc
from engine.rules.tactical.schema.orders import MOST_WAYPOINTS
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit, Written


def arrive(state: TacticalState) -> Iterator[TacticalUnit]:
    """Each unit that is due enters at its entry hex or an edge hex near it, or else tries again next turn.

    Under written orders, it comes with an order to move along its formation's last waypoints.
    """
    field = state.field
    grid = state.field.grid
    for unit in list(state.reserve):
        formation = state.scenario.arriving_with(unit.formation)
        entry = formation.arrival.entry if formation and formation.arrival else None
        if formation is None or entry is None or (state.due[formation.id] or state.turn + 1) > state.turn:
            continue
        for cell in (grid.cell(at) for at in disc(grid, entry, field.settings.edges.entry_spread) if grid.on_edge(at)):
            stack = state.stacks.get(cell, [])
            room = len(stack) < field.settings.movement.stacking and all(other.side == unit.side for other in stack)
            if room and field.footing(cell).depth <= unit.mover.mobility.wading:
                state.bring_on(unit, cell)
                state.entered[unit.side].add(cell)
                unit.static = False
                unit.facing = grid.bearing(entry, Hex(grid.columns // 2, grid.rows // 2))
                commander = state.standing.commanders[unit.formation]
                if state.settings.written_orders and commander and (route := commander.orders.waypoints):
                    unit.written = Written("move", tuple(map(grid.cell, route[-MOST_WAYPOINTS:])))
                yield unit
                break
