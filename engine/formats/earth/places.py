"""Towns, and the names of places, peaks and waters. Shapes are on the drawing plane."""

import numpy as np
import shapely

from engine.formats.earth.landuse import cells_at, put
from engine.formats.earth.store import Features
from engine.formats.earth.tags import PLACES
from engine.grid.hexes import Hex
from engine.grid.shapes import disc
from engine.model.board import Board
from engine.model.records import Label
from engine.model.terrain import COVERS, WATER

_SIZES = ("building", "village", "town", "city")
_WIDEST_HEX = {"city": 10**6, "town": 30_000, "village": 5000, "suburb": 600, "hamlet": 1200, "other_point": 10**6}
"""In larger hexes than this, such places are too many to show."""
_NAMED = {
    "city": ("town", 1), "town": ("town", 1), "other_point": ("village", 0), "village": ("village", 2),
    "suburb": ("village", 2), "peak": ("heights", 5), "lake": ("water", 4), "water": ("water", 3),
    "hamlet": ("village", 3), "woods": ("woods", 5),
}  # fmt: skip
"""In order of precedence: each kind's style of label, and how many hexes it keeps clear of the labels before it."""
KINDS = (*PLACES, "suburb", "peak", "other_point")


def _shown(board: Board, features: Features, kind: str) -> Features:
    """The greatest first."""
    found = features.of(kind if board.survey.hex_metres <= _WIDEST_HEX.get(kind, 10**6) else "")
    return found[np.argsort(found.ranks, kind="stable")]


def lay_places(board: Board, features: Features) -> None:
    """A place is built up even if its houses are not mapped. One on a shore is on land."""
    metres, cover = board.survey.hex_metres, board.flat("cover")
    for kind, entry in zip(PLACES, reversed(_SIZES), strict=True):
        cells = cells_at(board.grid, shapely.get_coordinates(_shown(board, features, kind).shapes))
        cells = cells[cells >= 0]
        if kind == "hamlet" and metres > 300:
            entry = "village"
        put(board, cells[board.where("ground", (*WATER, "mountain")).reshape(-1)[cells]], "open")
        lesser = ~np.isin(cover[cells], [COVERS.index(size) for size in _SIZES[_SIZES.index(entry) :]])
        put(board, cells[lesser], entry)


def _spots(found: Features, kind: str) -> tuple[list[str], list[shapely.Point]]:
    """Where each name goes. Only waters and woods that fill some hexes are named, and each only once."""
    found = found[found.names != ""]
    if kind in KINDS:
        return found.names.tolist(), found.shapes.tolist()
    sizes = shapely.length(found.shapes) / 62 / 8 if kind == "water" else shapely.area(found.shapes) / 54 / 62 / 2
    sizes /= 8 if kind == "woods" else 1
    names, which = np.unique(found.names.astype(str), return_inverse=True)
    totals, largest = (
        np.bincount(which, sizes, len(names)),
        dict(zip(which[sizes.argsort()], sizes.argsort(), strict=True)),
    )
    chosen = [place for place in np.argsort(-totals, kind="stable") if totals[place] >= 1]
    shapes = found.shapes[[largest[place] for place in chosen]]
    spots = (
        shapely.line_interpolate_point(shapes, 0.5, normalized=True)
        if kind == "water"
        else shapely.point_on_surface(shapes)
    )
    return names[chosen].tolist(), spots.tolist()


def lay_names(board: Board, features: Features) -> None:
    grid, taken = board.grid, dict[Hex, str]()
    for kind, (style, room) in _NAMED.items():
        found = _shown(board, features, kind)
        names, spots = _spots(found[found.ranks < 2] if kind == "water" else found, kind)
        for name, cell in zip(names, cells_at(grid, shapely.get_coordinates(spots)).tolist(), strict=True):
            if cell >= 0 and taken.keys().isdisjoint(disc(grid, at := grid.hex(cell), room)):
                taken[at] = id = f"l{len(taken) + 1}"
                board.labels[id] = Label(id=id, name=name, at=at, style=style)  # type: ignore[arg-type]
