"""Giving a deployment the supply sources that it lacks, on any map."""

import numpy as np

from engine.edit.edits import Edit, put, together
from engine.grid.symmetry import twin
from engine.model.fields import Data
from engine.model.records import Marker, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import defaults
from engine.rules.operational.battle import Battle
from engine.rules.operational.declared import SOURCE, Source
from engine.rules.operational.regiments import Regiment
from engine.rules.operational.staff import OperationalStaff

_BURST = 14
_MOST_ADDED = 40


def _site(battle: Battle, regiment: Regiment, wanting: list[Regiment]) -> int:
    """Near a unit and its unsupplied comrades, on a road if there is one, and away from the enemy."""
    terrain, taken = battle.terrain, [one.cell for one in battle.depots]
    cells = terrain.within(regiment.cell, 3)[0]
    near = terrain.marches("leg", regiment.cell)[cells] <= _BURST / 2
    cells = cells[(near & (battle.owners[cells] == regiment.side)) | (cells == regiment.cell)]
    served = (terrain.gaps(cells, np.array([one.cell for one in wanting])) <= 4).sum(axis=1)
    enemies = np.array([one.cell for one in battle.forces[1 - regiment.side]] or [regiment.cell])
    worth = (
        served + 4 * terrain.road[cells] + 0.3 * terrain.gaps(cells, enemies).min(axis=1) - 99 * np.isin(cells, taken)
    )
    return int(cells[worth.argmax()])


def provision(scenario: Scenario, answers: Data, seed: int, mirror: bool = False) -> Edit:
    """Sources are added until every unit starts in supply, and each country has one. `mirror` gives each its twin."""
    draft, edits, tried = scenario.copy(), list[Edit](), set[str]()
    while len(edits) < _MOST_ADDED and (battle := OperationalStaff(draft).battle):
        served = {country for depot in battle.depots for country in depot.countries}
        untried = [one for side in battle.forces for one in side if one.id not in tried]
        ashore = [one for one in untried if not one.afloat and battle.terrain.land[one.cell]]
        if not (wanting := [one for one in ashore if not one.supplied or one.country not in served]):
            break
        first = wanting[0]
        tried.add(first.id)
        at = battle.grid.hex(_site(battle, first, [one for one in wanting if one.country == first.country]))
        sites = [
            (at, first.country),
            *([(twin(battle.grid, at), battle.countries[1 - first.side][0])] if mirror else []),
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
