"""Giving a deployment the supply sources that it lacks, on any map."""

import numpy as np

from engine.edit.edits import Edit, put, together
from engine.grid.hexes import Hex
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
"""The OPs of a new source's burst."""
_MOST_ADDED = 40
_SEARCH_RADIUS = 3
"""How far from a unit its source may go."""
_HEXES_SERVED = 4
"""How far a burst can be counted on to reach."""
# What a site is worth, beside one for each unit that it serves.
_ON_A_ROAD = 4
_PER_HEX_FROM_ENEMY = 0.3
_TAKEN = -99


def _best_site(state: OperationalState, regiment: Regiment, unsupplied: list[Regiment]) -> int:
    """A cell near a unit and the others of its country that lack supply, on a road, and away from the enemy."""
    terrain = state.terrain
    cells, _ = terrain.within(regiment.cell, _SEARCH_RADIUS)
    # Half of the burst is left for penalties.
    most_ops = _BURST / 2
    is_near = terrain.travel_costs("leg", regiment.cell).at(cells, limit=most_ops) <= most_ops
    is_friendly = state.owners[cells] == regiment.side
    cells = cells[(is_near & is_friendly) | (cells == regiment.cell)]

    in_need = np.array([other.cell for other in unsupplied if other.country == regiment.country])
    enemies = np.array([enemy.cell for enemy in state.forces[1 - regiment.side]] or [regiment.cell])
    score = (terrain.gaps(cells, in_need) <= _HEXES_SERVED).sum(axis=1)
    score[terrain.road[cells]] += _ON_A_ROAD
    worth = score + _PER_HEX_FROM_ENEMY * terrain.gaps(cells, enemies).min(axis=1)
    worth[np.isin(cells, [depot.cell for depot in state.depots])] += _TAKEN
    return int(cells[worth.argmax()])


def _unsupplied(state: OperationalState, tried: set[str]) -> list[Regiment]:
    """The units ashore that lack supply, or whose country has no source, apart from those already `tried`."""
    with_sources = {country for depot in state.depots for country in depot.countries}
    ashore = [
        regiment
        for force in state.forces
        for regiment in force
        if regiment.id not in tried and not regiment.afloat and state.terrain.land[regiment.cell]
    ]
    return [regiment for regiment in ashore if not regiment.supplied or regiment.country not in with_sources]


def _source(scenario: Scenario, id: str, country: str, at: Hex) -> Marker:
    data = defaults(Source) | {"country": country, "burst": _BURST}
    return Marker(id=id, name=f"{scenario.countries[country].title} depot", kind=SOURCE, at=at, data=data)


def provision(scenario: Scenario, answers: Data, seed: int, mirror: bool = False) -> Edit:
    """Add sources until every unit starts in supply, and each country has one. `mirror` gives each source its twin."""
    draft = scenario.copy()
    edits: list[Edit] = []
    tried = set[str]()
    for _ in range(_MOST_ADDED):
        state = OperationalStaff(draft).state
        if state is None:
            break
        unsupplied = _unsupplied(state, tried)
        if not unsupplied:
            break
        regiment = unsupplied[0]
        tried.add(regiment.id)
        at = state.grid.hex(_best_site(state, regiment, unsupplied))
        ids = fresh_ids(set(draft.markers), "m")
        sources = [_source(draft, next(ids), regiment.country, at)]
        if mirror:
            enemy_country = state.countries[1 - regiment.side][0]
            sources.append(_source(draft, next(ids), enemy_country, twin(state.grid, at)))
        edit = put("markers", *sources)
        edit.apply(draft)
        edits.append(edit)
    return together(edits)
