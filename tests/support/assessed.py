"""A battle so small that it can be assessed in a test."""

from engine.balance.assessing import assess
from engine.balance.matchup import Matchup
from engine.balance.worker_pools import WorkerPool
from engine.rules.registry import ruleset_named
from tests.support.arena import Arena, kit, weapon

WIDE = 0.25


def quiet(*progress):
    pass


def bridgehead(attackers=6, has_goals=True):
    """Blue has four turns to take a bridge from one platoon."""
    arena = Arena(rows=12)
    arena.set_about(turns=4, title="Bridgehead")
    arena.rules(simple_spotting=True)
    for column in 1, 3:
        arena.add("blue", 1, kit(weapon(reach=3), speed=6), attackers, col=column, hold_fire=False)
    arena.add("red", 8, kit(weapon(reach=3), speed=3), 3, hold_fire=False)
    arena.objective(8, name="The bridge", owner="red")
    if has_goals:
        arena.add_goal("blue", "hold", objectives=["o8"])
    return arena


def matchup_of(scenario):
    return Matchup(ruleset_named(scenario.ruleset), scenario, ("strong", "strong"))


def assessed(scenario):
    return assess(matchup_of(scenario), 1, WorkerPool(), quiet, margin=WIDE)
