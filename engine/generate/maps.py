"""A whole random landscape."""

from typing import Literal

from pydantic import Field

from engine.generate.draft import MapDraft
from engine.generate.landmarks import name_landmarks
from engine.generate.mirror import add_twin_edges, mirror_board, mirror_hexes
from engine.generate.relief import cut_escarpments, shape_land
from engine.generate.settlements import settle
from engine.generate.vegetation import Planter
from engine.grid.hexes import Grid
from engine.model.board import Board, Survey
from engine.model.fields import Declared, number


class Landscape(Declared):
    """What kind of country to make."""

    seed: int = number(1, "Seed", 0, 999_999_999, "The same seed and choices always give the same map.")
    relief: int = number(4, "Relief", 0, 15, "The highest level. 0 is a plain.")
    water: int = number(5, "Water", 0, 10, "How many streams, rivers, lakes and marshes there are.")
    woods: int = number(20, "Woods (%)", 0, 80, "The share of the land under trees.")
    settlement: int = number(5, "Settlement", 0, 10, "How many towns, villages and fields there are.")
    coast: Literal["none", "north", "east", "south", "west", "island"] = Field(
        default="none", description="Where the sea is."
    )
    symmetric: bool = Field(default=False, description="Make the map the same for both sides.")


def random_board(grid: Grid, landscape: Landscape, survey: Survey | None = None) -> Board:
    """A random map. The survey's climate decides where its woods grow, and what its places are called."""
    board = Board.blank(grid, survey)
    draft = MapDraft(board, landscape.seed, landscape.symmetric)
    drainage = shape_land(draft, landscape.relief, landscape.water, landscape.coast)
    if landscape.symmetric:
        # Settlements come in pairs, so both of a pair need the same ground.
        mirror_board(board)
    settle(draft, drainage, landscape.settlement)
    planter = Planter(draft, drainage)
    planter.lay_marsh(landscape.water)
    planter.lay_rough_and_mountains(landscape.relief)
    planter.lay_sand()
    planter.plant_woods(landscape.woods)
    planter.plant_fields(landscape.settlement)
    cut_escarpments(draft)
    if landscape.symmetric:
        # Both halves' roads are kept, since cutting them at the middle would leave loose ends.
        mirror_hexes(board)
        add_twin_edges(board)
    name_landmarks(draft)
    return board
