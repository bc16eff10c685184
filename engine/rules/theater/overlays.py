"""What can be drawn over the map."""

import numpy as np

from engine.grid.hexes import Hex
from engine.play.overlays import Area, Overlay, Shading, Site
from engine.rules.theater import spotting
from engine.rules.theater.declared import REGIONS
from engine.rules.theater.divisions import NEUTRAL
from engine.rules.theater.intelligence import Intelligence
from engine.rules.theater.war import War

OVERLAYS = {
    "front": Overlay("Front line", "L", "wall", on=True, in_deploy=True),
    "ownership": Overlay("Who owns each hex", "Y", "flag-outline", in_deploy=True),
    "supply": Overlay("Supply nets", "U", "truck-outline", in_deploy=True),
    "recce": Overlay("Regions of air recce", "G", in_deploy=True),
    "plots": Overlay("Plots and the landing hex", "X", "arrow-top-right-thick", on=True),
    "corps": Overlay("The selected unit's corps", on=True),
}


def sites(war: War) -> list[Site]:
    hex, names = war.grid.hex, war.scenario.countries
    cities = (
        Site(
            one.marker,
            hex(one.cell),
            "star",
            "Key city",
            one.country,
            war.owners[one.cell] == 1 - war.now.alignments[one.country],
            f"{one.morale} of the morale of {names[one.country].title}",
        )
        for one in war.cities
    )
    sources = (
        Site(id, hex(cell), "crate", "Supply source", [*war.sides, None][side])
        for id, (cell, side) in war.sources.items()
    )
    routes = (
        Site(one.marker, hex(one.start), "ferry", "Route", note=f"To {war.scenario.board.number(hex(one.end))}")
        for one in war.crossings
    )
    return [*cities, *sources, *routes]


def _plots(intel: Intelligence) -> Shading:
    war, hex = intel.war, intel.war.grid.hex
    arrows = tuple((war.sides[one.side], tuple(map(hex, (one.cell, *one.plot)))) for one in intel.known if one.plot)
    landings = ((side, war.now.special[side]) for side in intel.sides if war.now.special[side].get("at"))
    targets = (
        Site(
            "",
            Hex(*order["at"]),
            "aircraft",
            "Landing hex",
            war.sides[side],
            note=war.scenario.units[order["reserve"]].title,
        )
        for side, order in landings
    )
    return Shading(arrows=arrows, sites=tuple(targets))


def shading(intel: Intelligence, overlay: str, unit: str) -> Shading:
    war, land = intel.war, intel.war.terrain.land
    sides = [war.scenario.sides[id] for id in war.sides]
    match overlay:
        case "front":
            ferries = tuple((war.grid.hex(one.start), war.grid.hex(one.end)) for one in war.crossings[::2])
            return Shading(front=(war.owners == 0, war.owners == 1), paths=ferries)
        case "ownership":
            areas = (Area(one.title, war.owners == side, one.colour) for side, one in enumerate(sides))
            return Shading(
                (*areas, *[Area("Neutral", land & (war.owners == NEUTRAL), "plain")] * bool(war.neutral_cells))
            )
        case "supply":
            nets = (Area(f"Supplied for {one.title}", war.nets[side], one.colour) for side, one in enumerate(sides))
            return Shading((*nets, Area("Not supplied", land & ~war.nets.any(axis=0), "dark")))
        case "recce":
            return Shading(
                tuple(
                    Area(f"{name.capitalize()} recce", spotting.region(war, intel.side, name), tone)
                    for name, tone in zip(REGIONS, ("best", "fair", "bad"), strict=True)
                )
            )
        case "plots":
            return _plots(intel)
    if (division := intel.friend(unit)) is None:
        return Shading()
    cells = [one.cell for one in intel.known if one.corps == division.corps]
    return Shading(
        (Area(war.scenario.formations[division.corps].title, np.isin(np.arange(war.grid.size), cells), "plain"),)
    )
