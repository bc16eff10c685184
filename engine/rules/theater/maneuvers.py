"""The ground phase: plots are carried out a corps at a time, by each side in turn."""

from collections.abc import Iterator
from itertools import zip_longest

from engine.grid.hexes import Hex
from engine.play.events import Event
from engine.rules.theater import combat, landings, spotting
from engine.rules.theater.divisions import Division
from engine.rules.theater.war import War

_RESERVE = ""


def _step(war: War, division: Division, cell: int, kind: str) -> Event:
    start, shown = division.cell, spotting.is_shown(war, division)
    war.put(division, cell)
    spotting.look_around(war, division)
    war.follow_waypoints(division, [cell])
    return spotting.moving(
        war, kind, division, [start, cell], 0 if shown else 1 if spotting.is_shown(war, division) else None, {}
    )


def _advances(war: War, division: Division) -> bool:
    in_reserve = any(part.deployment == "reserve" for part in division.living)
    return in_reserve and war.dice.share() * 100 < division.readiness


def _enter(war: War, party: list[Division], cell: int, busy: set[Division]) -> Iterator[Event]:
    """Any unit that does not get into the hex loses the rest of its plot."""
    rules, opposed = war.settings.movement, war.holder(cell) == 1 - party[0].side
    if opposed:
        busy.update(party)
        for one in party:
            one.settled = False
            one.tire(rules.maneuver * rules.fatigue)
        yield from combat.fight(war, combat.Party(party, True), cell, busy)
    for one in (one for one in party if one.state == "active"):
        if war.holder(cell) != 1 - one.side and war.has_room(cell) and (not opposed or _advances(war, one)):
            one.tire(0 if opposed else rules.maneuver * rules.fatigue)
            one.plot = one.plot[1:]
            yield _step(war, one, cell, "advance" if opposed else "maneuver")
        else:
            one.plot, one.settled = (), False


def _move_corps(war: War, units: list[Division], busy: set[Division]) -> Iterator[Event]:
    """Hex by hex. Those that enter the same hex do so together, and the unopposed go first."""
    while moving := [one for one in units if one.plot]:
        parties: dict[int, list[Division]] = {}
        for one in moving:
            parties.setdefault(one.plot[0], []).append(one)
        for cell in sorted(parties, key=lambda cell: war.holder(cell) == 1 - moving[0].side):
            yield from _enter(war, parties[cell], cell, busy)


def _marching_order(war: War, side: int) -> list[tuple[int, str]]:
    corps = list(dict.fromkeys(one.corps for one in war.forces(side) if one.plot))
    corps += [_RESERVE] * bool(war.now.special[side].get("at"))
    return [(side, corps.pop(war.dice.roll(len(corps)) - 1)) for _ in range(len(corps))]


def carry_out(war: War) -> Iterator[Event]:
    first = int(war.settings.second_side_first)
    busy = {one for one in war.divisions.values() if any(war.holder(cell) == 1 - one.side for cell in one.plot)}
    for one in (one for one in war.divisions.values() if one.plot):
        one.settled = False
    turns = zip_longest(_marching_order(war, first), _marching_order(war, 1 - first))
    for side, corps in filter(None, (turn for pair in turns for turn in pair)):
        if corps != _RESERVE:
            yield from _move_corps(war, [one for one in war.forces(side) if one.corps == corps], busy)
        elif (lander := war.divisions[war.now.special[side]["reserve"]]).state == "reserve":
            yield from landings.land(war, lander, war.grid.cell(Hex(*war.now.special[side]["at"])), busy)
