"""Keeping a scenario's goals, grades and triggers sound once veterans have taken the places of its units.

Whatever named a stand-in names its veteran. A goal about units that died in an earlier battle lapses, and the rest
decide. A trigger that waits for their destruction acts as if that had happened, but cannot decide the game by it.
"""

from collections.abc import Collection, Mapping
from enum import Enum, auto
from typing import TypeVar

from engine.edit.data_references import triggers_named_in_data
from engine.edit.transfers import with_new_ids
from engine.model.fields import describe
from engine.model.records import Record
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.triggers import Condition, Force, SimpleCondition, Trigger
from engine.model.victory import Combination, Goal

_Record = TypeVar("_Record", bound=Record)
_Combination = TypeVar("_Combination", bound=Combination)

_DECIDING_EFFECTS = "end", "points", "length"
_NEVER = {"before": {"turn": 1}}
"""A condition that cannot hold."""
_MATTERS_OF_TIME = "turn", "before", "chance", "variant"
"""The conditions that hold or not whatever the players do."""


class _Holds(Enum):
    """What earlier battles have made of a condition."""

    ALWAYS = auto()
    NEVER = auto()
    PERHAPS = auto()


def follow_veterans(scenario: Scenario, schema: Schema, design: Scenario, successors: Mapping[str, str | None]) -> None:
    """Mend a scenario that was made from a design. `successors` has each replaced unit's veteran, or None if dead."""
    dead = {id for id, successor in successors.items() if successor is None}
    triggers = dict(scenario.triggers)
    _Lapses(scenario, design, dead).strike_out()
    # What waits for a lapsed trigger, such as a port that it opens, must go on waiting.
    for id in sorted(triggers_named_in_data(scenario, schema)):
        if id in triggers and id not in scenario.triggers:
            scenario.triggers[id] = triggers[id].but(when=[_NEVER], then=())
    new_ids = {"units": {id: successor for id, successor in successors.items() if successor}}

    def followed(record: _Record) -> _Record:
        return record.model_validate(with_new_ids(describe(type(record)), record.model_dump(mode="json"), new_ids))

    scenario.goals = {id: followed(goal) for id, goal in scenario.goals.items()}
    scenario.triggers = {id: followed(trigger) for id, trigger in scenario.triggers.items()}


def _without(combination: _Combination, lapsed: Collection[str]) -> _Combination:
    """A combination or a grade without some goals. It never needs more of them than are left."""
    goals = tuple(id for id in combination.goals if id not in lapsed)
    if goals == combination.goals:
        return combination
    return combination.but(goals=goals, count=max(min(combination.count, len(goals)), 1))


class _Lapses:
    """Finds what rests on dead units, whether directly or through other goals and triggers, and takes it out."""

    def __init__(self, scenario: Scenario, design: Scenario, dead: Collection[str]) -> None:
        self._scenario = scenario
        self._design = design
        self._dead = dead
        self._lapsed_goals: set[str] = set()
        self._lapsed_triggers: set[str] = set()
        """Those that can never fire."""
        self._foregone_triggers: set[str] = set()
        """Those that earlier losses will set off, whatever the players do."""

    def strike_out(self) -> None:
        scenario = self._scenario
        self._search()
        if self._lapsed_goals and not self._each_side_can_still_win():
            # The battle is decided as if it had no goals.
            self._lapsed_goals.update(scenario.goals)
            self._search()
        if self._lapsed_goals:
            self._strike_out_goals(scenario)
        triggers = [trigger for id, trigger in scenario.triggers.items() if id not in self._lapsed_triggers]
        scenario.triggers = {trigger.id: self._mended(trigger) for trigger in triggers}

    def _search(self) -> None:
        """Look at every goal and trigger until nothing more is found, since each may rest on any other."""
        findings = self._lapsed_goals, self._lapsed_triggers, self._foregone_triggers
        found_before = -1
        while (found := sum(map(len, findings))) > found_before:
            found_before = found
            for goal in self._scenario.goals.values():
                if self._has_lapsed(goal):
                    self._lapsed_goals.add(goal.id)
            for trigger in self._scenario.triggers.values():
                if any(self._holds(condition) is _Holds.NEVER for condition in trigger.when):
                    self._lapsed_triggers.add(trigger.id)
                elif self._is_foregone(trigger):
                    self._foregone_triggers.add(trigger.id)

    def _is_dead(self, force: Force) -> bool:
        """Whether a unit, or every unit of a formation, was lost before this battle."""
        if force.unit:
            return force.unit in self._dead
        if force.formation:
            return bool(self._design.units_under(force.formation)) and not self._scenario.units_under(force.formation)
        return False

    def _has_lapsed(self, goal: Goal) -> bool:
        aim = goal.aim
        if aim.combination:
            return self._lapsed_goals.issuperset(aim.combination.goals)
        if aim.trigger:
            return aim.trigger.trigger in self._lapsed_triggers | self._foregone_triggers
        return self._is_dead(aim.force)

    def _holds(self, condition: SimpleCondition) -> _Holds:
        if isinstance(condition, Condition) and condition.any_of:
            parts = {self._holds(part) for part in condition.any_of}
            if _Holds.ALWAYS in parts:
                return _Holds.ALWAYS
            return _Holds.PERHAPS if _Holds.PERHAPS in parts else _Holds.NEVER
        if isinstance(condition, Condition) and condition.unless:
            opposites = {_Holds.ALWAYS: _Holds.NEVER, _Holds.NEVER: _Holds.ALWAYS}
            return opposites.get(self._holds(condition.unless), _Holds.PERHAPS)
        if condition.destroyed and self._is_dead(condition.destroyed):
            return _Holds.ALWAYS
        force = condition.exited or condition.spotted or condition.near
        if force and self._is_dead(force):
            return _Holds.NEVER
        earlier = condition.fired or condition.after
        if earlier and earlier.trigger in self._lapsed_triggers:
            return _Holds.NEVER
        if condition.goal and condition.goal.goal in self._lapsed_goals:
            return _Holds.NEVER
        return _Holds.PERHAPS

    def _is_foregone(self, trigger: Trigger) -> bool:
        """Whether earlier losses have met some of a trigger's conditions, and the rest are only a matter of time."""
        rests_on_losses = False
        for condition in trigger.when:
            earlier = condition.fired or condition.after
            follows_foregone = earlier is not None and earlier.trigger in self._foregone_triggers
            if follows_foregone or self._holds(condition) is _Holds.ALWAYS:
                rests_on_losses = True
            elif condition.kind not in _MATTERS_OF_TIME:
                return False
        return rests_on_losses

    def _mended(self, trigger: Trigger) -> Trigger:
        """A trigger without the conditions that are settled already, nor any say in the result if that is foregone."""
        when = []
        for condition in trigger.when:
            if self._holds(condition) is _Holds.ALWAYS:
                continue
            if condition.any_of:
                open_parts = tuple(part for part in condition.any_of if self._holds(part) is _Holds.PERHAPS)
                when.append(condition.but(any_of=open_parts))
            else:
                when.append(condition)
        then = trigger.then
        if trigger.id in self._foregone_triggers:
            then = tuple(effect for effect in then if effect.kind not in _DECIDING_EFFECTS)
        return trigger.but(when=tuple(when), then=then)

    def _strike_out_goals(self, scenario: Scenario) -> None:
        """Take the lapsed goals out of a scenario, and with them each grade that rested on nothing else."""
        lapsed = self._lapsed_goals
        goals = {}
        for id, goal in scenario.goals.items():
            if id in lapsed:
                continue
            if combination := goal.aim.combination:
                goals[id] = goal.but(aim=goal.aim.but(combination=_without(combination, lapsed)))
            else:
                goals[id] = goal
        grades = {}
        for id, grade in scenario.grades.items():
            is_the_default = not grade.goals
            if goals and (is_the_default or not lapsed.issuperset(grade.goals)):
                grades[id] = _without(grade, lapsed)
        scenario.goals = goals
        scenario.grades = grades

    def _each_side_can_still_win(self) -> bool:
        """Whether each side that had a victory to win still has one, once the lapsed goals are gone."""
        trial = self._scenario.copy()
        self._strike_out_goals(trial)
        if self._design.grades and not trial.grades:
            return False
        winners_before = {grade.winner for grade in self._design.ranked_grades() if grade.winner}
        return winners_before <= {grade.winner for grade in trial.ranked_grades()}
