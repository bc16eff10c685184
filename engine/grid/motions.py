"""Turning, mirroring and sliding hexes. Every motion keeps every distance."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Ints, Whole
from engine.grid.shapes import disc

Mirror = Literal["left_right", "top_bottom"]
Symmetry = Literal[Mirror, "half_turn"]

_HALF_TURN = 3
"""In sixths of a turn."""


@dataclass(frozen=True)
class Motion:
    """A rigid move, in axial coordinates: perhaps a reflection, then sixths of a turn clockwise, then a slide."""

    turns: int = 0
    reflected: bool = False
    slide: tuple[int, int] = (0, 0)

    def step(self, q: Whole, r: Whole) -> tuple[Whole, Whole]:
        """What becomes of a step between two hexes."""
        if self.reflected:
            q, r = -q, q + r
        for _ in range(self.turns % 6):
            q, r = -r, q + r
        return q, r

    def place(self, grid: Grid, col: Whole, row: Whole) -> tuple[Whole, Whole]:
        """The column and row that a hex moves to."""
        q, r = self.step(*grid.axial(col, row))
        dq, dr = self.slide
        return grid.offset(q + dq, r + dr)

    def hex(self, grid: Grid, at: Hex) -> Hex:
        return Hex(*self.place(grid, at.col, at.row))

    def cells(self, grid: Grid, cells: Ints) -> Ints:
        """Where some cells move to, leaving out any that go off the map."""
        moved = grid.join(*self.place(grid, *grid.split(cells)))
        return moved[moved >= 0]

    def direction(self, grid: Grid, direction: int) -> int:
        """What becomes of a direction."""
        return grid.steps.index(self.step(*grid.steps[direction]))


def mirror(grid: Grid, axis: Mirror) -> Motion:
    """The motion that swaps left with right, or top with bottom, about the origin."""
    # A bare reflection swaps left with right on flat-topped hexes. Pointy ones lie at a slant to those.
    turns = 1 if grid.orientation == "pointy" else 0
    if axis == "top_bottom":
        turns += _HALF_TURN
    return Motion(turns, reflected=True)


def about_middle(grid: Grid, symmetry: Symmetry) -> Motion:
    """The symmetry that pairs hexes off, and is centred as nearly as the grid allows on the middle of the map."""
    motion = Motion(_HALF_TURN) if symmetry == "half_turn" else mirror(grid, symmetry)
    middle = Hex(grid.columns // 2, grid.rows // 2)
    width, height = plane.extent(grid)
    x, y = plane.centre(grid, middle)
    ideal_x = x if symmetry == "top_bottom" else width - x
    ideal_y = y if symmetry == "left_right" else height - y
    moved_q, moved_r = motion.step(*grid.axial(*middle))
    # Try each nearby hex as the middle's twin. The motion pairs hexes off only if it also takes that one back.
    motions: dict[Hex, Motion] = {}
    for twin in disc(grid, middle, 2):
        twin_q, twin_r = grid.axial(*twin)
        with_slide = replace(motion, slide=(twin_q - moved_q, twin_r - moved_r))
        if with_slide.hex(grid, twin) == middle:
            motions[twin] = with_slide
    best_twin = min(motions, key=lambda twin: math.dist(plane.centre(grid, twin), (ideal_x, ideal_y)))
    return motions[best_twin]
