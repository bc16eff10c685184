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
        wanted = set(formation_ids)
        inside = {
            id: formation
            for id, formation in scenario.formations.items()
            if wanted & {above.id for above in scenario.chain_of_command(id)}
        }
        return cls(
            tuple(inside.values()),
            tuple(unit for unit in scenario.units.values() if unit.formation in inside or unit.id in unit_ids),
        )

    def heads(self) -> list[Formation]:
        ids = {formation.id for formation in self.formations}
        return [formation for formation in self.formations if formation.parent not in ids]

    def strays(self) -> list[Unit]:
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
        formations, units = ({record.id: record for record in records} for records in (self.formations, self.units))
        return replace(scenario, formations=formations, units=units, lists=self.entries(scenario, schema))  # type: ignore[arg-type]


def _check_depth(scenario: Scenario, formations: Collection[Formation]) -> None:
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
    strays = {unit.id for unit in moving.strays()}
    formations = [
        formation.but(country=country, parent=parent if formation.id in heads else formation.parent)
        for formation in moving.formations
    ]
    _check_depth(scenario, formations)
    home = {id for id, formation in scenario.formations.items() if formation.country == country}
    units = [
        unit.but(
            formation=parent if unit.id in strays else unit.formation, at=unit.at if unit.formation in home else None
        )
        for unit in moving.units
    ]
    return together([put("formations", *formations), put("units", *units)])


def repointed(spec: Spec, value: Any, renamed: Mapping[str, Mapping[str, str]]) -> Any:
    """A stored value whose references follow records that have been given new ids, table by table."""
    if spec.kind == "reference" and isinstance(value, str):
        return renamed.get(spec.table, {}).get(value, value)
    inner = {key: repointed(part_spec, part, renamed) for key, part_spec, part in parts(spec, value)}
    return value if not inner else value | inner if isinstance(value, dict) else list(inner.values())


def graft(
    scenario: Scenario, schema: Schema, source: Scenario, country: str, parent: str | None
) -> tuple[Edit, Detachment]:
    """Add copies of all another scenario's forces, unplaced and without anything that belongs to its map.

    Equipment that differs from this scenario's under the same id comes in beside it. Returns the copies too.
    """
    edits: list[Edit] = []
    renamed: dict[str, dict[str, str]] = {}
    for name, entries in source.lists.items():
        own = scenario.table(name)
        ids = fresh_ids({*scenario.table(name), *entries}, "own")
        for id, entry in entries.items():
            same = next((one.id for one in own.values() if (one.name, one.data) == (entry.name, entry.data)), None)
            renamed.setdefault(name, {})[id] = new = same or (next(ids) if id in own else id)
            edits += [] if same else [put(name, entry.but(id=new))]
    for table, stem in ("formations", "f"), ("units", "u"):
        renamed[table] = dict(zip(source.table(table), fresh_ids(scenario.table(table), stem), strict=False))

    def copied(table: str, record: Any, **changes: object) -> Any:
        data = repointed(describe(schema.model(table)), record.data, renamed)
        return record.but(id=renamed[table][record.id], data=data, **changes)

    formations = [
        copied(
            "formations",
            formation,
            country=country,
            parent=renamed["formations"].get(formation.parent or "", parent),
            arrival=None,
            setup_zone=None,
            orders=Orders(stance=formation.orders.stance),
        )
        for formation in source.formations.values()
    ]
    if parent is None and any(unit.formation not in source.formations for unit in source.units.values()):
        raise BadInput("Units must go into a formation. Select one first.")
    units = [
        copied("units", unit, at=None, formation=renamed["formations"].get(unit.formation, parent))
        for unit in source.units.values()
    ]
    _check_depth(scenario, formations)
    return together([*edits, put("formations", *formations), put("units", *units)]), Detachment(
        tuple(formations), tuple(units)
    )
