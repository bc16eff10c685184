"""The remedies that are obvious enough to be one click."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from engine.edit.edits import Edit, SetEdges, SetPart, put, remove, together
from engine.edit.objectives import new_objectives, objectives_from_orders
from engine.generate.deployment import deploy_units, place_around
from engine.grid.hexes import Hex
from engine.model.limits import BadInput
from engine.model.problems import Problem
from engine.model.records import Arrival
from engine.model.scenario import Scenario
from engine.model.terrain import WATER
from engine.play.ruleset import Ruleset


def _deploy(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    staff = rules.staff(scenario)
    own = (unit for unit in scenario.units.values() if unit.formation == problem.id)
    return deploy_units(scenario, staff, [unit for unit in own if unit.at is None and not staff.waits_off_map(unit)])


def _shift(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    unit = scenario.units[problem.id]
    stacks = {at: [other for other in stack if other is not unit] for at, stack in scenario.stacks().items()}
    return (
        put("units", *place_around(scenario, rules.staff(scenario), [unit], unit.at, stacks))
        if unit.at
        else together([])
    )


def _has_nothing_to_take(scenario: Scenario, rules: Ruleset, side: str | None) -> bool:
    """Whether a side starts with every objective or, if there are none, has given every formation a defensive task."""
    if flags := rules.staff(scenario).flags():
        return all(flag.holder == side for flag in flags)
    stances = {formation.orders.stance for formation in scenario.formations_of_side(side or "")}
    return "defend" in stances and "attack" not in stances


def _order(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    formation = scenario.formations[problem.id]
    stance = rules.staff(scenario).natural_stance(scenario.units_under(formation.id))
    if stance == "attack" and _has_nothing_to_take(scenario, rules, scenario.side_of(formation)):
        stance = "defend"
    return put("formations", formation.but(orders=formation.orders.but(stance=stance)))


def _enter(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    """By the usable edge hex that is nearest to the one chosen, or else to the side's other units."""
    formation = scenario.formations[problem.id]
    grid = scenario.board.grid
    staff = rules.staff(scenario)
    arrival = formation.arrival or Arrival()
    units = scenario.units_under(formation.id)
    near = arrival.entry or next(iter(scenario.footholds().get(scenario.side_of(formation) or "", [])), grid.hex(0))
    edge = sorted(grid.rim(), key=lambda at: grid.distance(near, at))
    entry = next((at for at in edge if not any(staff.refuse_hex(unit, at, []) for unit in units)), None)
    if entry is None:
        raise BadInput(f"No hex on the map's edge will take all of {formation.title}.")
    return put("formations", formation.but(arrival=arrival.but(entry=entry)))


def _hasten(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    formation = scenario.formations[problem.id]
    return put(
        "formations",
        formation.but(arrival=(formation.arrival or Arrival()).but(turn=max(2, rules.staff(scenario).turns()))),
    )


def _take_up(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    """Back to the shore, or to a junction."""
    board = scenario.board
    at = problem.at
    came = None
    sides = list[tuple[int, int]]()
    while at and at in board.grid and board.built_in(board.entry("ground", at)) in WATER:
        onward = [side for side in board.directions(problem.table, at) if board.grid.neighbour(at, side) != came]
        if len(onward) != 1:
            break
        sides.append((board.grid.cell(at), onward[0]))
        came = at
        at = board.grid.neighbour(at, onward[0])
    cells, directions = np.array(sides, np.int64).reshape(-1, 2).T
    return SetEdges(problem.table, cells, directions, False)


def _lengthen(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    return SetPart("about", scenario.about.but(turns=min(problem.figure, 999)))


def _aim(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    """Where the orders end or, if they lead nowhere, on the settlements or other ground nearest the middle."""
    with suppress(BadInput):
        return objectives_from_orders(scenario, rules.schema)
    board = scenario.board
    ground = rules.staff(scenario).main_ground()
    grid = board.grid
    cells = np.flatnonzero(ground)
    middle = Hex(grid.columns // 2, grid.rows // 2)
    places = [label.at for label in board.labels.values() if label.style in ("town", "village") and label.at in grid]
    places = sorted({at for at in places if ground[grid.cell(at)]}, key=lambda at: (grid.distance(middle, at), at))
    places = places[:3] or [
        grid.hex(int(cell)) for cell in cells[grid.distances(middle, cells).argsort(kind="stable")[:1]]
    ]
    return put("objectives", *new_objectives(scenario, rules.schema, places))


def _dismiss_doubt(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    if problem.table == "doubts":
        return remove("doubts", [problem.id])
    record = scenario.table(problem.table)[problem.id]
    others = [doubt for number, doubt in enumerate(record.doubts) if number != problem.figure]
    return put(problem.table, record.but(doubts=others))


FIXES: dict[str, tuple[str, Callable[[Problem, Scenario, Ruleset], Edit]]] = {
    "unplaced": ("Place them for me", _deploy),
    "illegal": ("Move it to the nearest legal hex", _shift),
    "unordered": ("Give it suitable orders", _order),
    "entry": ("Choose an entry hex for me", _enter),
    "late": ("Bring it in on the last turn", _hasten),
    "drowned": ("Take it up to the shore", _take_up),
    "far": ("Lengthen the scenario", _lengthen),
    "trigger": ("Delete the trigger", lambda problem, scenario, rules: remove("triggers", [problem.id])),
    "aimless": ("Add some for me", _aim),
    "doubt": ("I have checked it: dismiss", _dismiss_doubt),
}
"""By a problem's code: the remedy's title, and what makes its edit."""


def remedy(problem: Problem, rules: Ruleset) -> tuple[str, Callable[[Problem, Scenario, Ruleset], Edit]] | None:
    if helper := rules.assistants.get(problem.code):
        return helper.title, lambda problem, scenario, rules: helper.edit(scenario, helper.answers(scenario), 1)
    return FIXES.get(problem.code)
