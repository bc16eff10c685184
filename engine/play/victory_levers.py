"""How the tuner may change what each side has to do to win. It never gives points."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from engine.edit.edits import Edit, SetPart, put, remove, together
from engine.model.records import fresh_ids
from engine.model.scenario import Scenario
from engine.model.victory import RANKS, Aim, Combination, Destroy, Goal, Grade, Rank
from engine.model.victory_wording import goal_in_words, how_to_win
from engine.model.words import listed
from engine.play.design.victory_presets import likely_attacker, preset_victory
from engine.play.levers import Adjustment, Dial, Lever, Need, is_gift
from engine.play.staff import Staff

_MOST_GOALS = 3
"""How many goals' figures are tried."""
_SHARE_STEP = 5
_LEAST_SHARE = 10
_GREATEST_SHARE = 90
_LEAST_DAMAGE = 5
"""No side is made to win by destroying less than this percentage of the enemy."""
_FITTING_STEPS = 20
_RANKS_FITTED: dict[Rank, float] = {"marginal": 1, "clear": 0.5, "decisive": 0.15}
"""Of the games that a fitted victory wins, the share that reach each grade."""

# These are how drastic each change is, as in `Dial.size`.
_NEW_FIGURE = 0.4
_FITTED_GRADES = 0.7


def _deciding_goals(scenario: Scenario) -> list[Goal]:
    """The goals on which each side's least victory rests, and which so decide who wins."""
    ids: list[str] = []
    for side in scenario.sides:
        grades = [grade for grade in scenario.ranked_grades() if grade.winner == side]
        if not grades:
            continue
        for id in min(grades, key=lambda grade: RANKS.index(grade.rank)).goals:
            ids += scenario.goals_within(scenario.goals[id])
    return [scenario.goals[id] for id in dict.fromkeys(ids)]


def _other_figures(goal: Goal, is_eased: bool, last_turn: int) -> Iterator[tuple[str, str, Sequence[int]]]:
    """Each figure of a goal that could be changed, as its aim and field, with its ever easier or harder values."""

    def steps(value: int, least: int, most: int, step: int, easier_is_more: bool) -> range:
        if is_eased == easier_is_more:
            return range(value + step, most + 1, step)
        return range(value - step, least - 1, -step)

    aim = goal.aim
    if aim.hold:
        yield "hold", "count", steps(aim.hold.needed, 1, len(aim.hold.objectives), 1, easier_is_more=False)
    for kind in "hold", "line", "supplied":
        timed = getattr(aim, kind)
        if timed and timed.when in ("by_turn", "until_turn", "for_turns"):
            yield kind, "turn", steps(timed.turn, 2, last_turn, 1, easier_is_more=timed.when == "by_turn")
    for kind in "exit", "withdraw", "destroy", "preserve", "losses":
        if terms := getattr(aim, kind):
            yield kind, "share", steps(terms.share, _LEAST_SHARE, _GREATEST_SHARE, _SHARE_STEP, kind == "losses")


def _set_figure(id: str, kind: str, field: str, values: Sequence[int], scenario: Scenario, rung: int) -> Adjustment:
    old = scenario.goals[id]
    terms: dict[str, Any] = {kind: getattr(old.aim, kind).but(**{field: values[rung - 1]})}
    new = old.but(aim=old.aim.but(**terms))
    words = f"For {scenario.sides[old.side].title}, “{goal_in_words(scenario, old)[:-1]}” becomes "
    return Adjustment(put("goals", new), [f"{words}“{goal_in_words(scenario, new)[:-1]}”."])


def _figure_dials(scenario: Scenario, need: Need) -> Iterator[Dial]:
    """Ease one of the side's deciding goals, or stiffen one of the enemy's."""
    for goal in _deciding_goals(scenario)[:_MOST_GOALS]:
        for kind, field, values in _other_figures(goal, goal.side == need.side, need.last_turn):
            if values:
                yield Dial(len(values), _NEW_FIGURE, partial(_set_figure, goal.id, kind, field, values))


def _also_needing(grade: Grade, goal: str, new_id: str) -> tuple[Grade, list[Goal]]:
    """A grade that is earned only if the enemy fails in a goal as well, with any goal that it takes to say so."""
    if grade.needs == "all":
        return grade.but(goals=(*grade.goals, goal)), []
    terms = Combination(goals=grade.goals, needs=grade.needs, count=grade.count)
    combined = Goal(id=new_id, side=grade.side or "", aim=Aim(combination=terms))
    return grade.but(goals=(new_id, goal), needs="all"), [combined]


def _damage_for(losses: Sequence[int], share: float) -> int:
    """The percentage of the enemy that is destroyed in a share of some games."""
    return min(max(int(np.quantile(losses, 1 - share, method="higher")), _LEAST_DAMAGE), 100)


def _fit_grades(side: str, need: Need, scenario: Scenario, rung: int) -> Adjustment:
    """Let a side win some of the games that it loses: those in which it makes the enemy pay most."""
    goal_ids = fresh_ids(scenario.goals, "g")
    grade_ids = fresh_ids(scenario.grades, "v")
    ranks: dict[int, Rank] = {}
    for rank, part in _RANKS_FITTED.items():
        ranks.setdefault(_damage_for(need.enemy_losses, part * rung / _FITTING_STEPS), rank)
    goals = [Goal(id=next(goal_ids), side=side, aim=Aim(destroy=Destroy(share=damage))) for damage in ranks]
    grades = [
        Grade(id=next(grade_ids), side=side, rank=rank, goals=(goal.id,))
        for goal, rank in zip(goals, ranks.values(), strict=True)
    ]
    for grade in scenario.ranked_grades():
        if grade.goals and grade.winner != side:
            grade, combined = _also_needing(grade, goals[0].id, next(goal_ids))
            goals += combined
        grades.append(grade)
    least, *greater = ranks
    words = f"{scenario.sides[side].title} also wins by destroying {least}% of the enemy's force"
    if greater:
        words += f", with {listed([f'a {ranks[damage]} victory at {damage}%' for damage in greater])}"
    edits: list[Edit] = [put("goals", *goals), put("grades", *grades)]
    sentences = [f"{words}."]
    if need.is_wiped_out and scenario.settings.get("literal_scoring") is False:
        edits.append(SetPart("settings", scenario.settings | {"literal_scoring": True}))
        sentences.insert(0, "Literal scoring is switched on, so that a side can win by a last stand.")
    return Adjustment(together(edits), sentences)


def _goal_dials(scenario: Scenario, need: Need) -> Iterator[Dial]:
    assert need.side is not None
    yield from _figure_dials(scenario, need)
    if max(need.enemy_losses, default=0) >= _LEAST_DAMAGE:
        yield Dial(_FITTING_STEPS, _FITTED_GRADES, partial(_fit_grades, need.side, need))


def give_goals(turns: int, scenario: Scenario, rung: int = 1) -> Adjustment:
    """Have a scenario that points decide be won by taking ground, and take away any points given for nothing."""
    attacker = likely_attacker(scenario)
    owners = [scenario.first_owner(objective) for objective in scenario.objectives.values()]
    is_attack = 2 * owners.count(scenario.enemy_of(attacker)) > len(owners)
    gifts = [trigger for trigger in scenario.triggers.values() if is_gift(trigger)]
    preset = preset_victory(scenario, "assault" if is_attack else "meeting_engagement", attacker, turns)
    edit = together([preset, remove("triggers", [trigger.id for trigger in gifts])])
    changed = scenario.copy()
    edit.apply(changed)
    words = [f"The trigger “{trigger.title}”, which gave points for nothing, is taken out." for trigger in gifts]
    if is_attack:
        _, terms = how_to_win(changed, attacker)[-1].split(": ", 1)
        words.append(f"It is won by taking ground, not on points. {scenario.sides[attacker].title}: {terms}")
    else:
        words.append("It is won by holding most of the objectives, or else on points.")
    return Adjustment(edit, words)


def can_be_given_goals(scenario: Scenario) -> bool:
    return bool(scenario.objectives) and not scenario.goals


def _after_giving_goals(turns: int, dial: Dial, scenario: Scenario, rung: int) -> Adjustment:
    """Its first rung only gives the goals, and the others turn a dial on them too."""
    first = give_goals(turns, scenario)
    if rung == 1:
        return first
    changed = scenario.copy()
    first.edit.apply(changed)
    second = dial.turn(changed, rung - 1)
    return Adjustment(together([first.edit, second.edit]), first.words + second.words)


def victory_lever(cut_draws: Callable[[Staff], Iterator[Dial]] = lambda staff: iter(())) -> Lever:
    """The lever for rules that take goals. `cut_draws` has the ruleset's own dials, for games that points decide."""

    def dials(staff: Staff, need: Need) -> Iterator[Dial]:
        scenario = staff.scenario
        if need.side is None:
            yield from () if scenario.goals else cut_draws(staff)
        elif scenario.goals:
            yield from _goal_dials(scenario, need)
        elif can_be_given_goals(scenario):
            changed = scenario.copy()
            give_goals(need.last_turn, scenario).edit.apply(changed)
            for dial in _goal_dials(changed, need):
                yield replace(dial, rungs=dial.rungs + 1, turn=partial(_after_giving_goals, need.last_turn, dial))

    return Lever("Victory conditions", dials)
