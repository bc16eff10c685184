"""Choosing where a country's interdiction, mines and strongpoints go."""

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.play.orders import Order
from engine.rules.operational.ai.assessment import Assessment
from engine.rules.operational.schema.orders import ASSET_TITLES, AssetKind, Place

_BEST_DEPTH = 2
"""How far behind the enemy's front interdiction is best."""
_ROAD_WORTH = 4.0
"""What any road is worth interdicting at that depth. Each of its branches adds one."""
_SPACING = 2
"""No interdiction goes within this many hexes of what the seat has placed already."""
_THREAT_SCALE = 99
"""So large that the enemy's strength only settles ties between roads."""


def _interdiction_worth(assessment: Assessment, cells: Ints) -> Floats:
    """Interdiction is best on the junctions behind the enemy."""
    knowledge = assessment.knowledge
    terrain = knowledge.terrain
    branches = np.bitwise_count(terrain.board.flat("road")[cells])
    road_worth = branches + _ROAD_WORTH - np.abs(assessment.depth[cells] - _BEST_DEPTH)
    worth: Floats = np.where(terrain.road[cells], road_worth, 0) + assessment.threat[cells] / _THREAT_SCALE
    for placement in knowledge.placements():
        if placement.country in assessment.countries:
            covered, _ = terrain.within(placement.cell, _SPACING)
            worth[np.isin(cells, covered)] = 0
    return worth


def _works_worth(assessment: Assessment, cells: Ints, asset: AssetKind) -> Floats:
    """Works are best where the enemy presses hardest, and on roads. Strongpoints go under units, and mines never."""
    knowledge = assessment.knowledge
    worth = assessment.threat[cells].astype(np.float64)
    worth[knowledge.terrain.road[cells]] *= 2
    occupied = np.isin(cells, [regiment.cell for regiment in knowledge.friends()])
    if asset == "strongpoint":
        worth[occupied] *= 2
    else:
        worth[occupied] = 0
    return worth


def _best_cell(assessment: Assessment, country: str, asset: AssetKind) -> int | None:
    knowledge = assessment.knowledge
    # Nowhere else is worth anything, and a map can be huge.
    of_interest = knowledge.terrain.road | (assessment.threat > 0)
    cells = np.flatnonzero(of_interest & knowledge.cells_for_asset(country, asset))
    if asset in ("air", "partisans"):
        worth = _interdiction_worth(assessment, cells)
    else:
        worth = _works_worth(assessment, cells, asset)
    return int(cells[worth.argmax()]) if (worth > 0).any() else None


def place_asset(assessment: Assessment) -> Order | None:
    """Place the first asset that is left and has somewhere useful to go."""
    knowledge = assessment.knowledge
    for country in assessment.countries:
        for asset in ASSET_TITLES:
            if not knowledge.stock(country, asset):
                continue
            cell = _best_cell(assessment, country, asset)
            if cell is not None:
                reason = "It will hamper the enemy most there."
                return Place(country=country, asset=asset, at=knowledge.grid.hex(cell), reason=reason)
    return None
