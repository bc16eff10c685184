"""Turning a formation's orders into a place for one unit to be."""

from dataclasses import dataclass
from functools import partial

from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.view.view import TacticalView

_COUNTER_ATTACK_RANGE = 6
_SWEEP_TURNS = 4


@dataclass(slots=True)
class Task:
    goal: int
    slack: int
    """How many hexes from the goal is near enough."""
    reason: str
    mobile: bool = True
    seizes: bool = False
    """Whether it turns aside for an objective that is within reach."""
    waits_until: int = 0
    """The turn before which it stays as it is, if the enemy is not near."""


def task(view: TacticalView, unit: TacticalUnit, threatened: bool, turn: int | None = None) -> Task:
    """With a `turn`, it is the task that the unit will have then."""
    commander, leg = view.commander(unit)
    if commander is None:
        return Task(unit.cell, 0, "It has no orders.", mobile=False)
    orders = commander.orders
    if (turn or view.turn) < orders.hold_until:
        return Task(
            unit.cell,
            0,
            f"It holds until turn {orders.hold_until}.",
            mobile=False,
            waits_until=orders.hold_until * (not threatened),
        )
    stance = orders.stance
    waypoints = view.waypoints(commander)
    if stance == "support":
        return _support(view, unit, waypoints)
    if stance == "hunt":
        return _hunt(view, unit)
    if stance == "attack" and waypoints[-1:] and waypoints[-1] in view.exits and all(view.objectives.values()):
        return Task(waypoints[-1], 0, "It makes for the exit.")
    if unit.cell in view.objectives and view.stack(unit.cell)[0] is unit and _worth_guarding(view, unit, threatened):
        return Task(unit.cell, 0, "It guards the objective.", mobile=False)
    if leg < len(waypoints) and (stance == "attack" or leg < len(waypoints) - 1):
        chosen = Task(waypoints[leg], 0, f"It makes for waypoint {leg + 1}.")
    elif stance == "attack":
        chosen = _attack(view, unit, waypoints)
    else:
        chosen = _defend(view, unit, waypoints)
    standoff = min(unit.kit.indirect_range * 2 // 3, 12) if unit.pieces else 0
    chosen.slack = max(chosen.slack, standoff)
    chosen.seizes = (not standoff or view.turn >= view.last_turn) and not unit.flying
    return chosen


def _worth_guarding(view: TacticalView, unit: TacticalUnit, threatened: bool) -> bool:
    """The first unit into an objective stays while the enemy is near, or there is no other to take."""
    return not unit.flying and (threatened or all(view.objectives.values()))


def _nearest(view: TacticalView, cells: list[int], to: int) -> int:
    return min(cells, key=partial(view.field.distance, to))


def _attack(view: TacticalView, unit: TacticalUnit, waypoints: list[int]) -> Task:
    anchor = waypoints[-1] if waypoints else unit.cell
    if wanted := [cell for cell, held in view.objectives.items() if not held]:
        return Task(_nearest(view, wanted, anchor), 0, "It goes for an objective.")
    if view.objectives:
        return Task(_nearest(view, list(view.objectives), unit.cell), 2, "It covers what has been won.")
    return _hunt(view, unit)


def _defend(view: TacticalView, unit: TacticalUnit, waypoints: list[int]) -> Task:
    post = waypoints[-1] if waypoints else view.start(unit)
    distance = view.field.distance
    lost = [
        cell for cell, held in view.objectives.items() if not held and distance(cell, post) <= _COUNTER_ATTACK_RANGE
    ]
    if lost and unit.kit.speed + unit.carriers > 1:
        return Task(_nearest(view, lost, unit.cell), 0, "It counter-attacks to retake an objective.")
    slack = 2 if waypoints else 0
    return Task(post, slack, "It takes up its position.", mobile=distance(unit.cell, post) > slack)


def _support(view: TacticalView, unit: TacticalUnit, waypoints: list[int]) -> Task:
    """Guns stay put, unless the last waypoint is beyond their range, or an objective lies open at the very end."""
    if view.turn >= view.last_turn and unit.cell not in view.objectives:
        for cell, held in view.objectives.items():
            if not held and not view.stack(cell) and cell in view.planner.reach(unit):
                return Task(cell, 0, "It seizes an objective.", seizes=True)
    goal = waypoints[-1] if waypoints else unit.cell
    slack = max(unit.kit.indirect_range - 3, 1)
    too_far = unit.kit.indirect_range > 0 and view.field.distance(unit.cell, goal) > slack
    return Task(goal, slack, "It moves up to bring its guns into range.", mobile=too_far)


def _hunt(view: TacticalView, unit: TacticalUnit) -> Task:
    """With nobody in sight, cross to the far side of the map and then sweep its quarters."""
    if view.contacts:
        prey = _nearest(view, [enemy.cell for enemy in view.contacts], unit.cell)
        return Task(prey, 1, "It closes with the enemy.")
    grid = view.field.grid
    col, row = grid.hex(view.start(unit))
    across = grid.columns - 1 - col
    down = grid.rows - 1 - row
    beats = [(across, down), (grid.columns // 2, grid.rows // 2), (col, down), (across, row), (col, row)]
    col, row = beats[max(view.turn - 1, 0) // _SWEEP_TURNS % len(beats)]
    return Task(row * grid.columns + col, 2, "It searches for the enemy.")
