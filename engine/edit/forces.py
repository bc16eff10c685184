"""Operations on formations and units."""

from collections.abc import Iterable

from engine.edit.data_references import Ref
from engine.edit.edits import Edit, SetRecords, put, remove, together
from engine.model.records import Unit
from engine.model.scenario import FORCE_TABLES, Scenario


def disband(scenario: Scenario, formation_ids: Iterable[str] = (), unit_ids: Iterable[str] = ()) -> Edit:
    """Delete units, and formations with everything under them."""
    formations = dict.fromkeys(formation.id for id in formation_ids for formation in scenario.formations_under(id))
    their_units = [unit.id for unit in scenario.units.values() if unit.formation in formations]
    return together([remove("units", [*unit_ids, *their_units]), remove("formations", formations)])


def lift(units: Iterable[Unit]) -> Edit:
    """Take units off the map."""
    return put("units", *(unit.but(at=None) for unit in units))


def adopt_tables(scenario: Scenario, source: Scenario, tables: Iterable[str]) -> Edit:
    """Make some tables the same as another scenario's, order included."""
    edits: list[Edit] = []
    for name in tables:
        old = scenario.table(name)
        new = source.table(name)
        if list(old.items()) != list(new.items()):
            edits.append(remove(name, old))
            edits.append(SetRecords(name, dict(new)))
    return together(edits)


def adopt_forces(scenario: Scenario, source: Scenario) -> Edit:
    """Replace the order of battle, and the lists that it draws on, with another scenario's."""
    tables = dict.fromkeys([*FORCE_TABLES, *scenario.lists, *source.lists])
    return adopt_tables(scenario, source, tables)


def forces_lost(scenario: Scenario, source: Scenario, by_name: bool) -> list[Ref]:
    """The formations and units that `adopt_forces` would do away with.

    With `by_name`, so would it one whose id passes to something of another name.
    """
    lost = []
    for table in "formations", "units":
        for id, record in scenario.table(table).items():
            successor = source.table(table).get(id)
            if successor is None or (by_name and successor.title != record.title):
                lost.append((table, id))
    return lost
