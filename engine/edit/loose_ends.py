"""What must change in goals, grades, triggers, set-up zones and a ruleset's data when what they name is deleted."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from engine.edit.data_references import Ref, records_that_can_name, triggers_named_in_data, without_references
from engine.edit.edits import Edit, SetRecords, together
from engine.model.fields import references
from engine.model.records import Formation, Record, Stored
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.triggers import (
    Clause,
    Condition,
    Effect,
    Happening,
    Place,
    Trigger,
    Variant,
)
from engine.model.victory import Combination, Exit, Goal, Grade, Hold
from engine.model.victory_wording import goal_in_words, grade_terms, grade_title
from engine.model.wording import trigger_in_words, variant_in_words

_TABLES = ("goals", "grades", "triggers", "variants", "formations")
_Clause = TypeVar("_Clause", bound=Clause)
_Combination = TypeVar("_Combination", bound=Combination)


class LooseEnds(NamedTuple):
    """The edit that leaves nothing naming some deleted records, and a sentence for each thing that it changes."""

    edit: Edit
    consequences: list[str]


class _Trimmer:
    """Takes what is `gone` out of one record at a time. None stands for something that has lost its point."""

    def __init__(self, scenario: Scenario, schema: Schema, gone: Iterable[Ref]) -> None:
        self._scenario = scenario
        self._schema = schema
        self.gone = set(gone)

    def _names_what_is_gone(self, stored: Stored) -> bool:
        return not self.gone.isdisjoint(references(type(stored), stored.model_dump()))

    def _remaining(self, table: str, ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(id for id in ids if (table, id) not in self.gone)

    def trimmed(self, record: Record) -> Record | None:
        if isinstance(record, Goal):
            return self._goal(record)
        if isinstance(record, Grade):
            return self._grade(record)
        if isinstance(record, Trigger):
            return self._trigger(record)
        if isinstance(record, Variant):
            return record.but(then=self._effects(record.then))
        if isinstance(record, Formation) and ("zones", record.setup_zone) in self.gone:
            return record.but(setup_zone=None)
        return record

    def _goal(self, goal: Goal) -> Goal | None:
        aim = goal.aim
        if not self._names_what_is_gone(aim):
            return goal
        terms: Stored | None = None
        if aim.hold:
            terms = self._hold(aim.hold)
        elif aim.combination:
            terms = self._combination(aim.combination)
        elif aim.leaving:
            terms = self._exit(aim.leaving)
        return goal.but(aim=aim.but(**{aim.kind: terms})) if terms else None

    def _hold(self, hold: Hold) -> Hold | None:
        objectives = self._remaining("objectives", hold.objectives)
        if not objectives:
            return None
        return hold.but(objectives=objectives, count=hold.count if hold.needed < len(objectives) else None)

    def _exit(self, exit: Exit) -> Exit | None:
        """An exit that loses its zone is left with its whole edge."""
        by_edge = exit.but(zone=None)
        return by_edge if exit.edge and not self._names_what_is_gone(by_edge) else None

    def _combination(self, combination: _Combination) -> _Combination | None:
        goals = self._remaining("goals", combination.goals)
        if goals == combination.goals:
            return combination
        if not goals:
            return None
        return combination.but(goals=goals, count=min(combination.count, len(goals)))

    def _grade(self, grade: Grade) -> Grade | None:
        """When the last goal goes, points decide again, and so even a grade that names no goal goes."""
        goals = self._scenario.goals
        if goals and not self._remaining("goals", goals):
            return None
        return self._combination(grade)

    def _clause(self, clause: _Clause) -> _Clause | None:
        """A simple condition or effect. One whose place is a hex and a zone can do without the zone."""
        if not self._names_what_is_gone(clause):
            return clause
        terms = getattr(clause, clause.kind)
        if isinstance(terms, Place) and terms.at:
            return clause.but(**{clause.kind: terms.but(zone=None)})
        return None

    def _clauses(self, clauses: Iterable[_Clause]) -> tuple[_Clause, ...]:
        return tuple(kept for clause in clauses if (kept := self._clause(clause)))

    def _effects(self, effects: Iterable[Effect]) -> tuple[Effect, ...]:
        kept: list[Effect] = []
        for effect in effects:
            offer = effect.choice
            if offer is None:
                kept += self._clauses([effect])
                continue
            trimmed = offer.but(then=self._clauses(offer.then), otherwise=self._clauses(offer.otherwise))
            if trimmed == offer or trimmed.then or trimmed.otherwise:
                kept.append(effect.but(choice=trimmed))
        return tuple(kept)

    def _conditions(self, conditions: Iterable[Condition]) -> list[Condition] | None:
        """A condition about something that is gone can never hold. With None, nor can they all."""
        kept = []
        for condition in conditions:
            if condition.unless:
                if denied := self._clause(condition.unless):
                    kept.append(condition.but(unless=denied))
            elif condition.any_of:
                alternatives = self._clauses(condition.any_of)
                if not alternatives:
                    return None
                kept.append(condition.but(any_of=alternatives))
            elif trimmed := self._clause(condition):
                kept.append(trimmed)
            else:
                return None
        return kept

    @cached_property
    def _triggers_named_in_data(self) -> set[str]:
        return triggers_named_in_data(self._scenario, self._schema)

    def _is_awaited(self, trigger: Trigger) -> bool:
        """Whether anything waits for it, so that it matters even with no effects."""
        if trigger.id in self._triggers_named_in_data:
            return True
        others: list[Stored] = [*self._scenario.goals.values(), *self._scenario.triggers.values()]
        return any(("triggers", trigger.id) in references(type(other), other.model_dump()) for other in others)

    def _trigger(self, trigger: Trigger) -> Trigger | None:
        if not self._names_what_is_gone(trigger):
            return trigger
        conditions = self._conditions(trigger.when)
        effects = self._effects(trigger.then)
        if conditions is None or (trigger.then and not effects and not self._is_awaited(trigger)):
            return None
        return trigger.but(when=conditions, then=effects)


def _subject(scenario: Scenario, record: Record) -> str:
    if isinstance(record, Goal):
        return f"The goal “{goal_in_words(scenario, record).removesuffix('.')}”"
    if isinstance(record, Grade):
        return f"The grade “{grade_title(scenario, record)}”"
    return f"The {'trigger' if isinstance(record, Trigger) else 'variant'} “{record.title}”"


def _sentence(scenario: Scenario, record: Goal | Grade | Happening) -> str:
    if isinstance(record, Goal):
        return goal_in_words(scenario, record)
    if isinstance(record, Grade):
        return grade_terms(scenario, record)
    if isinstance(record, Trigger):
        return trigger_in_words(scenario, record)
    assert isinstance(record, Variant)
    return variant_in_words(scenario, record)


def _consequences(scenario: Scenario, changes: dict[str, dict[str, Any]]) -> Iterator[str]:
    new_goals = {id: goal for id, goal in changes["goals"].items() if goal}
    afterwards = replace(scenario, goals=scenario.goals | new_goals)
    for table, records in changes.items():
        for id, new in records.items():
            old = scenario.table(table)[id]
            if isinstance(old, Formation):
                yield f"{old.title} will have no set-up zone."
            elif new is None:
                yield f"{_subject(scenario, old)} will be deleted."
            else:
                yield f"{_subject(scenario, old)} will read “{_sentence(afterwards, new)}”"


def _trim_data(scenario: Scenario, schema: Schema, gone: set[Ref], changes: dict[str, dict[str, Any]]) -> list[str]:
    """Add to some changes those that take what is gone out of the ruleset's data. Returns a sentence for each."""
    sentences = []
    for table, record, model in records_that_can_name(scenario, schema, {table for table, _ in gone}):
        if (table, record.id) in gone:
            continue
        changed = changes.setdefault(table, {})
        trimmed, fields = without_references(changed.get(record.id, record), model, gone)
        if fields:
            changed[record.id] = trimmed
        sentences += [f"{record.title} will lose its “{field}”." for field in fields]
    return sentences


def loose_ends(scenario: Scenario, schema: Schema, deleted: Iterable[Ref]) -> LooseEnds:
    """What follows from deleting some records. The edit does not itself delete them.

    Whatever names them does without them if it can, and is otherwise deleted too, with all that follows from that.
    """
    asked_for = set(deleted)
    trimmer = _Trimmer(scenario, schema, asked_for)
    changes: dict[str, dict[str, Any]] = {table: {} for table in _TABLES}
    gone_before = 0
    while gone_before < len(trimmer.gone):
        gone_before = len(trimmer.gone)
        for table in _TABLES:
            for id, record in scenario.table(table).items():
                if (table, id) in trimmer.gone:
                    continue
                new = trimmer.trimmed(record)
                if new != record:
                    changes[table][id] = new
                if new is None:
                    trimmer.gone.add((table, id))
    consequences = list(_consequences(scenario, changes))
    consequences += _trim_data(scenario, schema, trimmer.gone, changes)
    edit = together(SetRecords(table, records) for table, records in changes.items())
    return LooseEnds(edit, consequences)
