"""Turning, mirroring and sliding hexes. Every motion keeps every distance."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Ints, Whole
from engine.grid.shapes import disc

Mirror = Literal["left_right", "top_bottom"]
Symmetry = Literal[Mirror, "half_turn"]


@dataclass(frozen=True)
class Motion:
    """In axial coordinates: perhaps a reflection, then sixths of a turn clockwise, then a slide."""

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
        q, r = self.step(*grid.axial(col, row))
        return grid.offset(q + self.slide[0], r + self.slide[1])

    def hex(self, grid: Grid, at: Hex) -> Hex:
        return Hex(*self.place(grid, at.col, at.row))

    def cells(self, grid: Grid, cells: Ints) -> Ints:
        """Those that stay on the map."""
        moved = grid.join(*self.place(grid, *grid.split(cells)))
        return moved[moved >= 0]

    def direction(self, grid: Grid, direction: int) -> int:
        return grid.steps.index(self.step(*grid.steps[direction]))


def mirror(grid: Grid, axis: Mirror) -> Motion:
    return Motion((grid.orientation == "pointy") + 3 * (axis == "top_bottom"), reflected=True)


def about_middle(grid: Grid, symmetry: Symmetry) -> Motion:
    """The symmetry that pairs hexes off, and is centred as nearly as the grid allows on the middle of the map."""
    motion = Motion(3) if symmetry == "half_turn" else mirror(grid, symmetry)
    middle = Hex(grid.columns // 2, grid.rows // 2)
    width, height = plane.extent(grid)
    x, y = plane.centre(grid, middle)
    q, r = motion.step(*grid.axial(*middle))
    ideal = x if symmetry == "top_bottom" else width - x, y if symmetry == "left_right" else height - y
    candidates = []
    for image in disc(grid, middle, 2):
        target = grid.axial(*image)
        slid = replace(motion, slide=(target[0] - q, target[1] - r))
        if slid.hex(grid, image) == middle:
            candidates.append((math.dist(plane.centre(grid, image), ideal), slid))
    return min(candidates, key=lambda candidate: candidate[0])[1]
