"""What covers the open ground of a random map: marsh, rough ground, sand, woods and fields."""

import numpy as np

from engine.generate.draft import MapDraft, Pattern, ranked, top_share
from engine.generate.drainage import Drainage
from engine.grid.hexes import Floats, Mask
from engine.model.terrain import BUILT_UP

# The share of the map that each may take, for each point of the setting that governs it.
_MARSH_PER_WATER = 0.005
_ROUGH_PER_RELIEF = 0.007
_MOUNTAIN_PER_RELIEF = 0.008
_FIELDS_PER_SETTLEMENT = 0.03

_RELIEF_WITHOUT_MOUNTAINS = 6
"""Only the points of relief above this make mountains."""
_MOST_WOODED = 0.99
_DENSE_WOODS = 0.6
"""The share of the woods, from their hearts outwards, that is never light woods."""


class Planter:
    """Covers a draft's open ground, one kind at a time. Marsh and mountains take their hexes from what comes later."""

    def __init__(self, draft: MapDraft, drainage: Drainage) -> None:
        self._draft = draft
        board = draft.board
        built_up = draft.having("cover", *BUILT_UP)
        self._is_arid = board.survey.climate == "arid"
        self._free: Mask = draft.having("ground", "open") & ~built_up
        self._has_road_or_rail = (board.flat("road") | board.flat("rail")) > 0
        self._altitude = ranked(drainage.surface)
        by_a_lake = draft.around(draft.having("ground", "lake"))
        by_a_stream = draft.around(board.flat("stream") > 0)
        self._wetness: Floats = by_a_lake.astype(float) + 0.6 * by_a_stream
        self._nearness_to_houses: Floats = np.sum([draft.around(built_up, steps) for steps in (1, 2, 3)], 0, float)
        """3 within one hex of houses, 2 within two and 1 within three."""

    def lay_marsh(self, water: int) -> None:
        """Marsh lies in the wet lowlands."""
        draft = self._draft
        bogginess = draft.noise(Pattern.MARSH, 5) + 0.6 * self._wetness - 1.6 * self._altitude
        marsh = self._free & ~self._has_road_or_rail & top_share(bogginess, _MARSH_PER_WATER * water)
        draft.paint("ground", "marsh", marsh)
        self._free &= ~marsh

    def lay_rough_and_mountains(self, relief: int) -> None:
        """Rough ground lies high up, and the most rugged of it is mountain."""
        draft = self._draft
        ruggedness = ranked(draft.noise(Pattern.ROUGH, 5) + 2.2 * self._altitude)
        draft.paint("ground", "rough", self._free & (ruggedness > 1 - _ROUGH_PER_RELIEF * relief))
        mountain_share = _MOUNTAIN_PER_RELIEF * (relief - _RELIEF_WITHOUT_MOUNTAINS)
        mountains = self._free & ~self._has_road_or_rail & (ruggedness > 1 - mountain_share)
        draft.paint("ground", "mountain", mountains)
        self._free &= ~mountains

    def lay_sand(self) -> None:
        """Sand lies low, and only in a desert."""
        if self._is_arid:
            draft = self._draft
            sandy = ranked(draft.noise(Pattern.SAND, 9) - self._altitude) > 0.85
            draft.paint("ground", "sand", draft.having("ground", "open") & self._free & sandy)

    def plant_woods(self, percent: int) -> None:
        """Woods grow on the heights and away from houses or, in a desert, low down by water."""
        draft = self._draft
        if self._is_arid:
            fitness = 1.4 * self._wetness - self._altitude
        else:
            fitness = 0.5 * self._altitude - 0.22 * self._nearness_to_houses
        fitness = draft.noise(Pattern.WOODS, 7) + fitness
        rank = np.zeros(draft.grid.size)
        rank[self._free] = ranked(fitness[self._free])
        # The percentage is of all the land, but only the free hexes can make it up.
        wanted_hexes = percent / 100 * np.count_nonzero(~draft.having("ground", "sea"))
        share = min(wanted_hexes / max(self._free.sum(), 1), _MOST_WOODED)
        woods = rank > 1 - share
        draft.paint("cover", "woods", woods)
        outskirts = woods & (rank < 1 - share * _DENSE_WOODS)
        draft.paint("cover", "light_woods", outskirts & (draft.noise(Pattern.LIGHT_WOODS, 6) > 0.25))
        self._free &= ~woods

    def plant_fields(self, settlement: int) -> None:
        """Fields lie round the towns and villages."""
        draft = self._draft
        fitness = draft.noise(Pattern.FIELDS, 3) + 0.55 * self._nearness_to_houses
        tilled = top_share(fitness, _FIELDS_PER_SETTLEMENT * settlement)
        draft.paint("ground", "field", draft.having("ground", "open") & self._free & tilled)
