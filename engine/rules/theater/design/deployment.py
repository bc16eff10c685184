"""Deploying both sides along a front, at random."""

import random
from collections.abc import Iterator

import numpy as np

from engine.edit.edits import Edit, put, together
from engine.generate.deployment import place_around
from engine.grid.hexes import Hex
from engine.grid.symmetry import twin
from engine.model.records import Formation, Orders, Unit
from engine.model.scenario import Scenario
from engine.rules.theater.design.front import Front
from engine.rules.theater.design.layout import front_edits
from engine.templates.catalogue import Edge

_LINE_PERCENTILES = 8, 92
"""The ends of the line, which leave out any stray corners of a side's ground."""
_LINE_SETBACK = 1
_SUPPORT_SETBACK = 3
"""The hexes behind the front at which line units stand, and headquarters and artillery."""


def _units_to_place(scenario: Scenario, front: Front, formations: list[Formation]) -> list[list[Unit]]:
    """The units that start on the map, for each of some formations that has any."""
    members: dict[str, list[Unit]] = {formation.id: [] for formation in formations}
    for unit in scenario.units.values():
        in_reserve = unit.at is None and front.staff.waits_off_map(unit)
        if unit.formation in members and not in_reserve:
            members[unit.formation].append(unit)
    return [units for units in members.values() if units]


def _line_up(
    scenario: Scenario, front: Front, side: int, groups: list[list[Unit]], stacks: dict[Hex, list[Unit]]
) -> Iterator[Unit]:
    """Give each group a stretch of the front, with its headquarters and artillery behind the middle of it."""
    ground = front.grounds[side]
    breadth = front.field.breadth
    depths = front.depths(side)
    left, right = np.percentile(breadth[ground], _LINE_PERCENTILES)
    total = sum(map(len, groups))
    placed = 0
    for units in groups:
        for place, unit in enumerate(units):
            if front.staff.division(unit).kind.supports:
                slot = placed + len(units) / 2
                setback = _SUPPORT_SETBACK
            else:
                slot = placed + place + 0.5
                setback = _LINE_SETBACK
            aside = np.abs(breadth - left - (right - left) * slot / total)
            strip = ground & (aside <= aside[ground].min() + 1)
            behind_front = depths[strip].max() - depths
            misfit = np.abs(behind_front - setback) + aside
            anchor = scenario.board.grid.hex(int(np.where(strip, misfit, np.inf).argmin()))
            yield from place_around(scenario, front.staff, [unit], anchor, stacks, ground)
        placed += len(units)


def _mirror(scenario: Scenario, placed: dict[str, Unit]) -> None:
    """Move each of the second side's units to the twin of the hex in which its counterpart has been placed."""
    first, second = scenario.sides
    for model, counterpart in zip(scenario.units_of_side(first), scenario.units_of_side(second), strict=True):
        at = placed[model.id].at if model.id in placed else None
        if at:
            placed[counterpart.id] = counterpart.but(at=twin(scenario.board.grid, at))


def deploy(scenario: Scenario, seed: int, mirror: bool, defender: str | None, home: Edge | None) -> Edit:
    """Lay out a front, and give every formation that is no reinforcement its place and its orders.

    With `mirror`, the second side is the twin of the first, whose forces it must match unit for unit.
    """
    front = Front(scenario, mirror, home)
    dice = random.Random(seed)
    stacks: dict[Hex, list[Unit]] = {}
    ordered = []
    placed: dict[str, Unit] = {}
    for side, id in enumerate(scenario.sides):
        if not front.grounds[side].any():
            continue
        formations = [
            formation for formation in scenario.formations_of_side(id) if not scenario.arriving_with(formation.id)
        ]
        orders = Orders(stance="defend" if id == defender else "attack")
        ordered += [formation.but(orders=orders) for formation in formations]
        groups = _units_to_place(scenario, front, formations)
        shuffled = dice.sample(groups, len(groups))
        placed |= {unit.id: unit for unit in _line_up(scenario, front, side, shuffled, stacks)}
    if mirror:
        _mirror(scenario, placed)
    edits = [*front_edits(scenario, front, mirror), put("formations", *ordered), put("units", *placed.values())]
    return together(edits)
