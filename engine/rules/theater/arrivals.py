"""Convoys and reinforcements."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater import campaigns, losses, raids, spotting
from engine.rules.theater.divisions import Division
from engine.rules.theater.war import War


def entry(war: War, division: Division) -> int | None:
    formation = war.scenario.arriving_with(division.formation)
    at = formation.arrival.entry if formation and formation.arrival else None
    return war.grid.cell(at) if at is not None and at in war.grid else None


def _berth(war: War, division: Division) -> int | None:
    """Its entry hex, or else the nearest friendly one with room."""
    if (cell := entry(war, division)) is None:
        return None
    near: list[int] = war.terrain.within(cell, war.settings.logistics.diversion)[0].tolist()
    return next((one for one in near if war.owners[one] == division.side and war.has_room(one)), None)


def _dock(war: War, side: int, waiting: list[Division]) -> Iterator[Event]:
    now = war.now
    for id, convoy in war.convoys.items():
        if (convoy.side, convoy.turn) == (war.sides[side], war.turn):
            share = campaigns.attrition(war, side)
            now.stockpiles[side] += convoy.supplies * (100 - share) // 100
            yield war.headline("convoy", {"convoy": id, "side": war.sides[side], "share": share})
            for one in waiting:
                if (late := war.scenario.arriving_with(one.formation)) and war.corps[late.id].convoy == id:
                    losses.forfeit(war, one, share)
    yield from losses.bury(war, waiting)


def arrive(war: War) -> Iterator[Event]:
    """A unit with nowhere to go waits a turn."""
    for side in 0, 1:
        due = [
            one
            for one in war.divisions.values()
            if one.state == "waiting" and one.side == side and 0 < one.due <= war.turn
        ]
        yield from _dock(war, side, due)
        arrived = []
        for one in due:
            if one.state == "waiting" and (cell := _berth(war, one)) is not None:
                war.put(one, cell)
                spotting.look_around(war, one)
                arrived.append(one)
        raided = raids.ambush(war, 1 - side, arrived)
        for one in arrived:
            facts = {"unit": one.id, "at": war.coordinates(one.cell), "raided": one in raided}
            yield war.private("arrive", facts, to=war.audience(side))
