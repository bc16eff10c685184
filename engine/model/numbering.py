"""The numbers printed on hexes. They are a setting of the map, and have nothing to do with how it is stored."""

from typing import Annotated, Literal

from pydantic import Field

from engine.grid.hexes import Grid, Hex
from engine.model.fields import Within
from engine.model.records import Stored


def _letters(index: int, doubled: bool) -> str:
    """A to Z, then AA, AB… or, doubled, AA, BB…"""
    if index < 0:
        return "-" + _letters(-index - 1, doubled)
    rounds = index // 26
    letter = chr(ord("A") + index % 26)
    return letter * (min(rounds, 80) + 1) if doubled else (_letters(rounds - 1, False) if rounds else "") + letter


class Numbering(Stored):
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
        flat = grid.orientation == "flat"
        col = grid.columns - 1 - at[0] if self.origin.endswith("right") else at[0]
        row = grid.rows - 1 - at[1] if self.origin.startswith("bottom") else at[1]
        extra = int(self.stagger != "none" and grid.is_shifted(at) == (self.stagger == "shifted_lines"))
        if self.slant != "none":
            backwards = self.origin.startswith("bottom") if flat else self.origin.endswith("right")
            extra += grid.slant(at, rising=self.slant == "rising", backwards=backwards)
        col, row = col + self.first_column + extra * (not flat), row + self.first_row + extra * flat
        lead, tail = (col, row) if self.first == "column" else (row, col)
        if self.style == "0101":
            digits = max(2, len(str(max(grid.columns + self.first_column, grid.rows + self.first_row) - 1)))
            return f"{lead:0{digits}}{tail:0{digits}}"
        return f"{lead}.{tail}" if self.style == "1.1" else f"{_letters(lead - 1, 'BB' in self.style)}{tail}"
