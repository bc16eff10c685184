"""The things that stand on the ground, as the map shows them. Both sides see all but hidden minefields."""

from engine.model.words import counted, titled
from engine.play.overlays import Emblem, Site
from engine.rules.operational.mechanics.knowledge import OperationalKnowledge
from engine.rules.operational.mechanics.sources import awaits_trigger, is_closed_by_trigger
from engine.rules.operational.schema.orders import ASSET_TITLES
from engine.rules.operational.state.dispositions import Depot
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.turn_state import ENDED_FOR_GOOD
from engine.rules.operational.state.units import Fort
from engine.rules.operational.view import unit_text

_INTERDICTION: dict[str, tuple[Emblem, str]] = {
    "air": ("aircraft", ASSET_TITLES["air"]),
    "partisans": ("partisan", ASSET_TITLES["partisans"]),
    "shelling": ("cross", "Artillery interdiction"),
}
"""The emblem and the title of each kind."""


def fort_strength(fort: Fort) -> str:
    return f"{counted(fort.steps, 'step')}, strength {fort.strength}"


def source_status(state: OperationalState, depot: Depot) -> str:
    """Whether a supply source is working and, if not, what it is waiting for. Only its own side may know."""
    now = state.now
    if depot.id in now.working_depots:
        return "working"
    if is_closed_by_trigger(state, depot):
        return "shut for good"
    if state.turn < depot.rules.first:
        return f"not working until {unit_text.turn_text(state, depot.rules.first)}"
    if depot.id in now.repairs_left and state.owners[depot.cell] != 1 - depot.side:
        opening_turn = _next_upkeep(state, depot.side) + now.repairs_left[depot.id] - 1
        return f"under repair until {unit_text.turn_text(state, opening_turn)}"
    return "not yet open" if awaits_trigger(state, depot) else "not working"


def _sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def _next_upkeep(state: OperationalState, side: int) -> int:
    """The turn in which a side's next turn begins."""
    is_yet_to_play = state.now.awaits_answers or (state.now.side == state.first_side and side != state.first_side)
    return state.turn if is_yet_to_play else state.turn + 1


def sources(state: OperationalState, knowledge: OperationalKnowledge) -> list[Site]:
    """The supply sources, which show as ruined once they have ended for good."""
    sites = []
    for depot in state.depots:
        is_friendly = knowledge.is_friend(depot.side)
        has_ended = state.now.depot_stocks[depot.id] == ENDED_FOR_GOOD
        site = Site(
            id=depot.id,
            at=state.grid.hex(depot.cell),
            emblem="crate",
            kind="Supply source",
            owner=depot.rules.country or state.sides[depot.side],
            ruined=has_ended or (is_friendly and is_closed_by_trigger(state, depot)),
            note=_sentence_case(source_status(state, depot)) if is_friendly else "",
        )
        sites.append(site)
    return sites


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


def obstacles(state: OperationalState, knowledge: OperationalKnowledge) -> list[Site]:
    """The minefields that a seat knows of, and the detachments."""
    grid = state.grid
    minefields = [
        Site("", grid.hex(cell), "mines", "Minefield", state.sides[side], note=f"Value {value}", figure=str(value))
        for cell, (side, value) in state.marks.mines.items()
    ]
    detachments = [
        Site("", grid.hex(cell), "picket", "Detachment", state.sides[side], note=f"Until turn {removal_turn}")
        for cell, (side, removal_turn) in state.marks.detachments.items()
    ]
    hidden_minefields = [
        Site("", grid.hex(cell), "mines", "Hidden minefield", state.sides[side], note="The enemy has not found it")
        for side, cell in knowledge.hidden_mines()
    ]
    return minefields + hidden_minefields + detachments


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
