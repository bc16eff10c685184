"""What a scenario's goals and objectives ask of the computer."""

import math

import numpy as np

from engine.play.kernel.exit_planner import EXITS_TRIED, Departure, ExitPlanner
from engine.play.victory.exits import Way
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.state.setup import Objective
from engine.rules.theater.state.terrain import FAR
from engine.rules.theater.state.units import Division


def prizes(knowledge: TheaterKnowledge) -> list[Objective]:
    """The objectives that matter to either side, for a goal or for points."""
    named = knowledge.named_objectives()
    return [
        objective for objective in knowledge.objectives if objective.id in named or points_for(knowledge, objective)
    ]


def points_for(knowledge: TheaterKnowledge, objective: Objective) -> int:
    """By how much the victory level changes when an objective changes hands."""
    return knowledge.worth(objective, knowledge.side) + knowledge.worth(objective, knowledge.enemy_side)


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
        orders = self.knowledge.standing_orders(unit)
        return orders is not None and self.knowledge.waypoints_reached(unit) < len(orders.waypoints)
