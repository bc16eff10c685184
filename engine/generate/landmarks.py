"""Naming the larger woods, waters and heights."""

from collections.abc import Iterator

import numpy as np

from engine.grid import plane
from engine.grid.hexes import Hex, Ints, Mask
from engine.grid.regions import regions
from engine.model.board import Board
from engine.model.records import Label, fresh_ids
from engine.model.terrain import BUILT_UP

_FORMS = {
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
_DEEPEST = 4


def _hearts(board: Board, neighbours: Ints, member: Mask, least: int) -> list[Hex]:
    """For each area of at least some hexes, the hex that is deepest inside it and, of those, nearest its middle."""
    grid = board.grid
    depth = np.zeros(len(member), np.int8)
    inside = member
    numbers = regions(grid, member.reshape(grid.shape)).reshape(-1)
    for _ in range(_DEEPEST):
        inside = inside & np.append(inside, False)[neighbours].all(axis=1)
        depth += inside
    sizes = np.bincount(numbers)
    cells = np.flatnonzero(member & (sizes[numbers] >= least))
    points = plane.centres(grid, *grid.split(cells))
    owners = numbers[cells]
    gaps = np.hypot(*(axis - np.bincount(owners, axis, len(sizes))[owners] / sizes[owners] for axis in points.T))
    ranked = cells[np.lexsort((gaps, -depth[cells], owners))]
    return [grid.hex(cell) for cell in ranked[np.unique(numbers[ranked], return_index=True)[1]]]


def name_landmarks(board: Board, neighbours: Ints, names: Iterator[str]) -> None:
    """Heights are the highest level of the map, where it is not wooded or built on."""
    levels = board.layers["level"]
    forms = _FORMS[board.survey.climate]
    ids = fresh_ids(board.labels, "l")
    bare = ~board.where("cover", ("woods", "light_woods", *BUILT_UP)) & ~board.where("ground", ("lake", "marsh"))
    features = {
        "woods": (board.where("cover", ("woods", "light_woods")), 40),
        "lake": (board.where("ground", ["lake"]), 12),
        "marsh": (board.where("ground", ["marsh"]), 16),
        "sea": (board.where("ground", ["sea"]), 40),
        "heights": (bare & (levels >= max(levels.max(), 3)), 16),
    }
    for feature, (member, least) in features.items():
        for at in _hearts(board, neighbours, member.reshape(-1), least):
            style = feature if feature in ("woods", "heights") else "water"
            id = next(ids)
            board.labels[id] = Label.model_validate(
                {"id": id, "name": forms[feature].format(next(names)), "at": at, "style": style}
            )
