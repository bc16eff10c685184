"""How a staff would deploy a unit's sub-units."""

import math
from collections.abc import Collection

import numpy as np

from engine.rules.theater.mechanics import spotting
from engine.rules.theater.schema.settings import Deployment
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.terrain import Terrain
from engine.rules.theater.state.units import SIDES, Division

NO_ENEMY = 99
"""The distance to the enemy when none is known."""


def for_attack(division: Division) -> tuple[Deployment, ...]:
    """All forward but the weakest, which stays in reserve so that the unit can advance. A lone one goes forward."""
    weakest = None
    if len(division.living) > 1:
        weakest = min(division.living, key=lambda sub_unit: sub_unit.ratings.lethality * sub_unit.readiness)
    return tuple("reserve" if sub_unit is weakest else "forward" for sub_unit in division.sub_units)


def for_all(division: Division, deployment: Deployment) -> tuple[Deployment, ...]:
    """The same deployment for every sub-unit."""
    return (deployment,) * len(division.sub_units)


def suitable(division: Division, attacking: bool, enemy_distance: int, safe: int) -> tuple[Deployment, ...]:
    """The deployments that suit a unit. It rests if the enemy is further off than `safe`.

    Next to the enemy, the freshest two thirds are forward.
    """
    if attacking:
        return for_attack(division)
    if enemy_distance > 1:
        return for_all(division, "reserve" if enemy_distance <= safe else "rest")
    freshest_first = sorted(division.living, key=lambda sub_unit: -sub_unit.readiness)
    forward = freshest_first[: math.ceil(2 * len(freshest_first) / 3)]
    return tuple("forward" if sub_unit in forward else "reserve" for sub_unit in division.sub_units)


def deploy(division: Division, deployments: Collection[Deployment]) -> None:
    for sub_unit, deployment in zip(division.sub_units, deployments, strict=True):
        sub_unit.deployment = deployment


def enemy_distances(terrain: Terrain, divisions: list[Division], enemy_cells: Collection[int]) -> dict[Division, int]:
    """How far each unit is from the nearest enemy, or `NO_ENEMY`."""
    if not divisions or not enemy_cells:
        return dict.fromkeys(divisions, NO_ENEMY)
    own_cells = np.array([division.cell for division in divisions])
    nearest = terrain.gaps(own_cells, np.array(list(enemy_cells))).min(axis=1)
    return dict(zip(divisions, nearest.tolist(), strict=True))


def deploy_all(state: TheaterState) -> None:
    """Deploy both sides' units, each by what its side knows."""
    for side in SIDES:
        sightings = spotting.sightings(state, side, state.settings.limited_intelligence)
        enemy_cells = {sighting.cell for sighting in sightings}
        for division, distance in enemy_distances(state.terrain, state.forces(side), enemy_cells).items():
            attacking = not enemy_cells.isdisjoint(division.plot)
            deploy(division, suitable(division, attacking, distance, state.settings.combat.safe))
