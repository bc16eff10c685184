"""Bringing on reinforcements."""

from collections.abc import Iterator

from engine.grid.hexes import Hex
from engine.grid.shapes import disc
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.troops import MOST_WAYPOINTS, Troop, Written


def arrive(battle: Battle) -> Iterator[Troop]:
    """Each unit that is due enters at its entry hex or an edge hex near it, or else tries again next turn.

    Under written orders, it comes with an order to move along its formation's last waypoints.
    """
    field, grid = battle.field, battle.field.grid
    for troop in list(battle.reserve):
        formation = battle.scenario.arriving_with(troop.formation)
        entry = formation.arrival.entry if formation and formation.arrival else None
        if formation is None or entry is None or (battle.due[formation.id] or battle.turn + 1) > battle.turn:
            continue
        for cell in (grid.cell(at) for at in disc(grid, entry, field.settings.edges.entry_spread) if grid.on_edge(at)):
            stack = battle.stacks.get(cell, [])
            room = len(stack) < field.settings.movement.stacking and all(other.side == troop.side for other in stack)
            if room and field.footing(cell).depth <= troop.mover.mobility.wading:
                battle.bring_on(troop, cell)
                battle.entered[troop.side].add(cell)
                troop.static, troop.facing = False, grid.bearing(entry, Hex(grid.columns // 2, grid.rows // 2))
                commander = battle.standing.commanders[troop.formation]
                if battle.settings.written_orders and commander and (route := commander.orders.waypoints):
                    troop.written = Written("move", tuple(map(grid.cell, route[-MOST_WAYPOINTS:])))
                yield troop
                break
