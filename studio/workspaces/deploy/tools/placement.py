"""Working out where units would go, and whether the rules allow it."""

from typing import NamedTuple

from engine.generate.deployment import place_along, place_around
from engine.grid.hexes import Hex, Mask
from engine.grid.shapes import line
from engine.model.limits import BadInput
from engine.model.records import Unit
from studio.document.document import Document


class Placement(NamedTuple):
    """Some units as they would stand, and why they may not, if there is a reason."""

    units: list[Unit]
    refusal: str = ""


class Gesture(NamedTuple):
    """A drag or, if its ends are the same hex, a click."""

    start: Hex
    end: Hex
    is_move: bool
    """Whether it drags counters that are on the map, rather than placing units afresh."""


def plan_placement(document: Document, units: list[Unit], gesture: Gesture, most: int | None = None) -> Placement:
    """Where a gesture would put some units, or only the first `most` of them.

    Units that are moved keep their pattern. Others spread out, and face the middle of the map.
    """
    if gesture.end not in document.board.grid:
        return Placement([], "That is off the map.")
    try:
        return _plan_on_map(document, units, gesture, most)
    except BadInput as refusal:
        return Placement([], str(refusal))


def _plan_on_map(document: Document, units: list[Unit], gesture: Gesture, most: int | None) -> Placement:
    scenario = document.scenario
    grid = document.board.grid
    start, end, is_move = gesture
    stacks = _stacks_without(document, units)
    planned = units[:most]
    if is_move:
        offset = grid.between(start, end)
        moved = [unit.but(at=grid.moved(unit.at or end, *offset)) for unit in planned]
        return _checked(document, moved, stacks)
    inward = grid.bearing(end, Hex(grid.columns // 2, grid.rows // 2))
    if len(units) == 1:
        return _checked(document, [units[0].but(at=end, facing=inward)], stacks)
    if start == end:
        spread = place_around(scenario, document.staff, planned, end, stacks)
    else:
        spread = place_along(scenario, document.staff, planned, line(grid, start, end), stacks)
    return Placement([unit.but(facing=inward) for unit in spread])


def _stacks_without(document: Document, units: list[Unit]) -> dict[Hex, list[Unit]]:
    """The stacks on the map, as they would be with some units lifted."""
    lifted = {unit.id for unit in units}
    stacks = document.scenario.stacks()
    return {at: [unit for unit in stack if unit.id not in lifted] for at, stack in stacks.items()}


def _checked(document: Document, units: list[Unit], stacks: dict[Hex, list[Unit]]) -> Placement:
    """Units that have been given hexes, with the first refusal that they meet as they join the stacks in turn."""
    for unit in units:
        if unit.at is None or unit.at not in document.board.grid:
            return Placement(units, "That would leave the map.")
        stack = stacks.setdefault(unit.at, [])
        if reason := document.staff.refuse_hex(unit, unit.at, stack):
            return Placement(units, reason if len(units) == 1 else f"{unit.title}: {reason}")
        stack.append(unit)
    return Placement(units)


def illegal_cells(document: Document, unit: Unit) -> Mask:
    """Where a unit may not stand, for the ground or for the units that are there."""
    grid = document.board.grid
    illegal = ~document.staff.legal_ground(unit)
    for at, stack in _stacks_without(document, [unit]).items():
        if at in grid and document.staff.refuse_hex(unit, at, stack):
            illegal[grid.cell(at)] = True
    return illegal
