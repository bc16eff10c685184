"""A game's reports, each holding only what one seat knows."""

from collections import Counter
from typing import TYPE_CHECKING

from engine.model.words import counted, titled
from engine.play.views import Facts, Line, Report
from engine.rules.tactical import air, command, dispatches
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.describing import troop_report
from engine.rules.tactical.troops import FULL_LOAD, Troop

if TYPE_CHECKING:
    from engine.rules.tactical.view import TacticalView


def _is_own(battle: Battle, view: "TacticalView", formation: str) -> bool:
    return formation in battle.seat_of and (
        view.seat is None or battle.seat_sides[battle.seat_of[formation]] == view.side
    )


def formation_numbers(battle: Battle) -> dict[str, str]:
    """Each side's formations that have units are numbered from 1, in the designer's order."""
    manned, counts, numbers = {unit.formation for unit in battle.scenario.units.values()}, [0, 0], {}
    for id, seat in battle.seat_of.items():
        if id in manned:
            counts[battle.seat_sides[seat]] += 1
            numbers[id] = str(counts[battle.seat_sides[seat]])
    return numbers


def situation(battle: Battle, view: "TacticalView") -> Facts:
    weather = battle.field.environment
    rain = "dry" if weather.precipitation == "none" else f"{weather.precipitation} precipitation"
    wind = (
        "calm"
        if weather.wind == "calm"
        else f"{weather.wind} wind to the {battle.grid.compass[weather.wind_direction]}"
    )
    coming = sum(_is_own(battle, view, troop.formation) for troop in battle.reserve)
    facts = [("Weather", f"{titled(weather.lighting)}, {rain}, {weather.ground} ground, {wind}")]
    return facts + [("To come", counted(coming, "unit"))] * bool(coming)


def _status(troop: Troop) -> str:
    states = {"hidden": troop.hidden, "mounted": troop.mounted, "static": troop.static, "moving": troop.moving}
    return ", ".join(state for state, holds in states.items() if holds).capitalize() or "Halted"


def _written(battle: Battle, troop: Troop) -> str:
    duty, cells, leader = troop.written
    places = ", then ".join(battle.scenario.board.number(battle.grid.hex(cell)) for cell in cells)
    return (
        f"{titled(duty)} {battle.scenario.units[leader].title if leader else 'to ' * (duty == 'move') + places}".strip()
    )


def unit_report(battle: Battle, view: "TacticalView", troop: Troop) -> Facts:
    facts, settings = [("Status", _status(troop))], battle.settings
    if not troop.formation:
        unreported = [("Spotting", "Seen, but not reported to the artillery")] * (not view.is_spotted(troop.cell))
        return facts + unreported + troop_report(troop)
    can_fire = "cannot fire" if not troop.armed() or (view.turn and not troop.points) else "can fire"
    facts += [
        ("Fire", f"{'Hold fire' if troop.hold_fire else 'Auto-fire'}; {can_fire}"),
        ("Movement", f"{troop.points if view.turn else troop.allowance} of {troop.allowance} points left"),
    ]
    if settings.written_orders:
        modifiers = dispatches.modifiers(settings.order_tests, troop, view.is_relayed(troop))
        test = ", ".join(f"{name} {figure:+}" for name, figure in modifiers.items())
        facts += [("Written order", _written(battle, troop))]
        facts += [("Order test", f"{view.adoption(troop):.0%}: {test}")] * bool(view.turn)
    loads = {
        rack: f"ammunition {load / FULL_LOAD:.0%}"
        + (" (out)" if not load else " (low)" * (load <= settings.supply.low))
        for rack, load in enumerate(troop.ammunition)
    }
    return facts + troop_report(troop, None if settings.simple_ammunition else loads)


def _members(battle: Battle, formation: str) -> list[Troop]:
    return [troop for troop in (*battle.troops.values(), *battle.reserve) if troop.formation == formation]


def _orders_status(battle: Battle, formation: str) -> str:
    goes = [
        go
        for go in battle.waiting
        if go == (battle.seat_of[formation], formation) or go == (battle.seat_of[formation], "")
    ]
    if formation in battle.reorganising:
        return "Reorganising"
    return (
        "Taking orders" if goes[:1] == battle.waiting[:1] != [] else "Yet to act" if goes or battle.opening else "Done"
    )


def formation_report(battle: Battle, view: "TacticalView", formation: str) -> Facts:
    troops = _members(battle, formation) if _is_own(battle, view, formation) else []
    if not troops:
        return []
    ratings, on_map, late = (
        battle.ratings[formation],
        troops[0].id in battle.troops,
        battle.scenario.arriving_with(formation),
    )
    due = battle.due[late.id] if late else None
    return [
        ("Orders", _orders_status(battle, formation) if on_map else "None yet"),
        ("Place", "On the map" if on_map else f"Due on turn {max(due, battle.turn + 1)}" if due else "Waiting"),
        ("Morale", f"{battle.morale[formation]} of {ratings.morale}"),
        ("Control", str(ratings.control)),
        ("Supply", str(ratings.supply)),
        ("Agility", f"{float(command.agility(battle, formation, troops)):.1f}"),
        ("Value", f"{sum(troop.value for troop in troops):,}"),
    ]


def _formations(battle: Battle, view: "TacticalView") -> Report:
    lines, scenario = [], battle.scenario
    for id, number in formation_numbers(battle).items():
        if facts := formation_report(battle, view, id):
            units = []
            for troop in _members(battle, id):
                at = battle.grid.hex(troop.cell) if troop.id in battle.troops else None
                pieces = [(troop.kit, troop.pieces), (troop.carrier, troop.carriers)]
                made_of = ", ".join(f"{count} × {kit.short}" for kit, count in pieces if kit and count)
                orders = _written(battle, troop) if battle.settings.written_orders else _status(troop)
                cells = f"{scenario.units[troop.id].title} ({made_of})", orders, scenario.board.number(at) if at else ""
                units.append(Line((*cells, "", "", "", "", f"{troop.value:,}"), at=at))
            title = f"{number}  {scenario.formations[id].title}"
            lines.append(Line((title, *(text for _, text in facts)), tuple(units), units[0].at))
    headings = "Formation", "Orders", "Place", "Morale", "Control", "Supply", "Agility", "Value"
    return Report("Formations", headings, tuple(lines))


def _census(troops: list[Troop]) -> Counter[str]:
    counts = Counter[str]()
    for troop in troops:
        counts[troop.kit.id] += troop.pieces
        if troop.carrier:
            counts[troop.carrier.id] += troop.carriers
    return counts


def _equipment(battle: Battle, view: "TacticalView") -> Report:
    lines, scenario = [], battle.scenario
    for side, id in enumerate(battle.sides):
        start = _census([Troop.of(unit, battle.kits) for unit in scenario.units_of_side(id)])
        now = _census([*battle.forces[side], *(troop for troop in battle.reserve if troop.side == side)])
        shown = view.seat is None or side == view.side or battle.settings.simple_spotting
        types = (
            Line(
                (
                    battle.kits[kit].name,
                    *((str(now[kit]), str(count)) if shown else ("?", "?")),
                    str(battle.kits[kit].value),
                )
            )
            for kit, count in start.items()
        )
        lines.append(Line((scenario.sides[id].title, "", "", ""), tuple(types)))
    return Report("Equipment", ("Type", "Now", "At the start", "Points each"), tuple(lines))


def _air(battle: Battle, view: "TacticalView") -> Report:
    lines = []
    for country, support in battle.air.items():
        most = 0 if support.air_support == "none" else getattr(battle.settings.air, support.air_support)
        own = view.seat is None or battle.seat_sides[battle.seat_of_country[country]] == view.side
        waiting = sum(sortie.country == country for sortie in (*battle.sorties, *battle.loitering))
        cells = f"0 to {most}", ", ".join(map(titled, support.strike_types)), titled(air.control(battle, country))
        lines.append(
            Line(
                (
                    battle.scenario.countries[country].title,
                    *((*cells, str(waiting) if own else "?") if most else ("None", "", "", "")),
                )
            )
        )
    return Report("Air strikes", ("Country", "Strikes a turn", "Aircraft", "Control", "In hand"), tuple(lines))


def all_reports(battle: Battle, view: "TacticalView") -> list[Report]:
    return [_formations(battle, view), _equipment(battle, view), _air(battle, view)]
