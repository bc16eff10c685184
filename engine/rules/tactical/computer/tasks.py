"""Turning a formation's orders into a place for one unit to be."""

from dataclasses import dataclass
from functools import partial

from engine.rules.tactical.troops import Troop
from engine.rules.tactical.view import TacticalView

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


def task(view: TacticalView, troop: Troop, threatened: bool, turn: int | None = None) -> Task:
    """With a `turn`, it is the task that the unit will have then."""
    commander, leg = view.commander(troop)
    if commander is None:
        return Task(troop.cell, 0, "It has no orders.", mobile=False)
    orders = commander.orders
    if (turn or view.turn) < orders.hold_until:
        return Task(
            troop.cell,
            0,
            f"It holds until turn {orders.hold_until}.",
            mobile=False,
            waits_until=orders.hold_until * (not threatened),
        )
    stance, waypoints = orders.stance, view.waypoints(commander)
    if stance == "support":
        return _support(view, troop, waypoints)
    if stance == "hunt":
        return _hunt(view, troop)
    if stance == "attack" and waypoints[-1:] and waypoints[-1] in view.exits and all(view.objectives.values()):
        return Task(waypoints[-1], 0, "It makes for the exit.")
    if (
        troop.cell in view.objectives
        and view.stack(troop.cell)[0] is troop
        and _worth_guarding(view, troop, threatened)
    ):
        return Task(troop.cell, 0, "It guards the objective.", mobile=False)
    if leg < len(waypoints) and (stance == "attack" or leg < len(waypoints) - 1):
        chosen = Task(waypoints[leg], 0, f"It makes for waypoint {leg + 1}.")
    elif stance == "attack":
        chosen = _attack(view, troop, waypoints)
    else:
        chosen = _defend(view, troop, waypoints)
    standoff = min(troop.kit.indirect_range * 2 // 3, 12) if troop.pieces else 0
    chosen.slack = max(chosen.slack, standoff)
    chosen.seizes = (not standoff or view.turn >= view.last_turn) and not troop.flying
    return chosen


def _worth_guarding(view: TacticalView, troop: Troop, threatened: bool) -> bool:
    """The first unit into an objective stays while the enemy is near, or there is no other to take."""
    return not troop.flying and (threatened or all(view.objectives.values()))


def _nearest(view: TacticalView, cells: list[int], to: int) -> int:
    return min(cells, key=partial(view.field.distance, to))


def _attack(view: TacticalView, troop: Troop, waypoints: list[int]) -> Task:
    anchor = waypoints[-1] if waypoints else troop.cell
    if wanted := [cell for cell, held in view.objectives.items() if not held]:
        return Task(_nearest(view, wanted, anchor), 0, "It goes for an objective.")
    if view.objectives:
        return Task(_nearest(view, list(view.objectives), troop.cell), 2, "It covers what has been won.")
    return _hunt(view, troop)


def _defend(view: TacticalView, troop: Troop, waypoints: list[int]) -> Task:
    post, distance = waypoints[-1] if waypoints else view.start(troop), view.field.distance
    lost = [
        cell for cell, held in view.objectives.items() if not held and distance(cell, post) <= _COUNTER_ATTACK_RANGE
    ]
    if lost and troop.kit.speed + troop.carriers > 1:
        return Task(_nearest(view, lost, troop.cell), 0, "It counter-attacks to retake an objective.")
    slack = 2 if waypoints else 0
    return Task(post, slack, "It takes up its position.", mobile=distance(troop.cell, post) > slack)


def _support(view: TacticalView, troop: Troop, waypoints: list[int]) -> Task:
    """Guns stay put, unless the last waypoint is beyond their range, or an objective lies open at the very end."""
    if view.turn >= view.last_turn and troop.cell not in view.objectives:
        for cell, held in view.objectives.items():
            if not held and not view.stack(cell) and cell in view.planner.reach(troop):
                return Task(cell, 0, "It seizes an objective.", seizes=True)
    goal, slack = waypoints[-1] if waypoints else troop.cell, max(troop.kit.indirect_range - 3, 1)
    too_far = troop.kit.indirect_range > 0 and view.field.distance(troop.cell, goal) > slack
    return Task(goal, slack, "It moves up to bring its guns into range.", mobile=too_far)


def _hunt(view: TacticalView, troop: Troop) -> Task:
    """With nobody in sight, cross to the far side of the map and then sweep its quarters."""
    if view.contacts:
        prey = _nearest(view, [enemy.cell for enemy in view.contacts], troop.cell)
        return Task(prey, 1, "It closes with the enemy.")
    grid = view.field.grid
    col, row = grid.hex(view.start(troop))
    across, down = grid.columns - 1 - col, grid.rows - 1 - row
    beats = [(across, down), (grid.columns // 2, grid.rows // 2), (col, down), (across, row), (col, row)]
    col, row = beats[max(view.turn - 1, 0) // _SWEEP_TURNS % len(beats)]
    return Task(row * grid.columns + col, 2, "It searches for the enemy.")
