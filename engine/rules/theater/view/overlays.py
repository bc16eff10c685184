"""What can be drawn over the map."""

import numpy as np

from engine.model.words import counted
from engine.play.overlays import Area, Overlay, Shading, Site, Tone
from engine.rules.theater.mechanics import spotting
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.schema.record_fields import REGIONS
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import SIDES, enemy_of

OVERLAYS = {
    "front": Overlay("Front line", "L", "wall", on=True, in_deploy=True, in_overview=True),
    "ownership": Overlay("Who owns each hex", "Y", "flag-outline", in_deploy=True),
    "supply": Overlay("Supply nets", "U", "truck-outline", in_deploy=True),
    "recce": Overlay("Regions of air recce", "G", in_deploy=True),
    "plots": Overlay("Plots and the landing hex", "X", "arrow-top-right-thick", on=True),
    "corps": Overlay("The selected unit's corps", on=True),
}
_REGION_TONES: tuple[Tone, ...] = "best", "fair", "bad"


def sites(state: TheaterState) -> list[Site]:
    """The key cities, the supply sources, and both ends of each route."""
    hex = state.grid.hex
    found = []
    for city in state.cities:
        lost = bool(state.owners[city.cell] == enemy_of(state.now.alignments[city.country]))
        note = f"{city.morale} of the morale of {state.scenario.countries[city.country].title}"
        found.append(Site(city.marker, hex(city.cell), "star", "Key city", city.country, ruined=lost, note=note))
    for source in state.sources:
        found.append(Site(source.marker, hex(source.cell), "crate", "Supply source", state.side_id(source.side)))
    for route in state.crossings:
        note = f"To {state.scenario.board.number(hex(route.end))}"
        found.append(Site(route.marker, hex(route.start), "ferry", "Route", note=note))
    return found


def minefields(state: TheaterState, knowledge: TheaterKnowledge) -> list[Site]:
    """The hidden minefields that a seat knows of."""
    found = []
    for minefield in knowledge.minefields():
        side = state.scenario.sides[state.sides[minefield.side]]
        if minefield in state.now.mines_found:
            note = f"Laid by {side.title}; its enemy pays {counted(state.settings.works.obstacle, 'MP')} more"
        else:
            note = f"Laid by {side.title}, and still hidden"
        found.append(Site("", state.grid.hex(minefield.cell), "mines", "Minefield", side.id, note=note))
    return found


def _front(state: TheaterState) -> Shading:
    # Each route is listed there and back, and needs only one line.
    routes = tuple((state.grid.hex(route.start), state.grid.hex(route.end)) for route in state.crossings[::2])
    return Shading(front=(state.owners == 0, state.owners == 1), paths=routes)


def _ownership(state: TheaterState) -> Shading:
    areas = []
    for side in SIDES:
        record = state.scenario.sides[state.sides[side]]
        areas.append(Area(record.title, state.owners == side, record.colour))
    if state.neutral_ground.any():
        areas.append(Area("Neutral", state.neutral_ground, "plain"))
    return Shading(tuple(areas))


def _supply(state: TheaterState) -> Shading:
    areas = []
    for side in SIDES:
        record = state.scenario.sides[state.sides[side]]
        areas.append(Area(f"Supplied for {record.title}", state.supply_nets[side], record.colour))
    areas.append(Area("Not supplied", state.terrain.land & ~state.supply_nets.any(axis=0), "dark"))
    return Shading(tuple(areas))


def _recce(state: TheaterState, side: int) -> Shading:
    areas = [
        Area(f"{name.capitalize()} recce", spotting.recce_region(state, side, name), tone)
        for name, tone in zip(REGIONS, _REGION_TONES, strict=True)
    ]
    return Shading(tuple(areas))


def _plots(state: TheaterState, knowledge: TheaterKnowledge) -> Shading:
    arrows = []
    for division in knowledge.known_units:
        if division.plot:
            path = tuple(map(state.grid.hex, (division.cell, *division.plot)))
            arrows.append((state.sides[division.side], path))
    landings = []
    for side in knowledge.known_sides:
        order = state.special_order(side)
        if order.reserve is not None and order.at:
            name = state.scenario.units[order.reserve].title
            landings.append(Site("", order.at, "aircraft", "Landing hex", state.sides[side], note=name))
    return Shading(arrows=tuple(arrows), sites=tuple(landings))


def _corps(state: TheaterState, knowledge: TheaterKnowledge, unit: str) -> Shading:
    selected = knowledge.friend(unit)
    if selected is None:
        return Shading()
    cells = np.zeros(state.grid.size, bool)
    cells[[division.cell for division in knowledge.known_units if division.corps == selected.corps]] = True
    return Shading((Area(state.scenario.formations[selected.corps].title, cells, "plain"),))


def shading(state: TheaterState, knowledge: TheaterKnowledge, overlay: str, unit: str) -> Shading:
    """One of the `OVERLAYS`, as a seat knows it, with a unit selected or none."""
    match overlay:
        case "front":
            return _front(state)
        case "ownership":
            return _ownership(state)
        case "supply":
            return _supply(state)
        case "recce":
            return _recce(state, knowledge.side)
        case "plots":
            return _plots(state, knowledge)
        case _:
            return _corps(state, knowledge, unit)
