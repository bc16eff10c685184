"""Units, headquarters, depots and yards, as counters and in words."""

from collections.abc import Container

from engine.model.records import Leader
from engine.model.words import counted
from engine.play.kernel.unit_text import leader_badge
from engine.play.overlays import Emblem, Site
from engine.play.views import CounterFace, Facts, Region, Symbol
from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge
from engine.rules.skirmish.schema.record_fields import DEPOT, HEADQUARTERS, YARD
from engine.rules.skirmish.schema.settings import Settings, UnitType
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.state.territories import NOUNS, Installation, Territories
from engine.rules.skirmish.state.vehicles import Vehicle

_EMBLEMS: dict[str, Emblem] = {HEADQUARTERS: "flag", DEPOT: "spanner", YARD: "factory"}


def class_name(car: bool) -> str:
    return "armoured car" if car else "tank"


def name(state: SkirmishState, knowledge: SkirmishKnowledge, vehicle: Vehicle) -> str:
    """What a seat calls a unit. Its own name could give away a concealed type."""
    if knowledge.knows_type(vehicle):
        return state.scenario.units[vehicle.id].title
    country = state.scenario.countries[vehicle.country]
    return f"{class_name(state.type_of(vehicle).car).capitalize()} of {country.title}"


def face(unit_type: UnitType, concealed: bool = False, leader: Leader | None = None) -> CounterFace:
    """A unit's counter. One with a leader or an ace has his badge."""
    symbol: Symbol = "armoured_car" if unit_type.car else "armour"
    if concealed:
        return CounterFace(symbol, "Car ?" if unit_type.car else "Tank ?")
    marks = "I" * unit_type.marks
    badge = leader_badge(leader) if leader else None
    firepower = unit_type.firepower
    return CounterFace(symbol, unit_type.label, marks, firepower, firepower, pieces=False, badge=badge)


def crew_report(settings: Settings, leader: Leader | None, experience: int) -> Facts:
    """What a unit's leader or ace, and its experience, add to the chance to hit."""
    facts = []
    if leader and leader.role == "ace":
        facts.append(("Ace", f"{leader.name or 'Unnamed'}: +{leader.rating * settings.leaders.ace}% to hit"))
    elif leader:
        effect = (
            f"+{leader.rating * settings.leaders.leader}% to hit within {counted(settings.leaders.radius, 'space')}"
        )
        facts.append(("Leader", f"{leader.name or 'Unnamed'}: {effect}"))
    if experience:
        facts.append(("Experience", f"{experience}: +{experience * settings.carry_over.hit_per_experience}% to hit"))
    return facts


def type_report(unit_type: UnitType) -> Facts:
    return [
        ("Type", unit_type.name),
        ("Firepower", str(unit_type.firepower)),
        ("Speed", f"{counted(unit_type.spaces, 'space')} a move in the open"),
        ("Range", counted(unit_type.range, "space")),
    ]


def site(territories: Territories, installation: Installation, fallen: Container[str] = (), note: str = "") -> Site:
    """How an installation is drawn. The headquarters and depots of the `fallen` countries are in ruins."""
    return Site(
        id=installation.id,
        at=territories.grid.hex(installation.cell),
        emblem=_EMBLEMS[installation.kind],
        kind=NOUNS[installation.kind].capitalize(),
        owner=installation.owner,
        ruined=installation.kind != YARD and installation.owner in fallen,
        note=note,
    )


def regions(territories: Territories) -> list[Region]:
    """Each country's land and the demilitarised zone, but for any that is empty."""
    countries = territories.scenario.countries
    lands = [Region(country.title, territories.land(id), id) for id, country in countries.items()]
    return [region for region in (*lands, Region("Demilitarised zone", territories.dmz)) if region.cells.any()]
