"""Making objectives."""

from engine.edit.edits import Edit, put
from engine.grid.hexes import Hex
from engine.model.limits import BadInput
from engine.model.records import Objective, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import Schema


def new_objectives(scenario: Scenario, schema: Schema, hexes: list[Hex]) -> list[Objective]:
    """Each takes the name of a place in or beside its hex."""
    objectives = list[Objective]()
    ids = fresh_ids(scenario.objectives, "o")
    board = scenario.board
    for at in hexes:
        gap, name = min(
            ((board.grid.distance(label.at, at), label.name) for label in board.labels.values()), default=(9, "")
        )
        name = name if gap <= 1 else f"Objective {len(scenario.objectives) + len(objectives) + 1}"
        objectives.append(Objective(id=next(ids), name=name, at=at, data=schema.blank("objectives")))
    return objectives


def objectives_from_orders(scenario: Scenario, schema: Schema) -> Edit:
    """An objective at the last waypoint of each attack or defence, once however many share it."""
    orders = [formation.orders for formation in scenario.formations.values()]
    goals = dict.fromkeys(one.waypoints[-1] for one in orders if one.waypoints and one.stance in ("attack", "defend"))
    if not goals:
        raise BadInput(
            "No attacking or defending formation has a waypoint yet, so there is nowhere to put an objective."
        )
    taken = {objective.at for objective in scenario.objectives.values()}
    return put("objectives", *new_objectives(scenario, schema, [at for at in goals if at not in taken]))
