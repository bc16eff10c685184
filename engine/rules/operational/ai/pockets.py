"""Finding the units that the enemy has cut off, and where they should break out to."""

import numpy as np

from engine.rules.operational.ai.assessment import Assessment
from engine.rules.operational.state.units import Regiment

_LARGEST_POCKET = 40
"""A unit with more hexes than this to move about in is not in a pocket."""


def _is_enclosed(assessment: Assessment, regiment: Regiment) -> bool:
    """Whether the enemy's ground and zones of control part a unit from every supplied hex."""
    knowledge = assessment.knowledge
    is_supplied = assessment.is_supplied[regiment.country]
    pocket = [regiment.cell]
    for cell in pocket:
        if is_supplied[cell] or len(pocket) > _LARGEST_POCKET:
            return False
        for onward, _ in knowledge.terrain.approaches(cell):
            is_open = assessment.is_ours[onward] and (assessment.depth[onward] > 1 or knowledge.friends_at(onward))
            if is_open and onward not in pocket:
                pocket.append(onward)
    return True


def way_out(assessment: Assessment, regiment: Regiment) -> int | None:
    """The supplied cell that a unit should make for, if it is cut off or has run out of bullets."""
    if regiment.supplied or not assessment.turns_left:
        return None
    if not regiment.isolated and not _is_enclosed(assessment, regiment):
        return None
    supplied = np.flatnonzero(assessment.is_supplied[regiment.country] & assessment.is_ours)
    if not len(supplied):
        return None
    return int(supplied[assessment.knowledge.terrain.gaps(supplied, np.array([regiment.cell])).argmin()])
