"""What can be drawn over the map."""

import numpy as np

from engine.grid.hexes import Hex
from engine.play.overlays import Area, Overlay, Shading, Site
from engine.rules.theater.mechanics import spotting
from engine.rules.theater.mechanics.knowledge import Intelligence
from engine.rules.theater.schema.record_fields import REGIONS
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import NEUTRAL

OVERLAYS = {
    "front": Overlay("Front line", "L", "wall", on=True, in_deploy=True),
    "ownership": Overlay("Who owns each hex", "Y", "flag-outline", in_deploy=True),
    "supply": Overlay("Supply nets", "U", "truck-outline", in_deploy=True),
    "recce": Overlay("Regions of air recce", "G", in_deploy=True),
    "plots": Overlay("Plots and the landing hex", "X", "arrow-top-right-thick", on=True),
    "corps": Overlay("The selected unit's corps", on=True),
}


def sites(state: TheaterState) -> list[Site]:
    hex = state.grid.hex
    names = state.scenario.countries
    cities = (
        Site(
            city.marker,
            hex(city.cell),
            "star",
            "Key city",
            city.country,
            state.owners[city.cell] == 1 - state.now.alignments[city.country],
            f"{city.morale} of the morale of {names[city.country].title}",
        )
        for city in state.cities
    )
    sources = (
        Site(id, hex(cell), "crate", "Supply source", [*state.sides, None][side])
        for id, (cell, side) in state.sources.items()
    )
    routes = (
        Site(
            crossing.marker,
            hex(crossing.start),
            "ferry",
            "Route",
            note=f"To {state.scenario.board.number(hex(crossing.end))}",
        )
        for crossing in state.crossings
    )
    return [*cities, *sources, *routes]


def _plots(intel: Intelligence) -> Shading:
    state = intel.state
    hex = intel.state.grid.hex
    arrows = tuple(
        (state.sides[division.side], tuple(map(hex, (division.cell, *division.plot))))
        for division in intel.known
        if division.plot
    )
    landings = ((side, state.now.special[side]) for side in intel.sides if state.now.special[side].get("at"))
    targets = (
        Site(
            "",
            Hex(*order["at"]),
            "aircraft",
            "Landing hex",
            state.sides[side],
            note=state.scenario.units[order["reserve"]].title,
        )
        for side, order in landings
    )
    return Shading(arrows=arrows, sites=tuple(targets))


def shading(intel: Intelligence, overlay: str, unit: str) -> Shading:
    state = intel.state
    land = intel.state.terrain.land
    sides = [state.scenario.sides[id] for id in state.sides]
    match overlay:
        case "front":
            ferries = tuple(
                (state.grid.hex(crossing.start), state.grid.hex(crossing.end)) for crossing in state.crossings[::2]
            )
            return Shading(front=(state.owners == 0, state.owners == 1), paths=ferries)
        case "ownership":
            areas = (Area(one.title, state.owners == side, one.colour) for side, one in enumerate(sides))
            return Shading(
                (*areas, *[Area("Neutral", land & (state.owners == NEUTRAL), "plain")] * bool(state.neutral_cells))
            )
        case "supply":
            nets = (Area(f"Supplied for {one.title}", state.nets[side], one.colour) for side, one in enumerate(sides))
            return Shading((*nets, Area("Not supplied", land & ~state.nets.any(axis=0), "dark")))
        case "recce":
            return Shading(
                tuple(
                    Area(f"{name.capitalize()} recce", spotting.region(state, intel.side, name), tone)
                    for name, tone in zip(REGIONS, ("best", "fair", "bad"), strict=True)
                )
            )
        case "plots":
            return _plots(intel)
    if (division := intel.friend(unit)) is None:
        return Shading()
    cells = [one.cell for one in intel.known if one.corps == division.corps]
    return Shading(
        (Area(state.scenario.formations[division.corps].title, np.isin(np.arange(state.grid.size), cells), "plain"),)
    )
