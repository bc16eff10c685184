"""Which units the computer takes off the map for the scenario's goals, and when."""

import math

from engine.play.kernel.exit_planner import EXITS_TRIED
from engine.play.victory.exits import Way
from engine.rules.skirmish.ai.objectives import contested_objectives
from engine.rules.skirmish.ai.opposition import usual_moves
from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge
from engine.rules.skirmish.state.vehicles import Vehicle

_SAFETY = 1.5
"""How many times the usual days it allows for a march, since the dice and the enemy may slow it."""


def _nearest_exits(knowledge: SkirmishKnowledge, vehicle: Vehicle, way: Way) -> list[int]:
    """The nearest free cells of a way out that a unit could drive to."""
    if vehicle.cell in way.cells:
        return [vehicle.cell]
    grid = knowledge.grid
    at = grid.hex(vehicle.cell)
    areas = knowledge.ground.any_unit.network.areas
    taken = {*knowledge.occupied_cells, *knowledge.installation_at}
    free = [cell for cell in way.cells - taken if areas[cell] == areas[vehicle.cell]]
    return sorted(free, key=lambda cell: (grid.distance(at, grid.hex(cell)), cell))[:EXITS_TRIED]


def _moves_to(knowledge: SkirmishKnowledge, vehicle: Vehicle, cells: list[int]) -> float:
    unit_type = knowledge.types[vehicle.type]
    mobility = knowledge.ground.mobility(unit_type.car, unit_type.spaces)
    return min(mobility.moves_to(cell).from_cell(vehicle.cell) for cell in cells)


def _has_to_hold(knowledge: SkirmishKnowledge) -> bool:
    return any(knowledge.is_own(goal) and goal.aim.hold for goal in knowledge.open_goals)


def _is_time_to_go(knowledge: SkirmishKnowledge, way: Way, moves: float) -> bool:
    """Whether to set out on a march of so many moves: once nothing is left to hold, or else at the last safe moment."""
    days = math.ceil(_SAFETY * moves / usual_moves(knowledge.settings.moves))
    deadline = min(way.terms.by_turn or math.inf, knowledge.day_limit or math.inf)
    if knowledge.turn + days >= deadline:
        return True
    return not _has_to_hold(knowledge) and knowledge.turn + days >= way.terms.first_turn


def _leavers_by(knowledge: SkirmishKnowledge, way: Way) -> dict[Vehicle, list[int]]:
    """Enough units to meet one goal, if it is time for them to go. The cheapest to bring out go, and guards last."""
    exits = {}
    for id in sorted(way.units):
        vehicle = knowledge.friend(id)
        if vehicle is None or knowledge.is_fixed(vehicle) or vehicle.cell in knowledge.installation_at:
            continue
        if cells := _nearest_exits(knowledge, vehicle, way):
            exits[vehicle] = cells
    moves = {vehicle: _moves_to(knowledge, vehicle, cells) for vehicle, cells in exits.items()}
    posts = {gate for cell in knowledge.own_headquarters.values() for gate in knowledge.ground.gates(cell)}
    posts.update(contested_objectives(knowledge))

    def reluctance(vehicle: Vehicle) -> tuple[bool, float]:
        return vehicle.cell in posts, moves[vehicle] / knowledge.types[vehicle.type].firepower

    chosen = {}
    wanted = knowledge.firepower_to_exit(way)
    for vehicle in sorted(exits, key=reluctance):
        if wanted > 0:
            chosen[vehicle] = exits[vehicle]
            wanted -= knowledge.types[vehicle.type].firepower
    return chosen if _is_time_to_go(knowledge, way, sum(moves[vehicle] for vehicle in chosen)) else {}


def leavers(knowledge: SkirmishKnowledge) -> dict[Vehicle, list[int]]:
    """The units that should now make for an exit, each with the cells that would do."""
    found: dict[Vehicle, list[int]] = {}
    for way in knowledge.own_ways:
        is_too_late = way.terms.by_turn is not None and knowledge.turn > way.terms.by_turn
        if not is_too_late and knowledge.firepower_to_exit(way) > 0:
            found = _leavers_by(knowledge, way) | found
    return found
