"""The remedies that are obvious enough to be one click."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.edit.data_references import Ref
from engine.edit.edits import Edit, SetEdges, SetPart, put, remove, together
from engine.edit.objectives import new_objectives, objectives_from_orders
from engine.generate.deployment import deploy_units, place_around
from engine.grid.hexes import Hex, Mask
from engine.model.board import Board
from engine.model.limits import BadInput
from engine.model.problems import Problem
from engine.model.records import Arrival
from engine.model.scenario import Scenario
from engine.model.terrain import WATER
from engine.play.design import victory_fixes
from engine.play.ruleset import Ruleset

_LONGEST_GAME = 999
_EARLIEST_ARRIVAL = 2
"""Both are turns, and the limits of their fields."""
_MOST_NEW_OBJECTIVES = 3


class Fix(NamedTuple):
    """A remedy: the words on its button, and what makes its edit."""

    title: str
    make_edit: Callable[[Problem, Scenario, Ruleset], Edit]
    deletes: Callable[[Problem, Scenario], list[Ref]] = lambda problem, scenario: []
    """The records that its edit does away with, so that whatever names them can be seen to."""


def _place_units(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    staff = rules.staff(scenario)
    unplaced = [
        unit
        for unit in scenario.units.values()
        if unit.formation == problem.id and unit.at is None and not staff.waits_off_map(unit)
    ]
    return deploy_units(scenario, staff, unplaced)


def _move_to_legal_hex(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    unit = scenario.units[problem.id]
    if unit.at is None:
        return together([])
    stacks = {at: [other for other in stack if other is not unit] for at, stack in scenario.stacks().items()}
    (moved,) = place_around(scenario, rules.staff(scenario), [unit], unit.at, stacks)
    return put("units", moved)


def _has_nothing_to_take(scenario: Scenario, rules: Ruleset, side: str | None) -> bool:
    """Whether a side starts with every objective or, if there are none, has given every formation a defensive task."""
    if flags := rules.staff(scenario).flags():
        return all(flag.holder == side for flag in flags)
    stances = {formation.orders.stance for formation in scenario.formations_of_side(side or "")}
    return "defend" in stances and "attack" not in stances


def _give_orders(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    formation = scenario.formations[problem.id]
    stance = rules.staff(scenario).natural_stance(scenario.units_under(formation.id))
    if stance == "attack" and _has_nothing_to_take(scenario, rules, scenario.side_of(formation)):
        stance = "defend"
    return put("formations", formation.but(orders=formation.orders.but(stance=stance)))


def _choose_entry_hex(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    """Bring a formation in by the usable edge hex that is nearest to the one chosen, or else to its side's units."""
    formation = scenario.formations[problem.id]
    grid = scenario.board.grid
    staff = rules.staff(scenario)
    arrival = formation.arrival or Arrival()
    units = scenario.units_under(formation.id)
    near = arrival.entry
    if near is None:
        start_hexes = scenario.start_hexes().get(scenario.side_of(formation) or "")
        near = start_hexes[0] if start_hexes else Hex(0, 0)
    for at in sorted(grid.rim(), key=partial(grid.distance, near)):
        if not any(staff.refuse_hex(unit, at, []) for unit in units):
            return put("formations", formation.but(arrival=arrival.but(entry=at)))
    raise BadInput(f"No hex on the map's edge will take all of {formation.title}.")


def _arrive_on_last_turn(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    formation = scenario.formations[problem.id]
    arrival = formation.arrival or Arrival()
    turn = max(_EARLIEST_ARRIVAL, rules.staff(scenario).turns())
    return put("formations", formation.but(arrival=arrival.but(turn=turn)))


def _take_up_link(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    """Remove a road or railway that ends in water, back to the shore or to a junction."""
    board = scenario.board
    grid = board.grid
    link = problem.table
    at = problem.at
    previous = None
    steps = []
    while at and at in grid and board.built_in(board.entry("ground", at)) in WATER:
        onward = [direction for direction in board.directions(link, at) if grid.neighbour(at, direction) != previous]
        if len(onward) != 1:
            break
        (direction,) = onward
        steps.append((grid.cell(at), direction))
        previous = at
        at = grid.neighbour(at, direction)
    cells, directions = np.array(steps, np.int64).reshape(-1, 2).T
    return SetEdges(link, cells, directions, present=False)


def _lengthen_scenario(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    return SetPart("about", scenario.about.but(turns=min(problem.figure, _LONGEST_GAME)))


def _delete_trigger(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    return remove("triggers", [problem.id])


def _record_at_fault(problem: Problem, scenario: Scenario) -> list[Ref]:
    return [(problem.table, problem.id)]


def _goals_and_grades(problem: Problem, scenario: Scenario) -> list[Ref]:
    return victory_fixes.goals_and_grades(scenario)


def _add_objectives(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    """Add objectives where the orders end or, if they lead nowhere, near the middle of the map."""
    with suppress(BadInput):
        return objectives_from_orders(scenario, rules.schema)
    places = _central_places(scenario.board, rules.staff(scenario).main_ground())
    return put("objectives", *new_objectives(scenario, rules.schema, places))


def _central_places(board: Board, ground: Mask) -> list[Hex]:
    """The few settlements on some ground that are nearest to the middle of the map or, with none, its nearest hex."""
    grid = board.grid
    middle = Hex(grid.columns // 2, grid.rows // 2)
    settlements = {
        label.at
        for label in board.labels.values()
        if label.style in ("town", "village") and label.at in grid and ground[grid.cell(label.at)]
    }
    if settlements:
        nearest_first = sorted(settlements, key=lambda at: (grid.distance(middle, at), at))
        return nearest_first[:_MOST_NEW_OBJECTIVES]
    cells = np.flatnonzero(ground)
    if not len(cells):
        return []
    return [grid.hex(int(cells[grid.distances(middle, cells).argmin()]))]


def _dismiss_doubt(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    if problem.table == "doubts":
        return remove("doubts", [problem.id])
    record = scenario.table(problem.table)[problem.id]
    others = [doubt for index, doubt in enumerate(record.doubts) if index != problem.figure]
    return put(problem.table, record.but(doubts=others))


FIXES = {
    "unplaced": Fix("Place them for me", _place_units),
    "illegal": Fix("Move it to the nearest legal hex", _move_to_legal_hex),
    "unordered": Fix("Give it suitable orders", _give_orders),
    "entry": Fix("Choose an entry hex for me", _choose_entry_hex),
    "late": Fix("Bring it in on the last turn", _arrive_on_last_turn),
    "drowned": Fix("Take it up to the shore", _take_up_link),
    "far": Fix("Lengthen the scenario", _lengthen_scenario),
    "trigger": Fix("Delete the trigger", _delete_trigger, _record_at_fault),
    "foregone": Fix("Give it an attack's goals instead", victory_fixes.set_attack_goals, _goals_and_grades),
    "no_goals": Fix("Delete them, so that points decide", victory_fixes.let_points_decide, _goals_and_grades),
    "uncounted": Fix("Count it towards its side's victory", victory_fixes.count_goal),
    "no_victory": Fix("Give it a marginal victory", victory_fixes.give_victory),
    "lone_variant": Fix("Add one that changes nothing", victory_fixes.add_empty_variant),
    "aimless": Fix("Add some for me", _add_objectives),
    "doubt": Fix("I have checked it: dismiss", _dismiss_doubt),
}
"""By the code of the problem that each mends."""


def fix_for(problem: Problem, rules: Ruleset) -> Fix | None:
    """The fix for a problem, if it has one. A ruleset's assistant for its code comes before a standard fix."""
    assistant = rules.assistants.get(problem.code)
    if assistant is None:
        return FIXES.get(problem.code)

    def run_assistant(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
        seed = 1
        return assistant.edit(scenario, assistant.answers(scenario), seed)

    return Fix(assistant.title, run_assistant)
