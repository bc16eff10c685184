"""Turning a formation's orders into a place for one unit to be."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from engine.grid.hexes import Hex
from engine.rules.tactical.ai.goals import departure
from engine.rules.tactical.mechanics.knowledge import FormationOrders, TacticalKnowledge
from engine.rules.tactical.state.units import TacticalUnit

_COUNTER_ATTACK_RANGE = 6
_SWEEP_TURNS = 4
"""How long a hunt makes for each part of the map."""
_NEARBY = 2
"""The slack for a place that many units share."""
_LONGEST_STANDOFF = 12
_RANGE_TO_SPARE = 3
"""How far past their last waypoint supporting guns want to reach."""


@dataclass(slots=True)
class Task:
    """Where a unit should be, and why."""

    goal: int
    slack: int
    """How many hexes from the goal is near enough."""
    reason: str
    mobile: bool = True
    """Whether it may move at all."""
    seizes: bool = False
    """Whether it turns aside for an objective that is within reach."""
    waits_until: int = 0
    """The turn before which it neither mounts nor dismounts."""
    leaves: bool = False
    """Whether it is to leave the map from its goal."""
    hurries: bool = False
    """Whether it has no time to stop and fire."""


def task_for(knowledge: TacticalKnowledge, unit: TacticalUnit, threatened: bool, once_released: bool = False) -> Task:
    """A unit's task now or, with `once_released`, when its formation no longer has to hold."""
    # Only before the game is a written order free, and so worth giving to a unit that cannot yet obey it.
    if knowledge.why_fixed(unit) and (knowledge.turn or not once_released):
        waits_until = 0 if threatened else knowledge.turn + 1
        return Task(unit.cell, 0, "It is fixed.", mobile=False, waits_until=waits_until)
    standing = knowledge.formation_orders(unit)
    if standing and knowledge.turn < standing.orders.hold_until and not once_released:
        hold_until = standing.orders.hold_until
        waits_until = 0 if threatened else hold_until
        return Task(unit.cell, 0, f"It holds until turn {hold_until}.", mobile=False, waits_until=waits_until)
    if knowledge.goals and (task := _for_goals(knowledge, unit, standing, threatened)):
        return task
    if standing is None:
        return Task(unit.cell, 0, "It has no orders.", mobile=False)
    orders, waypoints, _ = standing
    if orders.stance == "support":
        return _support(knowledge, unit, waypoints)
    if orders.stance == "hunt":
        return _hunt(knowledge, unit)
    ends_at_exit = orders.stance == "attack" and bool(waypoints) and waypoints[-1] in knowledge.exits
    if ends_at_exit and all(knowledge.objectives.values()):
        return Task(waypoints[-1], 0, "It makes for the exit.")
    if unit.cell in knowledge.objectives and _should_guard(knowledge, unit, threatened):
        return Task(unit.cell, 0, "It guards the objective.", mobile=False)
    task = _attack_or_defend(knowledge, unit, standing)
    keeps_back = unit.pieces > 0 and unit.unit_type.indirect_range > 1
    if keeps_back:
        # Guns keep back by two thirds of their range, and go for an objective only at the very end.
        task.slack = max(task.slack, min(unit.unit_type.indirect_range * 2 // 3, _LONGEST_STANDOFF))
    task.seizes = not unit.flying and (not keeps_back or knowledge.turn >= knowledge.last_turn)
    return task


def _for_goals(
    knowledge: TacticalKnowledge, unit: TacticalUnit, standing: FormationOrders | None, threatened: bool
) -> Task | None:
    """The task that the scenario's goals give a unit, or None if they leave it to its orders."""
    stance = standing.orders.stance if standing else None
    has_waypoints = standing is not None and stance == "attack" and standing.reached < len(standing.waypoints)
    if way_out := departure(knowledge, unit, has_waypoints):
        is_there = unit.cell == way_out.cell
        reason = "It waits until it may leave." if is_there else "It makes for the way out."
        return Task(
            way_out.cell, 0, reason, mobile=not is_there, leaves=True, hurries=way_out.is_urgent and not is_there
        )
    is_gun = unit.pieces > 0 and unit.unit_type.indirect_range > 1
    if (standing and standing.waypoints) or stance in ("support", "hunt") or is_gun:
        return None
    named = knowledge.named_cells(only_own=stance == "defend")
    wanted = [cell for cell in named if not knowledge.objectives[cell]]
    is_first_in = unit.cell in named and knowledge.stack(unit.cell)[0] is unit and not unit.flying
    if is_first_in and (threatened or not wanted):
        return Task(unit.cell, 0, "It guards the objective.", mobile=False)
    if not wanted:
        return None
    goal = _nearest(knowledge, wanted, unit.cell)
    return Task(goal, 0, "It goes for an objective that a goal names.", seizes=not unit.flying)


def _should_guard(knowledge: TacticalKnowledge, unit: TacticalUnit, threatened: bool) -> bool:
    """The first unit into an objective stays while the enemy is near, or there is no other to take."""
    is_first = knowledge.stack(unit.cell)[0] is unit
    return is_first and not unit.flying and (threatened or all(knowledge.objectives.values()))


def _nearest(knowledge: TacticalKnowledge, cells: Iterable[int], to: int) -> int:
    return min(cells, key=partial(knowledge.field.distance, to))


def _attack_or_defend(knowledge: TacticalKnowledge, unit: TacticalUnit, standing: FormationOrders) -> Task:
    """Follow the waypoints, and then the stance. A defence's last waypoint is its position, and not one to pass."""
    orders, waypoints, reached = standing
    attacking = orders.stance == "attack"
    to_pass = len(waypoints) if attacking else len(waypoints) - 1
    if reached < to_pass:
        return Task(waypoints[reached], 0, f"It makes for waypoint {reached + 1}.")
    return _attack(knowledge, unit, waypoints) if attacking else _defend(knowledge, unit, waypoints)


def _attack(knowledge: TacticalKnowledge, unit: TacticalUnit, waypoints: Sequence[int]) -> Task:
    wanted = [cell for cell, held in knowledge.objectives.items() if not held]
    if wanted:
        last_waypoint = waypoints[-1] if waypoints else unit.cell
        return Task(_nearest(knowledge, wanted, last_waypoint), 0, "It goes for an objective.")
    if knowledge.objectives:
        return Task(_nearest(knowledge, knowledge.objectives, unit.cell), _NEARBY, "It covers what has been won.")
    return _hunt(knowledge, unit)


def _defend(knowledge: TacticalKnowledge, unit: TacticalUnit, waypoints: Sequence[int]) -> Task:
    position = waypoints[-1] if waypoints else knowledge.start(unit)
    distance = knowledge.field.distance
    lost = [
        cell
        for cell, held in knowledge.objectives.items()
        if not held and distance(cell, position) <= _COUNTER_ATTACK_RANGE
    ]
    is_manhandled = unit.unit_type.speed == 1 and not unit.carriers
    if lost and not is_manhandled:
        return Task(_nearest(knowledge, lost, unit.cell), 0, "It counter-attacks to retake an objective.")
    slack = _NEARBY if waypoints else 0
    return Task(position, slack, "It takes up its position.", mobile=distance(unit.cell, position) > slack)


def _support(knowledge: TacticalKnowledge, unit: TacticalUnit, waypoints: Sequence[int]) -> Task:
    """Guns stay put, unless the last waypoint is beyond their range, or an objective lies open at the very end."""
    if knowledge.turn >= knowledge.last_turn and unit.cell not in knowledge.objectives:
        for cell, held in knowledge.objectives.items():
            if not held and not knowledge.stack(cell) and cell in knowledge.reach(unit):
                return Task(cell, 0, "It seizes an objective.", seizes=True)
    goal = waypoints[-1] if waypoints else unit.cell
    guns_range = unit.unit_type.indirect_range
    slack = max(guns_range - _RANGE_TO_SPARE, 1)
    too_far = guns_range > 0 and knowledge.field.distance(unit.cell, goal) > slack
    return Task(goal, slack, "It moves up to bring its guns into range.", mobile=too_far)


def _hunt(knowledge: TacticalKnowledge, unit: TacticalUnit) -> Task:
    """Close with the nearest enemy. With nobody in sight, cross to the far side of the map and sweep its quarters."""
    enemy = knowledge.nearest_enemy(unit.cell)
    if enemy:
        return Task(enemy.cell, 1, "It closes with the enemy.")
    grid = knowledge.grid
    start = grid.hex(knowledge.start(unit))
    far = Hex(grid.columns - 1 - start.col, grid.rows - 1 - start.row)
    middle = Hex(grid.columns // 2, grid.rows // 2)
    circuit = [far, middle, Hex(start.col, far.row), Hex(far.col, start.row), start]
    leg = max(knowledge.turn - 1, 0) // _SWEEP_TURNS
    return Task(grid.cell(circuit[leg % len(circuit)]), _NEARBY, "It searches for the enemy.")
