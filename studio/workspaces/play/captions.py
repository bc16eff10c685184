"""What Play calls the things on the map."""

from engine.model.scenario import Scenario
from engine.play.overlays import Site
from engine.play.views import Counter, View

_SEPARATOR = "  ·  "


def counter_name(scenario: Scenario, counter: Counter) -> str:
    """The name that the viewer knows a unit by."""
    if counter.alias:
        return counter.alias
    unit = scenario.units.get(counter.id)
    return unit.title if unit else counter.face.label


def counter_caption(scenario: Scenario, view: View, counter: Counter) -> str:
    """A counter's name, its strength, and the first line of its report."""
    face = counter.face
    parts = [counter_name(scenario, counter)]
    if face.strength and face.pieces:
        parts.append(f"{face.strength} × {face.label}")
    if report := view.report(counter.id):
        _, status = report[0]
        parts.append(status)
    return _SEPARATOR.join(parts)


def site_caption(scenario: Scenario, site: Site, separator: str = _SEPARATOR) -> str:
    """A site's name, and its note if it has one."""
    marker = scenario.markers.get(site.id)
    name = marker.title if marker else site.kind
    return separator.join(words for words in (name, site.note) if words)
