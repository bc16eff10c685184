"""What a feature is, by the words in its properties, as Natural Earth, Geofabrik and designers write them."""

import re
from collections.abc import Mapping
from typing import Any

from engine.formats.earth.tags import AREA_TAGS, LINE_TAGS, PLACES, FeatureKind, Shape, by_each_word, figure, ranked

NOT_SHOWN = FeatureKind("not_shown")
"""The sort of what is understood, but has no place on a map."""

_KIND_KEYS = ("terrain", "fclass", "type", "featurecla", "kind", "class", "category", "landcover", "feature", "layer")
"""The most exact first: Natural Earth's `type` says which kind of road its `featurecla` is."""
_FILLERS = {"area", "areas", "zone", "place", "places", "alt", "link", "grade", "intermittent", "line", "lines"}
_SETTLEMENT = FeatureKind("settlement")

_WORDS: dict[Shape, dict[str, FeatureKind]] = {
    "point": by_each_word(
        {
            "city capital metropolis": FeatureKind("city"),
            "town": FeatureKind("town"),
            "village": FeatureKind("village"),
            "populated settlement": _SETTLEMENT, "hamlet farm": FeatureKind("hamlet"), "suburb": FeatureKind("suburb"),
            "peak summit mountain hill volcano": FeatureKind("peak"),
            "station locality island region county historic depression pass tree": NOT_SHOWN,
        }
    ),
    "line": LINE_TAGS["highway"] | by_each_word(
        {
            "river canal waterway lake_centerline": FeatureKind("water", 1),
            "stream creek brook": FeatureKind("water", 2),
            "rail railway railroad narrow_gauge": FeatureKind("rail"),
            "coast coastline shoreline": FeatureKind("coast"),
            "major_highway freeway expressway interstate": FeatureKind("road", 0),
            "highway beltway bypass": FeatureKind("road", 1),
            "primary_road main_road": FeatureKind("road", 1),
            "secondary_highway secondary_road": FeatureKind("road", 2),
            "road": FeatureKind("road", 3),
            "lane": FeatureKind("road", 4),
            "street": FeatureKind("road", 5),
            "trail path": FeatureKind("road", 6),
            "ferry ferry_route footway cycleway bridleway steps pedestrian service subway tram light_rail monorail "
            "funicular drain ditch boundary border": NOT_SHOWN,
        }
    ),
    "area": {word: FeatureKind(kind) for values in AREA_TAGS.values() for word, kind in values.items()} | by_each_word(
        {
            "pond lake lagoon": FeatureKind("lake"),
            "river": FeatureKind("wide_river"),
            "land country island": FeatureKind("land"),
            "sea ocean gulf bay strait": FeatureKind("sea"), "woodland tree jungle": FeatureKind("woods"),
            "bog fen": FeatureKind("marsh"), "swamp mangrove": FeatureKind("marsh+woods"), "playa": FeatureKind("sand"),
            "glaciated": FeatureKind("rough"), "field crop cropland pasture": FeatureKind("field"),
            "urban town city village": FeatureKind("built"), "building": FeatureKind("building"),
            "national_park nature_reserve military province state county": NOT_SHOWN,
        }
    ),
}  # fmt: skip
_LEAST_PEOPLE = {"city": 100_000, "town": 10_000, "village": 0}


def _words_of(text: str) -> list[str]:
    return [word for word in re.findall(r"[a-z]+", text.lower()) if word not in _FILLERS]


def _meaning(words: list[str], shape: Shape) -> FeatureKind | None:
    """The last word says what a thing is, and the word before may narrow it: a forest road is a road."""
    for name in "_".join(words[-2:]), "".join(words[-1:]):
        if sort := _WORDS[shape].get(name) or _WORDS[shape].get(name.removesuffix("s")):
            return sort
    return None


def _by_title(title: str, shape: Shape) -> FeatureKind | None:
    """Any word of a file's or a layer's name may say what it holds."""
    words = _words_of(title)
    meanings = (_meaning(words[:end], shape) for end in range(len(words), 0, -1))
    return next((sort for sort in meanings if sort), None)


def _sized(sort: FeatureKind, properties: Mapping[str, Any]) -> FeatureKind:
    """In an atlas, a place's class says what it governs. Only its population says how large it is."""
    people = figure(properties.get("pop_max") or properties.get("population"))
    if sort == _SETTLEMENT or (sort.kind in PLACES and people and "pop_max" in properties):
        return FeatureKind(next(kind for kind, least in _LEAST_PEOPLE.items() if people >= least))
    return sort


def stated_kinds(properties: Mapping[str, Any]) -> list[str]:
    """The values of the properties that say what kind of thing a feature is."""
    return [str(properties[key]) for key in _KIND_KEYS if any(map(str.isalpha, str(properties.get(key, ""))))]


def by_properties(properties: Mapping[str, Any], shape: Shape, titles: list[str]) -> FeatureKind | None:
    """None if nothing says what it is. The titles, of its layer and its file, count only if no property does."""
    if stated := stated_kinds(properties):
        meanings = [_meaning(_words_of(kind), shape) for kind in stated]
    else:
        meanings = [_by_title(title, shape) for title in titles]
    sort = next((meaning for meaning in meanings if meaning), None)
    return ranked(_sized(sort, properties), properties) if sort else None
