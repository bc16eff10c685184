"""What can be drawn over the map."""

from collections.abc import Iterable

import numpy as np

from engine.grid.hexes import Ints, Mask
from engine.model.words import titled
from engine.play.overlays import Area, Overlay, Shading, Tone
from engine.rules.operational.mechanics import entry_penalties, supply
from engine.rules.operational.mechanics.knowledge import OperationalKnowledge
from engine.rules.operational.schema.definitions import BURST_LEVELS, Truck
from engine.rules.operational.schema.schedules import WEATHERS, Weather
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.routes import BARRED
from engine.rules.operational.state.sightings import HIDDEN
from engine.rules.operational.state.units import Regiment
from engine.rules.operational.view import sites

_BURST_OVERLAYS: dict[str, Weather] = {f"bursts_{weather}": weather for weather in WEATHERS}
OVERLAYS = {
    "front": Overlay("Front line", "L", "wall", on=True, in_deploy=True, in_overview=True),
    "supply": Overlay("Supply", "U", "truck-outline", in_deploy=True),
    "penalties": Overlay("OP penalties", "Y", "numeric-9-box-outline", in_deploy=True),
    "range": Overlay("Range of the selected artillery", "G", on=True),
    "truck": Overlay("Trace and likely area of the selected truck", on=True),
    "traces": Overlay("The selected truck's trace from every hex", "X"),
    **{id: Overlay(f"The selected truck's three bursts: {weather}") for id, weather in _BURST_OVERLAYS.items()},
    "strongpoints": Overlay("Strongpoints", on=True),
    "mines": Overlay("Mines and detachments", "M", on=True),
    "destroyed": Overlay("Destroyed units", "D"),
}
_SITE_OVERLAYS = {"strongpoints": sites.strongpoints, "destroyed": sites.destroyed_units}
_BURST_TONES: dict[int, Tone] = {supply.MINIMUM: "poor", supply.REDUCED: "fair", supply.MAXIMUM: "best"}
_MOST_FIGURES = 20_000
"""More would take too long to draw."""
_HIGH_PENALTY = 5
_SEVERE_PENALTY = 7


def _mask(state: OperationalState, cells: Iterable[int]) -> Mask:
    mask = np.zeros(state.grid.size, bool)
    mask[list(cells)] = True
    return mask


def _front(state: OperationalState, knowledge: OperationalKnowledge) -> Shading:
    first_side = (state.owners == 0) & state.terrain.land
    front = first_side, ~first_side & state.terrain.land
    if not knowledge.contested:
        return Shading(front=front)
    return Shading((Area("Contested", _mask(state, knowledge.contested), "fair"),), front=front)


def _supply(state: OperationalState, country: str) -> Shading:
    """A country's supplied hexes, with a letter on those that depend on a truck or a strongpoint."""
    supplied = state.supply.get(country, {})
    flags = np.zeros(state.grid.size, np.int8)
    flags[list(supplied)] = list(supplied.values())
    with_replacements = flags & supply.REPLACEMENTS > 0
    areas = (
        Area("Supplied, with replacements", with_replacements, "best"),
        Area("Supplied", (flags & supply.SUPPLIED > 0) & ~with_replacements, "fair"),
        Area("Not supplied", (flags == 0) & state.terrain.land, "dark"),
    )
    lettered = np.flatnonzero(flags & (supply.BY_TRUCK | supply.BY_STRONGPOINT)).tolist()
    return Shading(
        areas, {state.grid.hex(cell): ("T" if flags[cell] & supply.BY_TRUCK else "S", "plain") for cell in lettered}
    )


def shown_penalties(state: OperationalState, knowledge: OperationalKnowledge) -> tuple[Ints, Mask]:
    """Each cell's entry penalty in OPs, and the cells for which the seat may know it.

    Against a hidden enemy, those are its own cells and those that it sees.
    """
    side = knowledge.side
    half_ops = entry_penalties.for_movement(state, side, as_known=not knowledge.is_umpire)
    known: Mask = state.terrain.land & (half_ops < BARRED)
    if knowledge.is_neutral:
        known[:] = False
    elif state.is_hidden(1 - side) and not knowledge.is_umpire:
        in_sight = state.sightings(side).levels_everywhere(is_combat=True) != HIDDEN
        known &= (state.owners == side) | in_sight
    return half_ops // 2, known


def _penalty_tone(ops: int) -> Tone:
    if ops >= _SEVERE_PENALTY:
        return "bad"
    return "poor" if ops >= _HIGH_PENALTY else "fair"


def _penalties(state: OperationalState, knowledge: OperationalKnowledge) -> Shading:
    penalties, known = shown_penalties(state, knowledge)
    cells = np.flatnonzero(known & (penalties > 0))[:_MOST_FIGURES]
    by_cell = zip(cells.tolist(), penalties[cells].tolist(), strict=True)
    return Shading(figures={state.grid.hex(cell): (str(ops), _penalty_tone(ops)) for cell, ops in by_cell})


def _gun_range(state: OperationalState, regiment: Regiment) -> Shading:
    if regiment.kind.guns is None:
        return Shading()
    cells, _ = state.terrain.within(regiment.cell, regiment.kind.guns.range)
    return Shading((Area("In range", _mask(state, cells.tolist()), "plain"),))


class _TruckOverlays:
    """What one truck could supply, as things stand now and as far as its side can tell."""

    def __init__(self, state: OperationalState, regiment: Regiment, truck: Truck, as_known: bool) -> None:
        self._state = state
        self._regiment = regiment
        self._truck = truck
        self._penalties = entry_penalties.for_supply(state, regiment.side, as_known)

    def _burst(self, weather: Weather, level: int) -> Mask:
        if level == supply.NO_BURST:
            return _mask(self._state, ())
        ops = supply.burst_ops(self._truck, weather, level)
        burst = supply.Burst(self._regiment.cell, self._truck.burst, ops, replacements=False)
        return _mask(self._state, supply.spread(self._state, self._penalties, [burst]))

    def _traces(self) -> supply.TruckTraces:
        return supply.trace_trucks(self._state, self._regiment.country, self._regiment.side, self._penalties)

    def bursts(self, weather: Weather) -> Shading:
        """Its three bursts, each as the ring that it adds to the one before."""
        areas = []
        smaller = self._burst(weather, supply.NO_BURST)
        for level, tone in _BURST_TONES.items():
            burst = self._burst(weather, level)
            areas.append(Area(f"{titled(BURST_LEVELS[level])} burst", burst & ~smaller, tone))
            smaller = burst
        return Shading(tuple(areas))

    def next_turn(self) -> Shading:
        """Its trace, and the burst that this would give it next turn."""
        trace = self._traces().by_truck[self._regiment]
        level = supply.burst_level(self._regiment, trace)
        name = f"Likely next turn: {BURST_LEVELS[level]} burst"
        if level > trace.level:
            name += ", from a crate"
        area = Area(name, self._burst(self._state.now.next_weather, level), _BURST_TONES.get(level, "bad"))
        return Shading((area,), paths=(tuple(map(self._state.grid.hex, trace.route)),))

    def traces_from_everywhere(self) -> Shading:
        """The burst that it would make from each hex."""
        state = self._state
        truck = self._truck
        country = self._regiment.country
        feeds = supply.source_feeds(state, country) if truck.transfer else self._traces().feeds
        allowance = supply.trace_allowance(state, self._regiment, truck)
        tracer = supply.Tracer(state, self._penalties, feeds, truck.trace, allowance)
        levels = np.zeros(state.grid.size, np.int8)
        for cell in tracer.cells:
            levels[cell] = tracer.trace(cell, allowance, truck).level
        areas = [
            Area(f"{titled(BURST_LEVELS[level])} burst from here", levels == level, tone)
            for level, tone in _BURST_TONES.items()
        ]
        return Shading(tuple(areas))


def _truck(state: OperationalState, knowledge: OperationalKnowledge, regiment: Regiment, overlay: str) -> Shading:
    if regiment.kind.truck is None or regiment.afloat:
        return Shading()
    overlays = _TruckOverlays(state, regiment, regiment.kind.truck, as_known=not knowledge.is_umpire)
    if overlay in _BURST_OVERLAYS:
        return overlays.bursts(_BURST_OVERLAYS[overlay])
    return overlays.next_turn() if overlay == "truck" else overlays.traces_from_everywhere()


def _known_country(knowledge: OperationalKnowledge, wanted: str) -> str:
    """The country wanted, if the seat may know its affairs, or else the seat's own first."""
    friendly = knowledge.friendly_countries()
    if wanted in friendly:
        return wanted
    return friendly[0] if friendly else ""


def shading(state: OperationalState, knowledge: OperationalKnowledge, overlay: str, unit: str, country: str) -> Shading:
    """One of the `OVERLAYS`, for the selected unit, if any, and the country in hand."""
    if overlay in _SITE_OVERLAYS:
        return Shading(sites=tuple(_SITE_OVERLAYS[overlay](state)))
    if overlay == "front":
        return _front(state, knowledge)
    if overlay == "mines":
        return Shading(sites=tuple(sites.obstacles(state, knowledge)))
    if overlay == "penalties":
        return _penalties(state, knowledge)
    regiment = knowledge.friend(unit)
    if overlay == "supply":
        return _supply(state, _known_country(knowledge, regiment.country if regiment else country))
    if regiment is None:
        return Shading()
    if overlay == "range":
        return _gun_range(state, regiment)
    return _truck(state, knowledge, regiment, overlay)
