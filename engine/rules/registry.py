"""Finds rulesets through the entry point `hexfront.rulesets`."""

import math
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from engine.model.board import Board
from engine.model.limits import BadInput
from engine.model.problems import Problem
from engine.model.scenario import BOARD_TABLES, Scenario
from engine.model.secrets import for_sharing
from engine.play.ruleset import Ruleset

DEFAULT_RULESET = "tactical"


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="hexfront.rulesets")}


def installed() -> list[str]:
    """The ids of the rulesets, the default first."""
    return sorted(_entry_points(), key=lambda id: (id != DEFAULT_RULESET, id))


@cache
def ruleset_named(id: str) -> Ruleset:
    """The one instance of a ruleset. Raises `BadInput` if it is not installed."""
    if id not in _entry_points():
        raise BadInput(f"The ruleset “{id}” is not installed. Hexfront has: {', '.join(installed())}.")
    ruleset_class: type[Ruleset] = _entry_points()[id].load()
    return ruleset_class()


def check(scenario: Scenario) -> list[Problem]:
    """Everything wrong or unfinished in a scenario, errors first."""
    if scenario.ruleset not in _entry_points():
        message = f"The ruleset “{scenario.ruleset}” is not installed, so its data is kept but not read."
        return [Problem("error", message, "Install it to check or play this scenario.")]
    return ruleset_named(scenario.ruleset).problems(scenario)


def check_map(board: Board) -> list[Problem]:
    """What is wrong with a map that has no scenario around it."""
    scenario = ruleset_named(DEFAULT_RULESET).new_scenario(board)
    return [problem for problem in check(scenario) if problem.table in (*BOARD_TABLES, "survey")]


def ruleset_for(board: Board) -> Ruleset:
    """For a map of real ground, the rules whose scale is nearest to its own. For any other, the default."""
    if board.survey.earth is None:
        return ruleset_named(DEFAULT_RULESET)
    hex_metres = max(board.survey.hex_metres, 1)

    def mismatch(ruleset: Ruleset) -> float:
        # By the logarithm, twice the size is as far off as half.
        return abs(math.log(ruleset.hex_metres / hex_metres))

    return min(map(ruleset_named, installed()), key=mismatch)


def shareable(scenario: Scenario) -> Scenario:
    """A scenario without what is its designer's alone, whether or not its ruleset is installed."""
    schema = ruleset_named(scenario.ruleset).schema if scenario.ruleset in installed() else None
    return for_sharing(scenario, schema)
