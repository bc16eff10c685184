"""How far cells are from a unit's place."""

from collections.abc import Sequence

import numpy as np

from engine.grid.hexes import Ints
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.state.terrain import FAR

_SMALL_MAP = 10_000
"""On a map of up to this many cells, searching all of it for the ways to a place is quick."""
_NEAR = 12
"""On a larger one, a place within so many hexes is reckoned as the crow flies."""
_BLOCK = 24
"""And places farther off share one search, if they are in the same square of this many hexes."""
_USUAL_STEP = 4


class Ways:
    """The MPs to the places of one seat's units, unopposed."""

    def __init__(self, knowledge: TheaterKnowledge) -> None:
        self._knowledge = knowledge
        self._searches: dict[tuple[int, int], Ints] = {}

    def _search(self, place: int, start: int) -> Ints | None:
        knowledge = self._knowledge
        if knowledge.grid.size <= _SMALL_MAP:
            return knowledge.mps_to(place)
        if knowledge.terrain.distance(place, start) <= _NEAR:
            return None
        row, column = divmod(place, knowledge.grid.columns)
        square = row // _BLOCK, column // _BLOCK
        if square not in self._searches:
            self._searches[square] = knowledge.mps_to(place)
        return self._searches[square] if self._searches[square].item(start) > _BLOCK * _USUAL_STEP else None

    def mps_to(self, place: int, cells: Sequence[int]) -> list[int]:
        """The MPs to a place from each of some cells that lie close together. With no way, as the crow flies."""
        search = self._search(place, cells[0])
        if search is not None and search.item(cells[0]) < FAR:
            mps = search.data
            return [mps[cell] for cell in cells]
        gaps = self._knowledge.terrain.gaps(np.array(cells), np.array([place]))
        estimates: list[int] = (gaps[:, 0] * _USUAL_STEP).tolist()
        return estimates
