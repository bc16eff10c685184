"""What can be painted: terrain, heights, links, hexsides, zones and a ruleset's own layers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.terrain import HEXSIDES, LINKS, WORKS
from engine.model.words import titled

TileKind = Literal["terrain", "height", "link", "hexside", "zone", "painted"]

_DESCRIPTIONS = {
    "open": "Plain ground.",
    "field": "Ploughed land.",
    "rough": "Broken, stony ground.",
    "hills": "Hummocks within a hex. For a real hill, use Height.",
    "marsh": "Wet ground.",
    "sand": "Soft sand and dunes.",
    "beach": "A shore for landings.",
    "mountain": "Crags and peaks.",
    "river": "A river a whole hex wide.",
    "lake": "Still water.",
    "sea": "Open sea.",
    "void": "Hexes that are not part of the map.",
    "light_woods": "Scattered trees or an orchard.",
    "woods": "Dense trees.",
    "bocage": "Small fields with banked hedges.",
    "village": "Houses along the roads.",
    "town": "Streets of houses.",
    "city": "Solid blocks.",
    "building": "One large building, such as a farm.",
    "mines": "A minefield.",
    "abatis": "Felled trees across the way.",
    "fort": "Trenches or a strongpoint.",
    "berm": "An earth bank.",
    "escarpment": "A cliff, drawn on the hex's downhill sides.",
    "road": "A paved road. Drag it through hexes.",
    "track": "An unpaved road. Drag it through hexes.",
    "rail": "A railway. Drag it through hexes.",
    "stream": "A stream, or in an arid climate a wadi. Drag it through hexes.",
    "minor_river": "Drag it along hexsides.",
    "major_river": "Drag it along hexsides.",
    "bridge": "Click a hexside that has a river.",
    "blown_bridge": "Click a hexside that has a river.",
}
_HEIGHT_TILES = {
    "level": ("Height", "Set hexes to the chosen level."),
    "raise": ("Raise", "One level higher with each stroke."),
    "lower": ("Lower", "One level lower with each stroke."),
    "smooth": ("Smooth", "Ease each hex towards its neighbours."),
    "flatten": ("Flatten", "Spread the level of the hex where the stroke begins."),
    "flood": ("Flood", "Click a hollow to fill it with earth, up to the chosen level."),
    "flood_lake": ("Flood lake", "Click a hollow to fill it with water, up to a shore at the chosen level."),
}
"""The title and the description of each way of shaping the land."""


@dataclass(frozen=True)
class Tile:
    """One thing in the palette."""

    kind: TileKind
    entry: str
    """The terrain, the way of shaping the land, or the id of what it paints with."""
    title: str
    part: str
    """The layer or table that it paints."""
    description: str = ""
    layer: str = ""
    """Which of a ruleset's layers, for a painted tile."""

    @property
    def is_line(self) -> bool:
        """Whether it runs through hexes or along their sides, rather than covering them."""
        return self.kind in ("link", "hexside")

    @property
    def floods(self) -> bool:
        """Whether it fills the hollow that is clicked, rather than following the brush."""
        return self.kind == "height" and self.entry.startswith("flood")

    @property
    def sets_level(self) -> bool:
        """Whether it is the tile that sets hexes to the chosen level."""
        return self.kind == "height" and self.entry == "level"


def _terrain_tiles(board: Board, kind: TileKind, entries: Iterable[str], part: str = "") -> list[Tile]:
    """A tile for each entry. With no `part`, each is a layer of its own, as links and hexsides are."""
    tiles = []
    for entry in entries:
        if own_type := board.terrain_types.get(entry):
            description = f"Your own type, like {titled(own_type.like).lower()}."
            tiles.append(Tile(kind, entry, own_type.title, part, description))
        else:
            tiles.append(Tile(kind, entry, titled(entry), part or entry, _DESCRIPTIONS[entry]))
    return tiles


def tile_sections(scenario: Scenario, schema: Schema) -> dict[str, list[Tile]]:
    """Every tile that a scenario offers, under the palette's headings."""
    board = scenario.board
    covers = board.legend("cover")[1:]  # The first is "none".
    heights = [Tile("height", entry, title, "level", about) for entry, (title, about) in _HEIGHT_TILES.items()]
    zones = [Tile("zone", id, zone.title, "zones", "A named set of hexes.") for id, zone in board.zones.items()]
    sections = {
        "Ground": _terrain_tiles(board, "terrain", board.legend("ground"), "ground"),
        "Cover, over the ground": _terrain_tiles(board, "terrain", covers, "cover"),
        "Through the hex": _terrain_tiles(board, "link", LINKS),
        "Along the hexside": _terrain_tiles(board, "hexside", HEXSIDES),
        "Height": heights,
        "Works, over anything": _terrain_tiles(board, "terrain", WORKS, "works"),
        "Zones": zones,
    }
    for name, layer in schema.layers.items():
        titles = layer.titles(scenario)
        sections[layer.title] = [
            Tile("painted", id, title, "painted", description=layer.title, layer=name) for id, title in titles.items()
        ]
    return sections
