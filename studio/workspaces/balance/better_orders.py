"""Turning the best plan that an assessment has found into the designer's own orders."""

from engine.balance.assessment import Assessment
from engine.edit.edits import Edit
from engine.model.scenario import Scenario
from engine.play.design.plan_orders import plans_as_orders
from engine.play.design.suggestions import opening_plans


def better_orders(assessment: Assessment, side: int, scenario: Scenario) -> Edit:
    """The edit that writes a side's `better_plan` into a scenario, whose forces must be those that were assessed."""
    candidate = assessment.better_plan(side)
    assert candidate is not None
    assert candidate.plan is not None
    matchup = assessment.matchup
    scheme = candidate.plan.scheme
    # Orders go to whole formations, so the same scheme is planned again without splitting any, and for every seat.
    by_seat = opening_plans(matchup.ruleset, matchup.scenario, list(matchup.scenario.sides)[side], follow_orders=False)
    plans = [next((plan for plan in own if plan.scheme == scheme), own[0]) for own in by_seat.values()]
    if not any(plan.scheme == scheme for plan in plans):
        plans = [candidate.plan, *plans[1:]]
    return plans_as_orders(matchup.ruleset, scenario, plans)
