"""How a scenario is won, as players are told before it begins: in the window, on the command line and on paper.

A `reader` is a side, "" for the public, or None for the designer and the umpire.
"""

from engine.model.records import Objective
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.victory import Goal
from engine.model.victory_wording import goal_in_words, grade_terms, how_to_win, may_read
from engine.model.wording import SpecialRule, name_of, special_rules
from engine.model.words import listed
from engine.play.staff import Staff


def goals_of(scenario: Scenario, side: str) -> list[Goal]:
    return [goal for goal in scenario.goals.values() if goal.side == side]


def goal_sentences(staff: Staff, side: str, reader: str | None) -> list[str]:
    """A side's goals, a sentence for each. If it has none, one sentence says how it wins all the same."""
    scenario = staff.scenario
    if not scenario.goals:
        return [staff.usual_victory(side)]
    sentences = [goal_in_words(scenario, goal, reader) for goal in goals_of(scenario, side)]
    return sentences or [f"Keep {name_of(scenario, 'sides', scenario.enemy_of(side))} from meeting its goals."]


def victory_terms(staff: Staff, side: str, reader: str | None) -> list[str]:
    """A line for each victory that a side can win, greatest first, or else for how the rules decide."""
    if not staff.scenario.goals:
        return [staff.usual_victory(side)]
    return how_to_win(staff.scenario, side, reader) or ["This side cannot win, but can force a draw."]


def draw_terms(scenario: Scenario, reader: str | None) -> list[str]:
    """A line for each grade that nobody wins."""
    draws = [grade for grade in scenario.ranked_grades() if grade.winner is None]
    return [f"{grade.title}: {grade_terms(scenario, grade, reader)}" for grade in draws]


def ungraded_goals(scenario: Scenario) -> list[str]:
    """A line for each public goal that no grade names, though a trigger may wait for it."""
    named = [scenario.goals[id] for grade in scenario.ranked_grades() for id in grade.goals if id in scenario.goals]
    graded = {id for goal in named if not goal.secret for id in scenario.goals_within(goal)}
    return [
        f"A further goal for {name_of(scenario, 'sides', goal.side)}: {goal_in_words(scenario, goal, '')}"
        for goal in scenario.goals.values()
        if goal.id not in graded and not goal.secret
    ]


def secret_terms(scenario: Scenario, side: str) -> list[str]:
    """What a side alone may read: its secret goals, and then in full each grade that turns on them."""
    lines = [goal_in_words(scenario, goal, side) for goal in goals_of(scenario, side) if not may_read(goal, "")]
    for grade in scenario.ranked_grades():
        terms = grade_terms(scenario, grade, side)
        if terms != grade_terms(scenario, grade, ""):
            winner = f" for {name_of(scenario, 'sides', grade.winner)}" if grade.winner else ""
            lines.append(f"{grade.title}{winner}: {terms}")
    return lines


def _worth_in_words(scenario: Scenario, objective: Objective, usual: int) -> str:
    values = [f"{usual:,} points"]
    for worth in sorted(objective.worth, key=lambda worth: (worth.from_turn, bool(worth.side))):
        whom = name_of(scenario, "sides", worth.side) if worth.side else "both sides"
        when = f" from turn {worth.from_turn}" if worth.from_turn > 1 else ""
        values.append(f"{worth.points:,} to {whom}{when}")
    return f"{objective.title} is worth {'; '.join(values)}."


def changing_values(staff: Staff) -> list[str]:
    """A sentence for each objective whose value differs by side or changes with the turn."""
    scenario = staff.scenario
    return [
        _worth_in_words(scenario, objective, staff.objective_value(objective))
        for objective in scenario.objectives.values()
        if objective.worth
    ]


def exit_zones(scenario: Scenario, reader: str | None) -> list[str]:
    """The hexes of each zone by which a goal has units leave, since no printed map shows zones."""
    zones = {}
    for goal in scenario.goals.values():
        terms = goal.aim.leaving
        if terms and may_read(goal, reader) and (zone := scenario.board.zones.get(terms.zone or "")):
            zones[zone.id] = f"{zone.title} is {listed([scenario.board.number(at) for at in sorted(zone.hexes)])}."
    return list(zones.values())


def secret_sheet(scenario: Scenario, side: str) -> list[str]:
    """A side's `secret_terms` for play on a table, with the hexes of any zone that only they name."""
    public_zones = exit_zones(scenario, "")
    return secret_terms(scenario, side) + [zone for zone in exit_zones(scenario, side) if zone not in public_zones]


def own_rules(scenario: Scenario, schema: Schema, side: str) -> list[SpecialRule]:
    """The special rules that a side alone may read and, if it has any leaders, what they do."""
    rules = special_rules(scenario, side)
    if schema.leaders and any(unit.leader for unit in scenario.units_of_side(side)):
        rules.append(SpecialRule("Leaders", schema.leaders, ""))
    return rules
