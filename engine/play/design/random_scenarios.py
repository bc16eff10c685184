"""Whole random scenarios, on any map."""

from collections.abc import Sequence

from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.play.ruleset import Ruleset

FORCE_SIZES = {"small": 10, "medium": 25, "large": 50}


def meeting_engagement(ruleset: Ruleset, board: Board, units: int | None, seed: int, mirror: bool = False) -> Scenario:
    scenario = ruleset.new_scenario(board)
    at_war = sum(country.side is not None for country in scenario.countries.values())
    ruleset.random_forces(scenario, ruleset.usual_units(board, at_war) if units is None else units, seed, mirror).apply(
        scenario
    )
    ruleset.random_deployment(scenario, seed, mirror).apply(scenario)
    scenario.about = ruleset.name_battle(scenario, attack=False)
    return scenario


def chosen_battle(
    ruleset: Ruleset, board: Board, nations: Sequence[str], units: Sequence[int], attacker: int | None, seed: int
) -> Scenario:
    """Each side has a nation and a number of units. With no attacker, both advance."""
    scenario = ruleset.new_scenario(board)
    sides = list(scenario.sides)
    shares = []
    for id, country in scenario.countries.items():
        if country.side is not None:
            place = sides.index(country.side)
            allies = sum(one.side == country.side for one in scenario.countries.values())
            scenario.countries[id] = country.but(nation=nations[place])
            shares.append(max(units[place] // allies, 1))
    ruleset.random_forces(scenario, shares, seed).apply(scenario)
    ruleset.random_deployment(scenario, seed, defender=None if attacker is None else sides[1 - attacker]).apply(
        scenario
    )
    scenario.about = ruleset.name_battle(scenario, attack=attacker is not None)
    return scenario
