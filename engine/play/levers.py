"""What the tuner may change in a scenario. A ruleset offers those that suit it, and may add its own."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Literal, NamedTuple

from engine.edit.edits import Edit, SetPart, put
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.triggers import Trigger
from engine.model.words import counted, half_up, round_length
from engine.play.staff import Staff

_MOST_RUNGS = 30
_CLEAR_LEANING = 0.25
"""A side tends to hold an objective if it does so for this much more of the time than the enemy."""

Lock = Literal["forces", "arrivals", "length"]
"""Something that history fixes, and that the designer may keep from the tuner."""


@dataclass(frozen=True)
class Need:
    """What is wanted of a change, and how the games have gone without it."""

    side: str | None
    """The side to help, or None if there are too many draws."""
    holds: Mapping[str, float]
    """For each objective, the share of the time that it holds it, less the enemy's."""
    last_turn: int
    """0 if there is no limit."""
    enemy_losses: Sequence[int] = ()
    """In each game that the side did not win, the percentage of his force that the enemy lost."""
    is_wiped_out: bool = False
    """Whether the side often loses all its units."""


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
    lock: Lock | None = None
    """The part of history that it would change."""


def is_gift(trigger: Trigger) -> bool:
    """Whether a trigger gives points and nothing else, merely because some turn has come."""
    return all(condition.turn for condition in trigger.when) and all(effect.points for effect in trigger.then)


def free_points(scenario: Scenario, side: str) -> int:
    """The points that triggers give a side whatever it does."""
    awards = [effect.points for trigger in scenario.triggers.values() if is_gift(trigger) for effect in trigger.then]
    return max(sum(award.points for award in awards if award and award.side == side), 0)


def _objectives(staff: Staff, need: Need) -> Iterator[Dial]:
    """Make the objectives that the side takes worth more, and those that the enemy tends to hold worth less.

    One that it starts with gains nothing, since that would be points for sitting still.
    """
    scenario = staff.scenario
    leanings = {}
    for id, lean in need.holds.items():
        if id in scenario.objectives and abs(lean) > _CLEAR_LEANING:
            is_its_own = scenario.first_owner(scenario.objectives[id]) == need.side
            if lean < 0 or not is_its_own:
                leanings[id] = lean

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

    if need.side and leanings and scenario.points_count:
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


def _move_arrivals(formations: list[str], step: int, last_turn: int, scenario: Scenario, rung: int) -> Adjustment:
    changed = []
    words = []
    for id in formations:
        formation = scenario.formations[id]
        assert formation.arrival is not None
        old = formation.arrival.turn or 0
        new = min(max(old + step * rung, 2), max(last_turn - 1, old))
        if new != old:
            changed.append(formation.but(arrival=formation.arrival.but(turn=new)))
            when = f"{counted(abs(new - old), 'turn')} {'later' if step > 0 else 'sooner'}"
            words.append(f"{formation.title} arrives {when}, on turn {new}.")
    return Adjustment(put("formations", *changed), words)


def _arrivals(staff: Staff, need: Need) -> Iterator[Dial]:
    """Bring the side's reinforcements sooner, or the enemy's later."""
    if not need.side:
        return
    scenario = staff.scenario
    rungs = max(min(need.last_turn // 2, 10), 1)
    for side, step in (need.side, -1), (scenario.enemy_of(need.side), 1):
        due = [
            formation.id
            for formation in scenario.formations_of_side(side)
            if formation.arrival and formation.arrival.turn and not staff.releases(formation)
        ]
        turn = partial(_move_arrivals, due, step, need.last_turn or 999)
        if turn(scenario, rungs).words:
            yield Dial(rungs, 0.35, turn)


OBJECTIVES = Lever("Objective values", _objectives)
LENGTH = Lever("Length", _length, "length")
ARRIVALS = Lever("Arrival turns", _arrivals, "arrivals")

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
        for side, sign in (need.side, 1), (scenario.enemy_of(need.side), -1):
            formations: dict[str, list[Unit]] = {}
            for unit in scenario.units_of_side(side):
                if notch(scenario, unit, sign) != unit:
                    formations.setdefault(unit.formation, []).append(unit)
            ranked = sorted(formations.values(), key=lambda units: -sum(map(staff.value, units)))
            queue = [_Notching(unit, number) for units in ranked for number in range(passes) for unit in units]
            if queue:
                rungs = min(len(queue), _MOST_RUNGS)
                yield Dial(rungs, 0.8, partial(turn, queue, sign, rungs))

    return Lever("Formation strength", dials, "forces")
