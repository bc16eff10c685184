"""The designer's say in how real ground becomes hexes."""

from typing import Annotated, Literal

from pydantic import Field

from engine.formats.earth.boxes import Box
from engine.formats.earth.tags import ROADS, WATERS
from engine.grid.hexes import Orientation
from engine.model.fields import Declared, number, optional

Roads = Literal[
    "to_suit_the_scale", "none", "motorways", "main_roads", "secondary_roads", "country_roads", "lanes", "streets",
    "tracks",
]  # fmt: skip
Waters = Literal["to_suit_the_scale", "none", "great_rivers", "rivers", "streams"]
Rivers = Literal["to_suit_the_scale", "through_hexes", "along_hexsides", "as_hexes_of_water"]
Sea = Literal["by_the_coast", "all_below_sea_level", "none"]

_ROUND_SIZES = (10, 25, 50, 100, 250, 500, 1000, 2000, 4000, 10_000, 25_000, 50_000)
_LARGEST_SIZE = 100_000
_MOST_HEXES_ACROSS = 130
_WIDEST_HEX_FOR_ROADS = (1_000_000, 30_000, 6000, 2500, 1000, 300, 300)
"""For each of `ROADS`, the widest hex in metres at which it suits the scale."""
_WIDEST_HEX_FOR_WATERS = (1_000_000, 1_000_000, 600)
"""The same, for each of `WATERS`."""
_LEAST_HEX_FOR_HEXSIDE_RIVERS = 1000
_KEEP_NONE = -1
"""A rank above that of every road, railway and river."""


class EarthOptions(Declared):
    """The options for making a map of real ground."""

    hex_metres: Annotated[int | None, optional("Automatic", 5, 1_000_000)] = Field(
        default=None, title="Metres per hex", description="Flat to flat."
    )
    orientation: Orientation = Field(default="flat", title="Hex tops")
    levels: int = number(10, "Levels", 1, 16, "The heights in the box are spread over this many.")
    roads: Roads = Field(default="to_suit_the_scale", title="Keep roads down to")
    railways: bool = Field(default=True, title="Keep railways")
    waters: Waters = Field(default="to_suit_the_scale", title="Keep waters down to")
    rivers: Rivers = Field(default="to_suit_the_scale", title="Rivers run")
    sea: Sea = Field(
        default="by_the_coast", description="Where the files have no coastline, their heights show the sea."
    )
    height_unit: Literal["as_the_file_says", "metres", "feet", "decimetres", "centimetres"] = Field(
        default="as_the_file_says", title="Heights are in"
    )
    steep: bool = Field(default=True, title="Steep ground is rough, hills or mountain")
    names: bool = Field(default=True, title="Name places, peaks and waters")
    black: int = number(0, "Black is (m)", -500, 9000, "The height of black in a greyscale picture.")
    white: int = number(200, "White is (m)", -500, 9000, "The height of white in a greyscale picture.")
    other_lines: Literal["nothing", "road", "rail", "river", "coast"] = Field(
        default="nothing", title="Unknown lines are", description="Lines that do not say what they are."
    )
    other_areas: Literal["nothing", "woods", "field", "marsh", "lake", "sea", "land", "town"] = Field(
        default="nothing", title="Unknown areas are", description="Areas that do not say what they are."
    )

    def hex_size(self, box: Box) -> int:
        """The metres across a hex. Left automatic, it is the smallest round figure that keeps the map handy."""
        if self.hex_metres:
            return self.hex_metres
        longest_side = max(box.metres)
        for size in _ROUND_SIZES:
            if longest_side / size <= _MOST_HEXES_ACROSS:
                return size
        return _LARGEST_SIZE

    def worst_road(self, hex_metres: int) -> int:
        """The rank of the least road that is kept, or -1 if none is."""
        return _worst_kept(self.roads, ROADS, _WIDEST_HEX_FOR_ROADS, hex_metres)

    def worst_railway(self) -> int:
        """The rank that all railways have if they are kept, or -1 if they are not."""
        return 0 if self.railways else _KEEP_NONE

    def worst_water(self, hex_metres: int) -> int:
        """The rank of the least river or stream that is kept, or -1 if none is."""
        return _worst_kept(self.waters, WATERS, _WIDEST_HEX_FOR_WATERS, hex_metres)

    def river_course(self, hex_metres: int) -> Rivers:
        """How rivers run at a scale."""
        if self.rivers != "to_suit_the_scale":
            return self.rivers
        return "along_hexsides" if hex_metres >= _LEAST_HEX_FOR_HEXSIDE_RIVERS else "through_hexes"


def _worst_kept(chosen: str, ranks: tuple[str, ...], widest_hexes: tuple[int, ...], hex_metres: int) -> int:
    if chosen == "to_suit_the_scale":
        suited = [rank for rank, widest in enumerate(widest_hexes) if hex_metres <= widest]
        return max(suited, default=_KEEP_NONE)
    return ranks.index(chosen) if chosen in ranks else _KEEP_NONE
