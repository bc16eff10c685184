"""Carrying a unit by sea from one port to another, within a turn."""

from collections.abc import Iterator

import numpy as np

from engine.play.events import Event
from engine.rules.operational.mechanics import exposure, movement, unit_actions
from engine.rules.operational.schema.events import MoveFacts
from engine.rules.operational.state.dispositions import Depot
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.routes import Reach
from engine.rules.operational.state.units import Regiment


def ships_left(state: OperationalState, country: str) -> int:
    """How many more units a country can send by sea this turn."""
    return state.now.stocks[country].get("ships", 0)


def ports(state: OperationalState, side: int) -> list[Depot]:
    """A side's ports and beachheads that are on the coast, whether or not they are working."""
    terrain = state.terrain
    return [
        depot
        for depot in state.depots
        if depot.side == side
        and depot.rules.kind in ("port", "beachhead")
        and terrain.land[depot.cell]
        and terrain.sea[list(terrain.beside(depot.cell))].any()
    ]


def _open_ports(state: OperationalState, side: int) -> set[int]:
    """The cells of the ports that a side can use. It knows of any enemy in one of its own, even if he is hidden."""
    working = [port.cell for port in ports(state, side) if port.id in state.now.working_depots]
    return {cell for cell in working if state.owners[cell] == side and state.holder(cell) != 1 - side}


def _search(state: OperationalState, side: int, start: int, most_hexes: int) -> dict[int, list[int]]:
    terrain = state.terrain
    open_ports = _open_ports(state, side)

    def steps(cell: int) -> list[tuple[int, int]]:
        return [
            (onward, 1)
            for onward in terrain.beside(cell)
            if terrain.sea[onward] or (terrain.sea[cell] and onward in open_ports)
        ]

    reach = Reach(steps, np.zeros(state.grid.size, np.int8), {start: 0}, most_hexes, open_ports)
    return {cell: reach.route(cell) for cell in reach.costs if cell in open_ports and cell != start}


def boarding_refusal(state: OperationalState, regiment: Regiment) -> str | None:
    """Why a unit may not sail at all."""
    if not ships_left(state, regiment.country):
        return "No sea transport is left."
    if regiment.afloat or "ship" not in regiment.kind.abilities:
        return "It is not able to."
    if reason := movement.fixed_refusal(state, [regiment]):
        return reason
    if not regiment.has_action:
        return unit_actions.ACTION_SPENT
    if regiment.moved or regiment.cell not in _open_ports(state, regiment.side):
        return "It must begin the turn in a friendly port that is working."
    return unit_actions.enemy_hex_refusal(state, regiment)


def _routes(state: OperationalState, regiment: Regiment) -> dict[int, list[int]]:
    """The way to each other port that is within reach of a unit's own, nearest first."""
    most_hexes = state.country_rules[regiment.country].sea_hexes
    key = "sea routes", regiment.cell, most_hexes
    return state.cached(key, lambda: _search(state, regiment.side, regiment.cell, most_hexes))


def voyages(state: OperationalState, regiment: Regiment) -> dict[int, list[int]]:
    """The ports to which a unit may sail now, each with the way there."""
    if boarding_refusal(state, regiment):
        return {}
    routes = _routes(state, regiment)
    return {cell: route for cell, route in routes.items() if movement.has_room(state, [regiment], cell)}


def refusal(state: OperationalState, regiment: Regiment, goal: int) -> str | None:
    if reason := boarding_refusal(state, regiment):
        return reason
    if goal not in _routes(state, regiment):
        most_hexes = state.country_rules[regiment.country].sea_hexes
        return f"It can sail only to another friendly port that is working, within {most_hexes} hexes by sea."
    return None if movement.has_room(state, [regiment], goal) else "That port is full."


def sail(state: OperationalState, regiment: Regiment, goal: int) -> Iterator[Event]:
    """Take a unit to another port. That spends its action and all its movement."""
    route = _routes(state, regiment)[goal]
    state.now.stocks[regiment.country]["ships"] -= 1
    regiment.use_action()
    regiment.moved = True
    regiment.movement_percent = 0
    regiment.entrenched = False
    exposure.break_cover(state, regiment)
    state.relocate(regiment, goal)
    if regiment.fights:
        state.standing.pass_by(regiment.formation, [goal], state.terrain)
    movement.claim(state, regiment.side, [goal])
    has_met_enemy = exposure.reveal(state, regiment, [goal])
    state.changed()
    facts = MoveFacts(unit=regiment.id, path=[state.coordinates(cell) for cell in route])
    if has_met_enemy or movement.probes(state, regiment.side, [goal]):
        facts["irrevocable"] = True
    yield exposure.path_event(state, "sail", regiment, route, facts)
