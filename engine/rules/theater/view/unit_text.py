"""Units, corps, aircraft and hexes, as counters and in words."""

from collections.abc import Mapping

from engine.model.calendar import turn_in_words
from engine.model.records import Leader
from engine.model.scenario import Scenario
from engine.model.words import counted, half_up, titled
from engine.play.kernel.unit_text import fixed_report, leader_badge, leader_report, with_doubts
from engine.play.views import CounterFace, Facts, Symbol
from engine.rules.theater.mechanics import leaders, travel
from engine.rules.theater.mechanics.spotting import Sighting
from engine.rules.theater.mechanics.strengths import Strength, experience_bonus, strength
from engine.rules.theater.schema.equipment import Size
from engine.rules.theater.schema.record_fields import SCHEMA
from engine.rules.theater.schema.settings import Settings
from engine.rules.theater.schema.winter import Going
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.terrain import Terrain
from engine.rules.theater.state.units import NEUTRAL, Division, SubUnitState, Wing

_ECHELONS = {"regiment": "III", "brigade": "X", "division": "XX", "corps": "XXX", "headquarters": "XXX"}
_POINTS_PER_FIGURE = 10
_READINESS_MARKS = 5
_READINESS_PER_MARK = 20
_OFF_MAP = {
    "reserve": "In the theater reserve",
    "lost": "Destroyed",
    "withdrawn": "Withdrawn",
    "exited": "Has left the map",
}

# As much as fits in the panel beside the map.
_LONGEST_SUB_UNIT_NAME = 18
_LONGEST_UNIT_NAME = 22
_MOST_UNITS_LISTED = 14


def enemy_face(symbol: Symbol, size: Size) -> CounterFace:
    """The counter that the enemy sees."""
    return CounterFace(symbol, "", _ECHELONS[size])


def enemy_name(scenario: Scenario, sighting: Sighting) -> str:
    """What to call an enemy unit, such as "Armour division of Poland"."""
    kind: str = sighting.size
    if sighting.symbol != sighting.size:
        kind = f"{sighting.symbol.replace('_', ' ')} {sighting.size}"
    return f"{kind.capitalize()} of {scenario.countries[sighting.country].title}"


def leadership(scenario: Scenario, helpers: Mapping[str, int]) -> str:
    """What the leaders and aces of some units add, given the percentage of each."""
    words = []
    for id, percent in helpers.items():
        unit = scenario.units[id]
        if unit.leader:
            words.append(f"+{percent}% for {unit.leader.name or f'the {unit.leader.role} of {unit.title}'}")
    return ", ".join(words)


def quality_report(settings: Settings, division: Division, leader: Leader | None) -> Facts:
    """A unit's experience and its own leader or ace, if it has them."""
    facts = []
    if division.kind.experience:
        facts.append(("Experience", f"{division.kind.experience}, for +{experience_bonus(settings, division)}%"))
    return facts + leader_report(leader)


def face(division: Division, strengths: Strength, leader: Leader | None, static: bool = False) -> CounterFace:
    """The counter that a unit's own side sees: its strengths in tens, and a mark for each fifth of its readiness."""
    fire = strengths.lethality
    if division.kind.supports:
        fire += strengths.artillery
    figures = [max(half_up(points / _POINTS_PER_FIGURE), 1) for points in (fire, strengths.survivability)]
    return CounterFace(
        symbol=division.kind.symbol,
        label="-".join(map(str, figures)),
        echelon=_ECHELONS[division.kind.size],
        strength=half_up(division.readiness / _READINESS_PER_MARK),
        full_strength=_READINESS_MARKS,
        pieces=False,
        badge=leader_badge(leader) if leader else None,
        dug_in=static,
    )


def inventory(scenario: Scenario, sub_unit: SubUnitState) -> str:
    """The equipment that a sub-unit has left."""
    equipment = scenario.lists.get("equipment", {})
    holdings = zip(sub_unit.type_ids, sub_unit.counts, strict=True)
    return ", ".join(f"{count} × {equipment[id].title}" for id, count in holdings if count) or "Lost"


def sub_unit_name(division: Division, sub_unit: SubUnitState) -> str:
    return sub_unit.name or f"Sub-unit {division.sub_units.index(sub_unit) + 1}"


def inventories(scenario: Scenario, division: Division) -> Facts:
    """A line for each sub-unit, with its equipment."""
    return [
        (sub_unit_name(division, sub_unit)[:_LONGEST_SUB_UNIT_NAME], inventory(scenario, sub_unit))
        for sub_unit in division.sub_units
    ]


def _strength_text(strengths: Strength) -> str:
    return f"{strengths.lethality:.0f} lethality, {strengths.survivability:.0f} survivability"


def unit_report(state: TheaterState, division: Division) -> Facts:
    """All about a unit on the map. A neutral one has no MPs, and is neither static nor mobile."""
    at_war = division.side != NEUTRAL
    conditions = []
    if at_war:
        conditions.append("static" if division.static else "mobile")
    conditions.append(f"readiness {division.readiness:.0f}")
    if division.hidden:
        conditions.append("hidden")
    if not division.supplied:
        conditions.append("out of supply")
    facts = [("State", ", ".join(conditions).capitalize())]
    facts += fixed_report(state, division.formation)
    if at_war:
        facts.append(("MPs", f"{travel.mps_left(state, division)} left"))
    plot = ", then ".join(state.scenario.board.number(state.grid.hex(cell)) for cell in division.plot)
    if plot:
        facts.append(("Plot", plot))
    facts += quality_report(state.settings, division, division.leader)
    if helpers := leaders.helping(state, division):
        facts.append(("Leadership", leadership(state.scenario, helpers)))
    mobile = strength(state, division, static=False)
    return [
        *facts,
        ("Mobile", _strength_text(mobile)),
        ("Static", _strength_text(strength(state, division, static=True))),
        ("Artillery", f"{mobile.artillery:.0f}"),
        ("Role", titled(division.kind.role)),
        *inventories(state.scenario, division),
    ]


def _arrival_text(state: TheaterState, division: Division) -> str:
    """When a reinforcement is expected, or what it is waiting for."""
    if not division.due:
        return "Not yet released"
    expected = f"Arrives after {turn_in_words(state.scenario, SCHEMA, division.due, 'turn')}"
    return with_doubts(state, division.formation, division.due, expected)


def status_text(state: TheaterState, division: Division) -> str:
    """A unit's readiness if it is on the map, and otherwise where it is."""
    if division.status == "waiting":
        return _arrival_text(state, division)
    if division.status == "sent":
        return f"Sent to {state.scenario.lists['campaigns'][division.campaign].title}"
    text = f"Readiness {division.readiness:.0f}" if division.status == "active" else _OFF_MAP[division.status]
    if division.status in ("active", "reserve") and state.is_fixed(division):
        text += ", fixed"
    if division.status == "active" and division.hidden:
        text += ", hidden"
    return text


def corps_report(state: TheaterState, corps: str) -> Facts:
    members = [division for division in state.divisions.values() if division.corps == corps]
    facts = [("Support", f"Within {counted(state.corps[corps].support_range, 'hex', 'hexes')}")]
    for division in members[:_MOST_UNITS_LISTED]:
        facts.append((state.scenario.units[division.id].title[:_LONGEST_UNIT_NAME], status_text(state, division)))
    return facts


def aircraft_ratings(wing: Wing) -> str:
    kind = wing.kind
    if kind.recce:
        roles = f"Recce {kind.recce}"
    else:
        roles = f"Superiority {kind.superiority}, strike {kind.strike}, support {kind.support}"
    return f"{roles}, avionics {kind.avionics}, survivability {kind.survivability}"


def terrain_report(terrain: Terrain, settings: Settings, going: Going, cell: int) -> Facts:
    """What the terrain of a cell does, in one state of the ground."""
    effect = terrain.effect(cell)
    if effect.cost is None:
        return [("Travel", "Impassable")]
    cost = counted(int(terrain.costs_over(going)[cell]), "MP")
    if terrain.road[cell]:
        cost += ", by road"
    if terrain.obstructed[cell]:
        cost += ", with its obstacles"
    survivability = f"×{effect.survivability / 100:g}, or ×{effect.survivability * effect.light / 100**2:g} if light"
    if terrain.fortified[cell]:
        survivability += ", with its works"
    lethality = f"×{effect.lethality / 100:g}"
    if terrain.river[cell] and not going.ice:
        lethality += f"; ×{settings.combat.river / 100:g} attacking from the river"
    facts = [("Travel", cost), ("Survivability", survivability), ("Lethality", lethality)]
    if terrain.coast[cell]:
        facts.append(("Coast", "Marines can land"))
    return facts
