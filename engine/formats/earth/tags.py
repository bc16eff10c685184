"""What a feature is, by its OpenStreetMap tags or by the words in its properties."""

import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Shape = Literal["point", "line", "area"]

PLACES = ("city", "town", "village", "hamlet")
ROADS = ("motorways", "main_roads", "secondary_roads", "country_roads", "lanes", "streets", "tracks")
"""A road's rank is its place here."""
WATERS = ("great_rivers", "rivers", "streams")
KEYS = ("natural", "landuse", "leisure", "waterway", "highway", "railway", "building", "place")


class Sort(NamedTuple):
    kind: str
    rank: float = 0
    """The lowest matters most."""


def _table(entries: Mapping[str, Any]) -> dict[str, Any]:
    return {word: meaning for words, meaning in entries.items() for word in words.split()}


_AREAS: dict[str, dict[str, str]] = {
    "waterway": _table({"riverbank": "wide_river", "dock": "lake"}),
    "natural": _table(
        {
            "water": "lake", "wood": "woods", "scrub heath fell scree bare_rock shingle glacier": "rough",
            "wetland marsh mud": "marsh", "sand dune": "sand", "beach": "beach", "grassland": "open",
        }
    ),
    "landuse": _table(
        {
            "reservoir basin": "lake", "forest wood": "woods", "farmland farm meadow vineyard allotments": "field",
            "orchard": "orchard", "residential industrial commercial retail farmyard": "built", "quarry": "rough",
            "grass cemetery recreation_ground": "open",
        }
    ),
    "leisure": _table({"park garden golf_course": "open"}),
}  # fmt: skip
_LINES: dict[str, dict[str, Sort]] = {
    "natural": {"coastline": Sort("coast")},
    "waterway": _table({"river canal": Sort("water", 1), "stream": Sort("water", 2)}),
    "railway": _table({"rail narrow_gauge": Sort("rail")}),
    "highway": _table(
        {
            "motorway trunk": Sort("road", 0), "primary": Sort("road", 1), "secondary": Sort("road", 2),
            "tertiary": Sort("road", 3), "unclassified road": Sort("road", 4),
            "residential living_street": Sort("road", 5), "track": Sort("road", 6),
        }
    ),
}  # fmt: skip
_WORDS: dict[Shape, dict[str, Sort]] = {
    "point": _table(
        {
            "city capital": Sort("city"), "town": Sort("town"), "village populated settlement": Sort("village"),
            "hamlet farm": Sort("hamlet"), "suburb": Sort("suburb"), "peak summit mountain hill": Sort("peak"),
        }
    ),
    "line": _LINES["highway"] | _table(
        {
            "river canal lake waterway": Sort("water", 1), "stream creek brook": Sort("water", 2),
            "rail railway railroad": Sort("rail"), "highway": Sort("road", 1), "road": Sort("road", 3),
            "street": Sort("road", 5), "trail path": Sort("road", 6), "coast coastline": Sort("coast"),
        }
    ),
    "area": {word: Sort(kind) for values in _AREAS.values() for word, kind in values.items()} | _table(
        {
            "pond lake": Sort("lake"), "river": Sort("wide_river"), "sea ocean": Sort("sea"),
            "land country island": Sort("land"), "woodland tree": Sort("woods"), "swamp bog": Sort("marsh"),
            "desert": Sort("sand"), "field crop cropland": Sort("field"), "urban town city village": Sort("built"),
            "building": Sort("building"),
        }
    ),
}  # fmt: skip
_KIND_KEYS = ("featurecla", "fclass", "terrain", "kind", "class", "type", "category", "layer", "landcover", "feature")


def figure(text: object) -> float:
    """The number that starts some free text, such as “3143,45” or “12,500”; failing that, 0."""
    found = re.match(r"\s*(\d{1,3}(?:[, .]\d{3})+(?!\d)|\d{1,12})", str(text))
    return float(re.sub(r"\D", "", found[1])[:12]) if found else 0


def _ranked(sort: Sort, tags: Mapping[str, Any]) -> Sort:
    if sort.kind == "peak":
        return Sort("peak", -figure(re.split(r"\.", str(tags.get("ele") or tags.get("elevation")))[0]))
    if sort.kind in PLACES:
        return Sort(sort.kind, -figure(tags.get("population") or tags.get("pop_max")))
    if sort == Sort("water", 1):
        navigable = tags.get("ship") == "yes" or "CEMT" in tags or "cemt" in tags
        renowned = tags.get("scalerank") is not None and figure(tags["scalerank"]) <= 4
        return Sort("water", 0 if navigable or renowned or figure(tags.get("width")) >= 60 else 1)
    return sort


def by_tags(tags: Mapping[str, str], shape: Shape) -> Sort | None:
    if shape == "point":
        kind = tags.get("place") or tags.get("natural", "").replace("volcano", "peak")
        return _ranked(Sort(kind), tags) if kind in (*PLACES, "suburb", "peak") else None
    if shape == "line":
        if tags.get("area") == "yes" or ("railway" in tags and "service" in tags):
            return None
        found = (sorts.get(tags.get(key, "").removesuffix("_link")) for key, sorts in _LINES.items())
        return next((_ranked(sort, tags) for sort in found if sort), None)
    if tags.get("building", "no") != "no":
        return Sort("building")
    if tags.get("natural") == "water" and tags.get("water") in ("river", "canal"):
        return Sort("wide_river")
    return next((Sort(kinds[tags[key]]) for key, kinds in _AREAS.items() if tags.get(key) in kinds), None)


def by_words(properties: Mapping[str, Any], shape: Shape, file_name: str) -> Sort | None:
    """A property that says what kind of thing it is decides. With none, the file's name does."""
    for text in [str(properties[key]) for key in _KIND_KEYS if properties.get(key)] or [file_name]:
        for word in re.findall(r"[a-z]+", text.lower()):
            if sort := _WORDS[shape].get(word) or _WORDS[shape].get(word.removesuffix("s")):
                return _ranked(sort, properties)
    return None
