"""Units, headquarters, depots and yards, as counters and in words."""

from collections.abc import Container

from engine.model.words import counted
from engine.play.overlays import Emblem, Site
from engine.play.views import CounterFace, Facts, Region, Symbol
from engine.rules.skirmish.schema.record_fields import DEPOT, HEADQUARTERS, YARD
from engine.rules.skirmish.schema.settings import UnitType
from engine.rules.skirmish.state.territories import NOUNS, Installation, Territories


def class_name(car: bool) -> str:
    return "armoured car" if car else "tank"


def face(kind: UnitType, concealed: bool = False) -> CounterFace:
    symbol: Symbol = "armoured_car" if kind.car else "armour"
    if concealed:
        return CounterFace(symbol, "Car ?" if kind.car else "Tank ?")
    return CounterFace(symbol, kind.label, "I" * kind.marks, kind.firepower, kind.firepower, pieces=False)


def type_report(kind: UnitType) -> Facts:
    return [
        ("Type", kind.name),
        ("Firepower", str(kind.firepower)),
        ("Speed", f"{counted(kind.spaces, 'space')} a move in the open"),
        ("Range", counted(kind.range, "space")),
    ]


def site(territories: Territories, post: Installation, fallen: Container[str] = (), note: str = "") -> Site:
    emblem: Emblem = "flag" if post.kind == HEADQUARTERS else "spanner" if post.kind == DEPOT else "factory"
    ruined = post.kind != YARD and post.owner in fallen
    return Site(
        post.id, territories.grid.hex(post.cell), emblem, NOUNS[post.kind].capitalize(), post.owner, ruined, note
    )


def regions(territories: Territories) -> list[Region]:
    countries = territories.scenario.countries
    lands = [Region(country.title, territories.land(id), id) for id, country in countries.items()]
    return [region for region in (*lands, Region("Demilitarised zone", territories.dmz)) if region.cells.any()]
