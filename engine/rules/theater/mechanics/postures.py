"""How a staff would deploy a unit's sub-units."""

from collections.abc import Collection

import numpy as np

from engine.rules.theater.mechanics import spotting
from engine.rules.theater.schema.settings import Deployment
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division


def for_attack(division: Division) -> tuple[Deployment, ...]:
    """All forward but the weakest, which stays in reserve so that the unit can advance."""
    held = min(division.living, key=lambda part: part.sums[0] * part.readiness) if division.living[1:] else None
    return tuple("reserve" if part is held else "forward" for part in division.parts)


def suitable(division: Division, attacking: bool, gap: int, safe: int) -> tuple[Deployment, ...]:
    """Next to the enemy, the freshest two thirds are forward."""
    if attacking:
        return for_attack(division)
    if gap > 1:
        return ("reserve" if gap <= safe else "rest",) * len(division.parts)
    forward = sorted(division.living, key=lambda part: -part.readiness)[: -(-2 * len(division.living) // 3)]
    return tuple("forward" if part in forward else "reserve" for part in division.parts)


def deploy(division: Division, deployments: Collection[Deployment]) -> None:
    for part, deployment in zip(division.parts, deployments, strict=True):
        part.deployment = deployment


def gaps(state: TheaterState, divisions: list[Division], enemies: Collection[int]) -> list[int]:
    """How far each unit is from the nearest of some cells."""
    if not divisions or not enemies:
        return [99] * len(divisions)
    found: list[int] = (
        state.terrain.gaps(np.array([division.cell for division in divisions]), np.array(list(enemies)))
        .min(axis=1)
        .tolist()
    )
    return found


def deploy_all(state: TheaterState) -> None:
    """For both sides, by what each knows."""
    for side in 0, 1:
        forces = state.forces(side)
        enemies = {sighting.cell for sighting in spotting.sightings(state, side, state.settings.limited_intelligence)}
        for division, gap in zip(forces, gaps(state, forces, enemies), strict=True):
            deploy(division, suitable(division, not enemies.isdisjoint(division.plot), gap, state.settings.combat.safe))
