"""Dividing a long front into sectors, so that choosing one attack need not weigh the whole of a large army."""

from collections.abc import Iterator

import numpy as np

from engine.grid.hexes import Ints
from engine.rules.operational.ai.assessment import Assessment
from engine.rules.operational.state.units import Regiment

_LARGEST_WHOLE = 120
"""A force of up to this many units has only one sector."""
_WIDTH = 16
"""A sector's width along the front, in hexes."""


def _sector_numbers(assessment: Assessment, cells: Ints) -> Ints:
    """The sector of each of some cells. The front is taken to run the way that the side was spread at the start."""
    knowledge = assessment.knowledge
    start_columns, start_rows = knowledge.grid.split(np.array(knowledge.start_cells or [0]))
    columns, rows = knowledge.grid.split(cells)
    numbers: Ints = (columns if np.ptp(start_columns) > np.ptp(start_rows) else rows) // _WIDTH
    return numbers


def sector_of_each(assessment: Assessment) -> dict[Regiment, int]:
    """The sector that each of the seat's units stands in."""
    if len(assessment.units) <= _LARGEST_WHOLE:
        return dict.fromkeys(assessment.units, 0)
    numbers = _sector_numbers(assessment, np.array([unit.cell for unit in assessment.units]))
    return dict(zip(assessment.units, numbers.tolist(), strict=True))


def sector_around(assessment: Assessment, cell: int, reach: int) -> Assessment:
    """An assessment of all that bears on one cell."""
    return assessment if len(assessment.units) <= _LARGEST_WHOLE else assessment.around(np.array([cell]), reach)


def sectors(assessment: Assessment, reach: int) -> Iterator[tuple[Assessment, set[int]]]:
    """Each sector's assessment, with its enemy hexes and objectives that are within `reach` of the side's units.

    The sectors are fought in turn, so they start from just before the last in which a unit has attacked.
    """
    places = [*assessment.targets, *(cell for cell in assessment.objective_values if not assessment.is_ours[cell])]
    places = list(dict.fromkeys(places))
    if len(assessment.units) <= _LARGEST_WHOLE:
        yield assessment, set(places)
        return
    cells = np.array(places, np.int64)
    own_cells = np.array([unit.cell for unit in assessment.units])
    cells = cells[assessment.knowledge.terrain.gaps_to_nearest(cells, own_cells) <= reach]
    numbers = _sector_numbers(assessment, cells)
    spent = np.array([unit.fights and not unit.has_action and unit.mode == "land" for unit in assessment.units])
    first = _sector_numbers(assessment, own_cells[spent]).max(initial=0) - 1
    for number in sorted(set(numbers.tolist()), key=lambda number: (number < first, number)):
        in_sector = cells[numbers == number]
        yield assessment.around(in_sector, reach), set(in_sector.tolist())
