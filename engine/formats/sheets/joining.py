"""Adding a sheet's forces to those that a scenario has."""

from typing import Any

from engine.formats.sheets.owners import seat_countries
from engine.model.fields import Spec, describe, parts
from engine.model.limits import check_unit_count
from engine.model.records import Ruled, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import Schema

NewIds = dict[str, dict[str, str]]
"""By table, the new id of each incoming record that cannot keep its own."""


def _countries_with_formations(scenario: Scenario) -> set[str]:
    return {formation.country for formation in scenario.formations.values()}


def joined(scenario: Scenario, forces: Scenario, schema: Schema) -> Scenario:
    """A copy of the scenario with both. A side or country that already has formations stays as it is.

    A newcomer whose id is taken gets another. So does a list entry that differs from the scenario's, so that no unit
    changes.
    """
    check_unit_count(len(scenario.units) + len(forces.units))
    both = scenario.copy()
    new_ids = _new_ids(scenario, forces, schema)
    countries = _countries_with_formations(scenario)
    sides = {country.side for country in scenario.countries.values() if country.id in countries and country.side}
    settled = {"countries": countries, "sides": sides}
    for table in ("sides", "countries", *schema.lists, "formations", "units"):
        for record in forces.table(table).values():
            id = new_ids[table].get(record.id, record.id)
            if id not in settled.get(table, ()):
                both.table(table)[id] = _with_new_references(record, table, schema, new_ids).but(id=id)
    seat_countries(both, [id for id in both.countries if id not in scenario.countries])
    return both


def _clashing_countries(scenario: Scenario, forces: Scenario, new_sides: dict[str, str]) -> list[str]:
    """The ids of incoming countries that the scenario has on another side, or in use under another name."""
    in_use = _countries_with_formations(scenario)
    clashes = []
    for id, incoming in forces.countries.items():
        present = scenario.countries.get(id)
        if present is None:
            continue
        side = new_sides.get(incoming.side, incoming.side) if incoming.side is not None else None
        if present.side != side or (id in in_use and present.name != incoming.name):
            clashes.append(id)
    return clashes


def _new_ids(scenario: Scenario, forces: Scenario, schema: Schema) -> NewIds:
    # Sides are never added: one that the scenario lacks becomes one that the sheet lacks.
    unknown_sides = [id for id in forces.sides if id not in scenario.sides]
    spare_sides = [id for id in scenario.sides if id not in forces.sides]
    new_ids = {"sides": dict(zip(unknown_sides, spare_sides, strict=False))}
    for table in ("countries", *schema.lists, "formations", "units"):
        present = scenario.table(table)
        incoming = forces.table(table)
        if table == "countries":
            clashes = _clashing_countries(scenario, forces, new_ids["sides"])
        elif table in schema.lists:
            clashes = [id for id in incoming if id in present and present[id] != incoming[id]]
        else:
            clashes = [id for id in incoming if id in present]
        unused = fresh_ids(present.keys() | incoming.keys(), table[0])
        new_ids[table] = {id: next(unused) for id in clashes}
    return new_ids


def _with_new_references(record: Ruled, table: str, schema: Schema, new_ids: NewIds) -> Ruled:
    content = _following(describe(type(record)), record.model_dump(mode="json"), new_ids)
    data = _following(describe(schema.model(table)), record.data, new_ids)
    return record.model_validate(content | {"data": data})


def _following(spec: Spec, value: Any, new_ids: NewIds) -> Any:
    """A stored value whose references follow their records to their new ids."""
    if spec.kind == "reference" and isinstance(value, str):
        return new_ids.get(spec.table, {}).get(value, value)
    inner = {key: _following(part_spec, part, new_ids) for key, part_spec, part in parts(spec, value)}
    if not inner:
        return value
    return value | inner if isinstance(value, dict) else list(inner.values())
