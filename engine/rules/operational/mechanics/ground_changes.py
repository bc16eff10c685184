"""What follows when the map changes under a game: for bridges, works, and units whose hexes are now impassable."""

from collections.abc import Collection, Iterator

import numpy as np

from engine.grid.hexes import DIRECTIONS, Hex
from engine.model.board import Board
from engine.model.triggers import BridgeWork, Effect
from engine.play.events import Event
from engine.play.kernel.ownership import NOBODY
from engine.rules.operational.mechanics import losses, retreats, victory
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.step_costs import hexside
from engine.rules.operational.state.units import Regiment

_FARTHEST_ESCAPE = 3
"""How many hexes a unit may go to get out of one that has become impassable."""


def has_blown_hexside(state: OperationalState, at: Hex) -> bool:
    """Whether a bridge on one of a hex's sides is down, whoever blew it."""
    cell = state.grid.cell(at)
    return any(state.terrain.bridge(cell, direction, state.bridges) is False for direction in DIRECTIONS)


def _draw_bridges(state: OperationalState) -> Board:
    board = state.board.copy()
    for (cell, across), whole in state.bridges.items():
        cells = np.array([cell])
        directions = np.array([state.terrain.around(cell).index(across)])
        board.set_edges("bridge", cells, directions, whole)
        board.set_edges("blown_bridge", cells, directions, not whole)
    return board


def bridged_board(state: OperationalState) -> Board:
    """The map, with its bridges as engineers have left them."""
    if not state.bridges:
        return state.board
    return state.cached(("bridged board",), lambda: _draw_bridges(state))


def _follow_bridge_work(state: OperationalState, work: BridgeWork) -> None:
    """Blow or mend the bridges of a hex that engineers have worked on too. The map does not have those."""
    if work.at is None:
        return
    cell = state.grid.cell(work.at)
    for across in state.terrain.beside(cell):
        if hexside(cell, across) in state.bridges:
            state.set_bridge(hexside(cell, across), whole=work.to == "whole")


def _fit_works(state: OperationalState, cell: int, change: str) -> None:
    """Make or remove the mines and the strongpoint of a cell. New ones go to whoever is in it, or else owns it."""
    if change == "no_works" or not state.terrain.land[cell]:
        state.clear_works(cell)
        return
    side = state.holder(cell)
    if side is None:
        side = int(state.owners[cell])
    if side == NOBODY:
        return
    if change == "mines":
        state.lay_mines(cell, side)
    elif change == "fort" and cell not in state.forts:
        state.build_fort(cell, side)


def _can_be_in(state: OperationalState, regiment: Regiment, cell: int) -> bool:
    terrain = state.terrain
    if regiment.is_ship:
        return bool(terrain.sea[cell])
    if regiment.afloat:
        return bool(state.sea_lanes[regiment.side][cell])
    if state.has_ice and terrain.marsh[cell]:
        return True
    is_on_its_railway = regiment.mode == "rail" and terrain.board.flat("rail")[cell]
    return bool(is_on_its_railway) or terrain.can_stand(regiment.kind.movement, cell)


def _refuge(state: OperationalState, regiment: Regiment) -> int | None:
    """The nearest cell that a unit can be in, with room and no enemy. Between equals, its own side's comes first."""
    near, distances = state.terrain.within(regiment.cell, _FARTHEST_ESCAPE)
    choices = [
        (distance, state.owners[cell] != regiment.side, cell)
        for cell, distance in zip(near.tolist(), distances.tolist(), strict=True)
        if _can_be_in(state, regiment, cell) and retreats.has_room(state, regiment, cell)
    ]
    if not choices:
        return None
    *_, cell = min(choices)
    return int(cell)


def _rescue_units(state: OperationalState, cells: Collection[int]) -> Iterator[Event]:
    """Move the units out of any of some cells that they can no longer be in. One with nowhere to go is lost."""
    holders = victory.holders(state)
    in_danger = [regiment for force in state.forces for regiment in force if regiment.cell in cells]
    for regiment in in_danger:
        if _can_be_in(state, regiment, regiment.cell):
            continue
        refuge = _refuge(state, regiment)
        if refuge is not None:
            yield retreats.fall_back(state, regiment, refuge)
            continue
        while regiment.steps:
            yield from losses.lose_step(state, regiment, in_combat=False)
    yield from victory.captures(state, holders)


def leave_thawed_marshes(state: OperationalState) -> Iterator[Event]:
    """Move out of the marshes any units that could be in them only while they were frozen."""
    return _rescue_units(state, {cell for cell in state.stacks if state.terrain.marsh[cell]})


def follow(state: OperationalState, effect: Effect, cells: list[int]) -> Iterator[Event]:
    """Bring a game into line with some cells that an effect has changed. Supply follows when it is next worked out."""
    if effect.bridge:
        _follow_bridge_work(state, effect.bridge)
    for cell in cells:
        _fit_works(state, cell, effect.terrain.to if effect.terrain else "")
    state.changed()
    yield from _rescue_units(state, set(cells))
