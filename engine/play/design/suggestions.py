"""The plans that the commander would suggest to a designer for one side."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine.grid.hexes import Hex
from engine.model.records import Formation
from engine.model.scenario import Scenario
from engine.play.commander.plan import Plan
from engine.play.design.plan_orders import ordered_formations
from engine.play.design.plan_sketch import PlanSketch, sketch_plan
from engine.play.game import Game
from engine.play.ruleset import Ruleset

_MOST_SUGGESTED = 5
_SEED = 1
_LAST_TURN_TRIED = 2
"""A seat that has made no plan by the end of this turn has nothing to plan for at the start."""


@dataclass(frozen=True)
class Suggestion:
    """One way for a side to fight, with a plan for each of its seats."""

    name: str
    reason: str
    plans: tuple[Plan, ...]
    sketches: tuple[PlanSketch, ...]
    formations: tuple[Formation, ...]
    """Those that it gives orders, as they would then be."""


def openings(game: Game, side: str) -> Iterator[str]:
    """Play a new game on, stopping whenever one of a side's seats is about to make its first plan, to yield that seat.

    Whoever acts before that passes, so the units stay as they were deployed.
    """
    scenario = game.scenario
    waiting = [id for id, seat in scenario.seats.items() if scenario.side_of(seat) == side]
    while waiting and game.decision and game.view(None).turn <= _LAST_TURN_TRIED:
        seat = game.decision.seat
        if seat in waiting and game.weighed_plans():
            yield seat
            waiting.remove(seat)
        else:
            game.apply_unrecorded(game.order_to_pass() or game.computer_order("weak"))


def opening_plans(ruleset: Ruleset, scenario: Scenario, side: str, follow_orders: bool) -> dict[str, list[Plan]]:
    """For each of a side's seats that makes any, its first plans, the best first. Formations are kept whole in them.

    Raises `BadInput` if the scenario has errors.
    """
    game = Game(ruleset, scenario, _SEED)
    return {
        seat: [plan for plan, _ in game.weighed_plans(follow_orders, whole_formations=True)]
        for seat in openings(game, side)
    }


def _with_scheme_of(lead: Plan, plans: list[Plan]) -> Plan:
    """The one of a seat's plans that shares its ally's scheme, or else its best."""
    return next((plan for plan in plans if plan.scheme == lead.scheme), plans[0])


def _without_the_ordered(scenario: Scenario, plan: Plan) -> Plan:
    """A plan for only those of its formations that the designer has left to the commander."""
    free = [part for part in plan.assignments if scenario.commander(part.formation) is None]
    return replace(plan, assignments=tuple(free))


def _in_words(scenario: Scenario, plans: dict[str, Plan]) -> tuple[str, str]:
    """The name and the reasons of the plans of a side's seats."""
    name = "; ".join(dict.fromkeys(plan.name for plan in plans.values()))
    reasons = {plan.reason for plan in plans.values()}
    if len(reasons) == 1:
        return name, reasons.pop()
    return name, "\n".join(f"{seat.title}: {plans[id].reason}" for id, seat in scenario.seats.items() if id in plans)


def starting_places(scenario: Scenario) -> dict[str, Hex]:
    """The hex of each unit that starts on the map, by id."""
    return {unit.id: unit.at for unit in scenario.on_map() if unit.at}


def suggest_orders(ruleset: Ruleset, scenario: Scenario, side: str, keep_orders: bool = False) -> list[Suggestion]:
    """The best few ways for a side to fight that come to different orders. Raises `BadInput` if it has errors.

    With `keep_orders`, they are only for the formations that have none.
    """
    by_seat = opening_plans(ruleset, scenario, side, keep_orders)
    places = starting_places(scenario)
    suggestions: list[Suggestion] = []
    for lead in max(by_seat.values(), key=len, default=[]):
        plans = {seat: _with_scheme_of(lead, own) for seat, own in by_seat.items()}
        to_write = [_without_the_ordered(scenario, plan) if keep_orders else plan for plan in plans.values()]
        formations = ordered_formations(ruleset, scenario, to_write)
        if formations and all(tuple(formations) != other.formations for other in suggestions):
            sketches = [sketch_plan(plan, scenario.board.grid, side, places) for plan in plans.values()]
            name, reason = _in_words(scenario, plans)
            suggestions.append(Suggestion(name, reason, tuple(to_write), tuple(sketches), tuple(formations)))
        if len(suggestions) == _MOST_SUGGESTED:
            break
    return suggestions
