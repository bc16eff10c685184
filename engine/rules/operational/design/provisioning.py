"""Giving a deployment the supply sources that it lacks, on any map."""

import numpy as np

from engine.edit.edits import Edit, put, together
from engine.grid.symmetry import twin
from engine.model.fields import Data
from engine.model.records import Marker, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import defaults
from engine.rules.operational.design.staff import OperationalStaff
from engine.rules.operational.schema.record_fields import SOURCE, Source
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

_BURST = 14
_MOST_ADDED = 40


def _site(state: OperationalState, regiment: Regiment, wanting: list[Regiment]) -> int:
    """Near a unit and its unsupplied comrades, on a road if there is one, and away from the enemy."""
    terrain = state.terrain
    taken = [depot.cell for depot in state.depots]
    cells = terrain.within(regiment.cell, 3)[0]
    near = terrain.marches("leg", regiment.cell)[cells] <= _BURST / 2
    cells = cells[(near & (state.owners[cells] == regiment.side)) | (cells == regiment.cell)]
    served = (terrain.gaps(cells, np.array([one.cell for one in wanting])) <= 4).sum(axis=1)
    enemies = np.array([one.cell for one in state.forces[1 - regiment.side]] or [regiment.cell])
    worth = (
        served + 4 * terrain.road[cells] + 0.3 * terrain.gaps(cells, enemies).min(axis=1) - 99 * np.isin(cells, taken)
    )
    return int(cells[worth.argmax()])


def provision(scenario: Scenario, answers: Data, seed: int, mirror: bool = False) -> Edit:
    """Sources are added until every unit starts in supply, and each country has one. `mirror` gives each its twin."""
    draft = scenario.copy()
    edits = list[Edit]()
    tried = set[str]()
    while len(edits) < _MOST_ADDED and (state := OperationalStaff(draft).state):
        served = {country for depot in state.depots for country in depot.countries}
        untried = [regiment for side in state.forces for regiment in side if regiment.id not in tried]
        ashore = [regiment for regiment in untried if not regiment.afloat and state.terrain.land[regiment.cell]]
        if not (
            wanting := [regiment for regiment in ashore if not regiment.supplied or regiment.country not in served]
        ):
            break
        first = wanting[0]
        tried.add(first.id)
        at = state.grid.hex(
            _site(state, first, [regiment for regiment in wanting if regiment.country == first.country])
        )
        sites = [
            (at, first.country),
            *([(twin(state.grid, at), state.countries[1 - first.side][0])] if mirror else []),
        ]
        markers = (
            Marker(
                id=id,
                name=f"{draft.countries[country].title} depot",
                kind=SOURCE,
                at=at,
                data=defaults(Source) | {"country": country, "burst": _BURST},
            )
            for id, (at, country) in zip(fresh_ids(set(draft.markers), "m"), sites, strict=False)
        )
        edits.append(put("markers", *markers))
        edits[-1].apply(draft)
    return together(edits)
