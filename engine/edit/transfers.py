"""Moving and copying parts of an order of battle, within a scenario or between two."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.edit.edits import Edit, put, together
from engine.model.fields import Spec, describe, parts, references
from engine.model.limits import BadInput, check_formation_depth
from engine.model.records import Entry, Formation, Orders, Unit, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import Schema


@dataclass(frozen=True)
class Detachment:
    """Some formations with all that is under them, and some units without their formations."""

    formations: tuple[Formation, ...]
    units: tuple[Unit, ...]

    @classmethod
    def of(cls, scenario: Scenario, formation_ids: Iterable[str], unit_ids: Collection[str]) -> "Detachment":
        """The part of a scenario's forces that is meant by some formations and some units."""
        wanted = set(formation_ids)
        formations = {
            id: formation
            for id, formation in scenario.formations.items()
            if any(above.id in wanted for above in scenario.chain_of_command(id))
        }
        units = [unit for unit in scenario.units.values() if unit.formation in formations or unit.id in unit_ids]
        return cls(tuple(formations.values()), tuple(units))

    def heads(self) -> list[Formation]:
        """Those of its formations that are not part of another of them."""
        ids = {formation.id for formation in self.formations}
        return [formation for formation in self.formations if formation.parent not in ids]

    def strays(self) -> list[Unit]:
        """Those of its units that come without their formations."""
        ids = {formation.id for formation in self.formations}
        return [unit for unit in self.units if unit.formation not in ids]

    def entries(self, scenario: Scenario, schema: Schema) -> dict[str, dict[str, Entry]]:
        """The rows of the ruleset's lists that it refers to."""
        used: dict[str, dict[str, Entry]] = {}
        for table, records in ("formations", self.formations), ("units", self.units):
            for record in records:
                for name, id in references(schema.model(table), record.data):
                    if name in schema.lists and id in scenario.table(name):
                        used.setdefault(name, {})[id] = scenario.table(name)[id]
        return used

    def alone(self, scenario: Scenario, schema: Schema) -> Scenario:
        """A scenario whose only forces are these."""
        formations = {formation.id: formation for formation in self.formations}
        units = {unit.id: unit for unit in self.units}
        return replace(scenario, formations=formations, units=units, lists=self.entries(scenario, schema))


def _check_depth(scenario: Scenario, formations: Collection[Formation]) -> None:
    """Raise `BadInput` if some new or changed formations would be nested too deep."""
    after = replace(scenario, formations=scenario.formations | {formation.id: formation for formation in formations})
    for formation in formations:
        check_formation_depth(len(after.chain_of_command(formation.id)))


def transfer(scenario: Scenario, moving: Detachment, country: str, parent: str | None) -> Edit:
    """Put a detachment under a formation, or directly under a country. Units that change country leave the map."""
    if parent in {formation.id for formation in moving.formations}:
        raise BadInput("A formation cannot be made part of itself.")
    if moving.strays() and parent is None:
        raise BadInput("A unit must be in a formation. Drop it on one.")
    heads = {head.id for head in moving.heads()}
    formations = []
    for formation in moving.formations:
        new_parent = parent if formation.id in heads else formation.parent
        formations.append(formation.but(country=country, parent=new_parent))
    _check_depth(scenario, formations)
    strays = {unit.id for unit in moving.strays()}
    units = []
    for unit in moving.units:
        new_formation = parent if unit.id in strays else unit.formation
        at = unit.at if scenario.country_of(unit) == country else None
        units.append(unit.but(formation=new_formation, at=at))
    return together([put("formations", *formations), put("units", *units)])


def with_new_ids(spec: Spec, value: Any, new_ids: Mapping[str, Mapping[str, str]]) -> Any:
    """A stored value whose references follow records that have been given new ids, by table and old id."""
    if spec.kind == "reference" and isinstance(value, str):
        return new_ids.get(spec.table, {}).get(value, value)
    new_parts = {key: with_new_ids(part_spec, part, new_ids) for key, part_spec, part in parts(spec, value)}
    if not new_parts:
        return value
    if isinstance(value, dict):
        return value | new_parts
    return list(new_parts.values())


def _merge_list(scenario: Scenario, name: str, entries: Mapping[str, Entry]) -> tuple[list[Edit], dict[str, str]]:
    """The edits that add to a scenario's list those rows that it lacks, and the id that each row has there."""
    own = scenario.table(name)
    spare_ids = fresh_ids({*own, *entries}, "own")
    edits: list[Edit] = []
    new_ids = {}
    for id, entry in entries.items():
        same = next((row for row in own.values() if row.name == entry.name and row.data == entry.data), None)
        if same:
            new_ids[id] = same.id
        else:
            new_ids[id] = next(spare_ids) if id in own else id
            edits.append(put(name, entry.but(id=new_ids[id])))
    return edits, new_ids


def copy_forces(
    scenario: Scenario, schema: Schema, source: Scenario, country: str, parent: str | None
) -> tuple[Edit, Detachment]:
    """Add copies of all another scenario's forces, unplaced and without anything that belongs to its map.

    Equipment that differs from this scenario's under the same id comes in beside it. Returns the copies too.
    """
    if parent is None and any(unit.formation not in source.formations for unit in source.units.values()):
        raise BadInput("Units must go into a formation. Select one first.")
    edits: list[Edit] = []
    new_ids: dict[str, dict[str, str]] = {}
    for name, entries in source.lists.items():
        list_edits, new_ids[name] = _merge_list(scenario, name, entries)
        edits += list_edits
    new_ids["formations"] = dict(zip(source.formations, fresh_ids(scenario.formations, "f"), strict=False))
    new_ids["units"] = dict(zip(source.units, fresh_ids(scenario.units, "u"), strict=False))

    def copied(table: str, record: Any, **changes: object) -> Any:
        data = with_new_ids(describe(schema.model(table)), record.data, new_ids)
        return record.but(id=new_ids[table][record.id], data=data, **changes)

    formations = [
        copied(
            "formations",
            formation,
            country=country,
            parent=new_ids["formations"].get(formation.parent or "", parent),
            arrival=None,
            setup_zone=None,
            fixed=None,
            hidden=False,
            orders=Orders(stance=formation.orders.stance),
        )
        for formation in source.formations.values()
    ]
    units = [
        copied("units", unit, at=None, formation=new_ids["formations"].get(unit.formation, parent))
        for unit in source.units.values()
    ]
    _check_depth(scenario, formations)
    edit = together([*edits, put("formations", *formations), put("units", *units)])
    return edit, Detachment(tuple(formations), tuple(units))
