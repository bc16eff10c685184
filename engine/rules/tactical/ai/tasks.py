"""What the commander's assignment asks of one unit."""

from dataclasses import dataclass
from functools import partial

from engine.grid.hexes import Hex
from engine.play.commander.plan import Assignment
from engine.rules.tactical.ai.skills import Skill
from engine.rules.tactical.ai.ways import WALKING_PACE
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.state.units import TacticalUnit

ASSAULTS = ("assault", "counterattack")
_MADE_GOOD = 0.75
"""The share of its movement points that a unit can count on turning into progress."""
_SWEEP_TURNS = 4
"""How long a hunt makes for each part of the map."""
_NEARBY = 2
"""The slack for a place that many units share."""
_RANGE_TO_SPARE = 3
"""How far past their goal supporting guns want to reach."""
_OUT_OF_HARMS_WAY = 12
"""How near to the fighting a unit with no weapons follows."""


@dataclass(slots=True)
class Task:
    """Where a unit should be, how it should get there, and why."""

    goal: int
    """The place that it is all about."""
    place: int
    slack: int
    """How many hexes from its `place` is near enough."""
    reason: str
    threat: int
    """Where the enemy is expected from."""
    mobile: bool = True
    """Whether it may move at all."""
    seizes: bool = True
    """Whether it turns aside for an objective that is within reach."""
    assaults: bool = False
    """Whether it is to press on under fire."""
    watches: bool = False
    """Whether it looks for a field of fire over its goal."""
    hides: bool = False
    """Whether it keeps out of sight, rather than look for shots."""
    leaves: bool = False
    """Whether it is to leave the map from its goal."""
    hurries: bool = False
    """Whether it has no time to spare."""
    rides: bool = False
    """Whether it stays in its transport, however near the enemy is."""


def is_gun(unit: TacticalUnit) -> bool:
    """Whether a unit's work is shelling, even while it rides."""
    return unit.pieces > 0 and unit.unit_type.indirect_range > 1


def task_for(knowledge: TacticalKnowledge, unit: TacticalUnit, assignment: Assignment | None, skill: Skill) -> Task:
    """A unit's task in this turn. One that has appeared since the plan was made waits for the next."""
    if assignment is None:
        return Task(unit.cell, unit.cell, 0, "It waits for orders.", unit.cell, mobile=False)
    task = Task(assignment.goal, assignment.place, 0, assignment.reason, assignment.threat, seizes=not unit.flying)
    match assignment.task:
        case "assault" | "counterattack":
            task.assaults = True
        case "march":
            task.slack = 1
        case "hold" | "screen":
            task.slack = skill.position_slack
            task.watches = True
        case "form_up" | "reserve":
            task.slack = _NEARBY
            task.hides = True
        case "support_by_fire":
            task.slack = _NEARBY
            task.watches = True
        case "withdraw":
            task.slack = 1
            task.hurries = True
        case "support":
            _support(knowledge, unit, task)
            if knowledge.last_turn - knowledge.turn < skill.last_dash:
                _dash(knowledge, unit, task, assignment.units.index(unit.id))
        case "exit":
            _exit(knowledge, unit, task)
        case "hunt":
            _hunt(knowledge, unit, task)
        case "stay":
            task.mobile = False
    return task


def _support(knowledge: TacticalKnowledge, unit: TacticalUnit, task: Task) -> None:
    """Keep the goal within range, and go for an objective only at the very end."""
    task.seizes = task.seizes and knowledge.turn >= knowledge.last_turn
    if is_gun(unit):
        task.slack = max(unit.unit_type.indirect_range - _RANGE_TO_SPARE, _NEARBY)
        task.hides = True
    elif unit.direct_range or unit.unit_type.direct_range:
        task.slack = max(unit.unit_type.direct_range, unit.direct_range)
        task.watches = True
    else:
        task.slack = _OUT_OF_HARMS_WAY
        task.hides = True


def _dash(knowledge: TacticalKnowledge, unit: TacticalUnit, task: Task, number: int) -> None:
    """Make for an objective in which no enemy is known to be, just in time for the end. Each of a group has its own."""
    mover = unit.carrier if unit.carrier and unit.carriers else unit.mover
    if mover.speed <= WALKING_PACE or unit.flying or knowledge.field.settings.written_orders:
        return
    points_left = (knowledge.last_turn - knowledge.turn + 1) * mover.speed
    open_cells = [
        cell
        for cell, held in knowledge.objectives.items()
        if not held and not knowledge.stack(cell) and knowledge.field.distance(unit.cell, cell) <= points_left
    ]
    if number >= len(open_cells):
        return
    # Their order must be the same for the whole group, and from turn to turn.
    cell = sorted(open_cells, key=partial(knowledge.field.distance, task.goal))[number]
    cost = knowledge.field.terrain.costs_to(mover.mobility, cell, True, 0).item(unit.cell)
    has_time_to_wait = cost < (points_left - mover.speed) * _MADE_GOOD
    if cost > points_left or has_time_to_wait:
        return
    task.goal = cell
    task.place = cell
    task.slack = 0
    task.reason = "It makes a last dash for an objective that lies open."
    task.seizes = True
    task.hides = False
    task.watches = False
    task.hurries = True
    task.rides = True


def _exit(knowledge: TacticalKnowledge, unit: TacticalUnit, task: Task) -> None:
    task.leaves = True
    task.rides = True
    task.seizes = False
    task.hurries = True
    if unit.cell == task.goal:
        task.mobile = False
        task.reason = "It waits until it may leave."


def _hunt(knowledge: TacticalKnowledge, unit: TacticalUnit, task: Task) -> None:
    """Close with the nearest enemy. With nobody in sight, cross to the far side of the map and sweep its quarters."""
    task.seizes = False
    if enemy := knowledge.nearest_enemy(unit.cell):
        task.place = enemy.cell
        task.slack = 1
        task.assaults = True
        return
    grid = knowledge.grid
    start = grid.hex(knowledge.start(unit))
    far = Hex(grid.columns - 1 - start.col, grid.rows - 1 - start.row)
    middle = Hex(grid.columns // 2, grid.rows // 2)
    circuit = [far, middle, Hex(start.col, far.row), Hex(far.col, start.row), start]
    leg = max(knowledge.turn - 1, 0) // _SWEEP_TURNS
    task.place = grid.cell(circuit[leg % len(circuit)])
    task.slack = _NEARBY
