"""The sentence with blanks in which each kind of goal is written."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from engine.model.fields import Data, describe
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.victory import Aim, Goal, Grade, Timed
from engine.model.victory_wording import grade_terms
from engine.play.design.victory_presets import home_edge
from studio.widgets.forms.forces import ForceEditor
from studio.widgets.forms.nested import blank
from studio.widgets.forms.sentence import Blank, Checklist, Line, NamedNumber, Words

KIND_SPECS = {field.name: field for field in describe(Aim).fields}

CHOICES: Mapping[str, Mapping[Any, str]] = {
    "when": {
        "at_the_end": "at the end of the game",
        "at_turn": "at the end of turn",
        "by_turn": "at some time by turn",
        "until_turn": "all the time until turn",
        "for_turns": "for a total of",
        "ever": "at the end of any turn",
    },
    "edge": {edge: f"the {edge} edge" for edge in ("north", "east", "south", "west")},
    "along": {"road": "the road", "rail": "the railway", "any_ground": "a supply line"},
    "needs": {"all": "all", "any": "any one", "so_many": "so many:"},
    "prevent": {False: "Bring about", True: "Prevent"},
}
"""The words for the values of some fields, by name."""

_SHARES = {100: "all", 75: "three quarters", 67: "two thirds", 50: "half", 33: "a third", 25: "a quarter"}
_CEILINGS = {share: words for share, words in _SHARES.items() if share < 100} | {0: "none"}
_USUAL_TURN = 8


def _share(names: Mapping[int, str] = _SHARES) -> Blank:
    return Blank("share", partial(NamedNumber, names=names, other="this much:", suggested=40, suffix="%"))


def _names_a_turn(terms: Data) -> bool:
    return Timed(when=terms["when"]).names_a_turn


_WHEN: Line = (
    Blank("when"),
    Blank("turn", shown_if=_names_a_turn),
    Words("turns", lambda terms: terms["when"] == "for_turns"),
)
_WAY_OUT: Line = (Words("by"), Blank("edge", unset="no edge, but a zone"))


def goals_to_tick(scenario: Scenario, side: str | None, ids: Iterable[str]) -> Blank:
    """A list of some goals, each worded as what a side must do about it. Its own come first."""
    own_first = sorted(ids, key=lambda id: scenario.goals[id].side != side)
    titles = {id: grade_terms(scenario, Grade(id="", side=side, goals=(id,))) for id in own_first}
    return Blank("goals", partial(Checklist, titles=titles))


def how_many_goals(verb: str) -> Line:
    """The line that goes above `goals_to_tick`."""
    count = Blank("count", shown_if=lambda terms: terms["needs"] == "so_many")
    return Words(verb), Blank("needs"), count, Words("of these:")


def _combinable(scenario: Scenario, goal: Goal) -> list[str]:
    """The goals that a goal may combine without becoming part of itself."""
    return [id for id, other in scenario.goals.items() if goal.id not in scenario.goals_within(other)]


def kinds_offered(scenario: Scenario, schema: Schema, goal: Goal) -> dict[str, str]:
    """The title of each kind that a goal could be of, under the rules and in the scenario as it stands."""
    is_possible = {
        "hold": schema.objectives,
        "supplied": schema.supply_lines,
        "trigger": bool(scenario.triggers),
        "combination": bool(_combinable(scenario, goal)),
    }
    return {
        kind: spec.title[0].lower() + spec.title[1:]
        for kind, spec in KIND_SPECS.items()
        if is_possible.get(kind, True) or kind == goal.aim.kind
    }


def first_terms(scenario: Scenario, side: str, kind: str, turns: int) -> Data:
    """What a side's goal of some kind starts as, in a game of so many turns."""
    terms: Data = blank(KIND_SPECS[kind])
    for name in terms.keys() & {"turn", "after_turn"}:
        terms[name] = max(min(_USUAL_TURN, turns - 1), 1)
    if kind == "hold" and len(scenario.objectives) == 1:
        terms["objectives"] = list(scenario.objectives)
    elif kind == "exit":
        terms["edge"] = home_edge(scenario, scenario.enemy_of(side))
    elif kind == "withdraw":
        terms["edge"] = home_edge(scenario, side)
    elif kind == "trigger":
        terms["trigger"] = next(iter(scenario.triggers), "")
    return terms


def _hold_lines(scenario: Scenario) -> list[Line]:
    if not scenario.objectives:
        return [[Words("There are none yet. Place some with the Objectives tool.")]]
    titles = {
        id: f"{objective.title}  ({scenario.board.number(objective.at)})"
        for id, objective in scenario.objectives.items()
    }

    def has_several(terms: Data) -> bool:
        return len(terms["objectives"]) > 1 or terms["count"] is not None

    how_many = partial(NamedNumber, names={None: "all", 1: "any one"}, other="so many:", suggested=2)
    return [
        [Words("Hold"), Blank("count", how_many, has_several), Words("of these:", has_several)],
        [Blank("objectives", partial(Checklist, titles=titles))],
        _WHEN,
    ]


def lines_of(scenario: Scenario, goal: Goal, kind: str, turns: int) -> list[Line]:
    """The sentence for a goal of some kind, in a game of so many turns."""
    own_force = Blank("force", partial(ForceEditor, side=goal.side, whole="the whole force"))
    enemy_force = Blank("force", partial(ForceEditor, side=scenario.enemy_of(goal.side), whole="the enemy's force"))
    deadline = Blank("by_turn", partial(NamedNumber, names={None: "by the end"}, other="by turn", suggested=turns))
    way_out = _WAY_OUT
    if scenario.board.zones:
        way_out = (*_WAY_OUT, Words("at"), Blank("zone", unset="any point"))
    match kind:
        case "hold":
            return _hold_lines(scenario)
        case "exit":
            return [[Words("Exit"), _share(), Words("of"), own_force], way_out, [deadline]]
        case "withdraw":
            times = Words("after turn"), Blank("after_turn"), Words("and"), deadline
            return [[Words("Withdraw"), _share(), Words("of"), own_force], way_out, times]
        case "destroy":
            return [[Words("Destroy"), _share(), Words("of"), enemy_force], [deadline]]
        case "preserve":
            return [[Words("Preserve"), _share(_SHARES | {1: "any part"}), Words("of"), own_force]]
        case "losses":
            return [[Words("Lose no more than"), _share(_CEILINGS), Words("of the force")]]
        case "line":
            ends = Words("from"), Blank("start", unset="Pick a hex…"), Words("to"), Blank("end", unset="Pick a hex…")
            return [[Words("Have"), Blank("along"), Words("open")], ends, _WHEN]
        case "supplied":
            formation = Blank("formation", unset="the whole force")
            return [[Words("Have"), _share(), Words("of"), formation], [Words("in supply"), *_WHEN]]
        case "lead":
            return [[Words("Lead by at least"), Blank("margin"), Words("points")], _WHEN]
        case "trigger":
            return [[Blank("prevent"), Words("the trigger"), Blank("trigger")]]
        case _:
            return [how_many_goals("Do"), [goals_to_tick(scenario, goal.side, _combinable(scenario, goal))]]
