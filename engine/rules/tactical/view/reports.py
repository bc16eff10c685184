"""A game's reports, each holding only what one seat knows."""

from collections import Counter
from typing import TYPE_CHECKING

from engine.model.words import counted, titled
from engine.play.views import Facts, Line, Report
from engine.rules.tactical.mechanics import air, command, written_orders
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import FULL_LOAD, TacticalUnit
from engine.rules.tactical.view.unit_text import troop_report

if TYPE_CHECKING:
    from engine.rules.tactical.view.view import TacticalView


def _is_own(state: TacticalState, view: "TacticalView", formation: str) -> bool:
    return formation in state.seat_of and (view.seat is None or state.seat_sides[state.seat_of[formation]] == view.side)


def formation_numbers(state: TacticalState) -> dict[str, str]:
    """Each side's formations that have units are numbered from 1, in the designer's order."""
    manned = {unit.formation for unit in state.scenario.units.values()}
    counts = [0, 0]
    numbers = {}
    for id, seat in state.seat_of.items():
        if id in manned:
            counts[state.seat_sides[seat]] += 1
            numbers[id] = str(counts[state.seat_sides[seat]])
    return numbers


def situation(state: TacticalState, view: "TacticalView") -> Facts:
    weather = state.field.environment
    rain = "dry" if weather.precipitation == "none" else f"{weather.precipitation} precipitation"
    wind = (
        "calm" if weather.wind == "calm" else f"{weather.wind} wind to the {state.grid.compass[weather.wind_direction]}"
    )
    coming = sum(_is_own(state, view, unit.formation) for unit in state.reserve)
    facts = [("Weather", f"{titled(weather.lighting)}, {rain}, {weather.ground} ground, {wind}")]
    return facts + [("To come", counted(coming, "unit"))] * bool(coming)


def _status(unit: TacticalUnit) -> str:
    states = {"hidden": unit.hidden, "mounted": unit.mounted, "static": unit.static, "moving": unit.moving}
    return ", ".join(state for state, holds in states.items() if holds).capitalize() or "Halted"


def _written(state: TacticalState, unit: TacticalUnit) -> str:
    duty, cells, leader = unit.written
    places = ", then ".join(state.scenario.board.number(state.grid.hex(cell)) for cell in cells)
    return (
        f"{titled(duty)} {state.scenario.units[leader].title if leader else 'to ' * (duty == 'move') + places}".strip()
    )


def unit_report(state: TacticalState, view: "TacticalView", unit: TacticalUnit) -> Facts:
    facts = [("Status", _status(unit))]
    settings = state.settings
    if not unit.formation:
        unreported = [("Spotting", "Seen, but not reported to the artillery")] * (not view.is_spotted(unit.cell))
        return facts + unreported + troop_report(unit)
    can_fire = "cannot fire" if not unit.armed() or (view.turn and not unit.points) else "can fire"
    facts += [
        ("Fire", f"{'Hold fire' if unit.hold_fire else 'Auto-fire'}; {can_fire}"),
        ("Movement", f"{unit.points if view.turn else unit.allowance} of {unit.allowance} points left"),
    ]
    if settings.written_orders:
        modifiers = written_orders.modifiers(settings.order_tests, unit, view.is_relayed(unit))
        test = ", ".join(f"{name} {figure:+}" for name, figure in modifiers.items())
        facts += [("Written order", _written(state, unit))]
        facts += [("Order test", f"{view.adoption(unit):.0%}: {test}")] * bool(view.turn)
    loads = {
        rack: f"ammunition {load / FULL_LOAD:.0%}"
        + (" (out)" if not load else " (low)" * (load <= settings.supply.low))
        for rack, load in enumerate(unit.ammunition)
    }
    return facts + troop_report(unit, None if settings.simple_ammunition else loads)


def _members(state: TacticalState, formation: str) -> list[TacticalUnit]:
    return [unit for unit in (*state.units.values(), *state.reserve) if unit.formation == formation]


def _orders_status(state: TacticalState, formation: str) -> str:
    goes = [
        go
        for go in state.waiting
        if go == (state.seat_of[formation], formation) or go == (state.seat_of[formation], "")
    ]
    if formation in state.reorganising:
        return "Reorganising"
    return "Taking orders" if goes[:1] == state.waiting[:1] != [] else "Yet to act" if goes or state.opening else "Done"


def formation_report(state: TacticalState, view: "TacticalView", formation: str) -> Facts:
    units = _members(state, formation) if _is_own(state, view, formation) else []
    if not units:
        return []
    ratings = state.ratings[formation]
    on_map = units[0].id in state.units
    late = state.scenario.arriving_with(formation)
    due = state.due[late.id] if late else None
    return [
        ("Orders", _orders_status(state, formation) if on_map else "None yet"),
        ("Place", "On the map" if on_map else f"Due on turn {max(due, state.turn + 1)}" if due else "Waiting"),
        ("Morale", f"{state.morale[formation]} of {ratings.morale}"),
        ("Control", str(ratings.control)),
        ("Supply", str(ratings.supply)),
        ("Agility", f"{float(command.agility(state, formation, units)):.1f}"),
        ("Value", f"{sum(unit.value for unit in units):,}"),
    ]


def _formations(state: TacticalState, view: "TacticalView") -> Report:
    lines = []
    scenario = state.scenario
    for id, number in formation_numbers(state).items():
        if facts := formation_report(state, view, id):
            units = []
            for unit in _members(state, id):
                at = state.grid.hex(unit.cell) if unit.id in state.units else None
                pieces = [(unit.kit, unit.pieces), (unit.carrier, unit.carriers)]
                made_of = ", ".join(f"{count} × {kit.short}" for kit, count in pieces if kit and count)
                orders = _written(state, unit) if state.settings.written_orders else _status(unit)
                cells = f"{scenario.units[unit.id].title} ({made_of})", orders, scenario.board.number(at) if at else ""
                units.append(Line((*cells, "", "", "", "", f"{unit.value:,}"), at=at))
            title = f"{number}  {scenario.formations[id].title}"
            lines.append(Line((title, *(text for _, text in facts)), tuple(units), units[0].at))
    headings = "Formation", "Orders", "Place", "Morale", "Control", "Supply", "Agility", "Value"
    return Report("Formations", headings, tuple(lines))


def _census(units: list[TacticalUnit]) -> Counter[str]:
    counts = Counter[str]()
    for unit in units:
        counts[unit.kit.id] += unit.pieces
        if unit.carrier:
            counts[unit.carrier.id] += unit.carriers
    return counts


def _equipment(state: TacticalState, view: "TacticalView") -> Report:
    lines = []
    scenario = state.scenario
    for side, id in enumerate(state.sides):
        start = _census([TacticalUnit.of(unit, state.kits) for unit in scenario.units_of_side(id)])
        now = _census([*state.forces[side], *(troop for troop in state.reserve if troop.side == side)])
        shown = view.seat is None or side == view.side or state.settings.simple_spotting
        types = (
            Line(
                (
                    state.kits[kit].name,
                    *((str(now[kit]), str(count)) if shown else ("?", "?")),
                    str(state.kits[kit].value),
                )
            )
            for kit, count in start.items()
        )
        lines.append(Line((scenario.sides[id].title, "", "", ""), tuple(types)))
    return Report("Equipment", ("Type", "Now", "At the start", "Points each"), tuple(lines))


def _air(state: TacticalState, view: "TacticalView") -> Report:
    lines = []
    for country, support in state.air.items():
        most = 0 if support.air_support == "none" else getattr(state.settings.air, support.air_support)
        own = view.seat is None or state.seat_sides[state.seat_of_country[country]] == view.side
        waiting = sum(sortie.country == country for sortie in (*state.sorties, *state.loitering))
        cells = f"0 to {most}", ", ".join(map(titled, support.strike_types)), titled(air.control(state, country))
        lines.append(
            Line(
                (
                    state.scenario.countries[country].title,
                    *((*cells, str(waiting) if own else "?") if most else ("None", "", "", "")),
                )
            )
        )
    return Report("Air strikes", ("Country", "Strikes a turn", "Aircraft", "Control", "In hand"), tuple(lines))


def all_reports(state: TacticalState, view: "TacticalView") -> list[Report]:
    return [_formations(state, view), _equipment(state, view), _air(state, view)]
