"""What can be wrong with an operational scenario's supply, landings and markers."""

from collections.abc import Iterator

from engine.grid.regions import flood
from engine.model.problems import Problem
from engine.model.words import counted
from engine.rules.operational import arrivals, dispositions
from engine.rules.operational.battle import Battle
from engine.rules.operational.declared import LANES, SOURCE, STRONGPOINT
from engine.rules.operational.regiments import Regiment

SOURCES = "add_sources"


def _supply(battle: Battle) -> Iterator[Problem]:
    scenario = battle.scenario
    for country in dict.fromkeys(one.country for one in battle.regiments.values()):
        if not any(country in depot.countries for depot in battle.depots):
            message = f"{scenario.countries[country].title} has no supply source."
            yield Problem("warning", message, "Place one with the Markers tool.", "markers", code=SOURCES)
            continue
        cut_off: dict[str, list[Regiment]] = {}
        for one in (one for side in battle.forces for one in side if one.country == country and not one.supplied):
            cut_off.setdefault(one.formation, []).append(one)
        for formation, (first, *others) in cut_off.items():
            message = (
                f"{scenario.formations[formation].title} has "
                f"{counted(1 + len(others), 'unit')} out of supply at the start."
            )
            yield Problem(
                "warning",
                message,
                "Bring a truck or a source nearer.",
                "deployment",
                first.id,
                battle.grid.hex(first.cell),
            )


def _landings(battle: Battle) -> Iterator[Problem]:
    grid, beached, reported = battle.grid, dict[tuple[int, int], bool](), set[str]()
    for one in (one for one in battle.regiments.values() if one.mode == "amphibious" and one.formation not in reported):
        for cell in [one.cell] if one.state == "active" else arrivals.entries(battle, one)[:1]:
            if (one.side, cell) not in beached:
                lane = flood(grid, battle.lanes[one.side].reshape(grid.shape), grid.hex(cell))
                beached[one.side, cell] = bool(battle.terrain.beach[lane].any())
            if not beached[one.side, cell]:
                reported.add(one.formation)
                message = (
                    f"{battle.scenario.formations[one.formation].title} is in landing craft, "
                    "but no sea lane leads it to a beach."
                )
                yield Problem(
                    "error", message, "Paint the lane up to a beach, in Map.", "painted", LANES, grid.hex(cell)
                )


def _markers(battle: Battle) -> Iterator[Problem]:
    scenario, fortified = battle.scenario, set[int]()
    for marker in (one for one in scenario.markers.values() if one.at in battle.grid):
        cell, side, where = (
            battle.grid.cell(marker.at),
            dispositions.side_of(scenario, marker, battle.ownership.initial),
            ("markers", marker.id, marker.at),
        )
        if not battle.terrain.land[cell]:
            yield Problem("error", f"{marker.title} is not on land.", "Move it.", *where)
        elif side == dispositions.NOBODY:
            yield Problem(
                "error",
                f"{marker.title} belongs to nobody.",
                f"Give it a {'country' if marker.kind == SOURCE else 'side'}.",
                *where,
            )
        elif marker.kind == STRONGPOINT and (cell in fortified or battle.holder(cell) != side):
            yield Problem(
                "error", f"{marker.title} shares its hex with another, or with the enemy.", "Move it.", *where
            )
        fortified.update([cell] * (marker.kind == STRONGPOINT))


def problems(battle: Battle) -> Iterator[Problem]:
    yield from (*_supply(battle), *_landings(battle), *_markers(battle))
    if battle.regiments and not battle.objectives:
        yield Problem(
            "warning",
            "There are no objectives, so only kills will score.",
            "Add some in Deploy.",
            "objectives",
            code="aimless",
        )
