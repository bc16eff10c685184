"""What a trigger's effects do to units, morale, supply and the weather."""

from collections.abc import Iterator

from engine.model.triggers import Effect, Shift
from engine.play.events import Event
from engine.play.kernel.shifts import in_steps
from engine.play.triggers import concerned
from engine.rules.skirmish.mechanics import movement, objectives, reinforcements, repairs, spotting, weather
from engine.rules.skirmish.schema.events import MoraleFacts, PlaceFacts, SupplyFacts
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.state.vehicles import Vehicle


def _shifted(state: SkirmishState, shift: Shift) -> list[Vehicle]:
    """The units of the formation that a shift names, or else of its side."""
    if shift.formation is None:
        return state.armies[shift.side]
    named = {unit.id for unit in state.scenario.units_under(shift.formation)}
    return [vehicle for vehicle in state.armies[shift.side] if vehicle.id in named]


def _shift_morale(state: SkirmishState, shift: Shift) -> Iterator[Event]:
    change = in_steps(shift, state.settings.morale.most)
    for country in dict.fromkeys(vehicle.country for vehicle in _shifted(state, shift)):
        state.shift_morale(country, change)
        yield state.dispatch("morale", country, MoraleFacts(country=country, change=change))


def _shift_supply(state: SkirmishState, shift: Shift) -> Iterator[Event]:
    """Change the moves that some divisions get each day. The scale is the best that they can roll."""
    change = in_steps(shift, state.settings.moves.base + state.settings.moves.die)
    countries = {vehicle.division: vehicle.country for vehicle in _shifted(state, shift)}
    for division, country in countries.items():
        state.supply[division] = state.supply.get(division, 0) + change
        yield state.dispatch("supply", country, SupplyFacts(division=division, change=change))


def carry_out(state: SkirmishState, effect: Effect) -> Iterator[Event]:
    """Carry out this ruleset's part of an effect."""
    vehicles = [state.vehicles[unit.id] for unit in concerned(state.scenario, effect) if unit.id in state.vehicles]
    if effect.release:
        waiting = [vehicle.id for vehicle in vehicles if vehicle.status == "waiting"]
        state.released += [id for id in waiting if id not in state.released]
    elif effect.withdraw:
        for vehicle in vehicles:
            if vehicle.status not in ("gone", "lost"):
                yield reinforcements.withdraw(state, vehicle)
    elif effect.morale:
        yield from _shift_morale(state, effect.morale)
    elif effect.supply:
        yield from _shift_supply(state, effect.supply)
    elif effect.weather:
        yield weather.change(state, effect.weather.to)


def clear_closed_ground(state: SkirmishState, cells: list[int]) -> Iterator[Event]:
    """Move each unit whose cell has become impassable to the nearest free one. With none, it is lost."""
    for cell in cells:
        vehicle = state.occupants.get(cell)
        if vehicle is None or vehicle.status != "active" or state.ground.passable[cell]:
            continue
        free = movement.nearest_free(state, cell)
        if not free:
            yield from repairs.write_off(state, vehicle, "destroyed")
            continue
        state.put(vehicle, free[0])
        path = [state.coordinates(cell), state.coordinates(vehicle.cell)]
        yield state.unit_event("displace", vehicle, PlaceFacts(unit=vehicle.id, path=path))
        yield from objectives.enter(state, vehicle, [vehicle.cell])
    yield from spotting.look_around(state)
