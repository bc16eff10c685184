"""Convoys and reinforcements."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater.mechanics import campaigns, losses, mines, raids, spotting
from engine.rules.theater.schema.events import ArriveFacts, ConvoyFacts
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import SIDES, Division, enemy_of


def _arrival_cell(state: TheaterState, division: Division) -> int | None:
    """Where a reinforcement can enter: its entry hex, or else the nearest friendly one with room. None if nowhere."""
    entry = state.special.arrivals.entry(division.formation)
    if entry is None or entry not in state.grid:
        return None
    near, _ = state.terrain.within(state.grid.cell(entry), state.settings.logistics.diversion)
    for cell in near.tolist():
        if state.may_stop_in(division, cell):
            return int(cell)
    return None


def _convoy_of(state: TheaterState, division: Division) -> str | None:
    formation = state.scenario.arriving_with(division.formation)
    return state.corps[formation.id].convoy if formation else None


def _unload_convoys(state: TheaterState, side: int, due: list[Division]) -> Iterator[Event]:
    """Bring in a side's convoys for this turn. Their supplies, and the units that came with them, suffer losses."""
    for id, convoy in state.convoys.items():
        if convoy.side != state.sides[side] or convoy.turn != state.turn:
            continue
        percent_lost = campaigns.convoy_losses(state, side)
        state.now.stockpiles[side] += convoy.supplies * (100 - percent_lost) // 100
        yield state.headline("convoy", ConvoyFacts(convoy=id, side=state.sides[side], share=percent_lost))
        for division in due:
            if _convoy_of(state, division) == id:
                losses.lose_share(state, division, percent_lost)
    yield from losses.remove_destroyed(state, due)


def _bring_on(state: TheaterState, side: int, due: list[Division]) -> Iterator[Event]:
    arrived = []
    for division in due:
        if division.status != "waiting":
            continue
        cell = _arrival_cell(state, division)
        if cell is not None:
            state.put(division, cell)
            spotting.look_around(state, division)
            arrived.append(division)
    raided = raids.raid_ports(state, enemy_of(side), arrived)
    for division in arrived:
        facts = ArriveFacts(unit=division.id, at=state.coordinates(division.cell), raided=division in raided)
        yield state.private("arrive", facts, to=state.audience(side))
        yield from mines.meet(state, [division], division.cell)


def arrive(state: TheaterState) -> Iterator[Event]:
    """Bring on the convoys and units that are due. A unit that is delayed, or has nowhere to go, waits a turn."""
    for side in SIDES:
        waiting = [division for division in state.army(side) if division.status == "waiting"]
        due = [division for division in waiting if 0 < division.due <= state.turn]
        yield from _unload_convoys(state, side, due)
        yield from _bring_on(state, side, due)
