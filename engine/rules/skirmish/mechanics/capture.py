"""Capturing headquarters, and the end of the war."""

from collections.abc import Iterator

from engine.model.words import counted
from engine.play.endings import nothing_left
from engine.play.events import Event
from engine.play.referee import Outcome
from engine.rules.skirmish.mechanics.repairs import write_off
from engine.rules.skirmish.schema.record_fields import DEPOT, YARD
from engine.rules.skirmish.state.game_state import SkirmishState, Vehicle


def refusal(state: SkirmishState, vehicle: Vehicle) -> str | None:
    post = state.headquarters_at(vehicle.cell)
    if post is None or post.owner in state.captured:
        return "It is not on an enemy headquarters that still stands."
    wait = vehicle.day + state.settings.hq_occupation - state.turn
    return f"It must hold the headquarters for {counted(wait, 'more day')} first." if wait > 0 else None


def capture(state: SkirmishState, vehicle: Vehicle) -> Iterator[Event]:
    """It always succeeds. Whatever is in the country's depots, or its alliance's yard, is lost with it."""
    country = state.territories.post_at[vehicle.cell].owner or ""
    territories = state.territories
    state.now.announced.remove(vehicle.id)
    state.captured[country] = vehicle.country
    state.shift_morale(vehicle.country, state.settings.morale.capture)
    state.shift_morale(country, -state.settings.morale.capture)
    state.deeds.append({"at": state.coordinates(vehicle.cell), "countries": [vehicle.country, country]})
    yield state.about("capture", vehicle, {"country": country, "at": state.coordinates(vehicle.cell), "kills": 3})
    for post in *territories.of_kind(DEPOT, country), *territories.of_kind(YARD, territories.at_war[country]):
        if post.cell in state.occupants:
            yield write_off(state, state.occupants[post.cell], "captured")


def decide(state: SkirmishState) -> None:
    """End the war if a side has lost every headquarters, or has no unit left that is active or recovering."""
    sides = state.scenario.sides
    fallen = [side for side in sides if state.captured.keys() >= set(state.territories.members(side))]
    spent = sides.keys() - {vehicle.side for vehicle in state.occupants.values()}
    if len(spent) == len(sides):
        state.end(nothing_left([side.title for side in sides.values()]))
    elif beaten := next(iter(fallen or spent), None):
        name = sides[beaten].title
        (victor,) = sides.keys() - {beaten}
        state.end(f"No headquarters is left to {name}." if fallen else nothing_left([name]), victor)


def outcome(state: SkirmishState) -> Outcome:
    return state.outcome(
        state.victor,
        "Victory" if state.victor else "Draw",
        losses=[state.firepower(side, "lost") for side in state.sides],
        sources=[state.sources(side) for side in state.sides],
    )
