"""What a feature is, by the words in its properties, as Natural Earth, Geofabrik and designers write them."""

import re
from collections.abc import Mapping
from typing import Any

from engine.formats.earth.tags import (
    AREA_TAGS,
    LINE_TAGS,
    PLACES,
    RIVER,
    STREAM,
    FeatureKind,
    Shape,
    by_each_word,
    figure,
    ranked,
    road,
)

NOT_SHOWN = FeatureKind("not_shown")
"""The kind of a feature that is understood, but has no place on a map."""

_KIND_KEYS = ("terrain", "fclass", "type", "featurecla", "kind", "class", "category", "landcover", "feature", "layer")
"""The properties that say what a feature is. The most exact is first: Natural Earth's `type` narrows `featurecla`."""
_FILLERS = {"area", "areas", "zone", "place", "places", "alt", "link", "grade", "intermittent", "line", "lines"}
"""Words that add nothing to the word before them: a “forest area” is a forest."""
_SETTLEMENT = FeatureKind("settlement")
"""A place whose size only its population can tell."""

_POINT_WORDS = {
    "city capital metropolis": FeatureKind("city"),
    "town": FeatureKind("town"),
    "village": FeatureKind("village"),
    "populated settlement": _SETTLEMENT,
    "hamlet farm": FeatureKind("hamlet"),
    "suburb": FeatureKind("suburb"),
    "peak summit mountain hill volcano": FeatureKind("peak"),
    "station locality island region county historic depression pass tree": NOT_SHOWN,
}
_LINE_WORDS = {
    "river canal waterway lake_centerline": RIVER,
    "stream creek brook": STREAM,
    "rail railway railroad narrow_gauge": FeatureKind("rail"),
    "coast coastline shoreline": FeatureKind("coast"),
    "major_highway freeway expressway interstate": road("motorways"),
    "highway beltway bypass primary_road main_road": road("main_roads"),
    "secondary_highway secondary_road": road("secondary_roads"),
    "road": road("country_roads"),
    "lane": road("lanes"),
    "street": road("streets"),
    "trail path": road("tracks"),
    "ferry ferry_route footway cycleway bridleway steps pedestrian service": NOT_SHOWN,
    "subway tram light_rail monorail funicular": NOT_SHOWN,
    "drain ditch boundary border": NOT_SHOWN,
}
_AREA_WORDS = {
    "pond lake lagoon": FeatureKind("lake"),
    "river": FeatureKind("wide_river"),
    "land country island": FeatureKind("land"),
    "sea ocean gulf bay strait": FeatureKind("sea"),
    "woodland tree jungle": FeatureKind("woods"),
    "bog fen": FeatureKind("marsh"),
    "swamp mangrove": FeatureKind("marsh+woods"),
    "playa": FeatureKind("sand"),
    "glaciated": FeatureKind("rough"),
    "field crop cropland pasture": FeatureKind("field"),
    "urban town city village": FeatureKind("built"),
    "building": FeatureKind("building"),
    "national_park nature_reserve military province state county": NOT_SHOWN,
}
_OSM_AREA_WORDS = {word: FeatureKind(name) for values in AREA_TAGS.values() for word, name in values.items()}

_KINDS_BY_WORD: dict[Shape, dict[str, FeatureKind]] = {
    "point": by_each_word(_POINT_WORDS),
    "line": LINE_TAGS["highway"] | by_each_word(_LINE_WORDS),
    "area": _OSM_AREA_WORDS | by_each_word(_AREA_WORDS),
}
"""The values of OpenStreetMap's tags count too, unless the words above give them another meaning."""
_LEAST_PEOPLE = {"city": 100_000, "town": 10_000, "village": 0}


def _words_of(text: str) -> list[str]:
    return [word for word in re.findall(r"[a-z]+", text.lower()) if word not in _FILLERS]


def _by_last_words(words: list[str], shape: Shape) -> FeatureKind | None:
    """The kind that some words name. The last decides, and the one before may narrow it: a forest road is a road."""
    if not words:
        return None
    kinds = _KINDS_BY_WORD[shape]
    for phrase in "_".join(words[-2:]), words[-1]:
        if kind := kinds.get(phrase) or kinds.get(phrase.removesuffix("s")):
            return kind
    return None


def _by_title(title: str, shape: Shape) -> FeatureKind | None:
    """The kind that any word of a file's or a layer's name gives, starting from the last."""
    words = _words_of(title)
    for end in range(len(words), 0, -1):
        if kind := _by_last_words(words[:end], shape):
            return kind
    return None


def _sized(kind: FeatureKind, properties: Mapping[str, Any]) -> FeatureKind:
    """A place's kind by its population, where its class does not say how large it is."""
    people = figure(properties.get("pop_max") or properties.get("population"))
    # In an atlas, a place's class says what it governs: a capital may be a village.
    is_from_an_atlas = kind.name in PLACES and people > 0 and "pop_max" in properties
    if kind == _SETTLEMENT or is_from_an_atlas:
        return FeatureKind(next(name for name, least in _LEAST_PEOPLE.items() if people >= least))
    return kind


def stated_kinds(properties: Mapping[str, Any]) -> list[str]:
    """The values of the properties that say what kind of thing a feature is. A mere number says nothing."""
    values = [str(properties[key]) for key in _KIND_KEYS if key in properties]
    return [value for value in values if any(map(str.isalpha, value))]


def by_properties(properties: Mapping[str, Any], shape: Shape, titles: list[str]) -> FeatureKind | None:
    """The kind of a feature, or None if nothing says what it is.

    The titles, of its layer and its file, count only if it has no property that states a kind.
    """
    if stated := stated_kinds(properties):
        kinds = [_by_last_words(_words_of(value), shape) for value in stated]
    else:
        kinds = [_by_title(title, shape) for title in titles]
    for kind in kinds:
        if kind:
            return ranked(_sized(kind, properties), properties)
    return None
