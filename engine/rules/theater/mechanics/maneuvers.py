"""The ground phase: plots are carried out a corps at a time, by each side in turn."""

from collections.abc import Iterator
from itertools import zip_longest

from engine.grid.hexes import Hex
from engine.play.events import Event
from engine.rules.theater.mechanics import combat, landings, spotting
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division

_RESERVE = ""


def _step(state: TheaterState, division: Division, cell: int, kind: str) -> Event:
    start = division.cell
    shown = spotting.is_shown(state, division)
    state.put(division, cell)
    spotting.look_around(state, division)
    state.follow_waypoints(division, [cell])
    return spotting.moving(
        state, kind, division, [start, cell], 0 if shown else 1 if spotting.is_shown(state, division) else None, {}
    )


def _advances(state: TheaterState, division: Division) -> bool:
    in_reserve = any(part.deployment == "reserve" for part in division.living)
    return in_reserve and state.dice.share() * 100 < division.readiness


def _enter(state: TheaterState, party: list[Division], cell: int, busy: set[Division]) -> Iterator[Event]:
    """Any unit that does not get into the hex loses the rest of its plot."""
    rules = state.settings.movement
    opposed = state.holder(cell) == 1 - party[0].side
    if opposed:
        busy.update(party)
        for division in party:
            division.settled = False
            division.tire(rules.maneuver * rules.fatigue)
        yield from combat.fight(state, combat.Party(party, True), cell, busy)
    for division in (division for division in party if division.state == "active"):
        if (
            state.holder(cell) != 1 - division.side
            and state.has_room(cell)
            and (not opposed or _advances(state, division))
        ):
            division.tire(0 if opposed else rules.maneuver * rules.fatigue)
            division.plot = division.plot[1:]
            yield _step(state, division, cell, "advance" if opposed else "maneuver")
        else:
            division.plot = ()
            division.settled = False


def _move_corps(state: TheaterState, units: list[Division], busy: set[Division]) -> Iterator[Event]:
    """Hex by hex. Those that enter the same hex do so together, and the unopposed go first."""
    while moving := [division for division in units if division.plot]:
        parties: dict[int, list[Division]] = {}
        for division in moving:
            parties.setdefault(division.plot[0], []).append(division)
        for cell in sorted(parties, key=lambda cell: state.holder(cell) == 1 - moving[0].side):
            yield from _enter(state, parties[cell], cell, busy)


def _marching_order(state: TheaterState, side: int) -> list[tuple[int, str]]:
    corps = list(dict.fromkeys(division.corps for division in state.forces(side) if division.plot))
    corps += [_RESERVE] * bool(state.now.special[side].get("at"))
    return [(side, corps.pop(state.dice.roll(len(corps)) - 1)) for _ in range(len(corps))]


def carry_out(state: TheaterState) -> Iterator[Event]:
    first = int(state.settings.second_side_first)
    busy = {
        division
        for division in state.divisions.values()
        if any(state.holder(cell) == 1 - division.side for cell in division.plot)
    }
    for division in (division for division in state.divisions.values() if division.plot):
        division.settled = False
    turns = zip_longest(_marching_order(state, first), _marching_order(state, 1 - first))
    for side, corps in filter(None, (turn for pair in turns for turn in pair)):
        if corps != _RESERVE:
            yield from _move_corps(
                state, [division for division in state.forces(side) if division.corps == corps], busy
            )
        elif (lander := state.divisions[state.now.special[side]["reserve"]]).state == "reserve":
            yield from landings.land(state, lander, state.grid.cell(Hex(*state.now.special[side]["at"])), busy)
