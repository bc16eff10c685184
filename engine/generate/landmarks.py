"""Naming the larger woods, waters and heights."""

import numpy as np

from engine.generate.draft import MapDraft
from engine.grid import plane
from engine.grid.hexes import Floats, Hex, Ints, Mask
from engine.grid.regions import regions
from engine.model.records import Label, fresh_ids
from engine.model.terrain import BUILT_UP

_NAME_FORMS = {
    "temperate": {
        "woods": "{} Forest",
        "lake": "Lake {}",
        "marsh": "{} Marsh",
        "sea": "Bay of {}",
        "heights": "{} Heights",
    },
    "arid": {
        "woods": "{} Groves",
        "lake": "Lake {}",
        "marsh": "{} Salt Pan",
        "sea": "Gulf of {}",
        "heights": "Jebel {}",
    },
    "frozen": {"woods": "{} Forest", "lake": "Lake {}", "marsh": "{} Bog", "sea": "Gulf of {}", "heights": "{} Fell"},
}
"""By climate and feature, how a place name becomes a landmark's."""
_LEAST_HEXES = {"woods": 40, "lake": 12, "marsh": 16, "sea": 40, "heights": 16}
"""How large each feature must be to earn a name."""
_LOWEST_HEIGHTS = 3
_DEEPEST = 4
"""A label is well inside its area when it is this many hexes from the edge."""


def _depths(draft: MapDraft, member: Mask) -> Ints:
    """For each cell, how many whole rings of a mask's cells surround it, up to `_DEEPEST`."""
    depths = np.zeros(len(member), np.int8)
    inside = member
    for _ in range(_DEEPEST):
        inside = inside & draft.of_neighbours(inside, off_map=False).all(axis=1)
        depths[inside] += 1
    return depths


def _label_sites(draft: MapDraft, member: Mask, least: int) -> list[Hex]:
    """For each area of at least some hexes, the hex that is deepest inside it and, of those, nearest its middle."""
    grid = draft.grid
    area_of_cell = regions(grid, member.reshape(grid.shape)).reshape(-1)
    sizes = np.bincount(area_of_cell)
    cells = np.flatnonzero(member & (sizes[area_of_cell] >= least))
    areas = area_of_cell[cells]

    def from_middle(coordinates: Floats) -> Floats:
        totals = np.bincount(areas, weights=coordinates, minlength=len(sizes))
        offsets: Floats = coordinates - totals[areas] / sizes[areas]
        return offsets

    xs, ys = plane.centres(grid, *grid.split(cells)).T
    distances = np.hypot(from_middle(xs), from_middle(ys))
    depths = _depths(draft, member)[cells]
    # `lexsort` sorts by its last key first.
    best_first = cells[np.lexsort((distances, -depths, areas))]
    _, first_of_each_area = np.unique(area_of_cell[best_first], return_index=True)
    return [grid.hex(cell) for cell in best_first[first_of_each_area]]


def name_landmarks(draft: MapDraft) -> None:
    """Label each large feature. Heights are the highest level of the map, where it is not wooded or built on."""
    board = draft.board
    levels = board.flat("level")
    woods = draft.having("cover", "woods", "light_woods")
    bare = ~woods & ~draft.having("cover", *BUILT_UP) & ~draft.having("ground", "lake", "marsh")
    features = {
        "woods": woods,
        "lake": draft.having("ground", "lake"),
        "marsh": draft.having("ground", "marsh"),
        "sea": draft.having("ground", "sea"),
        "heights": bare & (levels >= max(levels.max(), _LOWEST_HEIGHTS)),
    }
    ids = fresh_ids(board.labels, "l")
    for feature, member in features.items():
        name_form = _NAME_FORMS[board.survey.climate][feature]
        style = feature if feature in ("woods", "heights") else "water"
        for at in _label_sites(draft, member, _LEAST_HEXES[feature]):
            id = next(ids)
            name = name_form.format(next(draft.names))
            board.labels[id] = Label.model_validate({"id": id, "name": name, "at": at, "style": style})
