"""What a scenario's goals and objectives ask of the computer."""

import math

import numpy as np

from engine.play.commander.picture import Holder, KeyPoint
from engine.play.kernel.exit_planner import EXITS_TRIED, Departure, ExitPlanner
from engine.play.victory.exits import Way
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.state.terrain import FAR
from engine.rules.theater.state.units import NEUTRAL, Division


def _holder(knowledge: TheaterKnowledge, side: int) -> Holder:
    if side == NEUTRAL:
        return "nobody"
    return "own" if side == knowledge.side else "enemy"


def key_points(knowledge: TheaterKnowledge) -> list[KeyPoint]:
    """The objectives, and the key cities of the countries at war. Each is worth what it does to the victory level."""
    points: dict[int, KeyPoint] = {}
    for objective in knowledge.objectives:
        worth = knowledge.worth(objective, knowledge.side) + knowledge.worth(objective, knowledge.enemy_side)
        holder = _holder(knowledge, knowledge.holder(objective))
        name = knowledge.objective_name(objective)
        points[objective.cell] = KeyPoint(objective.cell, name, worth, holder, objective.id)
    for city in knowledge.cities:
        side = knowledge.alignments[city.country]
        if side != NEUTRAL:
            holder = _holder(knowledge, knowledge.owners.item(city.cell))
            point = points.get(city.cell) or KeyPoint(city.cell, knowledge.city_name(city), 0, holder)
            points[city.cell] = point._replace(worth=point.worth + city.morale / len(knowledge.members(side)))
    return list(points.values())


class TheaterExitPlanner(ExitPlanner[TheaterKnowledge, Division]):
    """Reckons the way to an exit as if the unit were supplied and unopposed."""

    turns_to_spare = 2

    def departure(self, unit: Division, way: Way) -> Departure | None:
        knowledge = self.knowledge
        cells = np.array([cell for cell in sorted(way.cells) if knowledge.terrain.land[cell]], np.int64)
        if not len(cells):
            return None
        gaps = knowledge.terrain.gaps(np.array([unit.cell]), cells)[0]
        for cell in cells[gaps.argsort(kind="stable")[:EXITS_TRIED]].tolist():
            mps = knowledge.mps_to(cell).item(unit.cell)
            if mps < FAR:
                turns = math.ceil(mps / max(knowledge.settings.movement.supplied, 1))
                return Departure(cell, way, turns, is_there=turns == 0)
        return None

    def value(self, unit: Division) -> float:
        return unit.exact_value

    def starting_value(self, way: Way) -> float:
        return self.knowledge.starting_value(way.units)

    def has_waypoints(self, unit: Division) -> bool:
        return bool(self.knowledge.designers_orders(unit.formation).ahead)


def departures(knowledge: TheaterKnowledge) -> dict[Division, Departure]:
    """The seat's units that should be making for an exit."""
    if not knowledge.own_ways:
        return {}
    units = []
    for division in knowledge.commanded_units:
        orders = knowledge.designers_orders(division.formation)
        if not orders.is_held and orders.stance != "stay":
            units.append(division)
    return TheaterExitPlanner(knowledge).departures(units)
