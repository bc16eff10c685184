"""Battle reports, repair and rebuilding."""

from collections.abc import Iterator

from engine.grid.shapes import ring
from engine.play.events import Event
from engine.rules.skirmish.mechanics.movement import ground_refusal
from engine.rules.skirmish.schema.record_fields import DEPOT, YARD
from engine.rules.skirmish.state.game_state import Casualty, SkirmishState, Vehicle
from engine.rules.skirmish.state.territories import Installation


def offers(state: SkirmishState, casualty: Casualty) -> list[Installation]:
    """The nearest of the free depots or yards that would take a unit."""
    vehicle = state.vehicles[casualty.unit]
    grid = state.grid
    if vehicle.country in state.captured or casualty.result == "unharmed":
        return []
    yards = state.territories.of_kind(YARD, vehicle.side) if casualty.attacker else []
    posts = state.depots[vehicle.country] if casualty.result == "damaged" else yards
    gaps = {
        post: grid.distance(grid.hex(post.cell), grid.hex(vehicle.cell))
        for post in posts
        if post.cell not in state.occupants
    }
    return [post for post, gap in gaps.items() if gap == min(gaps.values())]


def report(state: SkirmishState) -> Iterator[Event]:
    """Tell each commander in turn, stopping at one who has an offer to answer."""
    while state.casualties:
        casualty = state.casualties[0]
        vehicle = state.vehicles[casualty.unit]
        yield state.dispatch("report", vehicle.country, {"unit": vehicle.id, "result": casualty.result}, None)
        if offers(state, casualty):
            return
        state.casualties.pop(0)
        if casualty.result != "unharmed":
            yield write_off(state, vehicle, casualty.result)


def write_off(state: SkirmishState, vehicle: Vehicle, cause: str) -> Event:
    state.chronicle.lose(vehicle, state.types[vehicle.type].firepower)
    state.put(vehicle, vehicle.cell, "lost")
    return state.public("destroyed", {"unit": vehicle.id, "cause": cause})


def scrap(state: SkirmishState, cause: str = "scrapped") -> Iterator[Event]:
    yield write_off(state, state.vehicles[state.casualties.pop(0).unit], cause)
    yield from report(state)


def admit(state: SkirmishState, post: Installation) -> Iterator[Event]:
    """No player learns how long the work will take."""
    vehicle = state.vehicles[state.casualties.pop(0).unit]
    rules = state.settings.workshops
    repair = post.kind == DEPOT
    base, die = (rules.repair_days, rules.repair_die) if repair else (rules.rebuild_days, rules.rebuild_die)
    days = base + state.dice.roll(die)
    state.put(vehicle, post.cell, "repair" if repair else "rebuild", state.turn + days)
    public = {"unit": vehicle.id, "marker": post.id, "at": state.coordinates(post.cell)}
    yield state.private(vehicle.status, public | {"days": days}, to=(), others_see=public)
    yield from report(state)


def ask_for_yard(state: SkirmishState) -> Iterator[Event]:
    """Each ally that another player commands must agree, unless its headquarters has fallen."""
    casualty = state.casualties[0]
    vehicle = state.vehicles[casualty.unit]
    casualty.asking = [
        ally
        for ally in state.territories.members(vehicle.side)
        if state.country_seats[ally] != state.country_seats[vehicle.country] and ally not in state.captured
    ]
    if not casualty.asking:
        yield from admit(state, offers(state, casualty)[0])


def consent(state: SkirmishState, agree: bool) -> Iterator[Event]:
    casualty = state.casualties[0]
    facts = {"country": casualty.asking.pop(0), "unit": casualty.unit, "agree": agree}
    yield state.dispatch("consent", state.vehicles[casualty.unit].country, facts, facts)
    if not agree:
        yield from scrap(state)
    elif not casualty.asking:
        yield from admit(state, offers(state, casualty)[0])


def exits(state: SkirmishState, vehicle: Vehicle) -> list[int]:
    """The nearest legal empty cells to a unit's depot or yard."""
    grid = state.grid
    for radius in range(1, grid.columns + grid.rows):
        legal = (
            at
            for at in ring(grid, grid.hex(vehicle.cell), radius)
            if not ground_refusal(state.territories, state.ground, at)
        )
        if cells := [cell for at in legal if (cell := grid.cell(at)) not in state.occupants]:
            return cells
    return []


def finished(state: SkirmishState) -> Vehicle | None:
    """The next unit of the turn that is ready to leave its depot or yard."""
    ready = (
        vehicle for vehicle in state.in_turn() if vehicle.status in ("repair", "rebuild") and vehicle.day <= state.turn
    )
    return next((vehicle for vehicle in ready if exits(state, vehicle)), None)
