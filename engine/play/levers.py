"""What the tuner may change in a scenario. A ruleset offers those that suit it, and may add its own."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import NamedTuple

from engine.edit.edits import Edit, SetPart, put, remove
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.triggers import Trigger
from engine.model.words import counted, half_up, round_length
from engine.play.staff import Staff

_MOST_RUNGS = 30
_MOST_AWARD = 9999
HANDICAP = "handicap"
"""The id of the trigger that gives a side starting points."""


@dataclass(frozen=True)
class Need:
    """What is wanted of a change, and how the games have gone without it."""

    side: str | None
    """The side to help, or None if there are too many draws."""
    lead: float
    """That side's mean final lead in points, and with none the first side's."""
    spread: float
    """The standard deviation of that."""
    holds: Mapping[str, float]
    """For each objective, the share of the time that it holds it, less the enemy's."""
    last_turn: int
    """0 if there is no limit."""


class Adjustment(NamedTuple):
    """An edit that the tuner would make, and what it does in a designer's words."""

    edit: Edit
    words: list[str]


@dataclass(frozen=True, eq=False)
class Dial:
    """One change, in ever larger doses. Its `size` is how drastic the largest is, with 1 for a different game."""

    rungs: int
    size: float
    turn: Callable[[Scenario, int], Adjustment]


class Lever(NamedTuple):
    """One kind of thing that the tuner may change."""

    title: str
    dials: Callable[[Staff, Need], Iterator[Dial]]
    """Those that might meet a need. The tuner finds out which do."""


def other_side(scenario: Scenario, side: str) -> str:
    return next(id for id in scenario.sides if id != side)


def _objectives(staff: Staff, need: Need) -> Iterator[Dial]:
    """Make the objectives that the side tends to hold worth more, and the enemy's worth less."""
    leanings = {id: lean for id, lean in need.holds.items() if abs(lean) > 0.25 and id in staff.scenario.objectives}

    def turn(scenario: Scenario, rung: int) -> Adjustment:
        changed = []
        words = []
        for id, lean in leanings.items():
            old = staff.objective_value(objective := scenario.objectives[id])
            grain = max(int(round_length(max(old, 1) / 20)), 1)
            new = min(max(old + grain * half_up(math.copysign(old * rung / 20, lean) / grain), 1), 9999)
            if new != old:
                changed.append(objective.but(value=new))
                words.append(f"{objective.title} is worth {new:,} points, not {old:,}.")
        return Adjustment(put("objectives", *changed), words)

    if need.side and leanings:
        yield Dial(18, 0.45, turn)


def _last(turns: int, step: int, scenario: Scenario, rung: int) -> Adjustment:
    new = turns + step * rung
    return Adjustment(SetPart("about", scenario.about.but(turns=new)), [f"The game lasts {new} turns, not {turns}."])


def _length(staff: Staff, need: Need) -> Iterator[Dial]:
    """Lengthen or shorten the game. It stays long enough for every reinforcement to play a turn."""
    turns = need.last_turn
    scenario = staff.scenario
    arrivals = (formation.arrival.turn or 0 for formation in scenario.formations.values() if formation.arrival)
    shorter = turns - max([turns * 2 // 3, 1, *(turn + 1 for turn in arrivals if turn <= turns)])
    for step, rungs in (1, min(turns // 2, 999 - turns)), (-1, shorter):
        if rungs > 0 and need.side:
            yield Dial(rungs, rungs / turns, partial(_last, turns, step))


def more_time(staff: Staff, need: Need) -> Iterator[Dial]:
    """Change the length, and add time if there are too many draws. It suits rules that draw when time runs out."""
    if need.side:
        yield from _length(staff, need)
    elif 0 < need.last_turn < 333:
        yield Dial(4, 1, partial(_last, need.last_turn, max(need.last_turn // 2, 1)))


def _arrivals(staff: Staff, need: Need) -> Iterator[Dial]:
    """Bring the side's reinforcements sooner, and the enemy's later."""
    last = need.last_turn or 999
    rungs = max(min(need.last_turn // 2, 10), 1)
    due = {
        id: formation.arrival.turn
        for id, formation in staff.scenario.formations.items()
        if formation.arrival and formation.arrival.turn
    }

    def turn(scenario: Scenario, rung: int) -> Adjustment:
        changed = []
        words = []
        for id, old in due.items():
            late = scenario.formations[id]
            new = max(old - rung, 2) if scenario.side_of(late) == need.side else max(min(old + rung, last - 1), old)
            if late.arrival and new != old and not staff.releases(late):
                changed.append(late.but(arrival=late.arrival.but(turn=new)))
                words.append(f"{late.title} arrives on turn {new}, not {old}.")
        return Adjustment(put("formations", *changed), words)

    if need.side and turn(staff.scenario, rungs).words:
        yield Dial(rungs, 0.35, turn)


OBJECTIVES = Lever("Objective values", _objectives)
LENGTH = Lever("Length", _length)
ARRIVALS = Lever("Arrival turns", _arrivals)

Notch = Callable[[Scenario, Unit, int], Unit]
"""A unit, a little stronger for 1 or a little weaker for -1. It comes back the same if it cannot change."""


class _Notching(NamedTuple):
    unit: Unit
    earlier_passes: int


def strength(notch: Notch, gains: str, loses: str, passes: int = 2) -> Lever:
    """A lever that makes the side's units stronger, or the enemy's weaker, one by one from the largest formation."""

    def turn(queue: list[_Notching], sign: int, rungs: int, scenario: Scenario, rung: int) -> Adjustment:
        units: dict[str, Unit] = {}
        words = []
        taken = queue[: math.ceil(len(queue) * rung / rungs)]
        for (formation, earlier_passes), group in groupby(
            taken, lambda step: (step.unit.formation, step.earlier_passes)
        ):
            before = [units.get(step.unit.id) or scenario.units[step.unit.id] for step in group]
            changed = [after for unit in before if (after := notch(scenario, unit, sign)) != unit]
            if changed:
                units |= {unit.id: unit for unit in changed}
                who = changed[0].title if len(changed) == 1 else f"each of {counted(len(changed), 'unit')}"
                what = gains if sign > 0 else loses
                again = " again" if earlier_passes else ""
                words.append(f"In {scenario.formations[formation].title}, {who} {what}{again}.")
        return Adjustment(put("units", *units.values()), words)

    def dials(staff: Staff, need: Need) -> Iterator[Dial]:
        if not need.side:
            return
        scenario = staff.scenario
        for side, sign in (need.side, 1), (other_side(scenario, need.side), -1):
            formations: dict[str, list[Unit]] = {}
            for unit in scenario.units_of_side(side):
                if notch(scenario, unit, sign) != unit:
                    formations.setdefault(unit.formation, []).append(unit)
            ranked = sorted(formations.values(), key=lambda units: -sum(map(staff.value, units)))
            queue = [_Notching(unit, number) for units in ranked for number in range(passes) for unit in units]
            if queue:
                rungs = min(len(queue), _MOST_RUNGS)
                yield Dial(rungs, 0.8, partial(turn, queue, sign, rungs))

    return Lever("Formation strength", dials)


def head_start(shortfall: float, need: Need, give: Callable[[Scenario, int], Adjustment]) -> Dial:
    """Round numbers of points, up to as many as would let a side win nearly every game."""
    most = max(shortfall + 2 * need.spread, need.spread, 1)
    grain = max(int(round_length(most / _MOST_RUNGS)), 1)
    return Dial(math.ceil(most / grain), 0.6, lambda scenario, rung: give(scenario, rung * grain))


def _award(side: str, scenario: Scenario, more: int) -> Adjustment:
    """Give a side starting points. Any that an earlier tuning gave are netted off."""
    effects = scenario.triggers[HANDICAP].then if HANDICAP in scenario.triggers else ()
    net = more + sum(
        effect.points.points * (1 if effect.points.side == side else -1) for effect in effects if effect.points
    )
    if not net:
        return Adjustment(remove("triggers", [HANDICAP]), ["Neither side starts with any points."])
    side, points = (side, net) if net > 0 else (other_side(scenario, side), -net)
    awards = [{"points": {"side": side, "points": min(left, _MOST_AWARD)}} for left in range(points, 0, -_MOST_AWARD)]
    trigger = Trigger.model_validate(
        {"id": HANDICAP, "name": "Handicap", "when": [{"turn": {"turn": 1}}], "then": awards}
    )
    words = f"A trigger, “Handicap”, gives {scenario.sides[side].title} {points:,} points at the start."
    return Adjustment(put("triggers", trigger), [words])


def _handicap(staff: Staff, need: Need) -> Iterator[Dial]:
    if need.side:
        yield head_start(-need.lead, need, partial(_award, need.side))


AWARDS = Lever("Victory thresholds", _handicap)
"""For rules under which the higher score wins, and triggers can award points."""
