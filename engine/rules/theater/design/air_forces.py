"""Giving sides their aircraft from the library."""

from collections.abc import Callable

from engine.edit.edits import Edit, put, together
from engine.model.fields import Data
from engine.model.records import fresh_ids
from engine.model.scenario import Scenario
from engine.templates.catalogue import Catalogue

_UNITS_FOR_ALL_AIRCRAFT = 60
"""The number of units whose air force is the whole of each type in the library."""


def raise_air_forces(catalogue: Callable[[], Catalogue], scenario: Scenario, answers: Data, seed: int) -> Edit:
    """Give each side that has no aircraft the types that its nations fly, in proportion to its units."""
    existing = scenario.lists.get("aircraft", {})
    taken_ids = set(existing)
    edits = []
    for side in scenario.sides:
        if any(entry.data.get("side") == side for entry in existing.values()):
            continue
        nations = {country.nation for country in scenario.countries.values() if country.side == side}
        units = min(len(scenario.units_of_side(side)), _UNITS_FOR_ALL_AIRCRAFT)
        for library_id, entry in catalogue().lists["aircraft"].items():
            flown_by = entry.data["nations"].replace(",", " ").split()
            if nations.isdisjoint(flown_by):
                continue
            id = next(fresh_ids(taken_ids, library_id)) if library_id in taken_ids else library_id
            taken_ids.add(id)
            count = max(entry.data["count"] * units // _UNITS_FOR_ALL_AIRCRAFT, 1)
            edits.append(put("aircraft", entry.but(id=id).with_data(side=side, count=count)))
    return together(edits)
