"""What can be painted: terrain, heights, links, hexsides, zones and a ruleset's own layers."""

from dataclasses import dataclass
from typing import Literal

from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.terrain import HEXSIDES, LINKS, WORKS
from engine.model.words import titled

TileKind = Literal["terrain", "height", "link", "hexside", "zone", "painted"]

_ABOUT = {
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
_HEIGHTS = {
    "level": ("Height", "Set hexes to the chosen level."),
    "raise": ("Raise", "One level higher with each stroke."),
    "lower": ("Lower", "One level lower with each stroke."),
    "smooth": ("Smooth", "Ease each hex towards its neighbours."),
    "flatten": ("Flatten", "Spread the level of the hex where the stroke begins."),
    "flood": ("Flood", "Click a hollow to fill it with earth, up to the chosen level."),
    "flood_lake": ("Flood lake", "Click a hollow to fill it with water, up to a shore at the chosen level."),
}


@dataclass(frozen=True)
class Tile:
    kind: TileKind
    entry: str
    title: str
    part: str
    """The layer or table that it paints."""
    about: str = ""
    layer: str = ""
    """Which of a ruleset's layers, for a painted tile."""


def tile_sections(scenario: Scenario, schema: Schema) -> dict[str, list[Tile]]:
    board = scenario.board

    def tiles(kind: TileKind, entries: tuple[str, ...], part: str = "") -> list[Tile]:
        return [
            Tile(kind, entry, own.title, part, f"Your own type, like {titled(own.like).lower()}.")
            if (own := board.terrain_types.get(entry))
            else Tile(kind, entry, titled(entry), part or entry, _ABOUT[entry])
            for entry in entries
        ]

    sections = {
        "Ground": tiles("terrain", board.legend("ground"), "ground"),
        "Cover, over the ground": tiles("terrain", board.legend("cover")[1:], "cover"),
        "Through the hex": tiles("link", LINKS),
        "Along the hexside": tiles("hexside", HEXSIDES),
        "Height": [Tile("height", entry, title, "level", about) for entry, (title, about) in _HEIGHTS.items()],
        "Works, over anything": tiles("terrain", WORKS, "works"),
        "Zones": [Tile("zone", id, zone.title, "zones", "A named set of hexes.") for id, zone in board.zones.items()],
    }
    for name, layer in schema.layers.items():
        titles = layer.titles(scenario).items()
        sections[layer.title] = [Tile("painted", id, title, "painted", layer.title, name) for id, title in titles]
    return sections
