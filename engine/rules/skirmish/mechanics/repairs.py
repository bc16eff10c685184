"""Battle reports, repair and rebuilding."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.skirmish.mechanics.movement import nearest_free
from engine.rules.skirmish.schema.events import ConsentFacts, DestroyedFacts, LeaderFacts, RepairFacts, ReportFacts
from engine.rules.skirmish.schema.record_fields import DEPOT, YARD
from engine.rules.skirmish.state.game_state import Casualty, SkirmishState
from engine.rules.skirmish.state.territories import Installation
from engine.rules.skirmish.state.vehicles import Vehicle


def has_lost_yard(state: SkirmishState, side: str) -> bool:
    """Whether a side's yard has fallen with one of its headquarters, under that variant."""
    return state.settings.yard_falls and any(country in state.captured for country in state.territories.members(side))


def _would_take(state: SkirmishState, casualty: Casualty) -> list[Installation]:
    """The depots or yards that would take a unit if they were free."""
    vehicle = state.vehicles[casualty.unit]
    if vehicle.country in state.captured:
        return []
    if casualty.result == "damaged":
        return state.depots[vehicle.country]
    if casualty.result == "destroyed" and casualty.attacker and not has_lost_yard(state, vehicle.side):
        return state.territories.of_kind(YARD, vehicle.side)
    return []


def offers(state: SkirmishState, casualty: Casualty) -> list[Installation]:
    """The nearest of the free depots or yards that would take a unit."""
    grid = state.grid
    at = grid.hex(state.vehicles[casualty.unit].cell)
    free = [installation for installation in _would_take(state, casualty) if installation.cell not in state.occupants]
    distances = {installation: grid.distance(grid.hex(installation.cell), at) for installation in free}
    nearest = min(distances.values(), default=0)
    return [installation for installation in free if distances[installation] == nearest]


def send_reports(state: SkirmishState) -> Iterator[Event]:
    """Tell each commander in turn what a duel did to his unit, stopping at one who has an offer to answer."""
    while state.casualties:
        casualty = state.casualties[0]
        vehicle = state.vehicles[casualty.unit]
        yield state.dispatch("report", vehicle.country, ReportFacts(unit=vehicle.id, result=casualty.result))
        if offers(state, casualty):
            return
        state.casualties.pop(0)
        if casualty.result != "unharmed":
            yield from write_off(state, vehicle, casualty.result)


def write_off(state: SkirmishState, vehicle: Vehicle, cause: str) -> Iterator[Event]:
    """Take a unit out of the game for good, with any leader that it carries. Everybody learns what it was."""
    state.chronicle.lose(vehicle, state.type_of(vehicle).firepower)
    state.put(vehicle, vehicle.cell, "lost")
    vehicle.revealed = True
    yield state.public("destroyed", DestroyedFacts(unit=vehicle.id, cause=cause))
    if vehicle.leader:
        yield state.public("leader_lost", LeaderFacts(unit=vehicle.id, name=vehicle.leader.name))


def scrap(state: SkirmishState) -> Iterator[Event]:
    """Give up the unit whose report is being answered."""
    casualty = state.casualties.pop(0)
    yield from write_off(state, state.vehicles[casualty.unit], "scrapped")
    yield from send_reports(state)


def admit(state: SkirmishState, installation: Installation) -> Iterator[Event]:
    """Send that unit to a depot or a yard instead. No player learns how long the work will take."""
    casualty = state.casualties.pop(0)
    vehicle = state.vehicles[casualty.unit]
    rules = state.settings.workshops
    if installation.kind == DEPOT:
        days = rules.repair_days + state.dice.roll(rules.repair_die)
        state.put(vehicle, installation.cell, "repair", state.turn + days)
    else:
        days = rules.rebuild_days + state.dice.roll(rules.rebuild_die)
        state.put(vehicle, installation.cell, "rebuild", state.turn + days)
    public = RepairFacts(unit=vehicle.id, marker=installation.id, at=state.coordinates(installation.cell))
    facts = public.copy()
    facts["days"] = days
    yield state.private(vehicle.status, facts, to=(), others_see=public)
    yield from send_reports(state)


def _admit_if_agreed(state: SkirmishState, casualty: Casualty) -> Iterator[Event]:
    if not casualty.asking:
        yield from admit(state, offers(state, casualty)[0])


def ask_for_yard(state: SkirmishState) -> Iterator[Event]:
    """Ask to rebuild a unit. Each ally that another player commands must agree, unless its headquarters has fallen."""
    casualty = state.casualties[0]
    vehicle = state.vehicles[casualty.unit]
    casualty.asking = [
        ally
        for ally in state.territories.members(vehicle.side)
        if state.country_seats[ally] != state.country_seats[vehicle.country] and ally not in state.captured
    ]
    yield from _admit_if_agreed(state, casualty)


def consent(state: SkirmishState, agree: bool) -> Iterator[Event]:
    """Take an ally's answer about the yard. If it refuses, the unit is lost."""
    casualty = state.casualties[0]
    facts = ConsentFacts(country=casualty.asking.pop(0), unit=casualty.unit, agree=agree)
    yield state.dispatch("consent", state.vehicles[casualty.unit].country, facts, others_see=facts)
    if agree:
        yield from _admit_if_agreed(state, casualty)
    else:
        yield from scrap(state)


def exits(state: SkirmishState, vehicle: Vehicle) -> list[int]:
    """The nearest legal empty cells to a unit's depot or yard."""
    return nearest_free(state, vehicle.cell)


def finished(state: SkirmishState) -> Vehicle | None:
    """The next unit of the turn that is ready to leave its depot or yard, and has somewhere to go."""
    for vehicle in state.in_turn():
        if vehicle.status in ("repair", "rebuild") and vehicle.day <= state.turn and exits(state, vehicle):
            return vehicle
    return None
