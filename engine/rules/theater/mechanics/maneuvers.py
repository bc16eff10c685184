"""The ground phase: plots are carried out a corps at a time, by each side in turn."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from engine.play.events import Event
from engine.rules.theater.mechanics import combat, landings, mines, spotting
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division, enemy_of


class _Move(NamedTuple):
    """The units that act at one time: those of a corps that have plots, or one that lands from the reserve."""

    units: list[Division]
    landing_cell: int | None = None


def _step(state: TheaterState, division: Division, cell: int, kind: str) -> Event:
    """Move a unit into the next cell of its plot."""
    start = division.cell
    seen_from = 0 if spotting.is_shown(state, division) else None
    division.plot = division.plot[1:]
    state.put(division, cell)
    spotting.look_around(state, division)
    state.follow_waypoints(division, [cell])
    if seen_from is None and spotting.is_shown(state, division):
        seen_from = 1
    return spotting.step_event(state, kind, division, start, seen_from)


def _rolls_to_advance(state: TheaterState, division: Division) -> bool:
    """Whether an attacker follows up. It needs a sub-unit in reserve, and its chance is its readiness."""
    has_reserve = any(sub_unit.deployment == "reserve" for sub_unit in division.living)
    return has_reserve and state.dice.share() * 100 < division.readiness


def _enter(state: TheaterState, party: list[Division], cell: int, busy: set[Division]) -> Iterator[Event]:
    """Move some units into a cell, attacking any enemy there. Any that does not get in loses the rest of its plot."""
    rules = state.settings.movement
    side = party[0].side
    fatigue = (rules.maneuver + mines.delay(state, side, cell)) * rules.fatigue
    enemy = enemy_of(side)
    opposed = state.occupier(cell) == enemy
    if opposed:
        busy.update(party)
        for division in party:
            division.tire(fatigue)
        yield from mines.meet(state, party, cell)
        if attackers := [division for division in party if division.living]:
            yield from combat.fight(state, combat.Party(attackers, attacking=True), cell, busy)
    for division in party:
        if division.status != "active":
            continue
        is_open = state.occupier(cell) != enemy and state.has_room(cell) and not state.is_fixed(division)
        if is_open and not opposed:
            division.tire(fatigue)
            yield _step(state, division, cell, "maneuver")
            yield from mines.meet(state, [division], cell)
        elif is_open and _rolls_to_advance(state, division):
            yield _step(state, division, cell, "advance")
        else:
            division.plot = ()


def _move_corps(state: TheaterState, units: list[Division], busy: set[Division]) -> Iterator[Event]:
    """Carry out a corps's plots, hex by hex. Units enter the same hex together, and the unopposed go first."""
    enemy = enemy_of(units[0].side)
    while moving := [division for division in units if division.plot]:
        parties: dict[int, list[Division]] = {}
        for division in moving:
            parties.setdefault(division.plot[0], []).append(division)
        for cell in sorted(parties, key=lambda cell: state.occupier(cell) == enemy):
            yield from _enter(state, parties[cell], cell, busy)


def _shuffled_moves(state: TheaterState, side: int) -> list[_Move]:
    """A side's moves, in random order. A landing counts as a corps of its own."""
    corps: dict[str, list[Division]] = {}
    for division in state.forces(side):
        if division.plot:
            corps.setdefault(division.corps, []).append(division)
    moves = [_Move(units) for units in corps.values()]
    order = state.special_order(side)
    if order.reserve is not None and order.at:
        moves.append(_Move([state.divisions[order.reserve]], state.grid.cell(order.at)))
    shuffled = []
    while moves:
        shuffled.append(moves.pop(state.dice.roll(len(moves)) - 1))
    return shuffled


def _make_move(state: TheaterState, move: _Move, busy: set[Division]) -> Iterator[Event]:
    if move.landing_cell is None:
        yield from _move_corps(state, move.units, busy)
        return
    (division,) = move.units
    # A trigger may have withdrawn it since it was given its order.
    if division.status == "reserve":
        yield from landings.land(state, division, move.landing_cell, busy)


def carry_out(state: TheaterState) -> Iterator[Event]:
    """Play the ground phase."""
    busy = set()  # Units with attacks of their own, which lend no support to others.
    for division in state.divisions.values():
        if division.plot:
            division.settled = False
            if any(state.occupier(cell) == enemy_of(division.side) for cell in division.plot):
                busy.add(division)
    first_moves = _shuffled_moves(state, state.opening_side)
    second_moves = _shuffled_moves(state, enemy_of(state.opening_side))
    for pair in zip_longest(first_moves, second_moves):
        for move in pair:
            if move is not None:
                yield from _make_move(state, move, busy)
