"""What a scenario's goals and objectives ask of the computer."""

import math
from typing import NamedTuple

import numpy as np

from engine.play.victory.exits import Way
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.state.setup import Objective
from engine.rules.theater.state.terrain import FAR
from engine.rules.theater.state.units import Division

_EXITS_TRIED = 3
"""How many of the nearest hexes of a way out it looks for a path to. Each costs a search of the map."""
_TURNS_TO_SPARE = 2
_MARGIN = 1.25
"""How much more than it needs it sends towards an exit, since some will be lost on the way."""


class Departure(NamedTuple):
    """Where a unit is to leave the map."""

    cell: int
    """The nearest hex of its way out."""
    way: Way
    turns: int
    """About how long it needs to get there."""


def named_objectives(knowledge: TheaterKnowledge, own: bool) -> set[str]:
    """The objectives that its own goals, or else those of the enemy that it knows, have yet to be settled by."""
    return {
        id
        for goal in knowledge.goals
        if goal.aim.hold and knowledge.is_own(goal) == own and not knowledge.is_settled(goal)
        for id in goal.aim.hold.objectives
    }


def prizes(knowledge: TheaterKnowledge) -> list[Objective]:
    """The objectives that matter to either side, for a goal or for points."""
    named = named_objectives(knowledge, own=True) | named_objectives(knowledge, own=False)
    return [
        objective for objective in knowledge.objectives if objective.id in named or points_for(knowledge, objective)
    ]


def points_for(knowledge: TheaterKnowledge, objective: Objective) -> int:
    """By how much the victory level changes when an objective changes hands."""
    return knowledge.worth(objective, knowledge.side) + knowledge.worth(objective, knowledge.enemy_side)


def _departure(knowledge: TheaterKnowledge, division: Division, way: Way) -> Departure | None:
    """The nearest hex by which a unit could leave, or None if it can get to none."""
    cells = np.array([cell for cell in sorted(way.cells) if knowledge.terrain.land[cell]], np.int64)
    if not len(cells):
        return None
    gaps = knowledge.terrain.gaps(np.array([division.cell]), cells)[0]
    for cell in cells[gaps.argsort(kind="stable")[:_EXITS_TRIED]].tolist():
        mps = knowledge.mps_to(cell).item(division.cell)
        if mps < FAR:
            return Departure(cell, way, math.ceil(mps / max(knowledge.settings.movement.supplied, 1)))
    return None


def _is_time_to_go(knowledge: TheaterKnowledge, division: Division, departure: Departure) -> bool:
    """Whether a unit should set out: as soon as it could leave if it has nothing else to do, or else just in time."""
    terms = departure.way.terms
    arrival = knowledge.turn + departure.turns
    deadline = min(terms.by_turn or knowledge.last_turn, knowledge.last_turn)
    if arrival + _TURNS_TO_SPARE >= deadline:
        return True
    orders = knowledge.standing_orders(division)
    is_on_its_way = orders is not None and knowledge.waypoints_reached(division) < len(orders.waypoints)
    if (is_on_its_way and departure.turns) or named_objectives(knowledge, own=True):
        return False
    return arrival >= terms.first_turn


def departures(knowledge: TheaterKnowledge, units: list[Division]) -> dict[Division, Departure]:
    """Which of some units should now make for an exit. The nearest go, but one on an objective goes last."""
    needed_ids = named_objectives(knowledge, own=True)
    posts = {objective.cell for objective in knowledge.objectives if objective.id in needed_ids}
    going: dict[Division, Departure] = {}
    for goal in knowledge.goals:
        way = knowledge.way_out(goal)
        if way is None or not knowledge.is_own(goal) or knowledge.is_settled(goal):
            continue
        wanted = knowledge.value_to_exit(way) * _MARGIN
        if wanted <= 0:
            continue
        able = {}
        for division in units:
            if division.id in way.units and (departure := _departure(knowledge, division, way)):
                able[division] = departure
        for division in sorted(able, key=lambda division: (division.cell in posts, able[division].turns)):
            if wanted <= 0:
                break
            wanted -= division.exact_value
            if _is_time_to_go(knowledge, division, able[division]):
                going.setdefault(division, able[division])
    return going
