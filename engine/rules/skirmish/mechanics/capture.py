"""Capturing headquarters, and the end of the war."""

from collections.abc import Iterator

from engine.model.words import counted
from engine.play.events import Event
from engine.play.referee import Outcome
from engine.rules.skirmish.mechanics import objectives
from engine.rules.skirmish.mechanics.repairs import write_off
from engine.rules.skirmish.schema.events import CaptureFacts, Deed
from engine.rules.skirmish.schema.record_fields import DEPOT, YARD
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.state.vehicles import Vehicle

_EXPLOSIONS = 3


def besieged(state: SkirmishState, vehicle: Vehicle) -> str | None:
    """The country on whose headquarters a unit stands, if it does and that has yet to be captured."""
    headquarters = state.headquarters_at(vehicle.cell)
    if headquarters is None or headquarters.owner in state.captured:
        return None
    return headquarters.owner


def refusal(state: SkirmishState, vehicle: Vehicle) -> str | None:
    """Why a unit cannot capture a headquarters where it stands."""
    if besieged(state, vehicle) is None:
        return "It is not on an enemy headquarters that still stands."
    days_to_wait = vehicle.day + state.settings.hq_occupation - state.turn
    if days_to_wait > 0:
        return f"It must hold the headquarters for {counted(days_to_wait, 'more day')} first."
    return None


def capture(state: SkirmishState, vehicle: Vehicle) -> Iterator[Event]:
    """Capture the headquarters under a unit. Whatever is in that country's depots, or its alliance's yard, is lost."""
    country = besieged(state, vehicle)
    assert country is not None
    state.now.announced.remove(vehicle.id)
    state.captured[country] = vehicle.country
    state.shift_morale(vehicle.country, state.settings.morale.capture)
    state.shift_morale(country, -state.settings.morale.capture)
    state.record(Deed(at=state.coordinates(vehicle.cell), countries=[vehicle.country, country]))
    facts = CaptureFacts(unit=vehicle.id, country=country, at=state.coordinates(vehicle.cell), kills=_EXPLOSIONS)
    yield state.unit_event("capture", vehicle, facts)
    yield from objectives.take(state, vehicle, [vehicle.cell])
    depots = state.territories.of_kind(DEPOT, country)
    yards = state.territories.of_kind(YARD, state.territories.at_war[country])
    for installation in depots + yards:
        if installation.cell in state.occupants:
            yield from write_off(state, state.occupants[installation.cell], "captured")
    if state.settings.surrender:
        for beaten in state.vehicles.values():
            if beaten.country == country and beaten.status not in ("gone", "lost"):
                yield from write_off(state, beaten, "surrendered")


def end_if_decided(state: SkirmishState) -> None:
    """End the war if a side has lost every headquarters, or has no unit on the map or to come.

    The first outweighs any ending that a trigger has just given. A side whose last units left by their exits has not
    lost by that, and the goals decide.
    """
    fallen = [side for side in state.sides if state.captured.keys() >= set(state.territories.members(side))]
    empty = [side for side in (0, 1) if not state.has_units(side)]
    if fallen and len(empty) < len(state.sides):
        state.end(f"No headquarters is left to {state.scenario.sides[fallen[0]].title}.", state.enemy_of(fallen[0]))
    elif empty and not state.ending:
        state.end(state.why_empty(empty), state.winner(None))


def outcome(state: SkirmishState) -> Outcome:
    return state.outcome(
        state.victor,
        "Victory" if state.victor else "Draw",
        losses=[state.firepower_lost[side] for side in state.sides],
        sources=[state.points(side) for side in state.sides],
    )
