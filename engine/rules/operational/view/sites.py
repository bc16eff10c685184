"""The things that stand on the ground, as the map shows them. Both sides see them all."""

from engine.model.words import counted, titled
from engine.play.overlays import Emblem, Site
from engine.rules.operational.schema.orders import ASSET_TITLES
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.turn_state import ENDED_FOR_GOOD
from engine.rules.operational.state.units import Fort

_INTERDICTION: dict[str, tuple[Emblem, str]] = {
    "air": ("aircraft", ASSET_TITLES["air"]),
    "partisans": ("partisan", ASSET_TITLES["partisans"]),
    "shelling": ("cross", "Artillery interdiction"),
}
"""The emblem and the title of each kind."""


def fort_strength(fort: Fort) -> str:
    return f"{counted(fort.steps, 'step')}, strength {fort.strength}"


def sources(state: OperationalState) -> list[Site]:
    """The supply sources, which show as ruined once they have ended for good."""
    return [
        Site(
            id=depot.id,
            at=state.grid.hex(depot.cell),
            emblem="crate",
            kind="Supply source",
            owner=depot.rules.country or state.sides[depot.side],
            ruined=state.now.depot_stocks[depot.id] == ENDED_FOR_GOOD,
        )
        for depot in state.depots
    ]


def strongpoints(state: OperationalState) -> list[Site]:
    return [
        Site(
            id=fort.marker,
            at=state.grid.hex(cell),
            emblem="fort",
            kind=titled(fort.kind.table),
            owner=state.sides[fort.side],
            note=fort_strength(fort),
            figure=str(fort.steps),
        )
        for cell, fort in state.forts.items()
    ]


def obstacles(state: OperationalState) -> list[Site]:
    """The minefields and the detachments."""
    grid = state.grid
    minefields = [
        Site("", grid.hex(cell), "mines", "Minefield", state.sides[side], note=f"Value {value}", figure=str(value))
        for cell, (side, value) in state.marks.mines.items()
    ]
    detachments = [
        Site("", grid.hex(cell), "picket", "Detachment", state.sides[side], note=f"Until turn {removal_turn}")
        for cell, (side, removal_turn) in state.marks.detachments.items()
    ]
    return minefields + detachments


def interdiction(state: OperationalState) -> list[Site]:
    sites = []
    for placement in state.now.placed:
        if placement.kind in _INTERDICTION:
            emblem, title = _INTERDICTION[placement.kind]
            sites.append(Site("", state.grid.hex(placement.cell), emblem, title, placement.country))
    return sites


def destroyed_units(state: OperationalState) -> list[Site]:
    """Where each lost unit was destroyed."""
    return [
        Site(
            id="",
            at=state.grid.hex(regiment.cell),
            emblem="cross",
            kind="Destroyed",
            owner=regiment.country,
            note=state.scenario.units[regiment.id].title,
        )
        for regiment in state.regiments.values()
        if regiment.status == "lost"
    ]
