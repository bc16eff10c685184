"""Where and when a side's goals let its units leave the map, and which have left."""

from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Grid, Ints
from engine.model.scenario import Scenario
from engine.model.victory import Exit, MapEdge
from engine.model.victory_wording import exit_in_words
from engine.play.kernel.saving import Saveable, Saved


def edge_cells(grid: Grid, edge: MapEdge) -> Ints:
    """The cells along one edge of a map."""
    if edge in ("north", "south"):
        row = 0 if edge == "north" else grid.rows - 1
        return np.arange(grid.columns) + row * grid.columns
    column = 0 if edge == "west" else grid.columns - 1
    return np.arange(grid.rows) * grid.columns + column


def exit_cells(scenario: Scenario, exit: Exit) -> frozenset[int]:
    """The cells from which units leave for one goal."""
    board = scenario.board
    zone = board.zones.get(exit.zone or "")
    in_zone = frozenset(board.grid.cells(at for at in zone.hexes if at in board.grid).tolist()) if zone else None
    if exit.edge is None:
        return in_zone or frozenset()
    along = frozenset(edge_cells(board.grid, exit.edge).tolist())
    return along if in_zone is None else along & in_zone


class Way(NamedTuple):
    """The way off the map that one goal opens."""

    goal: str
    side: str
    terms: Exit
    cells: frozenset[int]
    units: frozenset[str]

    def is_open(self, turn: int) -> bool:
        return self.terms.first_turn <= turn <= (self.terms.by_turn or turn)


class Departure(NamedTuple):
    """A unit's leaving, with what it was worth then."""

    turn: int
    cell: int
    value: int | float


class Exits(Saveable):
    """A ruleset asks `refusal` before a unit leaves for a goal, and tells `note` once it has."""

    SAVED = (Saved("departures", dict[str, Departure], unless_empty=True),)

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.ways: dict[str, Way] = {}
        """By the id of the goal."""
        for goal in scenario.goals.values():
            if terms := goal.aim.leaving:
                units = frozenset(unit.id for unit in scenario.units_in(terms, goal.side))
                self.ways[goal.id] = Way(goal.id, goal.side, terms, exit_cells(scenario, terms), units)
        self.departures: dict[str, Departure] = {}
        """By the id of the unit."""

    def ways_of(self, unit: str) -> list[Way]:
        """The ways by which a unit may leave, now or later."""
        return [way for way in self.ways.values() if unit in way.units]

    def refusal(self, unit: str, cell: int, turn: int) -> str | None:
        """Why a unit may not leave the map from a cell in a turn, or None if it may."""
        ways = self.ways_of(unit)
        if not ways:
            return "None of your goals takes this unit off the map."
        here = [way for way in ways if cell in way.cells]
        if not here:
            return f"It can leave only by {exit_in_words(self._scenario, ways[0].terms)}."
        if any(way.is_open(turn) for way in here):
            return None
        later = [way.terms.first_turn for way in here if way.terms.first_turn > turn]
        return f"It may not leave until turn {min(later)}." if later else "It is too late to leave."

    def note(self, unit: str, cell: int, turn: int, value: float) -> None:
        """Count a unit that has left. `value` is on the scale of its `UnitStatus`."""
        if self.ways:
            self.departures[unit] = Departure(turn, cell, value)

    def value_gone(self, goal: str) -> float:
        """What has left in the way that a goal asks."""
        way = self.ways[goal]
        return sum(
            departure.value
            for unit, departure in self.departures.items()
            if unit in way.units and departure.cell in way.cells and way.is_open(departure.turn)
        )

    def has_left(self, side: str) -> bool:
        """Whether any of a side's units has left."""
        return any(way.side == side and not way.units.isdisjoint(self.departures) for way in self.ways.values())
