"""The layers of a map and the entries that each can hold."""

from typing import Literal

GROUNDS = ("open", "field", "rough", "hills", "marsh", "sand", "beach", "mountain", "river", "lake", "sea", "void")
COVERS = ("none", "light_woods", "woods", "bocage", "village", "town", "city", "building")
WORKS = ("mines", "abatis", "fort", "berm", "escarpment")
LINKS = ("road", "track", "rail", "stream")
RIVERS = ("minor_river", "major_river")
BRIDGES = ("bridge", "blown_bridge")
HEXSIDES = RIVERS + BRIDGES
TOP_LEVEL = 15

WATER = ("river", "lake", "sea")
BUILT_UP = ("village", "town", "city", "building")
WAYS = ("road", "track", "rail")

HEX_LAYERS = ("ground", "cover", "level", "works")
"""Layers with one value for each hex. Works hold a bit for each entry."""

EDGE_LAYERS = LINKS + HEXSIDES
"""Layers with a bit for each direction of each hex."""

LAYERS = HEX_LAYERS + EDGE_LAYERS

Climate = Literal["temperate", "arid", "frozen"]


def works_bit(entry: str) -> int:
    """The bit that stands for an entry in the works layer."""
    return 1 << WORKS.index(entry)
