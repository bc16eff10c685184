"""Whole random scenarios, on any map."""

from collections import Counter
from collections.abc import Sequence

from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.play.ruleset import Ruleset

FORCE_SIZES = {"small": 10, "medium": 25, "large": 50}
"""The units on a side, for each size of battle that is offered."""


def meeting_engagement(ruleset: Ruleset, board: Board, units: int | None, seed: int, mirror: bool = False) -> Scenario:
    """A battle in which both sides advance, with so many units in all or, given None, the rules' usual number."""
    scenario = ruleset.new_scenario(board)
    if units is None:
        at_war = sum(country.side is not None for country in scenario.countries.values())
        units = ruleset.usual_units(board, at_war)
    ruleset.random_forces(scenario, units, seed, mirror).apply(scenario)
    ruleset.random_deployment(scenario, seed, mirror).apply(scenario)
    scenario.about = ruleset.name_battle(scenario, attack=False)
    return scenario


def chosen_battle(
    ruleset: Ruleset, board: Board, nations: Sequence[str], units: Sequence[int], attacker: int | None, seed: int
) -> Scenario:
    """A battle in which each side has a given nation and number of units.

    The attacker is 0 for the first side or 1 for the second. With None, both advance.
    """
    scenario = ruleset.new_scenario(board)
    sides = list(scenario.sides)
    countries_by_side = Counter(country.side for country in scenario.countries.values())
    shares = []
    for id, country in scenario.countries.items():
        if country.side is not None:
            side_index = sides.index(country.side)
            scenario.countries[id] = country.but(nation=nations[side_index])
            shares.append(max(units[side_index] // countries_by_side[country.side], 1))
    ruleset.random_forces(scenario, shares, seed).apply(scenario)
    defender = None if attacker is None else sides[1 - attacker]
    ruleset.random_deployment(scenario, seed, defender=defender).apply(scenario)
    scenario.about = ruleset.name_battle(scenario, attack=attacker is not None)
    if attacker is not None:
        ruleset.attack_goals(scenario, sides[attacker]).apply(scenario)
    return scenario
