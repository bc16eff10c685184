"""What a feature is, by the words in its properties, as Natural Earth, Geofabrik and designers write them."""

import re
from collections.abc import Mapping
from typing import Any

from engine.formats.earth.tags import AREA_TAGS, LINE_TAGS, PLACES, Shape, Sort, by_each_word, figure, ranked

NOT_SHOWN = Sort("not_shown")
"""The sort of what is understood, but has no place on a map."""

_KIND_KEYS = ("terrain", "fclass", "type", "featurecla", "kind", "class", "category", "landcover", "feature", "layer")
"""The most exact first: Natural Earth's `type` says which kind of road its `featurecla` is."""
_FILLERS = {"area", "areas", "zone", "place", "places", "alt", "link", "grade", "intermittent", "line", "lines"}
_SETTLEMENT = Sort("settlement")

_WORDS: dict[Shape, dict[str, Sort]] = {
    "point": by_each_word(
        {
            "city capital metropolis": Sort("city"), "town": Sort("town"), "village": Sort("village"),
            "populated settlement": _SETTLEMENT, "hamlet farm": Sort("hamlet"), "suburb": Sort("suburb"),
            "peak summit mountain hill volcano": Sort("peak"),
            "station locality island region county historic depression pass tree": NOT_SHOWN,
        }
    ),
    "line": LINE_TAGS["highway"] | by_each_word(
        {
            "river canal waterway lake_centerline": Sort("water", 1), "stream creek brook": Sort("water", 2),
            "rail railway railroad narrow_gauge": Sort("rail"), "coast coastline shoreline": Sort("coast"),
            "major_highway freeway expressway interstate": Sort("road", 0), "highway beltway bypass": Sort("road", 1),
            "primary_road main_road": Sort("road", 1), "secondary_highway secondary_road": Sort("road", 2),
            "road": Sort("road", 3), "lane": Sort("road", 4), "street": Sort("road", 5), "trail path": Sort("road", 6),
            "ferry ferry_route footway cycleway bridleway steps pedestrian service subway tram light_rail monorail "
            "funicular drain ditch boundary border": NOT_SHOWN,
        }
    ),
    "area": {word: Sort(kind) for values in AREA_TAGS.values() for word, kind in values.items()} | by_each_word(
        {
            "pond lake lagoon": Sort("lake"), "river": Sort("wide_river"), "land country island": Sort("land"),
            "sea ocean gulf bay strait": Sort("sea"), "woodland tree jungle": Sort("woods"),
            "bog fen": Sort("marsh"), "swamp mangrove": Sort("marsh+woods"), "playa": Sort("sand"),
            "glaciated": Sort("rough"), "field crop cropland pasture": Sort("field"),
            "urban town city village": Sort("built"), "building": Sort("building"),
            "national_park nature_reserve military province state county": NOT_SHOWN,
        }
    ),
}  # fmt: skip
_LEAST_PEOPLE = {"city": 100_000, "town": 10_000, "village": 0}


def _words_of(text: str) -> list[str]:
    return [word for word in re.findall(r"[a-z]+", text.lower()) if word not in _FILLERS]


def _meaning(words: list[str], shape: Shape) -> Sort | None:
    """The last word says what a thing is, and the word before may narrow it: a forest road is a road."""
    for name in "_".join(words[-2:]), "".join(words[-1:]):
        if sort := _WORDS[shape].get(name) or _WORDS[shape].get(name.removesuffix("s")):
            return sort
    return None


def _by_title(title: str, shape: Shape) -> Sort | None:
    """Any word of a file's or a layer's name may say what it holds."""
    words = _words_of(title)
    meanings = (_meaning(words[:end], shape) for end in range(len(words), 0, -1))
    return next((sort for sort in meanings if sort), None)


def _sized(sort: Sort, properties: Mapping[str, Any]) -> Sort:
    """In an atlas, a place's class says what it governs. Only its population says how large it is."""
    people = figure(properties.get("pop_max") or properties.get("population"))
    if sort == _SETTLEMENT or (sort.kind in PLACES and people and "pop_max" in properties):
        return Sort(next(kind for kind, least in _LEAST_PEOPLE.items() if people >= least))
    return sort


def stated_kinds(properties: Mapping[str, Any]) -> list[str]:
    """The values of the properties that say what kind of thing a feature is."""
    return [str(properties[key]) for key in _KIND_KEYS if any(map(str.isalpha, str(properties.get(key, ""))))]


def by_properties(properties: Mapping[str, Any], shape: Shape, titles: list[str]) -> Sort | None:
    """None if nothing says what it is. The titles, of its layer and its file, count only if no property does."""
    if stated := stated_kinds(properties):
        meanings = [_meaning(_words_of(kind), shape) for kind in stated]
    else:
        meanings = [_by_title(title, shape) for title in titles]
    sort = next((meaning for meaning in meanings if meaning), None)
    return ranked(_sized(sort, properties), properties) if sort else None
