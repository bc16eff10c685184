"""What a feature is, by its OpenStreetMap tags."""

import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypeVar

Shape = Literal["point", "line", "area"]
Meaning = TypeVar("Meaning")

PLACES = ("city", "town", "village", "hamlet")
ROADS = ("motorways", "main_roads", "secondary_roads", "country_roads", "lanes", "streets", "tracks")
"""The classes of road, greatest first. A road's rank is its place here."""
WATERS = ("great_rivers", "rivers", "streams")
"""The classes of running water, greatest first. A river's rank is its place here."""
KEYS = ("natural", "landuse", "leisure", "waterway", "highway", "railway", "building", "place")
"""The tags that say what a feature is."""

LAND_GROUNDS = ("marsh", "beach", "sand", "rough", "field")
LAND_COVERS = ("built", "woods", "orchard")
"""Where an area's tags give two grounds, or two covers, the earlier wins."""
MIXED_LAND = tuple(f"{ground}+{cover}" for ground in LAND_GROUNDS for cover in LAND_COVERS)
"""The kinds of area that have both a ground and a cover."""
GREAT_RIVER_METRES = 60
"""A river this wide cannot be forded."""


class FeatureKind(NamedTuple):
    """What a feature is to a map."""

    name: str
    """Such as “road” or “marsh+woods”."""
    rank: float = 0
    """How it compares with others of its kind. The lowest matters most."""
    width: float = 0
    """A river's width in metres, if it is stated."""


def road(rank: str) -> FeatureKind:
    return FeatureKind("road", ROADS.index(rank))


RIVER = FeatureKind("water", WATERS.index("rivers"))
STREAM = FeatureKind("water", WATERS.index("streams"))


def by_each_word(entries: Mapping[str, Meaning]) -> dict[str, Meaning]:
    """A table in which every word of each key is a key of its own."""
    return {word: meaning for words, meaning in entries.items() for word in words.split()}


_AREA_VALUES = {
    "waterway": {
        "riverbank": "wide_river",
        "dock": "lake",
    },
    "natural": {
        "water": "lake",
        "wood": "woods",
        "wetland marsh mud": "marsh",
        "sand dune desert": "sand",
        "scrub shrubbery heath moor fell scree blockfield bare_rock rock shingle glacier": "rough",
        "beach": "beach",
        "grassland tundra": "open",
    },
    "landuse": {
        "reservoir basin salt_pond aquaculture": "lake",
        "forest wood": "woods",
        "orchard": "orchard",
        "farmland farm meadow vineyard allotments plant_nursery greenhouse_horticulture paddy": "field",
        "residential industrial commercial retail farmyard garages education institutional": "built",
        "quarry landfill": "rough",
        "grass cemetery recreation_ground village_green greenfield": "open",
    },
    "landcover": {
        "trees": "woods",
        "grass": "open",
    },
    "wetland": {"swamp mangrove": "woods"},
    "leisure": {"park garden golf_course": "open"},
}
_LINE_VALUES = {
    "natural": {"coastline": FeatureKind("coast")},
    "waterway": {
        "river canal": RIVER,
        "stream tidal_channel": STREAM,
    },
    "railway": {"rail narrow_gauge preserved": FeatureKind("rail")},
    "highway": {
        "motorway trunk": road("motorways"),
        "primary": road("main_roads"),
        "secondary": road("secondary_roads"),
        "tertiary": road("country_roads"),
        "unclassified road": road("lanes"),
        "residential living_street": road("streets"),
        "track": road("tracks"),
    },
}
_POINT_VALUES = {
    "place": {
        "city": "city",
        "town": "town",
        "village": "village",
        "hamlet": "hamlet",
        "suburb borough quarter": "suburb",
    },
    "natural": {"peak volcano hill": "peak"},
}

# What each tag means for each shape, by its key and then its value.
AREA_TAGS = {key: by_each_word(values) for key, values in _AREA_VALUES.items()}
LINE_TAGS = {key: by_each_word(values) for key, values in _LINE_VALUES.items()}
_POINT_TAGS = {key: by_each_word(values) for key, values in _POINT_VALUES.items()}

_FLOWING = ("river", "canal", "stream", "rapids", "lock")
"""The values of `water` that make an area a river and not a lake."""
_OPEN_TO_THE_SKY = ("", "no", "f", "false", "0", "building_passage", "avalanche_protector", "passage")
"""The values of `tunnel` that do not put a line underground."""
_METRES_IN_UNIT = by_each_word(
    {
        "m metre metres meter meters": 1,
        "km": 1000,
        "ft feet '": 0.3048,
        "yd": 0.9144,
        "mi": 1609,
    }
)
_WORST_RENOWNED_RANK = 4
"""Natural Earth gives the world's great rivers a `scalerank` of at most this."""


def figure(text: object) -> float:
    """The whole number that starts some free text, such as “3143,45” or “12,500”; failing that, 0."""
    found = re.match(r"\s*(\d{1,3}(?:[, .]\d{3})+(?!\d)|\d{1,12})", str(text))
    if not found:
        return 0
    digits = re.sub(r"\D", "", found[1])
    return float(digits[:12])


def width_in_metres(text: object) -> float:
    """A width such as “400”, “0,4 km” or “1300 ft”. Of a range, it is the lower end. Failing that, 0."""
    without_thousands = re.sub(r"(?<=\d),(?=\d{3}\b)", "", str(text).lower())
    found = re.match(r"\s*~?(\d{1,6}(?:[.,]\d+)?)(?:\s*[-;]\s*[\d.,]+)?\s*([a-z]+|')?", without_thousands)
    if not found:
        return 0
    number, unit = found.groups()
    return float(number.replace(",", ".")) * _METRES_IN_UNIT.get(unit or "m", 0)


def is_underground(tags: Mapping[str, Any]) -> bool:
    return str(tags.get("tunnel", "")).lower() not in _OPEN_TO_THE_SKY or tags.get("location") == "underground"


def _ranked_water(kind: FeatureKind, tags: Mapping[str, Any]) -> FeatureKind:
    """A river or stream with its width. It is a great river if it is wide, or if it is navigable or renowned."""
    width = width_in_metres(tags.get("width") or tags.get("est_width"))
    is_navigable = tags.get("ship") == "yes" or "CEMT" in tags or "cemt" in tags
    is_renowned = tags.get("scalerank") is not None and figure(tags["scalerank"]) <= _WORST_RENOWNED_RANK
    is_great = width >= GREAT_RIVER_METRES or (kind.rank == RIVER.rank and (is_navigable or is_renowned))
    rank = WATERS.index("great_rivers") if is_great else kind.rank
    return FeatureKind("water", rank, width)


def ranked(kind: FeatureKind, tags: Mapping[str, Any]) -> FeatureKind:
    """A kind with whatever the other tags add: a place's size, a river's width, or that a line runs underground."""
    if kind.name == "peak":
        height = str(tags.get("ele") or tags.get("elevation"))
        # The decimals go first, since `figure` could take them for thousands.
        whole_metres, _, _ = height.partition(".")
        return FeatureKind("peak", -figure(whole_metres))
    if kind.name in PLACES:
        return FeatureKind(kind.name, -figure(tags.get("population") or tags.get("pop_max")))
    if kind.name in ("road", "rail", "water") and is_underground(tags):
        return FeatureKind(f"{kind.name}_tunnel", kind.rank)
    if kind.name == "water":
        return _ranked_water(kind, tags)
    return kind


def _value(tags: Mapping[str, str], key: str) -> str:
    return tags.get(key, "").strip().lower()


def _holds_water(tags: Mapping[str, str]) -> bool:
    """Whether an area of water is an obstacle. A covered reservoir, or a basin that fills only in a storm, is not."""
    is_covered = tags.get("covered") == "yes" or is_underground(tags)
    return not is_covered and tags.get("basin") not in ("detention", "infiltration")


def _area_by_tags(tags: Mapping[str, str]) -> FeatureKind | None:
    if tags.get("building", "no") != "no":
        return FeatureKind("building")
    names = {values.get(_value(tags, key)) for key, values in AREA_TAGS.items()}
    if names & {"wide_river", "lake"} and _holds_water(tags):
        is_flowing = "wide_river" in names or tags.get("water") in _FLOWING
        return FeatureKind("wide_river" if is_flowing else "lake")
    ground = next((name for name in LAND_GROUNDS if name in names), "")
    cover = next((name for name in LAND_COVERS if name in names), "")
    if ground and cover:
        return FeatureKind(f"{ground}+{cover}")
    if ground or cover:
        return FeatureKind(ground or cover)
    return FeatureKind("open") if "open" in names else None


def _point_by_tags(tags: Mapping[str, str]) -> FeatureKind | None:
    for key, names in _POINT_TAGS.items():
        if name := names.get(_value(tags, key)):
            return ranked(FeatureKind(name), tags)
    return None


def _line_by_tags(tags: Mapping[str, str]) -> FeatureKind | None:
    if tags.get("area") == "yes":
        return None
    for key, kinds in LINE_TAGS.items():
        kind = kinds.get(_value(tags, key).removesuffix("_link"))
        is_siding = key == "railway" and "service" in tags
        if kind and not is_siding:
            return ranked(kind, tags)
    return None


def by_tags(tags: Mapping[str, str], shape: Shape) -> FeatureKind | None:
    """The kind of a feature that has some tags, or None if a map does not show it."""
    if shape == "area":
        return _area_by_tags(tags)
    if shape == "point":
        return _point_by_tags(tags)
    return _line_by_tags(tags)


def why_not_shown(tags: Mapping[str, str]) -> str:
    """The reason to give for leaving out a feature that has no kind."""
    for key in KEYS:
        if key in tags:
            return f"a map does not show {key}={tags[key][:40]}"
    return "it has no tag that a map shows"
