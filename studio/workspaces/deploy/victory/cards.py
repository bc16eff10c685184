"""How goals and grades are listed."""

from engine.model.scenario import Scenario
from engine.model.victory import RANKS, Goal, Grade
from engine.model.victory_wording import goal_in_words, grade_terms, grade_title
from studio.render.side_colours import SideColours
from studio.workspaces.deploy.cards import Card


def goal_card(scenario: Scenario, goal: Goal, side_colours: SideColours) -> Card:
    remark = "Secret: the enemy is not told." if goal.secret else ""
    return Card(goal.id, goal.name, goal_in_words(scenario, goal), remark, side_colours.side(goal.side))


def grade_card(scenario: Scenario, grade: Grade, side_colours: SideColours) -> Card:
    colour = side_colours.side(grade.winner) if grade.winner else ""
    return Card(grade.id, grade_title(scenario, grade), grade_terms(scenario, grade), colour=colour)


def greatest_first(scenario: Scenario) -> list[Grade]:
    """The scenario's own grades, from decisive to draw and then by side."""
    side_order = {id: index for index, id in enumerate(scenario.sides)}

    def place(grade: Grade) -> tuple[int, int]:
        return -RANKS.index(grade.rank), side_order.get(grade.side or "", len(side_order))

    return sorted(scenario.grades.values(), key=place)
