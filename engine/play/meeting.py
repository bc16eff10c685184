"""A whole random scenario: a meeting engagement on any map."""

from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.play.ruleset import Ruleset


def usual_units(board: Board, countries: int) -> int:
    """A number of units that suits the map and divides evenly among the countries."""
    return max(2, min(board.grid.size // 30, 60) // countries) * countries


def meeting_engagement(ruleset: Ruleset, board: Board, units: int | None, seed: int, mirror: bool = False) -> Scenario:
    scenario = ruleset.new_scenario(board)
    at_war = sum(country.side is not None for country in scenario.countries.values())
    ruleset.random_forces(scenario, usual_units(board, at_war) if units is None else units, seed, mirror).apply(
        scenario
    )
    ruleset.random_deployment(scenario, seed, mirror).apply(scenario)
    names = {label.name for label in board.labels.values()}
    place = next((objective.name for objective in scenario.objectives.values() if objective.name in names), None)
    scenario.about = scenario.about.but(title=f"Meeting at {place}" if place else "Meeting engagement")
    return scenario
