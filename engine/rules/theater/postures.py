"""How a staff would deploy a unit's sub-units."""

from collections.abc import Collection

import numpy as np

from engine.rules.theater import spotting
from engine.rules.theater.divisions import Division
from engine.rules.theater.settings import Deployment
from engine.rules.theater.war import War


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


def gaps(war: War, divisions: list[Division], enemies: Collection[int]) -> list[int]:
    """How far each unit is from the nearest of some cells."""
    if not divisions or not enemies:
        return [99] * len(divisions)
    found: list[int] = (
        war.terrain.gaps(np.array([one.cell for one in divisions]), np.array(list(enemies))).min(axis=1).tolist()
    )
    return found


def deploy_all(war: War) -> None:
    """For both sides, by what each knows."""
    for side in 0, 1:
        forces = war.forces(side)
        enemies = {one.cell for one in spotting.sightings(war, side, war.settings.limited_intelligence)}
        for one, gap in zip(forces, gaps(war, forces, enemies), strict=True):
            deploy(one, suitable(one, not enemies.isdisjoint(one.plot), gap, war.settings.combat.safe))
