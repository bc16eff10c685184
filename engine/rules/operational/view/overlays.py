"""What can be drawn over the map."""

from collections.abc import Callable, Iterable

import numpy as np

from engine.grid.hexes import Ints, Mask
from engine.model.words import counted, titled
from engine.play.overlays import Area, Overlay, Shading, Site, Tone
from engine.rules.operational.mechanics import assets, entry_penalties, exposure, supply
from engine.rules.operational.mechanics.knowledge import Intelligence
from engine.rules.operational.schema.definitions import LEVELS
from engine.rules.operational.schema.schedules import WEATHERS, Weather
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.routes import BARRED
from engine.rules.operational.state.units import Regiment

OVERLAYS = {
    "front": Overlay("Front line", "L", "wall", on=True, in_deploy=True),
    "supply": Overlay("Supply", "U", "truck-outline", in_deploy=True),
    "penalties": Overlay("OP penalties", "Y", "numeric-9-box-outline", in_deploy=True),
    "range": Overlay("Range of the selected artillery", "G", on=True),
    "truck": Overlay("Trace and likely area of the selected truck", on=True),
    "traces": Overlay("The selected truck's trace from every hex", "X"),
    **{f"bursts_{one}": Overlay(f"The selected truck's three bursts: {one}") for one in WEATHERS},
    "strongpoints": Overlay("Strongpoints", on=True),
    "mines": Overlay("Mines and detachments", "M", on=True),
    "destroyed": Overlay("Destroyed units", "D"),
}
_TONES: dict[int, Tone] = {1: "poor", 2: "fair", 3: "best"}


def _mask(state: OperationalState, cells: Iterable[int]) -> Mask:
    mask = np.zeros(state.grid.size, bool)
    mask[list(cells)] = True
    return mask


def sources(state: OperationalState) -> list[Site]:
    """They show as ruined once they have ended for good."""
    return [
        Site(
            depot.id,
            state.grid.hex(depot.cell),
            "crate",
            "Supply source",
            depot.rules.country or state.sides[depot.side],
            state.now.stores[depot.id] < 0,
        )
        for depot in state.depots
    ]


def strongpoints(state: OperationalState) -> list[Site]:
    return [
        Site(
            fort.marker,
            state.grid.hex(cell),
            "fort",
            titled(fort.kind.table),
            state.sides[fort.side],
            note=f"{counted(fort.steps, 'step')}, strength {fort.strength}",
            figure=str(fort.steps),
        )
        for cell, fort in state.forts.items()
    ]


def obstacles(state: OperationalState) -> list[Site]:
    marks = state.marks
    hex = state.grid.hex
    mines = (
        Site("", hex(cell), "mines", "Minefield", state.sides[side], note=f"Value {value}", figure=str(value))
        for cell, (side, value) in marks.mines.items()
    )
    pickets = (
        Site("", hex(cell), "picket", "Detachment", state.sides[side], note=f"Until turn {turn}")
        for cell, (side, turn) in marks.detachments.items()
    )
    return [*mines, *pickets]


def interdiction(state: OperationalState) -> list[Site]:
    sites = []
    for country, kind, cell in state.now.placed:
        if kind in ("air", "partisans", "shelling"):
            name = assets.TITLES.get(kind, "Artillery interdiction")
            sites.append(
                Site(
                    "",
                    state.grid.hex(cell),
                    "aircraft" if kind == "air" else "partisan" if kind == "partisans" else "cross",
                    name,
                    country,
                )
            )
    return sites


def _supply(state: OperationalState, country: str) -> Shading:
    flags = np.zeros(state.grid.size, np.int8)
    flags[list(state.supply.get(country, {}))] = list(state.supply.get(country, {}).values())
    areas = (
        Area("Supplied, with replacements", flags & supply.REPLACEMENTS > 0, "best"),
        Area("Supplied", flags & (supply.SUPPLIED | supply.REPLACEMENTS) == supply.SUPPLIED, "fair"),
        Area("Not supplied", (flags == 0) & state.terrain.land, "dark"),
    )
    fed = np.flatnonzero(flags & (supply.BY_TRUCK | supply.BY_STRONGPOINT)).tolist()
    return Shading(
        areas, {state.grid.hex(cell): ("T" if flags[cell] & supply.BY_TRUCK else "S", "plain") for cell in fed}
    )


def shown_penalties(intel: Intelligence) -> tuple[Ints, Mask]:
    """In OPs, with the cells for which the seat may know them: under hidden units, its own and those that it sees."""
    state = intel.state
    side = intel.side
    halves = entry_penalties.tolls(state, side, as_known=not intel.umpire)
    known: Mask = state.terrain.land & (halves < BARRED) & (not intel.neutral)
    if state.armies[1 - side].hidden and not intel.umpire:
        cells = np.flatnonzero(known & (state.owners != side))
        known[cells] = exposure.levels(state, side, cells.tolist(), [True] * len(cells))
    return halves // 2, known


def _penalties(intel: Intelligence) -> Shading:
    penalties, known = shown_penalties(intel)
    cells = np.flatnonzero(known & (penalties > 0))[:20_000]
    pairs = zip(cells.tolist(), penalties[cells].tolist(), strict=True)
    return Shading(
        figures={
            intel.state.grid.hex(cell): (str(ops), "bad" if ops > 6 else "poor" if ops > 4 else "fair")
            for cell, ops in pairs
        }
    )


def _truck(intel: Intelligence, regiment: Regiment, overlay: str) -> Shading:
    """All of it is as things stand now, and as far as the side can tell."""
    state = intel.state
    truck = regiment.kind.truck
    if truck is None or regiment.afloat:
        return Shading()
    penalties = entry_penalties.supply_tolls(state, regiment.side, as_known=not intel.umpire)

    def burst(weather: Weather, level: int) -> Mask:
        own = supply.Burst(regiment.cell, truck.burst, supply.burst_ops(truck, weather, level), False)
        return _mask(state, supply.spread(state, penalties, [own] * bool(level)))

    if weather := next((one for one in WEATHERS if overlay == f"bursts_{one}"), None):
        rings = [burst(weather, level) for level in range(4)]
        return Shading(
            tuple(
                Area(f"{titled(LEVELS[level])} burst", rings[level] & ~rings[level - 1], tone)
                for level, tone in _TONES.items()
            )
        )
    traces, feeds = supply.trace_trucks(state, regiment.country, regiment.side, penalties)
    if overlay == "truck":
        level = traces[regiment].level or supply.MINIMUM * bool(regiment.crates)
        name = f"Likely next turn: {LEVELS[level]} burst" + ", from a crate" * (level > traces[regiment].level)
        return Shading(
            (Area(name, burst(state.now.coming, level), _TONES.get(level, "bad")),),
            paths=(tuple(map(state.grid.hex, traces[regiment].route)),),
        )
    most = supply.allowance(state, regiment.country, truck)
    tracer = supply.Tracer(
        state, penalties, supply.feeds(state, regiment.country) if truck.transfer else feeds, truck.trace, most
    )
    levels = {cell: tracer.trace(cell, most, truck.maximum_under, truck.reduced_under).level for cell in tracer.cells}
    places = {level: _mask(state, (cell for cell, own in levels.items() if own == level)) for level in _TONES}
    return Shading(
        tuple(Area(f"{titled(LEVELS[level])} burst from here", places[level], tone) for level, tone in _TONES.items())
    )


def _destroyed(state: OperationalState) -> list[Site]:
    lost = (regiment for regiment in state.regiments.values() if regiment.state == "lost")
    return [
        Site(
            "",
            state.grid.hex(regiment.cell),
            "cross",
            "Destroyed",
            regiment.country,
            note=state.scenario.units[regiment.id].title,
        )
        for regiment in lost
    ]


_SITES: dict[str, Callable[[OperationalState], list[Site]]] = {
    "strongpoints": strongpoints,
    "mines": obstacles,
    "destroyed": _destroyed,
}


def shading(intel: Intelligence, overlay: str, unit: str, country: str) -> Shading:
    state = intel.state
    regiment = intel.friend(unit)
    if overlay in _SITES:
        return Shading(sites=tuple(_SITES[overlay](state)))
    if overlay == "front":
        contested = _mask(state, state.contested)
        return Shading(
            (Area("Contested", contested, "fair"),) * bool(state.contested),
            front=(state.owners == 0, (state.owners != 0) & state.terrain.land),
        )
    if overlay == "supply":
        return _supply(state, intel.country(regiment.country if regiment else country))
    if overlay == "penalties":
        return _penalties(intel)
    if overlay == "range" and regiment and regiment.kind.guns:
        return Shading(
            (
                Area(
                    "In range",
                    _mask(state, state.terrain.within(regiment.cell, regiment.kind.guns.range)[0].tolist()),
                    "plain",
                ),
            )
        )
    return _truck(intel, regiment, overlay) if regiment and overlay != "range" else Shading()
