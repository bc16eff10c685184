"""Towns, and the names of places, peaks and waters. Shapes are on the drawing plane."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import shapely

from engine.formats.account import Account
from engine.formats.earth.landuse import HEX_AREA, cells_at, put
from engine.formats.earth.store import Features, Identity
from engine.formats.earth.tags import PLACES
from engine.grid import plane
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
_LEAST_HEXES = {"water": 8, "lake": 2, "woods": 16}
"""How many hexes each must run through or fill, to be named."""
KINDS = (*PLACES, "suburb", "peak", "other_point")


def _shown(board: Board, features: Features, kind: str) -> Features:
    """The greatest first."""
    found = features.of(kind if board.survey.hex_metres <= _WIDEST_HEX.get(kind, 10**6) else "")
    return found[np.argsort(found.ranks, kind="stable")]


def lay_places(board: Board, features: Features) -> None:
    """A place is built up even if its houses are not mapped. One on a shore is on land."""
    metres = board.survey.hex_metres
    cover = board.flat("cover")
    for kind, entry in zip(PLACES, reversed(_SIZES), strict=True):
        cells = cells_at(board.grid, shapely.get_coordinates(_shown(board, features, kind).shapes))
        cells = cells[cells >= 0]
        if kind == "hamlet" and metres > 300:
            entry = "village"
        put(board, cells[board.where("ground", (*WATER, "mountain")).reshape(-1)[cells]], "open")
        lesser = ~np.isin(cover[cells], [COVERS.index(size) for size in _SIZES[_SIZES.index(entry) :]])
        put(board, cells[lesser], entry)


def _name_spots(found: Features, kind: str) -> Features:
    """A point for each name. Only waters and woods that fill some hexes are named, and each only once."""
    found = found[found.names != ""]
    if kind in KINDS:
        return found
    if kind == "water":
        sizes = shapely.length(found.shapes) / plane.FLAT_TO_FLAT / _LEAST_HEXES[kind]
    else:
        sizes = shapely.area(found.shapes) / HEX_AREA / _LEAST_HEXES[kind]
    names, which = np.unique(found.names.astype(str), return_inverse=True)
    totals = np.bincount(which, sizes, len(names))
    largest = dict(zip(which[sizes.argsort()], sizes.argsort(), strict=True))
    found = found[[largest[name] for name in np.argsort(-totals, kind="stable") if totals[name] >= 1]]
    if kind == "water":
        return replace(found, shapes=shapely.line_interpolate_point(found.shapes, 0.5, normalized=True))
    return replace(found, shapes=shapely.point_on_surface(found.shapes))


def _drawable_name(identity: Identity, can_draw: Callable[[str], bool], account: Account) -> str:
    """Its own name or, if no font has the letters for that, its English one."""
    if can_draw(identity.name) or not (identity.english and can_draw(identity.english)):
        return identity.name
    account.leave_out("name", "it has letters that no font here has, so English is used", str(identity))
    return identity.english


def lay_names(board: Board, features: Features, can_draw: Callable[[str], bool], account: Account) -> None:
    """Label the greatest first, as far as there is room."""
    grid = board.grid
    taken: set[Hex] = set()
    features = replace(features, kinds=np.where(np.char.endswith(features.kinds, "+woods"), "woods", features.kinds))
    for kind, (style, room) in _NAMED.items():
        found = _shown(board, features, kind)
        spots = _name_spots(found[found.ranks < 2] if kind == "water" else found, kind)
        for index, cell in enumerate(cells_at(grid, shapely.get_coordinates(spots.shapes)).tolist()):
            if cell < 0:
                continue
            at = grid.hex(cell)
            if not taken.isdisjoint(disc(grid, at, room)):
                account.leave_out("name", "it has no room beside a greater name", str(spots.identity(index)))
                continue
            taken.add(at)
            id = f"l{len(taken)}"
            name = _drawable_name(spots.identity(index), can_draw, account)
            board.labels[id] = Label(id=id, name=name, at=at, style=style)  # type: ignore[arg-type]
    account.read["name"] = len(taken)


def too_small(hex_metres: int) -> list[str]:
    """The kinds of place that are too many to show at a scale."""
    return [kind for kind, widest in _WIDEST_HEX.items() if hex_metres > widest]
