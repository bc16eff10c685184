"""What in a scenario is for its designer alone, and what is for one side alone."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from engine.model.fields import references
from engine.model.records import ForceRecord, Ruled
from engine.model.scenario import SCENARIO_TABLES, Scenario
from engine.model.schema import Schema
from engine.model.triggers import Effect, Happening, SimpleEffect

_Force = TypeVar("_Force", bound=ForceRecord)
AnyEffect = TypeVar("AnyEffect", bound=SimpleEffect)


def for_sharing(scenario: Scenario, schema: Schema | None) -> Scenario:
    """A scenario as other people get it: with no notes, doubts, tracing image or unused equipment. It plays the same.

    The schema is None if its ruleset is not installed, and its lists are then kept whole.
    """
    board = replace(scenario.board, survey=scenario.board.survey.but(tracing=None), doubts={})
    units = {id: unit.but(notes="") if unit.notes else unit for id, unit in scenario.units.items()}
    lists = dict(scenario.lists)
    if schema:
        used = _rows_in_use(scenario, schema)
        for name in schema.unit_lists() & lists.keys():
            lists[name] = {id: row for id, row in lists[name].items() if (name, id) in used}
    return replace(
        scenario,
        board=board,
        sides=_without_doubts(scenario.sides),
        countries=_without_doubts(scenario.countries),
        formations=_without_doubts(scenario.formations),
        units=_without_doubts(units),
        lists=lists,
    )


def _without_doubts(records: dict[str, _Force]) -> dict[str, _Force]:
    return {id: record.but(doubts=()) if record.doubts else record for id, record in records.items()}


def _rows_in_use(scenario: Scenario, schema: Schema) -> set[tuple[str, str]]:
    """The table and id of all that the scenario refers to, directly or through a row of a list."""
    pending = set(references(schema.settings, scenario.settings))
    pending.update(references(schema.environment, scenario.environment))
    other_lists = scenario.lists.keys() - schema.unit_lists()
    for table in *SCENARIO_TABLES, *other_lists:
        # Many units are alike, and walking each one's data is slow.
        distinct = {repr(record.data): record for record in scenario.table(table).values() if isinstance(record, Ruled)}
        for record in distinct.values():
            pending.update(references(schema.model(table, record), record.data))
    used: set[tuple[str, str]] = set()
    while pending:
        table, id = pending.pop()
        used.add((table, id))
        if row := scenario.lists.get(table, {}).get(id):
            pending |= set(references(schema.model(table), row.data)) - used
    return used


def secret_of(scenario: Scenario, effect: SimpleEffect) -> str | None:
    """The one side that learns of a trigger's effect, or None if everybody does."""
    if effect.message:
        return effect.message.side
    if isinstance(effect, Effect) and effect.choice:
        return effect.choice.side
    if shift := effect.supply or effect.morale:
        return shift.side
    order = effect.release or effect.withdraw or effect.orders
    formation = scenario.formations.get(order.formation) if order else None
    return scenario.side_of(formation) if formation else None


def effects_known_to(scenario: Scenario, trigger: Happening, side: str | None) -> tuple[Effect, ...]:
    """Those of a trigger's effects that a side may know of. With None, those that everybody may."""

    def known(effects: Iterable[AnyEffect]) -> tuple[AnyEffect, ...]:
        return tuple(effect for effect in effects if secret_of(scenario, effect) in (None, side))

    effects = []
    for effect in known(trigger.then):
        if offer := effect.choice:
            effect = effect.but(choice=offer.but(then=known(offer.then), otherwise=known(offer.otherwise)))
        effects.append(effect)
    return tuple(effects)
