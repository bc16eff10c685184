"""The one-click remedies for problems with goals, grades and variants."""

from engine.edit.data_references import Ref
from engine.edit.edits import Edit, put, remove, together
from engine.model.problems import Problem
from engine.model.records import fresh_ids
from engine.model.scenario import Scenario
from engine.model.triggers import Variant
from engine.model.victory import Grade
from engine.play.design.victory_presets import PresetName, likely_attacker, preset_victory
from engine.play.ruleset import Ruleset


def goals_and_grades(scenario: Scenario) -> list[Ref]:
    """All that a preset replaces."""
    return [(table, id) for table in ("goals", "grades") for id in scenario.table(table)]


def set_attack_goals(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    """Make the attacker take the objectives or, if he has none to take, break through."""
    attacker = likely_attacker(scenario)
    has_ground_to_take = any(scenario.first_owner(objective) != attacker for objective in scenario.objectives.values())
    preset: PresetName = "assault" if has_ground_to_take else "breakthrough"
    return preset_victory(scenario, preset, attacker, rules.staff(scenario).length())


def let_points_decide(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    return together([remove("grades", scenario.grades), remove("goals", scenario.goals)])


def _new_grade(scenario: Scenario, side: str, goals: tuple[str, ...]) -> Edit:
    return put("grades", Grade(id=next(fresh_ids(scenario.grades, "v")), side=side, goals=goals))


def count_goal(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    """Make a goal one more that its side's greatest victory needs or, if there is none such, a victory of its own."""
    goal = scenario.goals[problem.id]
    for grade in scenario.ranked_grades():
        if grade.id in scenario.grades and grade.winner == goal.side and grade.goals and grade.needs == "all":
            return put("grades", grade.but(goals=(*grade.goals, goal.id)))
    return _new_grade(scenario, goal.side, (goal.id,))


def give_victory(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    """Give a side that cannot win a marginal victory: for its own goals if it has any, or else by default."""
    winners = {grade.winner for grade in scenario.grades.values()}
    side = next(id for id in scenario.sides if id not in winners)
    own_goals = tuple(id for id, goal in scenario.goals.items() if goal.side == side)
    return _new_grade(scenario, side, own_goals)


def add_empty_variant(problem: Problem, scenario: Scenario, rules: Ruleset) -> Edit:
    lone = scenario.variants[problem.id]
    id = next(fresh_ids(scenario.variants, "x"))
    return put("variants", Variant(id=id, name="As it was", group=lone.group, known_to=lone.known_to))
