"""Airborne and marine landings from the theater reserve."""

from collections.abc import Collection, Iterator

from engine.play.events import Event
from engine.rules.theater import combat, losses, spotting
from engine.rules.theater.divisions import Division
from engine.rules.theater.war import War


def is_too_late(war: War) -> bool:
    return war.turn > war.last_turn - war.settings.special.closing


def refusal(war: War, cell: int) -> str | None:
    if is_too_late(war):
        return f"There are no landings in the last {war.settings.special.closing} turns."
    return None if war.terrain.land[cell] and cell not in war.neutral_cells else "Nothing can land in that hex."


def toll(war: War, side: int, cell: int) -> tuple[int, int]:
    """The percentage of its equipment that a landing costs a unit, and the readiness."""
    rules, aircraft = war.settings.special, sum(one.count for one in war.air_force(1 - side))
    base, fatigue = (rules.night_loss, rules.night_fatigue) if war.is_pm else (rules.day_loss, rules.day_fatigue)
    depth = int(war.terrain.depths(war.alliances[side].home)[cell])
    return min(base + aircraft // rules.aircraft + depth // rules.depth, rules.worst_loss), fatigue


def land(war: War, division: Division, cell: int, busy: Collection[Division]) -> Iterator[Event]:
    """One that aborts stays in the reserve."""
    side, at = division.side, war.coordinates(cell)
    inland = division.kind.role == "marine" and not war.terrain.coast[cell]
    if inland or (war.holder(cell) == side and not war.has_room(cell)):
        yield war.private("abort", {"unit": division.id, "at": at, "inland": inland}, to=war.audience(side))
        return
    share, fatigue = toll(war, side, cell)
    losses.forfeit(war, division, share)
    division.tire(fatigue)
    flight = [at[0] + (6 if war.alliances[side].home == "east" else -6), at[1]]
    shown = {"unit": division.id, "at": at} | ({"flight": flight} if division.kind.role == "airborne" else {})
    yield war.private("landing", shown | {"share": share}, to=war.audience(side), others_see=shown)
    if division.living and war.holder(cell) == 1 - side:
        yield from combat.fight(war, combat.Party([division], True, war.settings.special.surprise / 100), cell, busy)
    if war.holder(cell) == 1 - side:
        losses.forfeit(war, division, 100)
    if division.living:
        war.put(division, cell)
        war.spotted[1 - side].add(division.id)
        spotting.look_around(war, division)
    yield from losses.bury(war, [division])
