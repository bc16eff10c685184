"""The numbers printed on hexes. They are a setting of the map, and have nothing to do with how it is stored."""

from string import ascii_uppercase
from typing import Annotated, Literal

from pydantic import Field

from engine.grid.hexes import Grid, Hex
from engine.model.fields import Within
from engine.model.records import Stored

_ALPHABET = len(ascii_uppercase)
_MOST_REPEATS = 80
"""How often a doubled letter may be repeated, so that an absurd first number cannot fill the memory."""


def _letters(index: int, doubled: bool) -> str:
    """A number from zero as letters: A to Z, then AA, AB… or, doubled, AA, BB…"""
    if index < 0:
        return "-" + _letters(-index - 1, doubled)
    rounds, place = divmod(index, _ALPHABET)
    letter = ascii_uppercase[place]
    if doubled:
        return letter * (min(rounds, _MOST_REPEATS) + 1)
    if rounds:
        return _letters(rounds - 1, doubled=False) + letter
    return letter


class Numbering(Stored):
    """How the numbers printed on a map's hexes are counted and written."""

    style: Literal["0101", "1.1", "A1, then AB1", "A1, then BB1"] = "0101"
    first: Literal["column", "row"] = Field(default="column", title="Written first")
    origin: Literal["top_left", "top_right", "bottom_left", "bottom_right"] = Field(
        default="top_left", title="Counted from"
    )
    first_column: Annotated[int, Within(0, 9999)] = Field(default=1, description="As a letter, 1 is A.")
    first_row: Annotated[int, Within(0, 9999)] = 1
    stagger: Literal["none", "shifted_lines", "other_lines"] = Field(
        default="none", title="Count one higher in", description="Some games start every other line of hexes at 2."
    )
    slant: Literal["none", "rising", "falling"] = Field(
        default="none", title="Oblique", description="Numbers run along a diagonal of hexes, not a zigzag."
    )

    def of(self, grid: Grid, at: Hex) -> str:
        """The number printed on a hex."""
        col, row = self._count(grid, at)
        first, second = (col, row) if self.first == "column" else (row, col)
        if self.style == "0101":
            highest = max(grid.columns + self.first_column, grid.rows + self.first_row) - 1
            digits = max(2, len(str(highest)))
            return f"{first:0{digits}}{second:0{digits}}"
        if self.style == "1.1":
            return f"{first}.{second}"
        letters = _letters(first - 1, doubled=self.style == "A1, then BB1")
        return f"{letters}{second}"

    def _count(self, grid: Grid, at: Hex) -> tuple[int, int]:
        """A hex's column and row, as this numbering counts them."""
        from_right = self.origin.endswith("right")
        from_bottom = self.origin.startswith("bottom")
        col, row = at
        if from_right:
            col = grid.columns - 1 - col
        if from_bottom:
            row = grid.rows - 1 - row
        if grid.orientation == "flat":
            row += self._extra_along_line(grid, at, backwards=from_bottom)
        else:
            col += self._extra_along_line(grid, at, backwards=from_right)
        return col + self.first_column, row + self.first_row

    def _extra_along_line(self, grid: Grid, at: Hex, backwards: bool) -> int:
        """What the stagger and the slant add to a hex's place along its straight line of hexes."""
        extra = 0
        if self.stagger != "none" and grid.is_shifted(at) == (self.stagger == "shifted_lines"):
            extra += 1
        if self.slant != "none":
            extra += grid.slant(at, rising=self.slant == "rising", backwards=backwards)
        return extra
