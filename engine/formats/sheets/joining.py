"""Adding a sheet's forces to those that a scenario has."""

from typing import Any

from engine.formats.sheets.owners import seat_countries
from engine.model.fields import Spec, describe, parts
from engine.model.limits import check_unit_count
from engine.model.records import Ruled, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import Schema

NewIds = dict[str, dict[str, str]]


def joined(scenario: Scenario, forces: Scenario, schema: Schema) -> Scenario:
    """A copy of the scenario with both. A side or country that already has formations stays as it is.

    A newcomer whose id is taken gets another. So does a list entry that differs from the scenario's, so that no unit
    changes.
    """
    check_unit_count(len(scenario.units) + len(forces.units))
    both = scenario.copy()
    new = _new_ids(scenario, forces, schema)
    fielded = {formation.country for formation in scenario.formations.values()}
    sides = {country.side for country in scenario.countries.values() if country.id in fielded and country.side}
    settled = {"countries": fielded, "sides": sides}
    for table in ("sides", "countries", *schema.lists, "formations", "units"):
        for record in forces.table(table).values():
            id = new[table].get(record.id, record.id)
            if id not in settled.get(table, ()):
                both.table(table)[id] = _renumbered(record, table, schema, new).but(id=id)
    seat_countries(both, [id for id in both.countries if id not in scenario.countries])
    return both


def _new_ids(scenario: Scenario, forces: Scenario, schema: Schema) -> NewIds:
    spare = [id for id in scenario.sides if id not in forces.sides]
    new = {"sides": dict(zip((id for id in forces.sides if id not in scenario.sides), spare, strict=False))}
    fielded = {formation.country for formation in scenario.formations.values()}
    for table in ("countries", *schema.lists, "formations", "units"):
        ours = scenario.table(table)
        theirs = forces.table(table)
        clashes = [id for id in theirs if id in ours]
        if table == "countries":
            clashes = [
                id
                for id in clashes
                if ours[id].side != new["sides"].get(theirs[id].side, theirs[id].side)
                or (id in fielded and ours[id].name != theirs[id].name)
            ]
        elif table in schema.lists:
            clashes = [id for id in clashes if ours[id] != theirs[id]]
        new[table] = dict(zip(clashes, fresh_ids(ours.keys() | theirs.keys(), table[0]), strict=False))
    return new


def _renumbered(record: Ruled, table: str, schema: Schema, new: NewIds) -> Ruled:
    content = _following(describe(type(record)), record.model_dump(mode="json"), new)
    return record.model_validate(content | {"data": _following(describe(schema.model(table)), record.data, new)})


def _following(spec: Spec, value: Any, new: NewIds) -> Any:
    """A stored value whose references follow their records to their new ids."""
    if spec.kind == "reference" and isinstance(value, str):
        return new.get(spec.table, {}).get(value, value)
    inner = {key: _following(part_spec, part, new) for key, part_spec, part in parts(spec, value)}
    if not inner:
        return value
    return value | inner if isinstance(value, dict) else list(inner.values())
