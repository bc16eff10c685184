"""Hexes, directions and distances in the four layouts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Orientation = Literal["flat", "pointy"]
Shifted = Literal["odd", "even"]

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Whole = TypeVar("Whole", int, Ints)
"""A whole number or an array of them, for arithmetic that serves one hex or many."""

DIRECTIONS = range(6)
_FLAT_STEPS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
_STEPS = {"flat": _FLAT_STEPS, "pointy": _FLAT_STEPS[1:] + _FLAT_STEPS[:1]}
_COMPASS = {"flat": ("N", "NE", "SE", "S", "SW", "NW"), "pointy": ("NE", "E", "SE", "SW", "W", "NW")}


class Hex(NamedTuple):
    """A place on the map, counted from zero at the top left."""

    col: int
    row: int


def opposite(direction: Whole) -> Whole:
    return (direction + 3) % 6


def axial_length(q: Whole, r: Whole) -> Whole:
    """How many hexes long an axial step is."""
    return (abs(q) + abs(r) + abs(q + r)) // 2


@dataclass(frozen=True)
class Grid:
    """A rectangle of hexes.

    `shifted` names the columns that sit half a hex lower (flat tops) or the rows that sit half a hex to the right
    (pointy tops). Directions run clockwise from north. A *cell* is a hex as one number, `row * columns + col`,
    which indexes a flattened layer.

    A hex is read by index here, as `at[0]` and `at[1]`, so that a stored pair of numbers serves as well as a `Hex`.
    """

    columns: int
    rows: int
    orientation: Orientation = "flat"
    shifted: Shifted = "odd"

    @property
    def size(self) -> int:
        return self.columns * self.rows

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of a layer's array: rows, then columns."""
        return self.rows, self.columns

    @property
    def steps(self) -> tuple[tuple[int, int], ...]:
        """The axial step in each direction."""
        return _STEPS[self.orientation]

    @property
    def compass(self) -> tuple[str, ...]:
        """The name of each direction."""
        return _COMPASS[self.orientation]

    def __contains__(self, at: Hex) -> bool:
        return 0 <= at[0] < self.columns and 0 <= at[1] < self.rows

    def holds(self, cols: Ints, rows: Ints) -> Mask:
        """Which of some columns and rows are on the map."""
        return (cols >= 0) & (cols < self.columns) & (rows >= 0) & (rows < self.rows)

    def cell(self, at: Hex) -> int:
        return at[1] * self.columns + at[0]

    def cells(self, hexes: Iterable[Hex]) -> Ints:
        """The cells of those hexes that are on the map."""
        return np.array([self.cell(at) for at in hexes if at in self], dtype=np.int64)

    def hex(self, cell: int) -> Hex:
        row, col = divmod(int(cell), self.columns)
        return Hex(col, row)

    def split(self, cells: Ints) -> tuple[Ints, Ints]:
        """The columns and rows of cells."""
        return cells % self.columns, cells // self.columns

    def join(self, cols: Ints, rows: Ints) -> Ints:
        """The cells at columns and rows, with -1 for any off the map."""
        return np.where(self.holds(cols, rows), rows * self.columns + cols, -1)

    def axial(self, col: Whole, row: Whole) -> tuple[Whole, Whole]:
        """Axial coordinates, in which a direction is the same step everywhere."""
        shift = 1 if self.shifted == "even" else 0
        if self.orientation == "flat":
            return col, row - (col + shift) // 2
        return col - (row + shift) // 2, row

    def offset(self, q: Whole, r: Whole) -> tuple[Whole, Whole]:
        """The column and row at some axial coordinates."""
        shift = 1 if self.shifted == "even" else 0
        if self.orientation == "flat":
            return q, r + (q + shift) // 2
        return q + (r + shift) // 2, r

    def moved(self, at: Hex, dq: int, dr: int) -> Hex:
        """The hex that an axial step leads to, which may be off the map."""
        q, r = self.axial(at[0], at[1])
        return Hex(*self.offset(q + dq, r + dr))

    def between(self, start: Hex, end: Hex) -> tuple[int, int]:
        """The axial step from one hex to another."""
        start_q, start_r = self.axial(start[0], start[1])
        end_q, end_r = self.axial(end[0], end[1])
        return end_q - start_q, end_r - start_r

    def neighbour(self, at: Hex, direction: int) -> Hex:
        """The next hex in a direction, which may be off the map."""
        return self.moved(at, *self.steps[direction])

    def neighbours(self, at: Hex) -> list[Hex]:
        """The hexes of the map that touch a hex."""
        around = [self.moved(at, dq, dr) for dq, dr in self.steps]
        return [neighbour for neighbour in around if neighbour in self]

    def beside(self, cells: Ints, directions: Ints | int) -> Ints:
        """The cells next to `cells` in some directions, with -1 for any off the map."""
        q, r = self.axial(*self.split(cells))
        step = np.array(self.steps)[directions]
        return self.join(*self.offset(q + step[..., 0], r + step[..., 1]))

    def neighbour_table(self) -> Ints:
        """Every cell's six neighbours, with -1 for any off the map."""
        cells = np.arange(self.size)
        return np.stack([self.beside(cells, direction).astype(np.int32) for direction in DIRECTIONS], axis=1)

    def fringe(self, member: Mask) -> Ints:
        """The cells of a mask that have a neighbour outside it. The map's edge does not count."""
        layer = member.reshape(self.shape)
        # Shifting whole arrays is quick, and rules out each cell in the middle of a full square of nine.
        padded = np.pad(layer, 1, constant_values=True)
        full_column = padded[:-2] & padded[1:-1] & padded[2:]
        full_square = full_column[:, :-2] & full_column[:, 1:-1] & full_column[:, 2:]
        candidates = np.flatnonzero(layer & ~full_square)
        neighbours = self.beside(candidates[:, None], np.arange(6))
        outside = (neighbours >= 0) & ~member[neighbours]
        fringe: Ints = candidates[outside.any(axis=1)]
        return fringe

    def distance(self, start: Hex, end: Hex) -> int:
        return axial_length(*self.between(start, end))

    def distances(self, start: Hex, cells: Ints) -> Ints:
        start_q, start_r = self.axial(start[0], start[1])
        q, r = self.axial(*self.split(cells))
        return axial_length(q - start_q, r - start_r)

    def alignment(self, direction: int, dq: int, dr: int) -> int:
        """How far an axial step goes along a direction: zero at exactly 90 degrees, negative behind."""
        q, r = self.steps[direction]
        return q * dq + r * dr + (q + r) * (dq + dr)

    def bearing(self, start: Hex, end: Hex) -> int:
        """The direction that points most nearly at `end`, clockwise on a tie."""
        step = self.between(start, end)
        scores = [self.alignment(direction, *step) for direction in DIRECTIONS]
        best = scores.index(max(scores))
        clockwise = (best + 1) % 6
        return clockwise if scores[clockwise] == scores[best] else best

    def is_shifted(self, at: Hex) -> bool:
        """Whether a hex is in one of the lines that sit half a hex lower, or further right."""
        line = at[0] if self.orientation == "flat" else at[1]
        is_odd = line % 2 == 1
        return is_odd if self.shifted == "odd" else not is_odd

    @property
    def _line_count(self) -> int:
        """How many straight lines of hexes there are: columns with flat tops, rows with pointy ones."""
        return self.columns if self.orientation == "flat" else self.rows

    def shifted_lines(self) -> Ints:
        """1 for each column, or with pointy tops each row, that is shifted, and 0 for the others."""
        shift = 1 if self.shifted == "even" else 0
        return (np.arange(self._line_count) + shift) % 2

    def slant(self, at: Hex, rising: bool, backwards: bool = False) -> int:
        """What to add to a hex's place along its line, so that equal places lie on one diagonal. It is never negative.

        `backwards` is for places counted from the far end of each line.
        """
        shift = 1 if self.shifted == "even" else 0

        def correction(line: int) -> int:
            places = -((line + shift) // 2)
            if rising:
                places += line
            return -places if backwards else places

        own_line = at[0] if self.orientation == "flat" else at[1]
        least = min(correction(0), correction(self._line_count - 1))
        return correction(own_line) - least

    def rim(self) -> list[Hex]:
        """Every hex on the map's edge, once each."""
        top_and_bottom = [Hex(col, row) for row in (0, self.rows - 1) for col in range(self.columns)]
        left_and_right = [Hex(col, row) for col in (0, self.columns - 1) for row in range(self.rows)]
        return list(dict.fromkeys(top_and_bottom + left_and_right))

    def on_edge(self, at: Hex) -> bool:
        return at[0] in (0, self.columns - 1) or at[1] in (0, self.rows - 1)
