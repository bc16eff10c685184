"""Ready-made goals and grades for the usual kinds of battle. A designer then changes what he likes."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

import numpy as np

from engine.edit.edits import Edit, put, remove, together
from engine.grid import plane
from engine.grid.hexes import Hex
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.model.victory import Aim, Goal, Grade, MapEdge, Rank

PresetName = Literal["meeting_engagement", "assault", "delay", "breakthrough", "withdrawal", "raid"]
_OPPOSITE: dict[MapEdge, MapEdge] = {"north": "south", "south": "north", "east": "west", "west": "east"}


def home_edge(scenario: Scenario, side: str) -> MapEdge:
    """The edge of the map that lies behind a side, as it faces the enemy."""
    grid = scenario.board.grid
    start_hexes = scenario.start_hexes()
    middle = Hex(grid.columns // 2, grid.rows // 2)

    def centre(hexes: Iterable[Hex]) -> Any:
        return np.mean([plane.centre(grid, at) for at in list(hexes) or [middle]], axis=0)

    east, south = centre(start_hexes.get(side, [])) - centre(start_hexes.get(scenario.enemy_of(side), []))
    if not east and not south:
        return "west" if side == next(iter(scenario.sides)) else "east"
    if abs(east) >= abs(south):
        return "east" if east > 0 else "west"
    return "south" if south > 0 else "north"


def likely_attacker(scenario: Scenario) -> str:
    """The side that has more to take or, failing that, more formations that are ordered to attack."""

    def keenness(side: str) -> tuple[int, int]:
        to_take = sum(scenario.first_owner(objective) != side for objective in scenario.objectives.values())
        return to_take, sum(formation.orders.stance == "attack" for formation in scenario.formations_of_side(side))

    return max(scenario.sides, key=keenness)


class _Draft:
    """The goals and grades of one preset, as they are written."""

    def __init__(self, scenario: Scenario, attacker: str, turns: int) -> None:
        self.scenario = scenario
        self.attacker = attacker
        self.defender = scenario.enemy_of(attacker)
        self.turns = turns
        self.goals: list[Goal] = []
        self.grades: list[Grade] = []

    def goal(self, side: str, kind: str, **terms: Any) -> str:
        id = f"g{len(self.goals) + 1}"
        self.goals.append(Goal(id=id, side=side, aim=Aim.model_validate({kind: terms})))
        return id

    def grade(self, side: str | None, rank: Rank, *goals: str, sudden_death: bool = False) -> None:
        """With `sudden_death`, nobody must play out the turns after the game has been won for good."""
        id = f"v{len(self.grades) + 1}"
        self.grades.append(Grade(id=id, side=side, rank=rank, goals=goals, sudden_death=sudden_death))

    def objectives(self, to_take: bool) -> list[str]:
        """All the objectives, or those that the attacker lacks if he lacks any."""
        scenario = self.scenario
        if not scenario.objectives:
            raise BadInput("That kind of battle is fought for objectives. Place at least one first.")
        lacked = [
            id for id, objective in scenario.objectives.items() if scenario.first_owner(objective) != self.attacker
        ]
        return lacked if to_take and lacked else list(scenario.objectives)


def _meeting_engagement(draft: _Draft) -> None:
    objectives = draft.objectives(to_take=False)
    most = len(objectives) // 2 + 1
    for side in draft.scenario.sides:
        holds_most = draft.goal(side, "hold", objectives=objectives, count=most if most < len(objectives) else None)
        holds_all = draft.goal(side, "hold", objectives=objectives) if most < len(objectives) else holds_most
        leads = draft.goal(side, "lead")
        draft.grade(side, "decisive", holds_all, leads)
        draft.grade(side, "clear", holds_most)
        draft.grade(side, "marginal", leads)


def _assault(draft: _Draft) -> None:
    attacker = draft.attacker
    objectives = draft.objectives(to_take=True)
    half = (len(objectives) + 1) // 2
    takes_all = draft.goal(attacker, "hold", objectives=objectives)
    cheaply = draft.goal(attacker, "losses", share=33)
    draft.grade(attacker, "decisive", takes_all, cheaply)
    draft.grade(attacker, "clear", takes_all)
    if half < len(objectives):
        draft.grade(attacker, "marginal", draft.goal(attacker, "hold", objectives=objectives, count=half))
    keeps_all = draft.goal(draft.defender, "hold", objectives=objectives)
    draft.grade(draft.defender, "decisive", keeps_all, draft.goal(draft.defender, "destroy", share=50))
    draft.grade(draft.defender, "clear", keeps_all)
    draft.grade(draft.defender, "marginal")


def _delay(draft: _Draft) -> None:
    defender = draft.defender
    objectives = draft.objectives(to_take=True)
    turn = max(draft.turns * 2 // 3, 1)
    count = 1 if len(objectives) > 1 else None
    holds = draft.goal(defender, "hold", objectives=objectives, count=count, when="until_turn", turn=turn)
    leaves = draft.goal(defender, "withdraw", share=50, edge=home_edge(draft.scenario, defender), after_turn=turn)
    draft.grade(defender, "decisive", holds, leaves, sudden_death=True)
    draft.grade(defender, "marginal", holds)
    draft.grade(draft.attacker, "decisive", holds, leaves)
    draft.grade(draft.attacker, "marginal", holds)


def _breakthrough(draft: _Draft) -> None:
    edge = _OPPOSITE[home_edge(draft.scenario, draft.attacker)]
    most = draft.goal(draft.attacker, "exit", share=50, edge=edge)
    some = draft.goal(draft.attacker, "exit", share=25, edge=edge)
    draft.grade(draft.attacker, "decisive", most, sudden_death=True)
    draft.grade(draft.attacker, "marginal", some)
    draft.grade(draft.defender, "decisive", some, draft.goal(draft.defender, "destroy", share=50))
    draft.grade(draft.defender, "marginal")


def _withdrawal(draft: _Draft) -> None:
    defender = draft.defender
    terms = {"edge": home_edge(draft.scenario, defender), "after_turn": max(draft.turns // 2, 1)}
    most = draft.goal(defender, "withdraw", share=75, **terms)
    half = draft.goal(defender, "withdraw", share=50, **terms)
    draft.grade(defender, "decisive", most, sudden_death=True)
    draft.grade(defender, "marginal", half)
    draft.grade(draft.attacker, "decisive", half, draft.goal(draft.attacker, "destroy", share=67))
    draft.grade(draft.attacker, "marginal")


def _raid(draft: _Draft) -> None:
    raider = draft.attacker
    objectives = draft.objectives(to_take=True)
    reaches = draft.goal(raider, "hold", objectives=objectives, count=1 if len(objectives) > 1 else None, when="ever")
    returns = draft.goal(raider, "exit", share=50, edge=home_edge(draft.scenario, raider))
    draft.grade(raider, "decisive", reaches, returns, sudden_death=True)
    draft.grade(raider, "marginal", reaches, draft.goal(raider, "losses", share=50))
    draft.grade(draft.defender, "decisive", reaches, draft.goal(draft.defender, "destroy", share=50))
    draft.grade(draft.defender, "marginal")


class Preset(NamedTuple):
    title: str
    help: str
    write: Callable[[_Draft], None]
    has_attacker: bool = True


PRESETS: dict[PresetName, Preset] = {
    "meeting_engagement": Preset(
        "Meeting engagement",
        "Both advance. Most of the objectives win it, or else the points.",
        _meeting_engagement,
        False,
    ),
    "assault": Preset(
        "Assault", "The attacker must take the objectives, and does better if he does it cheaply.", _assault
    ),
    "delay": Preset("Delay", "The defender must hold on for two thirds of the game, and then get away.", _delay),
    "breakthrough": Preset("Breakthrough", "The attacker must get his units off the far edge.", _breakthrough),
    "withdrawal": Preset(
        "Withdrawal", "The defender must stay for half the game, and then save his force.", _withdrawal
    ),
    "raid": Preset("Raid", "The attacker must reach an objective, and come home again.", _raid),
}


def preset_victory(scenario: Scenario, preset: PresetName, attacker: str, turns: int) -> Edit:
    """Replace the goals and grades with a preset's, for a game of so many turns. Raises `BadInput` if it cannot."""
    if len(scenario.sides) != 2:
        raise BadInput("A battle needs exactly two sides.")
    draft = _Draft(scenario, attacker, turns)
    PRESETS[preset].write(draft)
    return together(
        [
            remove("grades", scenario.grades),
            remove("goals", scenario.goals),
            put("goals", *draft.goals),
            put("grades", *draft.grades),
        ]
    )
