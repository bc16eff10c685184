"""How tactical events are acted out on the map."""

from dataclasses import replace

from engine.play.depiction import Depiction, standard_depiction
from engine.play.events import Event


def depict(event: Event) -> Depiction:
    """How to show an event. Shells and smoke have styles of their own."""
    facts = event.facts
    depiction = standard_depiction(event)
    if event.kind == "bombard":
        return replace(depiction, style="shell")
    if event.kind == "smoke" and not facts.get("laid", True):
        return replace(depiction, style="shell")
    if event.kind == "smoke":
        return replace(depiction, style="fire" if facts["cause"] == "fire" else "smoke")
    return depiction
