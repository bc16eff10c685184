"""A game's reports, each holding only what one seat knows."""

from collections import Counter

from engine.model.calendar import turn_in_words
from engine.model.words import counted, titled
from engine.play.kernel.unit_text import fixed_report, leader_report
from engine.play.views import Facts, Line, Report
from engine.rules.tactical.mechanics import air, command, written_orders
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.schema.equipment import UnitType
from engine.rules.tactical.schema.record_fields import SCHEMA
from engine.rules.tactical.state.activation import Activation
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import FULL_LOAD, Leading, TacticalUnit
from engine.rules.tactical.view.unit_text import equipment_report


def _side_of(state: TacticalState, formation: str) -> int:
    return state.seat_sides[state.seat_of[formation]]


def formation_numbers(state: TacticalState) -> dict[str, str]:
    """The number of each formation that has units. Each side's count from 1, in the designer's order."""
    manned = {unit.formation for unit in state.scenario.units.values()}
    counts = [0, 0]
    numbers = {}
    for id in state.seat_of:
        if id in manned:
            side = _side_of(state, id)
            counts[side] += 1
            numbers[id] = str(counts[side])
    return numbers


def situation(state: TacticalState, knowledge: TacticalKnowledge) -> Facts:
    """The weather, how many of the seat's units have yet to arrive, and how many of its minefields to be found."""
    weather = state.weather
    rain = "dry" if weather.precipitation == "none" else f"{weather.precipitation} precipitation"
    wind = "calm"
    if weather.wind != "calm":
        wind = f"{weather.wind} wind to the {state.grid.compass[weather.wind_direction]}"
    facts = [("Weather", f"{titled(weather.lighting)}, {rain}, {weather.ground} ground, {wind}")]
    coming = sum(knowledge.is_friend(unit.side) for unit in state.reserve)
    if coming:
        facts.append(("To come", counted(coming, "unit")))
    if mined := knowledge.hidden_mines():
        facts.append(("Mines still hidden", counted(len(mined), "hex", "hexes")))
    return facts


def _status(unit: TacticalUnit) -> str:
    conditions = {"hidden": unit.hidden, "mounted": unit.mounted, "static": unit.static, "moving": unit.moving}
    return ", ".join(word for word, holds in conditions.items() if holds).capitalize() or "Halted"


def _written_order(state: TacticalState, unit: TacticalUnit) -> str:
    duty, cells, leader = unit.written
    if leader:
        return f"{titled(duty)} {state.scenario.units[leader].title}".strip()
    verb = "Move to" if duty == "move" else titled(duty)
    places = ", then ".join(state.scenario.board.number(state.grid.hex(cell)) for cell in cells)
    return f"{verb} {places}".strip()


def _ammunition(load: int, low: int) -> str:
    text = f"ammunition {load / FULL_LOAD:.0%}"
    if not load:
        return f"{text} (out)"
    return f"{text} (low)" if load <= low else text


def _bonuses(leading: Leading) -> str:
    parts = [f"hit chances +{bonus}% ({cause})" for cause, bonus in leading.hit_bonuses.items()]
    if leading.morale:
        parts.append(f"morale +{leading.morale} (leader)")
    return ", ".join(parts).capitalize()


def unit_report(state: TacticalState, knowledge: TacticalKnowledge, unit: TacticalUnit) -> Facts:
    """All that the seat knows of a friend or a contact."""
    settings = state.settings
    facts = [("Status", _status(unit))]
    if not knowledge.is_friend(unit.side):
        if not knowledge.is_spotted(unit.cell):
            facts.append(("Spotting", "Seen, but not reported to the artillery"))
        return facts + equipment_report(unit)
    points = unit.points if state.turn else unit.allowance
    discipline = "Hold fire" if unit.hold_fire else "Auto-fire"
    readiness = "can fire" if unit.armed() and points else "cannot fire"
    facts.append(("Fire", f"{discipline}; {readiness}"))
    facts.append(("Movement", f"{points} of {unit.allowance} points left"))
    facts += fixed_report(state, unit.formation)
    facts += leader_report(state.scenario.units[unit.id].leader)
    if unit.leading and (bonuses := _bonuses(unit.leading)):
        facts.append(("Bonuses", bonuses))
    if settings.written_orders:
        facts.append(("Written order", _written_order(state, unit)))
    if settings.written_orders and state.turn:
        modifiers = written_orders.modifiers(settings.order_tests, unit, knowledge.is_relayed(unit))
        listed = ", ".join(f"{name} {figure:+}" for name, figure in modifiers.items())
        facts.append(("Order test", f"{knowledge.adoption_chance(unit):.0%}: {listed}"))
    loads = [] if settings.simple_ammunition else [_ammunition(load, settings.supply.low) for load in unit.ammunition]
    return facts + equipment_report(unit, loads)


def _members(state: TacticalState, formation: str) -> list[TacticalUnit]:
    """A formation's units on the map, and then those to come."""
    return state.members[formation] + [unit for unit in state.reserve if unit.formation == formation]


def _orders_status(state: TacticalState, formation: str) -> str:
    seat = state.seat_of[formation]
    own_activations = Activation(seat, formation), Activation(seat)
    if not state.members[formation]:
        return "None yet"
    if formation in state.reorganising:
        return "Reorganising"
    if state.special.fixed.is_fixed(formation):
        return "Fixed"
    if state.waiting and state.waiting[0] in own_activations:
        return "Taking orders"
    if state.opening or any(activation in state.waiting for activation in own_activations):
        return "Yet to act"
    return "Done"


def _whereabouts(state: TacticalState, formation: str) -> str:
    if state.members[formation]:
        return "On the map"
    reinforcement = state.scenario.arriving_with(formation)
    due = state.due[reinforcement.id] if reinforcement else None
    if reinforcement is None or not due:
        return "Waiting"
    if any(question.formation == reinforcement.id for question in state.special.questions):
        return "Awaiting a choice of entry"
    arrivals = state.special.arrivals
    arrival = arrivals.uncertain.get(reinforcement.id)
    may_be_late = arrival is not None and arrival.delay_chance > 0 and reinforcement.id not in arrivals.on_time
    if may_be_late and due <= state.turn:
        return "Delayed"
    when = turn_in_words(state.scenario, SCHEMA, max(due, state.turn + 1), name="turn")
    return f"Due on {when}, if not delayed" if may_be_late else f"Due on {when}"


def formation_report(state: TacticalState, knowledge: TacticalKnowledge, formation: str) -> Facts:
    """The state of a friendly formation; empty for any other, or for one that has no units left."""
    if formation not in state.seat_of or not knowledge.is_friend(_side_of(state, formation)):
        return []
    units = _members(state, formation)
    if not units:
        return []
    ratings = state.ratings[formation]
    return [
        ("Orders", _orders_status(state, formation)),
        ("Place", _whereabouts(state, formation)),
        ("Morale", f"{state.morale[formation]} of {ratings.morale}"),
        ("Control", str(ratings.control)),
        ("Supply", str(ratings.supply)),
        ("Agility", f"{float(command.agility(state, formation, units)):.1f}"),
        ("Value", f"{sum(unit.value for unit in units):,}"),
    ]


def _unit_line(state: TacticalState, unit: TacticalUnit) -> Line:
    """A unit's row under its formation's. It leaves the formation's four ratings blank."""
    scenario = state.scenario
    at = state.grid.hex(unit.cell) if unit.id in state.units else None
    equipment = [(unit.unit_type, unit.pieces), (unit.carrier, unit.carriers)]
    made_of = ", ".join(f"{count} × {unit_type.short}" for unit_type, count in equipment if unit_type and count)
    name = f"{scenario.units[unit.id].title} ({made_of})"
    orders = _written_order(state, unit) if state.settings.written_orders else _status(unit)
    place = scenario.board.number(at) if at else ""
    return Line((name, orders, place, "", "", "", "", f"{unit.value:,}"), at=at)


def _formations(state: TacticalState, knowledge: TacticalKnowledge) -> Report:
    lines = []
    for id, number in formation_numbers(state).items():
        texts = [text for _, text in formation_report(state, knowledge, id)]
        if texts:
            units = tuple(_unit_line(state, unit) for unit in _members(state, id))
            title = f"{number}  {state.scenario.formations[id].title}"
            lines.append(Line((title, *texts), units, units[0].at))
    headings = "Formation", "Orders", "Place", "Morale", "Control", "Supply", "Agility", "Value"
    return Report("Formations", headings, tuple(lines))


def _census(units: list[TacticalUnit]) -> Counter[UnitType]:
    """How many pieces of each type some units have."""
    counts = Counter[UnitType]()
    for unit in units:
        counts[unit.unit_type] += unit.pieces
        if unit.carrier:
            counts[unit.carrier] += unit.carriers
    return counts


def _equipment(state: TacticalState, knowledge: TacticalKnowledge) -> Report:
    lines = []
    scenario = state.scenario
    for side, id in enumerate(state.sides):
        at_start = _census([TacticalUnit.of(record, state.unit_types) for record in scenario.units_of_side(id)])
        now = _census(state.forces[side].units + [unit for unit in state.reserve if unit.side == side])
        shown = knowledge.is_friend(side) or state.settings.simple_spotting
        parts = []
        for unit_type, count in at_start.items():
            counts = (str(now[unit_type]), str(count)) if shown else ("?", "?")
            parts.append(Line((unit_type.name, *counts, str(unit_type.value))))
        lines.append(Line((scenario.sides[id].title, "", "", ""), tuple(parts)))
    return Report("Equipment", ("Type", "Now", "At the start", "Points each"), tuple(lines))


def _air(state: TacticalState, knowledge: TacticalKnowledge) -> Report:
    lines = []
    for country, support in state.air.items():
        title = state.scenario.countries[country].title
        most = 0 if support.air_support == "none" else getattr(state.settings.air, support.air_support)
        if not most:
            lines.append(Line((title, "None", "", "", "")))
            continue
        aircraft = ", ".join(map(titled, support.strike_types))
        control = titled(air.strike_control(state, country))
        in_hand = "?"
        if knowledge.is_friend(air.side_of_country(state, country)):
            in_hand = str(sum(sortie.country == country for sortie in state.sorties + state.loitering))
        lines.append(Line((title, f"0 to {most}", aircraft, control, in_hand)))
    return Report("Air strikes", ("Country", "Strikes a turn", "Aircraft", "Control", "In hand"), tuple(lines))


def all_reports(state: TacticalState, knowledge: TacticalKnowledge) -> list[Report]:
    return [_formations(state, knowledge), _equipment(state, knowledge), _air(state, knowledge)]
