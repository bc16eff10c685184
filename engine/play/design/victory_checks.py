"""Problems with a scenario's goals and grades."""

from collections.abc import Callable, Iterator

from engine.model.problems import Problem
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.victory import Combination, Exit, Goal, Hold, Line
from engine.model.victory_wording import exit_in_words, goal_in_words, grade_title
from engine.model.words import counted
from engine.play.design.checks import longest_game, starts_of
from engine.play.design.victory_presets import likely_attacker
from engine.play.dice import Dice
from engine.play.referee import Referee
from engine.play.staff import Staff
from engine.play.victory import lines
from engine.play.victory.exits import exit_cells

_MOST_HEXES_TRIED = 100_000
_MOST_UNITS_TRIED = 2_000
"""Setting up a larger game would make the checks slow."""
_EXITS_TRIED = 5
"""How many hexes, spread along a way out, are tried for the time that it takes to get there."""


def _name(scenario: Scenario, goal: Goal) -> str:
    return f"The goal “{goal.name or goal_in_words(scenario, goal).removesuffix('.')}”"


def victory_problems(scenario: Scenario, schema: Schema, staff: Staff, thorough: bool) -> Iterator[Problem]:
    """Goals that cannot be judged or cannot be met, and grades that cannot be earned or leave a side nothing to win."""
    if (scenario.goals or scenario.grades) and not schema.special_rules:
        yield Problem(
            "error", "The scenario has goals, which these rules lack.", "Delete them.", "goals", code="no_goals"
        )
        return
    for goal in scenario.goals.values():
        if fault := _why_unusable(scenario, schema, goal):
            yield Problem("error", f"{_name(scenario, goal)} {fault}.", "Change it, or delete it.", "goals", goal.id)
        elif goal.side in scenario.sides and (reason := _why_never_met(scenario, staff, goal, thorough)):
            message = f"{_name(scenario, goal)} can never be met: {reason}."
            yield Problem("warning", message, "Change it, or the scenario.", "goals", goal.id)
    yield from _grade_problems(scenario)


def _why_unusable(scenario: Scenario, schema: Schema, goal: Goal) -> str | None:
    aim = goal.aim
    if not aim.kind:
        return "is of an unknown kind"
    if aim.hold and not aim.hold.objectives:
        return "names no objective"
    if aim.leaving and not exit_cells(scenario, aim.leaving):
        return "has no edge or zone to leave by"
    if aim.line and not (aim.line.start and aim.line.end):
        return "needs a hex at each end"
    if aim.supplied and not schema.supply_lines:
        return "needs supply lines, which these rules do not trace"
    if aim.combination:
        parts = [scenario.goals[id] for id in aim.combination.goals if id in scenario.goals]
        if not aim.combination.goals:
            return "combines no goals"
        if any(goal.id in scenario.goals_within(part) for part in parts):
            return "is part of itself"
    force = aim.force
    wanted = scenario.enemy_of(goal.side) if aim.destroy else goal.side
    if any(scenario.side_of(unit) != wanted for unit in scenario.units_in(force, None)):
        return "names units that are not the enemy's" if aim.destroy else "names units that are not its side's"
    return None


def _why_never_met(scenario: Scenario, staff: Staff, goal: Goal, thorough: bool) -> str | None:
    aim = goal.aim
    last_turn = longest_game(scenario, staff)
    timed = aim.timed
    if timed and timed.when in ("at_turn", "until_turn", "for_turns") and timed.turn > last_turn:
        return f"the scenario has only {counted(last_turn, 'turn')}"
    force = aim.leaving or aim.destroy or aim.preserve
    if force and not scenario.units_in(force, scenario.enemy_of(goal.side) if aim.destroy else goal.side):
        return "it names no units"
    if aim.combination:
        return _why_too_few(aim.combination)
    if aim.hold:
        return _why_never_held(scenario, staff, goal.side, aim.hold, thorough)
    if aim.leaving:
        return _why_never_left(scenario, staff, goal.side, aim.leaving, thorough)
    if aim.line and thorough:
        return _why_never_open(scenario, aim.line)
    return None


def _why_too_few(combination: Combination) -> str | None:
    if combination.needed > len(combination.goals) > 0:
        return f"it needs {combination.needed} of only {counted(len(combination.goals), 'goal')}"
    return None


def _why_never_held(scenario: Scenario, staff: Staff, side: str, hold: Hold, thorough: bool) -> str | None:
    if hold.needed > len(hold.objectives):
        return f"it needs {hold.needed} of only {counted(len(hold.objectives), 'objective')}"
    objectives = [scenario.objectives[id] for id in hold.objectives if id in scenario.objectives]
    starts = starts_of(scenario, side)
    if not thorough or not starts or any(objective.at not in scenario.board.grid for objective in objectives):
        return None
    last_turn = longest_game(scenario, staff)
    deadline = {
        "at_turn": hold.turn,
        "by_turn": hold.turn,
        "until_turn": 1,
        "for_turns": last_turn - hold.turn + 1,
    }.get(hold.when, last_turn)
    too_far = []
    for objective in objectives:
        if scenario.first_owner(objective) != side:
            turns = staff.turns_to_reach(objective.at, starts)
            if turns is None or turns > deadline:
                too_far.append(objective.title)
    if too_far and len(objectives) - len(too_far) < hold.needed:
        return f"{scenario.sides[side].title} cannot get to {too_far[0]} by turn {deadline}, even unopposed"
    return None


def _why_never_left(scenario: Scenario, staff: Staff, side: str, exit: Exit, thorough: bool) -> str | None:
    deadline = min(exit.by_turn or 999, longest_game(scenario, staff))
    if exit.first_turn > deadline:
        return f"no unit may leave until turn {exit.first_turn}, and they must be gone by turn {deadline}"
    named = {unit.id for unit in scenario.units_in(exit, side)}
    starts = [start for start in starts_of(scenario, side) if start[0].id in named]
    if not thorough or not starts:
        return None
    grid = scenario.board.grid
    # Some rules let a unit start only on its own land, though it may drive beyond.
    legal = staff.legal_ground(starts[0][0]) | staff.main_ground()
    hexes = [grid.hex(cell) for cell in sorted(exit_cells(scenario, exit)) if legal[cell]]
    nearest = sorted(hexes, key=lambda at: min(grid.distance(at, start) for _, start, _ in starts))[:1]
    for at in *nearest, *hexes[:: max(len(hexes) // _EXITS_TRIED, 1)]:
        turns = staff.turns_to_reach(at, starts)
        if turns is not None and turns <= deadline:
            return None
    return f"no unit can get to {exit_in_words(scenario, exit)} by turn {deadline}, even unopposed"


def _why_never_open(scenario: Scenario, line: Line) -> str | None:
    may_be_bridged = any(effect.bridge for happening in scenario.happenings() for effect in happening.effects())
    if may_be_bridged or lines.is_open(scenario.board, line):
        return None
    way = {"road": "road", "rail": "railway", "any_ground": "way"}[line.along]
    return f"no {way} joins its two ends"


def _grade_problems(scenario: Scenario) -> Iterator[Problem]:
    if scenario.grades and not scenario.goals:
        message = "The scenario has grades of victory but no goals, so points decide and the grades are not used."
        yield Problem("warning", message, "Add goals, or delete the grades.", "grades", code="no_goals")
        return
    for grade in scenario.grades.values():
        name = f"“{grade_title(scenario, grade)}”"
        if grade.side is None and grade.rank != "draw":
            yield Problem(
                "error", f"“{grade.name or 'A victory'}” is won by nobody.", "Choose its side.", "grades", grade.id
            )
        elif reason := _why_too_few(grade):
            yield Problem("warning", f"{name} can never be earned: {reason}.", "Change it.", "grades", grade.id)
    grades = scenario.ranked_grades()
    for side in scenario.sides.values():
        if grades and not any(grade.winner == side.id for grade in grades):
            message = f"{side.title} has no victory to win."
            yield Problem("warning", message, "Give it a grade.", "grades", code="no_victory")
    counting = {
        part
        for grade in grades
        for id in grade.goals
        if id in scenario.goals
        for part in scenario.goals_within(scenario.goals[id])
    }
    counting.update(
        condition.goal.goal
        for trigger in scenario.triggers.values()
        for condition in trigger.conditions()
        if condition.goal
    )
    for goal in scenario.goals.values():
        if goal.id not in counting:
            message = f"{_name(scenario, goal)} counts towards no grade."
            yield Problem("warning", message, "Add it to a grade, or delete it.", "goals", goal.id, code="uncounted")


def foregone_problems(scenario: Scenario, referee: Callable[[Dice], Referee]) -> Iterator[Problem]:
    """A warning if a side that is meant to attack would win a game in which nobody did anything."""
    stances = {
        side: {formation.orders.stance for formation in scenario.formations_of_side(side)} for side in scenario.sides
    }
    is_too_big = scenario.board.grid.size > _MOST_HEXES_TRIED or len(scenario.units) > _MOST_UNITS_TRIED
    attackers = [side for side in scenario.sides if "attack" in stances[side]]
    if is_too_big or not attackers:
        return
    attacker = likely_attacker(scenario)
    defender = scenario.enemy_of(attacker)
    if attacker not in attackers or ("defend" not in stances[defender] and not scenario.goals):
        return
    if any(goal.side == defender and goal.aim.leaving for goal in scenario.goals.values()):
        return  # It is then the defender who must make the running.
    game = referee(Dice(0))
    list(game.begin())
    # A trigger's award comes only once the players have set up.
    while (decision := game.decision()) and game.view(None).turn < 1:
        list(game.apply(decision.options[-1].form(**decision.options[-1].given)))
    if game.decision():
        list(game.end_early("Nobody has moved.", None))
    outcome = game.outcome()
    if outcome and outcome.winner == attacker:
        message = f"The attacking side, {scenario.sides[attacker].title}, has already won as the game starts."
        remedy = "Give it goals that it must fight for, or take away its free points."
        yield Problem("warning", message, remedy, "goals", code="foregone")
