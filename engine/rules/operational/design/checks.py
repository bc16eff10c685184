"""What can be wrong with an operational scenario's supply, landings and markers."""

from collections.abc import Iterator

from engine.grid.regions import flood
from engine.model.problems import Problem
from engine.model.words import counted
from engine.rules.operational.mechanics import arrivals
from engine.rules.operational.schema.record_fields import LANES, SOURCE, STRONGPOINT
from engine.rules.operational.state import dispositions
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

SOURCES = "add_sources"


def _supply(state: OperationalState) -> Iterator[Problem]:
    scenario = state.scenario
    for country in dict.fromkeys(regiment.country for regiment in state.regiments.values()):
        if not any(country in depot.countries for depot in state.depots):
            message = f"{scenario.countries[country].title} has no supply source."
            yield Problem("warning", message, "Place one with the Markers tool.", "markers", code=SOURCES)
            continue
        cut_off: dict[str, list[Regiment]] = {}
        for regiment in (
            regiment
            for side in state.forces
            for regiment in side
            if regiment.country == country and not regiment.supplied
        ):
            cut_off.setdefault(regiment.formation, []).append(regiment)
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
                state.grid.hex(first.cell),
            )


def _landings(state: OperationalState) -> Iterator[Problem]:
    grid = state.grid
    beached = dict[tuple[int, int], bool]()
    reported = set[str]()
    for regiment in (
        regiment
        for regiment in state.regiments.values()
        if regiment.mode == "amphibious" and regiment.formation not in reported
    ):
        for cell in [regiment.cell] if regiment.state == "active" else arrivals.entries(state, regiment)[:1]:
            if (regiment.side, cell) not in beached:
                lane = flood(grid, state.lanes[regiment.side].reshape(grid.shape), grid.hex(cell))
                beached[regiment.side, cell] = bool(state.terrain.beach[lane].any())
            if not beached[regiment.side, cell]:
                reported.add(regiment.formation)
                message = (
                    f"{state.scenario.formations[regiment.formation].title} is in landing craft, "
                    "but no sea lane leads it to a beach."
                )
                yield Problem(
                    "error", message, "Paint the lane up to a beach, in Map.", "painted", LANES, grid.hex(cell)
                )


def _markers(state: OperationalState) -> Iterator[Problem]:
    scenario = state.scenario
    fortified = set[int]()
    for marker in (one for one in scenario.markers.values() if one.at in state.grid):
        cell = state.grid.cell(marker.at)
        side = dispositions.side_of(scenario, marker, state.ownership.initial)
        where = ("markers", marker.id, marker.at)
        if not state.terrain.land[cell]:
            yield Problem("error", f"{marker.title} is not on land.", "Move it.", *where)
        elif side == dispositions.NOBODY:
            yield Problem(
                "error",
                f"{marker.title} belongs to nobody.",
                f"Give it a {'country' if marker.kind == SOURCE else 'side'}.",
                *where,
            )
        elif marker.kind == STRONGPOINT and (cell in fortified or state.holder(cell) != side):
            yield Problem(
                "error", f"{marker.title} shares its hex with another, or with the enemy.", "Move it.", *where
            )
        fortified.update([cell] * (marker.kind == STRONGPOINT))


def problems(state: OperationalState) -> Iterator[Problem]:
    yield from (*_supply(state), *_landings(state), *_markers(state))
    if state.regiments and not state.objectives:
        yield Problem(
            "warning",
            "There are no objectives, so only kills will score.",
            "Add some in Deploy.",
            "objectives",
            code="aimless",
        )
