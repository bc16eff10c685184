"""The shape of a random map: its heights, coast, lakes and cliffs."""

import numpy as np

from engine.generate.draft import MapDraft, Pattern, ranked, top_share
from engine.generate.drainage import Drainage, drain
from engine.generate.rivers import lay_watercourses
from engine.grid.hexes import Floats, Ints, Mask
from engine.grid.symmetry import twin_cells
from engine.model.terrain import BUILT_UP, EDGE_LAYERS, WATER, works_bit

_SEA_BY_A_COAST = 0.2
_SEA_ROUND_AN_ISLAND = 0.42
"""Both are shares of the map."""
_DRAINING_RIM = 0.3
"""With no sea, water leaves by this share of the map's edge: the lowest."""
_LAKES_PER_WATER = 0.005
"""The share of the map that may be lake, for each point of the setting for water."""
_SHALLOWEST_LAKE = 0.02
_SMALLEST_LAKE = 3
_LOWLAND_BIAS = 1.7
"""The power that makes low levels commoner than high ones."""
_ABOVE_ANY_LEVEL = 99
_LOWEST_CLIFF = 3
_SHORTEST_CLIFF = 4


def shape_land(draft: MapDraft, relief: int, water: int, coast: str) -> Drainage:
    """Lay the levels, the sea, and the lakes, streams and rivers that follow from them."""
    hill_width = float(np.clip(max(draft.grid.shape) / 2.4, 9, 24))
    heights = draft.noise(Pattern.HILLS, hill_width, octaves=4)
    heights += 0.7 * draft.noise(Pattern.UPLANDS, hill_width * 3, octaves=1)
    if coast == "none":
        sea: Mask = np.zeros(draft.grid.size, bool)
        # The whole map is tilted, so that its rivers run one way.
        x, y = draft.position()
        heights += 0.9 * draft.dice.choice([x, y, -x, -y])
        outlets = draft.rim & (heights <= np.quantile(heights[draft.rim], _DRAINING_RIM))
    else:
        heights, sea = _sloped_to_sea(draft, heights, coast, hill_width)
        outlets = sea
    if draft.symmetric:
        heights = (heights + heights[twin_cells(draft.grid)]) / 2
    # A tiny, uneven fall makes water wander across flat ground.
    least_fall = 1e-5 * (1.6 + draft.noise(Pattern.MEANDERS, 3, octaves=1)) ** 4
    drainage = drain(draft.neighbours, heights, outlets, least_fall)
    lakes = _lakes(draft, drainage.surface - heights, sea, water)
    draft.paint("ground", "sea", sea)
    draft.paint("ground", "lake", lakes)
    shore = draft.around(sea) & ~sea
    draft.paint("ground", "beach", shore & (draft.noise(Pattern.BEACHES, 6) > -0.1))
    draft.board.flat("level")[:] = _terraced(draft, _levels(drainage, sea, relief), sea | lakes)
    if water:
        # A small map needs less to start a stream, or it would have none.
        stream_flow = int(np.clip(draft.grid.size / 8, 12, 330) / water) + 6
        lay_watercourses(draft.board, drainage, draft.neighbours, sea | lakes, stream_flow)
    return drainage


def _inland(draft: MapDraft, coast: str) -> Floats:
    """How far inland each cell is: from 0 at the coast's edge of the map to 1 at the farthest from it."""
    x, y = draft.position()
    island = 1 - 2 * np.hypot(x - 0.5, y - 0.5)
    by_coast: dict[str, Floats] = {"north": y, "south": 1 - y, "west": x, "east": 1 - x, "island": island}
    return by_coast[coast]


def _sloped_to_sea(draft: MapDraft, heights: Floats, coast: str, hill_width: float) -> tuple[Floats, Mask]:
    """Heights whose hills die away towards a ragged coast, and the sea beyond it."""
    raggedness = draft.noise(Pattern.COASTLINE, hill_width * 0.9)
    inland = ranked(_inland(draft, coast) + 0.09 * heights + 0.16 * raggedness)
    sea_share = _SEA_ROUND_AN_ISLAND if coast == "island" else _SEA_BY_A_COAST
    from_shore = inland - sea_share
    hills = heights * np.clip(from_shore * 5, 0, 1)
    slope = np.minimum(from_shore, 0.3) * 5
    return hills + slope, inland < sea_share


def _lakes(draft: MapDraft, depth: Floats, sea: Mask, water: int) -> Mask:
    """The deepest of the hollows, given how deep each cell would lie if they were all filled."""
    deep = top_share(depth, _LAKES_PER_WATER * water) & (depth > _SHALLOWEST_LAKE)
    return draft.without_specks(deep & ~draft.around(sea), _SMALLEST_LAKE)


def _levels(drainage: Drainage, sea: Mask, relief: int) -> Ints:
    """The land's heights as whole levels from 0 to `relief`."""
    altitude = np.zeros(len(sea))
    altitude[~sea] = ranked(drainage.surface[~sea])
    levels = (altitude**_LOWLAND_BIAS * (relief + 1)).astype(np.uint8)
    capped: Ints = np.minimum(levels, relief)
    return capped


def _terraced(draft: MapDraft, levels: Ints, water: Mask) -> Ints:
    """Cut the land down until no step is more than one level and each sheet of water is flat."""
    in_same_water = draft.of_neighbours(water, off_map=False) & water[:, None]
    while True:
        around = draft.of_neighbours(levels, off_map=_ABOVE_ANY_LEVEL)
        water_level = np.where(in_same_water, around, _ABOVE_ANY_LEVEL).min(axis=1)
        highest_allowed = np.minimum(around.min(axis=1) + 1, water_level)
        lowered = np.minimum(levels, highest_allowed)
        if (lowered == levels).all():
            return levels
        levels = lowered


def cut_escarpments(draft: MapDraft) -> None:
    """In hilly country, make cliffs of a few stretches of the upper slopes. They keep clear of roads and water."""
    board = draft.board
    levels = board.flat("level")
    above_a_neighbour = draft.of_neighbours(levels, off_map=_ABOVE_ANY_LEVEL).min(axis=1) < levels
    # Only every other level has them, so that one cliff never stands straight on another.
    cliff = above_a_neighbour & (levels >= _LOWEST_CLIFF) & (levels % 2 == 1)
    cliff &= draft.noise(Pattern.CLIFFS, 9, octaves=1) > 0.4
    has_edges = np.bitwise_or.reduce([board.flat(layer) for layer in EDGE_LAYERS]) > 0
    cliff &= ~has_edges & ~draft.rim
    cliff &= ~draft.having("cover", *BUILT_UP) & ~draft.having("ground", *WATER, "marsh")
    board.flat("works")[draft.without_specks(cliff, _SHORTEST_CLIFF)] = works_bit("escarpment")
