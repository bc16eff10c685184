"""What a unit's task makes each cell worth to it."""

from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.play.commander.plan import Assignment, Plan, Task
from engine.rules.skirmish.ai.appraisal import lateness
from engine.rules.skirmish.ai.headquarters import chances_to_arrive
from engine.rules.skirmish.ai.skills import Skill
from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge
from engine.rules.skirmish.state.routes import MovesToGoal
from engine.rules.skirmish.state.vehicles import Vehicle

_UNREACHABLE = 1000
"""The moves beyond which there is taken to be no way to a place."""
_USUAL_FIREPOWER = 4
_LEAST_PUSH = 0.05
"""The share of the usual push that the weakest unit has."""
_EXIT_PUSH = 8
"""What a move towards an exit is worth, which is more than most duels on the way."""
_ENEMIES_HUNTED = 4
"""How many enemies a unit looks for a way to, if it has none to its place."""


class _Post(NamedTuple):
    """How closely a unit keeps to its place, in moves."""

    near_enough: int
    leash: int
    """Beyond this, it hurries back."""


_POSTS: dict[Task, _Post] = {
    "hold": _Post(1, 7),
    "screen": _Post(1, 4),
    "reserve": _Post(2, 4),
    "support": _Post(3, 6),
    "support_by_fire": _Post(1, 6),
    "form_up": _Post(2, 3),
}
"""The tasks that keep a unit about a place. The rest send it there."""
_OFFENSIVE: frozenset[Task] = frozenset({"assault", "counterattack", "hunt"})


def assignment_of(plan: Plan | None, vehicle: Vehicle) -> Assignment | None:
    """A unit's assignment. One that has come out of a depot since the plan was made joins its formation's."""
    if plan is None:
        return None
    if assignment := plan.of(vehicle.id):
        return assignment
    shared = [other for other in plan.assignments if other.formation == vehicle.formation and other.task != "exit"]
    return max(shared, key=lambda other: other.task in _OFFENSIVE, default=None)


def is_posted(assignment: Assignment) -> bool:
    return assignment.task in _POSTS


def is_binding(knowledge: SkirmishKnowledge, assignment: Assignment | None) -> bool:
    """Whether a task asks for more than the evaluation knows of, which is the straight fight for headquarters.

    So the designer's orders bind, and objectives, and a plan's way round a flank or its place for a reserve.
    """
    if assignment is None:
        return False
    if assignment.orders or assignment.goal not in knowledge.installation_at:
        return True
    return assignment.task != "march" and assignment.place not in knowledge.installation_at


def _route(knowledge: SkirmishKnowledge, vehicle: Vehicle, assignment: Assignment, enemies: Ints) -> MovesToGoal | None:
    """The moves to a unit's place. Cut off from that, an attacker makes for the enemy's headquarters or his units."""
    places = [assignment.place]
    if assignment.job in ("attack", "pin", "march", "hunt"):
        places += *knowledge.enemy_headquarters.values(), *enemies[:_ENEMIES_HUNTED].tolist()
    areas = knowledge.ground.any_unit.network.areas
    for place in places:
        if areas[place] == areas[vehicle.cell]:
            route = knowledge.ground.any_unit.moves_to(place)
            if route.from_cell(vehicle.cell) < _UNREACHABLE:
                return route
    return None


def _push(knowledge: SkirmishKnowledge, skill: Skill, vehicle: Vehicle, assignment: Assignment) -> float:
    """What a move towards its place is worth. A division has few moves, and the coming duels need its strongest."""
    firepower = knowledge.types[vehicle.type].firepower
    push = skill.push * (1 + lateness(knowledge))
    if knowledge.has_captured:
        push *= skill.last_push
    if not skill.looks_ahead:
        return push
    if not is_binding(knowledge, assignment):
        push *= skill.free_push
    return push * max(1 + skill.spearhead * (firepower - _USUAL_FIREPOWER), _LEAST_PUSH)


def task_worths(
    knowledge: SkirmishKnowledge, skill: Skill, vehicle: Vehicle, assignment: Assignment, cells: Ints, enemies: Ints
) -> Floats:
    """What standing in each of some cells does for a unit's task. `enemies` are the cells of the nearest."""
    route = _route(knowledge, vehicle, assignment, enemies)
    # The evaluation knows better than the plan when a guard of the headquarters can be spared.
    is_free_guard = skill.evaluation and assignment.task == "hold" and not is_binding(knowledge, assignment)
    if route is None or is_free_guard:
        return np.zeros(len(cells))
    moves: Floats = route.from_cells(cells).astype(float)
    if assignment.task == "exit":
        return -_EXIT_PUSH * moves
    if post := _POSTS.get(assignment.task):
        strayed: Floats = np.maximum(moves - post.leash, 0)
        return -skill.posting * np.maximum(moves, post.near_enough) - skill.push * strayed
    return -_push(knowledge, skill, vehicle, assignment) * moves


def lurking_worths(knowledge: SkirmishKnowledge, skill: Skill, vehicle: Vehicle, cells: Ints) -> Floats:
    """What it is worth that a car could dash from each of some cells into an enemy's headquarters, once it is open."""
    mobility = knowledge.ground.mobility(car=True, spaces=knowledge.types[vehicle.type].spaces)
    moves = np.full(len(cells), float(_UNREACHABLE))
    for headquarters in knowledge.enemy_headquarters.values():
        moves = np.minimum(moves, mobility.moves_to(headquarters).from_cells(cells))
    return skill.lurking * chances_to_arrive(knowledge.settings.moves, skill, moves)
