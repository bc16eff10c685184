"""Working out the overlays that every ruleset has. Nothing here touches the window, so it may run on any thread."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from engine.grid.hexes import Mask
from engine.model.possession import possession
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.play.staff import Staff
from studio.render.counters import deepened
from studio.render.ink import with_opacity
from studio.render.side_colours import SideColours
from studio.workspaces.shared.map_tool import SHADE_COLOUR

_TURN_COLOURS = ("#35c46a", "#f0d040", "#f08a30")
"""For the hexes that can be reached in one turn, in two and in three."""
_MOST_TRACED = 12
"""Reach is slow to find, so it is shown for no more units than this."""


class TintedArea(NamedTuple):
    cells: Mask
    fill: QColor
    edge: str | None = None


def possession_areas(scenario: Scenario, side_colours: SideColours) -> list[TintedArea]:
    """The ground that each side holds at the start."""
    owners = possession(scenario)
    areas = []
    for index, side in enumerate(scenario.sides):
        colour = side_colours.side(side)
        areas.append(TintedArea(owners == index, with_opacity(deepened(colour), 0.28), edge=colour))
    return areas


def reach_areas(scenario: Scenario, staff: Staff, units: list[Unit]) -> list[TintedArea]:
    """The hexes that any of some units can reach, by how many turns that takes."""
    most_turns = len(_TURN_COLOURS)
    turns = np.full(scenario.board.grid.size, most_turns + 1)
    for unit in units[:_MOST_TRACED]:
        reach = staff.reach_by_turn(unit, most_turns) or {}
        cells = list(reach)
        turns[cells] = np.minimum(turns[cells], list(reach.values()))
    return [TintedArea(turns == turn, with_opacity(colour, 0.38)) for turn, colour in enumerate(_TURN_COLOURS, start=1)]


def unseen_areas(scenario: Scenario, staff: Staff, units: Iterable[Unit]) -> list[TintedArea]:
    """The hexes that none of some units can see. If they see nothing at all, nothing is shaded."""
    unseen = np.ones(scenario.board.grid.size, bool)
    for unit in units:
        seen = staff.sight_of(unit)
        if seen is not None:
            unseen[seen] = False
    if unseen.all():
        return []
    return [TintedArea(unseen, with_opacity(SHADE_COLOUR, 0.38))]
