"""The plans and the cheap tricks that are tried for each side."""

from collections import Counter
from typing import NamedTuple

from engine.balance.approaches import AS_WRITTEN, Approach, Probe
from engine.balance.matchup import Matchup
from engine.balance.probes import can_idle, exits_of
from engine.play.commander.plan import Plan
from engine.play.commander.stakes import Stakes
from engine.play.design.suggestions import openings
from engine.play.game import Game

MOST_PLANS = 6

OWN_CHOICE = Approach(follows_orders=False)


class Candidate(NamedTuple):
    """One of a side's whole plans."""

    name: str
    reason: str
    approach: Approach
    plan: Plan | None = None
    """How it opens, if the rules have a commander."""


class Repertoire(NamedTuple):
    """All that is tried for one side."""

    candidates: tuple[Candidate, ...]
    """The designer's orders come first, if he gave any."""
    probes: tuple[Probe, ...]
    is_defender: bool
    """Whether it starts with most of what is fought for, so that it may be meant to sit still."""

    @property
    def has_orders(self) -> bool:
        return len(self.candidates) > 1 and self.candidates[0].approach == AS_WRITTEN


def has_orders(matchup: Matchup, side: str) -> bool:
    """Whether the designer has told any of a side's formations what to do."""
    formations = matchup.scenario.formations_of_side(side)
    return any(formation.orders.stance or formation.orders.hold_until > 1 for formation in formations)


def is_defender(matchup: Matchup, side: str) -> bool:
    """Whether a side starts with most of the objectives."""
    holders = [flag.holder for flag in matchup.first.view(None).flags()]
    return 2 * holders.count(side) > len(holders)


def _most_different(plans: list[Plan], count: int) -> list[Plan]:
    """Some of a list of plans that has the best first. One in each manner is taken before a second in any."""
    best_by_name: dict[str, Plan] = {}
    for plan in plans:
        best_by_name.setdefault(plan.name, plan)
    taken_in_manner = Counter[str]()
    rank_in_manner = {}
    for name, plan in best_by_name.items():
        rank_in_manner[name] = taken_in_manner[plan.scheme.manner]
        taken_in_manner[plan.scheme.manner] += 1
    return sorted(best_by_name.values(), key=lambda plan: rank_in_manner[plan.name])[:count]


def _candidates(matchup: Matchup, game: Game, side: str) -> tuple[Candidate, ...]:
    """A side's plans, in a game that waits for its first."""
    candidates = []
    if has_orders(matchup, side):
        plan = game.weighed_plans()[0].plan
        candidates.append(Candidate("Your orders", "It follows the orders that you gave.", AS_WRITTEN, plan))
    best, *others = [weighed.plan for weighed in game.weighed_plans(follow_orders=False)]
    candidates.append(Candidate(best.name, best.reason, OWN_CHOICE, best))
    others = [plan for plan in others if plan.name != best.name]
    for plan in _most_different(others, MOST_PLANS - len(candidates)):
        candidates.append(Candidate(plan.name, plan.reason, OWN_CHOICE._replace(scheme=plan.scheme), plan))
    return tuple(candidates)


def _probes(game: Game) -> list[Probe]:
    """The tricks, beside doing nothing, that have any point for the seat that must now make its first plan."""
    assert game.decision is not None
    view = game.view(game.decision.seat)
    picture = game.ruleset.picture(view, game.decision, "strong")
    assert picture is not None
    probes: list[Probe] = ["sit", "rush", "hide"]
    if any(exits_of(game, view, unit.id) for unit in picture.units):
        probes.append("exit")
    if Stakes(picture).wanted:
        probes.append("grab")
    return probes


def _repertoire(matchup: Matchup, side: str) -> Repertoire:
    idle: tuple[Probe, ...] = ("idle",) if can_idle(matchup.ruleset) else ()
    game = matchup.first.again(0)
    if next(openings(game, side), None):
        return Repertoire(_candidates(matchup, game, side), (*idle, *_probes(game)), is_defender(matchup, side))
    as_written = Candidate("As it is written", "It has no other plan to choose.", AS_WRITTEN)
    return Repertoire((as_written,), idle, is_defender(matchup, side))


def repertoires(matchup: Matchup) -> tuple[Repertoire, Repertoire]:
    """What to try for each side. Under rules with no commander, that is only the scenario as it is written."""
    first, second = matchup.scenario.sides
    return _repertoire(matchup, first), _repertoire(matchup, second)
