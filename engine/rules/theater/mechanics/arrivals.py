"""Convoys and reinforcements."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater.mechanics import campaigns, losses, raids, spotting
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division


def entry(state: TheaterState, division: Division) -> int | None:
    formation = state.scenario.arriving_with(division.formation)
    at = formation.arrival.entry if formation and formation.arrival else None
    return state.grid.cell(at) if at is not None and at in state.grid else None


def _berth(state: TheaterState, division: Division) -> int | None:
    """Its entry hex, or else the nearest friendly one with room."""
    if (cell := entry(state, division)) is None:
        return None
    near: list[int] = state.terrain.within(cell, state.settings.logistics.diversion)[0].tolist()
    return next((one for one in near if state.owners[one] == division.side and state.has_room(one)), None)


def _dock(state: TheaterState, side: int, waiting: list[Division]) -> Iterator[Event]:
    now = state.now
    for id, convoy in state.convoys.items():
        if (convoy.side, convoy.turn) == (state.sides[side], state.turn):
            share = campaigns.attrition(state, side)
            now.stockpiles[side] += convoy.supplies * (100 - share) // 100
            yield state.headline("convoy", {"convoy": id, "side": state.sides[side], "share": share})
            for division in waiting:
                if (late := state.scenario.arriving_with(division.formation)) and state.corps[late.id].convoy == id:
                    losses.forfeit(state, division, share)
    yield from losses.remove_destroyed(state, waiting)


def arrive(state: TheaterState) -> Iterator[Event]:
    """A unit with nowhere to go waits a turn."""
    for side in 0, 1:
        due = [
            division
            for division in state.divisions.values()
            if division.state == "waiting" and division.side == side and 0 < division.due <= state.turn
        ]
        yield from _dock(state, side, due)
        arrived = []
        for division in due:
            if division.state == "waiting" and (cell := _berth(state, division)) is not None:
                state.put(division, cell)
                spotting.look_around(state, division)
                arrived.append(division)
        raided = raids.ambush(state, 1 - side, arrived)
        for division in arrived:
            facts = {"unit": division.id, "at": state.coordinates(division.cell), "raided": division in raided}
            yield state.private("arrive", facts, to=state.audience(side))
