"""The status display and the reports."""

from collections import Counter

from engine.model.calendar import season_of, turn_in_words
from engine.model.records import Arrival, Formation
from engine.model.words import counted, titled
from engine.play.kernel.unit_text import fixed_report
from engine.play.views import Facts, Line, Report
from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge
from engine.rules.skirmish.mechanics.reinforcements import is_due
from engine.rules.skirmish.mechanics.repairs import has_lost_yard
from engine.rules.skirmish.schema.record_fields import SCHEMA, YARD
from engine.rules.skirmish.schema.settings import STANDARD_TERRAIN, STANDARD_TYPES, Settings
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.state.vehicles import Vehicle
from engine.rules.skirmish.view import unit_text

_STATUSES = {
    "waiting": "Yet to arrive",
    "active": "Active",
    "repair": "Under repair",
    "rebuild": "Being rebuilt",
    "gone": "Has left",
    "lost": "Lost",
}


def _house_rules(settings: Settings) -> list[str]:
    """The names of the unit types, terrain and groups of figures that are not standard."""
    standard = Settings()
    changed = [
        unit_type.name for id, unit_type in settings.types.items() if unit_type != STANDARD_TYPES.get(id, unit_type)
    ]
    changed += [titled(id) for id, effect in settings.terrain.items() if effect != STANDARD_TERRAIN.get(id, effect)]
    for name in "moves", "duels", "morale", "workshops", "leaders", "mines", "seasons":
        if getattr(settings, name) != getattr(standard, name):
            changed.append(Settings.model_fields[name].title or name)
    return changed


def _variants(settings: Settings) -> list[str]:
    """The variants that are in force, house rules included."""
    variants = []
    if settings.hq_occupation:
        variants.append(f"{counted(settings.hq_occupation, 'day')} to occupy a headquarters")
    if settings.concentrated_fire:
        variants.append("Concentrated fire")
    if settings.fire_from_cover:
        variants.append("Fire from cover")
    if settings.surrender:
        variants.append("A country surrenders with its headquarters")
    if settings.yard_falls:
        variants.append("The yard falls with any headquarters")
    if changed := _house_rules(settings):
        variants.append(f"House rules for {', '.join(changed).lower()}")
    return variants


def _headquarters_text(state: SkirmishState, country: str) -> str:
    if country in state.captured:
        return "Captured"
    if state.territories.headquarters[country].cell in state.occupants:
        return "The enemy is on it"
    return "Secure"


def _yard_text(state: SkirmishState) -> str:
    yards = state.territories.of_kind(YARD, state.side)
    if not yards:
        return "None"
    if has_lost_yard(state, state.side):
        return "Destroyed"
    return "Busy" if all(yard.cell in state.occupants for yard in yards) else "Free"


def _moves_text(state: SkirmishState) -> str:
    now = state.now
    lines = []
    for division, granted in now.granted.items():
        line = f"{now.moves[division]} left of {granted}"
        if len(now.granted) > 1:
            line += f" ({state.scenario.formations[division].title})"
        lines.append(line)
    return "\n".join(lines) or "Not yet ordered"


def _next_text(state: SkirmishState) -> str:
    """Who or what comes after this turn."""
    surviving = {vehicle.division for vehicle in state.occupants.values()}
    for slot in state.slots[state.now.slot + 1 :]:
        if not surviving.isdisjoint(slot.divisions):
            return state.scenario.countries[slot.country].title
    return "The war begins" if state.now.phase == "setup" else "The newspaper"


def situation(state: SkirmishState, knowledge: SkirmishKnowledge) -> Facts:
    """How things stand for the country whose turn it is."""
    if state.ending:
        return []
    country = state.country
    statuses = Counter(vehicle.status for vehicle in state.vehicles.values() if vehicle.country == country)
    facts = [
        ("To move", state.scenario.countries[country].title),
        ("Moves", _moves_text(state)),
        ("Units", f"{statuses['active']} active, {statuses['repair']} in depots"),
        ("Yard", _yard_text(state)),
        ("Headquarters", _headquarters_text(state, country)),
    ]
    if knowledge.knows_secrets_of(state.side):
        facts.append(("Morale", knowledge.morale(country).capitalize()))
    facts.append(("Weather", state.weather.capitalize()))
    if season := season_of(state.scenario, SCHEMA, state.turn):
        facts.append(("Season", season.capitalize()))
    if state.light != "daylight":
        facts.append(("Light", state.light.capitalize()))
    facts.append(("Next", _next_text(state)))
    if variants := _variants(state.settings):
        facts.append(("Variants", "; ".join(variants)))
    return facts


def _type_mark(vehicles: list[Vehicle], count_is_known: bool) -> str:
    """What is left of a country's units of one type: R if all are in depots or yards, and X if none is."""
    statuses = Counter(vehicle.status for vehicle in vehicles)
    # For all that the enemy knows, a unit that he has never seen may be in the field.
    if not count_is_known and (statuses["active"] or not all(vehicle.revealed for vehicle in vehicles)):
        return "?"
    if statuses["active"]:
        return str(statuses["active"])
    if statuses["repair"] or statuses["rebuild"]:
        return "R (recovering)"
    return "Yet to arrive" if statuses["waiting"] else "X (none left)"


def _units_of(state: SkirmishState, country: str) -> list[Vehicle]:
    return [vehicle for vehicle in state.vehicles.values() if vehicle.country == country]


def _strengths_report(state: SkirmishState, knowledge: SkirmishKnowledge) -> Report:
    scenario = state.scenario
    lines = []
    for country, side in state.territories.at_war.items():
        vehicles = _units_of(state, country)
        cells = [scenario.countries[country].title, scenario.sides[side].title, _headquarters_text(state, country)]
        for type_id in state.types:
            of_type = [vehicle for vehicle in vehicles if vehicle.type == type_id]
            cells.append(_type_mark(of_type, knowledge.knows_secrets_of(side)))
        lines.append(Line(tuple(cells)))
    headings = ("Country", "Alliance", "Headquarters", *(unit_type.name for unit_type in state.types.values()))
    return Report("Strengths", headings, tuple(lines))


def _unit_line(state: SkirmishState, knowledge: SkirmishKnowledge, vehicle: Vehicle) -> Line:
    type_name = state.type_of(vehicle).name if knowledge.knows_type(vehicle) else "Concealed"
    at = state.grid.hex(vehicle.cell) if vehicle.is_on_map else None
    return Line((unit_text.name(state, knowledge, vehicle), type_name, _STATUSES[vehicle.status]), at=at)


def _units_report(state: SkirmishState, knowledge: SkirmishKnowledge) -> Report:
    lines = []
    for country in state.territories.at_war:
        vehicles = _units_of(state, country)
        known = [vehicle for vehicle in vehicles if knowledge.knows_type(vehicle)]
        concealed = [vehicle for vehicle in vehicles if not knowledge.knows_type(vehicle) and knowledge.sees(vehicle)]
        # Their places in the order of battle would give their types away.
        concealed.sort(key=lambda vehicle: vehicle.cell)
        units = tuple(_unit_line(state, knowledge, vehicle) for vehicle in known + concealed)
        lines.append(Line((state.scenario.countries[country].title, "", ""), units))
    return Report("Units", ("Unit", "Type", "State"), tuple(lines))


def _arrival_text(state: SkirmishState, formation: Formation, arrival: Arrival) -> str:
    """When and where a reinforcement will come, or why it has not."""
    scenario = state.scenario
    arrivals = state.special.arrivals
    vehicles = [state.vehicles[unit.id] for unit in scenario.units_under(formation.id) if unit.id in state.vehicles]
    waiting = [vehicle for vehicle in vehicles if vehicle.status == "waiting"]
    if not waiting:
        return ""
    if not is_due(state, waiting[0]):
        when = turn_in_words(scenario, SCHEMA, arrival.turn, "Day") if arrival.turn else "When released"
    elif arrival.delay_chance and formation.id not in arrivals.on_time:
        when = "Delayed"
    else:
        when = "In its next turn"
    entry = arrivals.planned_entry(formation.id)
    if entry is None or (arrival.other_entries and formation.id not in arrivals.entries):
        return f"{when}, by an entry that is yet to be chosen"
    return f"{when}, at {scenario.board.number(entry)}"


def constraints(state: SkirmishState, knowledge: SkirmishKnowledge, id: str) -> Facts:
    """Whether one of the seat's formations is fixed or yet to arrive."""
    formation = state.scenario.formations.get(id)
    if formation is None or not knowledge.knows_secrets_of(state.scenario.side_of(formation) or ""):
        return []
    facts = []
    if formation.arrival and (text := _arrival_text(state, formation, formation.arrival)):
        facts.append(("Arrives", text))
    return facts + fixed_report(state, id)


def _constraints_report(state: SkirmishState, knowledge: SkirmishKnowledge) -> Report:
    lines = [
        Line((formation.title, heading, text))
        for id, formation in state.scenario.formations.items()
        for heading, text in constraints(state, knowledge, id)
    ]
    return Report("Reserves", ("Formation", "State", "Details"), tuple(lines))


def all_reports(state: SkirmishState, knowledge: SkirmishKnowledge) -> list[Report]:
    reports = [_strengths_report(state, knowledge), _units_report(state, knowledge)]
    reserves = _constraints_report(state, knowledge)
    if reserves.lines:
        reports.append(reserves)
    return reports
