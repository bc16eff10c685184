"""Units that come onto the map during a game, and those that leave it."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.play.kernel.leaving import record_exit
from engine.rules.skirmish.mechanics import movement, objectives, spotting
from engine.rules.skirmish.schema.events import UnitAtFacts, WithdrawFacts
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.state.vehicles import Vehicle


def is_due(state: SkirmishState, vehicle: Vehicle) -> bool:
    """Whether a reinforcement's day has come, or a trigger has released it."""
    head = state.scenario.arriving_with(vehicle.formation)
    day = head.arrival.turn if head and head.arrival else None
    return vehicle.id in state.released or (day is not None and day <= state.turn)


def arrive(state: SkirmishState) -> Iterator[Event]:
    """Bring on the units of the turn that are due, in their entry hex and then the nearest free ones."""
    for vehicle in state.in_turn():
        if vehicle.status != "waiting" or not is_due(state, vehicle):
            continue
        entry = state.special.arrivals.entry(vehicle.formation)
        free = movement.nearest_free(state, state.grid.cell(entry)) if entry else []
        if free:
            cell = free[0]
            state.put(vehicle, cell)
            state.entered.add(cell)
            yield state.unit_event("arrive", vehicle, UnitAtFacts(unit=vehicle.id, at=state.coordinates(cell)))
            yield from objectives.enter(state, vehicle, [cell])
    yield from spotting.look_around(state)


def leave_refusal(state: SkirmishState, vehicle: Vehicle) -> str | None:
    """Why a unit may not leave the map from where it stands."""
    if reason := state.special.fixed.refusal(vehicle.formation):
        return reason
    if reason := state.exits.refusal(vehicle.id, vehicle.cell, state.turn):
        return reason
    headquarters = state.headquarters_at(vehicle.cell)
    is_garrison = headquarters is not None and headquarters.owner in state.captured
    if is_garrison or movement.deserted_headquarters(state) is not None:
        return "A captured headquarters must hold a unit."
    return None


def leave(state: SkirmishState, vehicle: Vehicle) -> Iterator[Event]:
    """Take a unit off by an exit. Everybody sees it go, and what it was."""
    event = record_exit(state, vehicle, state.type_of(vehicle).firepower)
    yield from spotting.expose(state, vehicle)
    vehicle.revealed = True
    state.put(vehicle, vehicle.cell, "gone")
    yield event


def withdraw(state: SkirmishState, vehicle: Vehicle) -> Event:
    """Take a unit out of the game for a trigger. The enemy is told only if he could see it."""
    was_seen = vehicle.is_on_map and not state.is_hidden(vehicle)
    state.put(vehicle, vehicle.cell, "gone")
    if vehicle.id in state.now.announced:
        state.now.announced.remove(vehicle.id)
    facts = WithdrawFacts(unit=vehicle.id)
    if was_seen:
        vehicle.revealed = True
        return state.public("withdraw", facts)
    return state.private("withdraw", facts, to=state.seats_with(vehicle.side))
