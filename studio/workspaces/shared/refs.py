"""References to a scenario's records, which is what a selection holds."""

from collections.abc import Iterable

from engine.model.records import Country, Formation
from engine.model.scenario import Scenario

Ref = tuple[str, str]
"""A record's table and id."""


def ids_in(refs: Iterable[Ref], wanted_table: str) -> list[str]:
    """The ids of the references into one table."""
    return [id for table, id in refs if table == wanted_table]


def still_existing(scenario: Scenario, refs: Iterable[Ref]) -> list[Ref]:
    """The references whose records have not been deleted."""
    return [(table, id) for table, id in refs if id in scenario.table(table)]


def formation_of(scenario: Scenario, ref: Ref) -> Formation | None:
    """The formation that a record is or is in, if any."""
    table, id = ref
    if table == "units":
        return scenario.formations.get(scenario.units[id].formation)
    if table == "formations":
        return scenario.formations.get(id)
    return None


def country_of(scenario: Scenario, ref: Ref) -> Country | None:
    """The country that a record is or belongs to, if any."""
    table, id = ref
    if table == "countries":
        return scenario.countries.get(id)
    formation = formation_of(scenario, ref)
    return scenario.countries.get(formation.country) if formation else None


def first_country_of_side(scenario: Scenario, side: str) -> list[Ref]:
    """A selection of a side's first country. It is empty if the side has none."""
    for country in scenario.countries.values():
        if country.side == side:
            return [("countries", country.id)]
    return []
