"""Making objectives."""

from engine.edit.edits import Edit, put
from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.bridges import has_bridge
from engine.model.limits import BadInput
from engine.model.records import Objective, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import Schema

_THE_BRIDGE = "The bridge"


def _place_name(board: Board, at: Hex) -> str | None:
    """The name of the nearest label that is in or beside a hex, if any is."""
    labels = [(board.grid.distance(label.at, at), label.name) for label in board.labels.values()]
    if not labels:
        return None
    distance, name = min(labels)
    return name if distance <= 1 else None


def new_objectives(scenario: Scenario, schema: Schema, hexes: list[Hex]) -> list[Objective]:
    """An objective for each of some hexes. It is named after a place in or beside its hex, its bridge, or a number."""
    objectives: list[Objective] = []
    ids = fresh_ids(scenario.objectives, "o")
    for number, at in enumerate(hexes, start=len(scenario.objectives) + 1):
        name = _place_name(scenario.board, at)
        if name is None:
            names = {objective.name for objective in (*scenario.objectives.values(), *objectives)}
            is_the_bridge = _THE_BRIDGE not in names and at in scenario.board.grid and has_bridge(scenario.board, at)
            name = _THE_BRIDGE if is_the_bridge else f"Objective {number}"
        objectives.append(Objective(id=next(ids), name=name, at=at, data=schema.blank("objectives")))
    return objectives


def objectives_from_orders(scenario: Scenario, schema: Schema) -> Edit:
    """Add an objective at the last waypoint of each attack or defence, once however many share it."""
    goals = dict.fromkeys(
        formation.orders.waypoints[-1]
        for formation in scenario.formations.values()
        if formation.orders.waypoints and formation.orders.stance in ("attack", "defend")
    )
    if not goals:
        raise BadInput(
            "No attacking or defending formation has a waypoint yet, so there is nowhere to put an objective."
        )
    taken = {objective.at for objective in scenario.objectives.values()}
    hexes = [at for at in goals if at not in taken]
    return put("objectives", *new_objectives(scenario, schema, hexes))
