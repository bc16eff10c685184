"""What a feature is, by its OpenStreetMap tags."""

import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Shape = Literal["point", "line", "area"]

PLACES = ("city", "town", "village", "hamlet")
ROADS = ("motorways", "main_roads", "secondary_roads", "country_roads", "lanes", "streets", "tracks")
"""A road's rank is its place here."""
WATERS = ("great_rivers", "rivers", "streams")
KEYS = ("natural", "landuse", "leisure", "waterway", "highway", "railway", "building", "place")

LAND_GROUNDS = ("marsh", "beach", "sand", "rough", "field")
LAND_COVERS = ("built", "woods", "orchard")
"""Where an area's tags give two grounds, or two covers, the earlier wins."""
MIXED_LAND = tuple(f"{ground}+{cover}" for ground in LAND_GROUNDS for cover in LAND_COVERS)
"""The kinds of area that have both a ground and a cover."""
GREAT_RIVER_METRES = 60
"""A river this wide cannot be forded."""


class FeatureKind(NamedTuple):
    kind: str
    rank: float = 0
    """The lowest matters most."""
    width: float = 0
    """Of a river, in metres, if it is stated."""


def by_each_word(entries: Mapping[str, Any]) -> dict[str, Any]:
    """A table in which every word of each key is a key of its own."""
    return {word: meaning for words, meaning in entries.items() for word in words.split()}


AREA_TAGS: dict[str, dict[str, str]] = {
    "waterway": by_each_word({"riverbank": "wide_river", "dock": "lake"}),
    "natural": by_each_word(
        {
            "water": "lake", "wood": "woods", "wetland marsh mud": "marsh", "sand dune desert": "sand",
            "scrub shrubbery heath moor fell scree blockfield bare_rock rock shingle glacier": "rough",
            "beach": "beach", "grassland tundra": "open",
        }
    ),
    "landuse": by_each_word(
        {
            "reservoir basin salt_pond aquaculture": "lake", "forest wood": "woods", "orchard": "orchard",
            "farmland farm meadow vineyard allotments plant_nursery greenhouse_horticulture paddy": "field",
            "residential industrial commercial retail farmyard garages education institutional": "built",
            "quarry landfill": "rough", "grass cemetery recreation_ground village_green greenfield": "open",
        }
    ),
    "landcover": by_each_word({"trees": "woods", "grass": "open"}),
    "wetland": by_each_word({"swamp mangrove": "woods"}),
    "leisure": by_each_word({"park garden golf_course": "open"}),
}  # fmt: skip
LINE_TAGS: dict[str, dict[str, FeatureKind]] = {
    "natural": {"coastline": FeatureKind("coast")},
    "waterway": by_each_word({"river canal": FeatureKind("water", 1), "stream tidal_channel": FeatureKind("water", 2)}),
    "railway": by_each_word({"rail narrow_gauge preserved": FeatureKind("rail")}),
    "highway": by_each_word(
        {
            "motorway trunk": FeatureKind("road", 0),
            "primary": FeatureKind("road", 1),
            "secondary": FeatureKind("road", 2),
            "tertiary": FeatureKind("road", 3), "unclassified road": FeatureKind("road", 4),
            "residential living_street": FeatureKind("road", 5), "track": FeatureKind("road", 6),
        }
    ),
}  # fmt: skip
_POINT_TAGS = {
    "place": {place: place for place in PLACES} | by_each_word({"suburb borough quarter": "suburb"}),
    "natural": by_each_word({"peak volcano hill": "peak"}),
}
_FLOWING = ("river", "canal", "stream", "rapids", "lock")
_OPEN_TO_THE_SKY = ("", "no", "f", "false", "0", "building_passage", "avalanche_protector", "passage")
_METRES = by_each_word({"m metre metres meter meters": 1, "km": 1000, "ft feet '": 0.3048, "yd": 0.9144, "mi": 1609})


def figure(text: object) -> float:
    """The number that starts some free text, such as “3143,45” or “12,500”; failing that, 0."""
    found = re.match(r"\s*(\d{1,3}(?:[, .]\d{3})+(?!\d)|\d{1,12})", str(text))
    return float(re.sub(r"\D", "", found[1])[:12]) if found else 0


def width_in_metres(text: object) -> float:
    """A width such as “400”, “0,4 km” or “1300 ft”. Of a range, it is the lower end. Failing that, 0."""
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)", "", str(text).lower())
    found = re.match(r"\s*~?(\d{1,6}(?:[.,]\d+)?)(?:\s*[-;]\s*[\d.,]+)?\s*([a-z]+|')?", plain)
    if not found:
        return 0
    return float(found[1].replace(",", ".")) * float(_METRES.get(found[2] or "m", 0))


def is_underground(tags: Mapping[str, Any]) -> bool:
    return str(tags.get("tunnel", "")).lower() not in _OPEN_TO_THE_SKY or tags.get("location") == "underground"


def ranked(sort: FeatureKind, tags: Mapping[str, Any]) -> FeatureKind:
    """A sort with whatever the other tags add: a place's size, a river's width, or that a line runs underground."""
    if sort.kind == "peak":
        height = str(tags.get("ele") or tags.get("elevation"))
        return FeatureKind("peak", -figure(height.partition(".")[0]))
    if sort.kind in PLACES:
        return FeatureKind(sort.kind, -figure(tags.get("population") or tags.get("pop_max")))
    if sort.kind in ("road", "rail", "water") and is_underground(tags):
        return FeatureKind(f"{sort.kind}_tunnel", sort.rank)
    if sort.kind == "water":
        width = width_in_metres(tags.get("width") or tags.get("est_width"))
        navigable = tags.get("ship") == "yes" or "CEMT" in tags or "cemt" in tags
        renowned = tags.get("scalerank") is not None and figure(tags["scalerank"]) <= 4
        great = width >= GREAT_RIVER_METRES or (sort.rank == 1 and (navigable or renowned))
        return FeatureKind("water", 0 if great else sort.rank, width)
    return sort


def _word(tags: Mapping[str, str], key: str) -> str:
    return tags.get(key, "").strip().lower()


def _holds_water(tags: Mapping[str, str]) -> bool:
    """A covered reservoir, or a basin that fills only in a storm, is no obstacle."""
    covered = tags.get("covered") == "yes" or is_underground(tags)
    return not covered and tags.get("basin") not in ("detention", "infiltration")


def _area_by_tags(tags: Mapping[str, str]) -> FeatureKind | None:
    if tags.get("building", "no") != "no":
        return FeatureKind("building")
    kinds = {values.get(_word(tags, key)) for key, values in AREA_TAGS.items()}
    if kinds & {"wide_river", "lake"} and _holds_water(tags):
        return FeatureKind("wide_river" if "wide_river" in kinds or tags.get("water") in _FLOWING else "lake")
    grounds = [ground for ground in LAND_GROUNDS if ground in kinds]
    covers = [cover for cover in LAND_COVERS if cover in kinds]
    if grounds or covers:
        return FeatureKind("+".join(grounds[:1] + covers[:1]))
    return FeatureKind("open") if "open" in kinds else None


def by_tags(tags: Mapping[str, str], shape: Shape) -> FeatureKind | None:
    """None for what a map does not show."""
    if shape == "area":
        return _area_by_tags(tags)
    if shape == "point":
        for key, kinds in _POINT_TAGS.items():
            if kind := kinds.get(_word(tags, key)):
                return ranked(FeatureKind(kind), tags)
        return None
    if tags.get("area") == "yes":
        return None
    for key, sorts in LINE_TAGS.items():
        sort = sorts.get(_word(tags, key).removesuffix("_link"))
        is_siding = key == "railway" and "service" in tags
        if sort and not is_siding:
            return ranked(sort, tags)
    return None


def why_not_shown(tags: Mapping[str, str]) -> str:
    """The reason to give for leaving out a feature that has no sort."""
    for key in KEYS:
        if key in tags:
            return f"a map does not show {key}={tags[key][:40]}"
    return "it has no tag that a map shows"
