"""What can be drawn over the map."""

from collections.abc import Callable, Iterable

import numpy as np

from engine.grid.hexes import Ints, Mask
from engine.model.words import counted, titled
from engine.play.overlays import Area, Overlay, Shading, Site, Tone
from engine.rules.operational import assets, exposure, supply, tolls
from engine.rules.operational.battle import Battle
from engine.rules.operational.definitions import LEVELS
from engine.rules.operational.intelligence import Intelligence
from engine.rules.operational.regiments import Regiment
from engine.rules.operational.routes import BARRED
from engine.rules.operational.schedules import WEATHERS, Weather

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


def _mask(battle: Battle, cells: Iterable[int]) -> Mask:
    mask = np.zeros(battle.grid.size, bool)
    mask[list(cells)] = True
    return mask


def sources(battle: Battle) -> list[Site]:
    """They show as ruined once they have ended for good."""
    return [
        Site(
            one.id,
            battle.grid.hex(one.cell),
            "crate",
            "Supply source",
            one.rules.country or battle.sides[one.side],
            battle.now.stores[one.id] < 0,
        )
        for one in battle.depots
    ]


def strongpoints(battle: Battle) -> list[Site]:
    return [
        Site(
            fort.marker,
            battle.grid.hex(cell),
            "fort",
            titled(fort.kind.table),
            battle.sides[fort.side],
            note=f"{counted(fort.steps, 'step')}, strength {fort.strength}",
            figure=str(fort.steps),
        )
        for cell, fort in battle.forts.items()
    ]


def obstacles(battle: Battle) -> list[Site]:
    marks, hex = battle.marks, battle.grid.hex
    mines = (
        Site("", hex(cell), "mines", "Minefield", battle.sides[side], note=f"Value {value}", figure=str(value))
        for cell, (side, value) in marks.mines.items()
    )
    pickets = (
        Site("", hex(cell), "picket", "Detachment", battle.sides[side], note=f"Until turn {turn}")
        for cell, (side, turn) in marks.detachments.items()
    )
    return [*mines, *pickets]


def interdiction(battle: Battle) -> list[Site]:
    sites = []
    for country, kind, cell in battle.now.placed:
        if kind in ("air", "partisans", "shelling"):
            name = assets.TITLES.get(kind, "Artillery interdiction")
            sites.append(
                Site(
                    "",
                    battle.grid.hex(cell),
                    "aircraft" if kind == "air" else "partisan" if kind == "partisans" else "cross",
                    name,
                    country,
                )
            )
    return sites


def _supply(battle: Battle, country: str) -> Shading:
    flags = np.zeros(battle.grid.size, np.int8)
    flags[list(battle.supply.get(country, {}))] = list(battle.supply.get(country, {}).values())
    areas = (
        Area("Supplied, with replacements", flags & supply.REPLACEMENTS > 0, "best"),
        Area("Supplied", flags & (supply.SUPPLIED | supply.REPLACEMENTS) == supply.SUPPLIED, "fair"),
        Area("Not supplied", (flags == 0) & battle.terrain.land, "dark"),
    )
    fed = np.flatnonzero(flags & (supply.BY_TRUCK | supply.BY_STRONGPOINT)).tolist()
    return Shading(
        areas, {battle.grid.hex(cell): ("T" if flags[cell] & supply.BY_TRUCK else "S", "plain") for cell in fed}
    )


def shown_penalties(intel: Intelligence) -> tuple[Ints, Mask]:
    """In OPs, with the cells for which the seat may know them: under hidden units, its own and those that it sees."""
    battle, side = intel.battle, intel.side
    halves = tolls.tolls(battle, side, as_known=not intel.umpire)
    known: Mask = battle.terrain.land & (halves < BARRED) & (not intel.neutral)
    if battle.armies[1 - side].hidden and not intel.umpire:
        cells = np.flatnonzero(known & (battle.owners != side))
        known[cells] = exposure.levels(battle, side, cells.tolist(), [True] * len(cells))
    return halves // 2, known


def _penalties(intel: Intelligence) -> Shading:
    penalties, known = shown_penalties(intel)
    cells = np.flatnonzero(known & (penalties > 0))[:20_000]
    pairs = zip(cells.tolist(), penalties[cells].tolist(), strict=True)
    return Shading(
        figures={
            intel.battle.grid.hex(cell): (str(ops), "bad" if ops > 6 else "poor" if ops > 4 else "fair")
            for cell, ops in pairs
        }
    )


def _truck(intel: Intelligence, regiment: Regiment, overlay: str) -> Shading:
    """All of it is as things stand now, and as far as the side can tell."""
    battle, truck = intel.battle, regiment.kind.truck
    if truck is None or regiment.afloat:
        return Shading()
    penalties = tolls.supply_tolls(battle, regiment.side, as_known=not intel.umpire)

    def burst(weather: Weather, level: int) -> Mask:
        own = supply.Burst(regiment.cell, truck.burst, supply.burst_ops(truck, weather, level), False)
        return _mask(battle, supply.spread(battle, penalties, [own] * bool(level)))

    if weather := next((one for one in WEATHERS if overlay == f"bursts_{one}"), None):
        rings = [burst(weather, level) for level in range(4)]
        return Shading(
            tuple(
                Area(f"{titled(LEVELS[level])} burst", rings[level] & ~rings[level - 1], tone)
                for level, tone in _TONES.items()
            )
        )
    traces, feeds = supply.trace_trucks(battle, regiment.country, regiment.side, penalties)
    if overlay == "truck":
        level = traces[regiment].level or supply.MINIMUM * bool(regiment.crates)
        name = f"Likely next turn: {LEVELS[level]} burst" + ", from a crate" * (level > traces[regiment].level)
        return Shading(
            (Area(name, burst(battle.now.coming, level), _TONES.get(level, "bad")),),
            paths=(tuple(map(battle.grid.hex, traces[regiment].route)),),
        )
    most = supply.allowance(battle, regiment.country, truck)
    tracer = supply.Tracer(
        battle, penalties, supply.feeds(battle, regiment.country) if truck.transfer else feeds, truck.trace, most
    )
    levels = {cell: tracer.trace(cell, most, truck.maximum_under, truck.reduced_under).level for cell in tracer.cells}
    places = {level: _mask(battle, (cell for cell, own in levels.items() if own == level)) for level in _TONES}
    return Shading(
        tuple(Area(f"{titled(LEVELS[level])} burst from here", places[level], tone) for level, tone in _TONES.items())
    )


def _destroyed(battle: Battle) -> list[Site]:
    lost = (one for one in battle.regiments.values() if one.state == "lost")
    return [
        Site("", battle.grid.hex(one.cell), "cross", "Destroyed", one.country, note=battle.scenario.units[one.id].title)
        for one in lost
    ]


_SITES: dict[str, Callable[[Battle], list[Site]]] = {
    "strongpoints": strongpoints,
    "mines": obstacles,
    "destroyed": _destroyed,
}


def shading(intel: Intelligence, overlay: str, unit: str, country: str) -> Shading:
    battle, regiment = intel.battle, intel.friend(unit)
    if overlay in _SITES:
        return Shading(sites=tuple(_SITES[overlay](battle)))
    if overlay == "front":
        contested = _mask(battle, battle.contested)
        return Shading(
            (Area("Contested", contested, "fair"),) * bool(battle.contested),
            front=(battle.owners == 0, (battle.owners != 0) & battle.terrain.land),
        )
    if overlay == "supply":
        return _supply(battle, intel.country(regiment.country if regiment else country))
    if overlay == "penalties":
        return _penalties(intel)
    if overlay == "range" and regiment and regiment.kind.guns:
        return Shading(
            (
                Area(
                    "In range",
                    _mask(battle, battle.terrain.within(regiment.cell, regiment.kind.guns.range)[0].tolist()),
                    "plain",
                ),
            )
        )
    return _truck(intel, regiment, overlay) if regiment and overlay != "range" else Shading()
