"""Battle reports, repair and rebuilding."""

from collections.abc import Iterator

from engine.grid.shapes import ring
from engine.play.events import Event
from engine.rules.skirmish.declared import DEPOT, YARD
from engine.rules.skirmish.movement import ground_refusal
from engine.rules.skirmish.realm import Post
from engine.rules.skirmish.war import Casualty, Vehicle, War


def offers(war: War, casualty: Casualty) -> list[Post]:
    """The nearest of the free depots or yards that would take a unit."""
    vehicle, grid = war.vehicles[casualty.unit], war.grid
    if vehicle.country in war.captured or casualty.result == "unharmed":
        return []
    yards = war.realm.of_kind(YARD, vehicle.side) if casualty.attacker else []
    posts = war.depots[vehicle.country] if casualty.result == "damaged" else yards
    gaps = {
        post: grid.distance(grid.hex(post.cell), grid.hex(vehicle.cell))
        for post in posts
        if post.cell not in war.occupants
    }
    return [post for post, gap in gaps.items() if gap == min(gaps.values())]


def report(war: War) -> Iterator[Event]:
    """Tell each commander in turn, stopping at one who has an offer to answer."""
    while war.casualties:
        casualty = war.casualties[0]
        vehicle = war.vehicles[casualty.unit]
        yield war.dispatch("report", vehicle.country, {"unit": vehicle.id, "result": casualty.result}, None)
        if offers(war, casualty):
            return
        war.casualties.pop(0)
        if casualty.result != "unharmed":
            yield write_off(war, vehicle, casualty.result)


def write_off(war: War, vehicle: Vehicle, cause: str) -> Event:
    war.chronicle.lose(vehicle, war.types[vehicle.type].firepower)
    war.put(vehicle, vehicle.cell, "lost")
    return war.public("destroyed", {"unit": vehicle.id, "cause": cause})


def scrap(war: War, cause: str = "scrapped") -> Iterator[Event]:
    yield write_off(war, war.vehicles[war.casualties.pop(0).unit], cause)
    yield from report(war)


def admit(war: War, post: Post) -> Iterator[Event]:
    """No player learns how long the work will take."""
    vehicle, rules, repair = war.vehicles[war.casualties.pop(0).unit], war.settings.workshops, post.kind == DEPOT
    base, die = (rules.repair_days, rules.repair_die) if repair else (rules.rebuild_days, rules.rebuild_die)
    days = base + war.dice.roll(die)
    war.put(vehicle, post.cell, "repair" if repair else "rebuild", war.turn + days)
    public = {"unit": vehicle.id, "marker": post.id, "at": war.coordinates(post.cell)}
    yield war.private(vehicle.status, public | {"days": days}, to=(), others_see=public)
    yield from report(war)


def ask_for_yard(war: War) -> Iterator[Event]:
    """Each ally that another player commands must agree, unless its headquarters has fallen."""
    casualty = war.casualties[0]
    vehicle = war.vehicles[casualty.unit]
    casualty.asking = [
        ally
        for ally in war.realm.members(vehicle.side)
        if war.country_seats[ally] != war.country_seats[vehicle.country] and ally not in war.captured
    ]
    if not casualty.asking:
        yield from admit(war, offers(war, casualty)[0])


def consent(war: War, agree: bool) -> Iterator[Event]:
    casualty = war.casualties[0]
    facts = {"country": casualty.asking.pop(0), "unit": casualty.unit, "agree": agree}
    yield war.dispatch("consent", war.vehicles[casualty.unit].country, facts, facts)
    if not agree:
        yield from scrap(war)
    elif not casualty.asking:
        yield from admit(war, offers(war, casualty)[0])


def exits(war: War, vehicle: Vehicle) -> list[int]:
    """The nearest legal empty cells to a unit's depot or yard."""
    grid = war.grid
    for radius in range(1, grid.columns + grid.rows):
        legal = (
            at for at in ring(grid, grid.hex(vehicle.cell), radius) if not ground_refusal(war.realm, war.ground, at)
        )
        if cells := [cell for at in legal if (cell := grid.cell(at)) not in war.occupants]:
            return cells
    return []


def finished(war: War) -> Vehicle | None:
    """The next unit of the turn that is ready to leave its depot or yard."""
    ready = (one for one in war.in_turn() if one.status in ("repair", "rebuild") and one.day <= war.turn)
    return next((one for one in ready if exits(war, one)), None)
