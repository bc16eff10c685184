"""Towns, and the names of places, peaks and waters. Shapes are on the drawing plane."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from engine.formats.account import Account
from engine.formats.earth.landuse import HEX_AREA, cells_at, set_terrain
from engine.formats.earth.store import Features, Identity
from engine.formats.earth.tags import PLACES, WATERS
from engine.grid import plane
from engine.grid.hexes import Floats, Hex
from engine.grid.shapes import disc
from engine.model.board import Board
from engine.model.records import Label
from engine.model.terrain import COVERS, WATER

_SETTLEMENTS = ("building", "village", "town", "city")
"""The built-up covers, least first."""
_COVERS_BY_PLACE = {"city": "city", "town": "town", "village": "village", "hamlet": "building"}
_WIDEST_HEX_FOR_A_BUILDING = 300
"""In a larger hex than this, a hamlet is a village."""
_ANY_HEX = 10**6
_WIDEST_HEX = {
    "city": _ANY_HEX,
    "town": 30_000,
    "village": 5000,
    "suburb": 600,
    "hamlet": 1200,
    "other_point": _ANY_HEX,
}
"""In larger hexes than this, such places are too many to show."""


class _Labelling(NamedTuple):
    style: str
    room: int
    """How many hexes it keeps clear of the labels before it."""


_LABELLING = {
    "city": _Labelling("town", 1),
    "town": _Labelling("town", 1),
    "other_point": _Labelling("village", 0),
    "village": _Labelling("village", 2),
    "suburb": _Labelling("village", 2),
    "peak": _Labelling("heights", 5),
    "lake": _Labelling("water", 4),
    "water": _Labelling("water", 3),
    "hamlet": _Labelling("village", 3),
    "woods": _Labelling("woods", 5),
}
"""How each kind of feature is labelled, in order of precedence."""
_LEAST_HEXES = {"water": 8, "lake": 2, "woods": 16}
"""How many hexes each must run through or fill, to be named."""
POINT_KINDS = (*PLACES, "suburb", "peak", "other_point")


def too_small(hex_metres: int) -> list[str]:
    """The kinds of place that are too many to show at a scale."""
    return [kind for kind, widest in _WIDEST_HEX.items() if hex_metres > widest]


def _shown(board: Board, features: Features, kind: str) -> Features:
    """The features of a kind, the greatest first, or none if that kind is too small for the map's scale."""
    if kind in too_small(board.survey.hex_metres):
        return Features.joined([])
    found = features.of(kind)
    return found[np.argsort(found.ranks, kind="stable")]


def lay_places(board: Board, features: Features) -> None:
    """Build up the hex of each place, even if its houses are not mapped. A place on a shore is on land."""
    cover = board.flat("cover")
    for kind, entry in _COVERS_BY_PLACE.items():
        if kind == "hamlet" and board.survey.hex_metres > _WIDEST_HEX_FOR_A_BUILDING:
            entry = "village"
        cells = cells_at(board.grid, shapely.get_coordinates(_shown(board, features, kind).shapes))
        cells = cells[cells >= 0]
        is_unfit = board.where("ground", (*WATER, "mountain")).reshape(-1)
        set_terrain(board, cells[is_unfit[cells]], "open")
        as_large = _SETTLEMENTS[_SETTLEMENTS.index(entry) :]
        is_built_up = np.isin(cover[cells], [COVERS.index(settlement) for settlement in as_large])
        set_terrain(board, cells[~is_built_up], entry)


def _largest_of_each_name(features: Features, sizes: Floats) -> Features:
    """For each name whose features have sizes that add up to 1 or more, the largest of them. The greatest is first."""
    names, name_of_feature = np.unique(features.names.astype(str), return_inverse=True)
    totals = np.bincount(name_of_feature, sizes, len(names))
    # The smallest come first, so that the largest of each name is the one that stays.
    largest = {name_of_feature[index]: index for index in sizes.argsort()}
    greatest_first = np.argsort(-totals, kind="stable")
    return features[[largest[name] for name in greatest_first if totals[name] >= 1]]


def _name_spots(features: Features, kind: str) -> Features:
    """A point for each name. Only rivers, lakes and woods that fill some hexes are named, and each only once."""
    named = features[features.names != ""]
    if kind in POINT_KINDS:
        return named
    if kind == "water":
        rivers = named[named.ranks < WATERS.index("streams")]
        hexes = shapely.length(rivers.shapes) / plane.FLAT_TO_FLAT
        rivers = _largest_of_each_name(rivers, hexes / _LEAST_HEXES[kind])
        return replace(rivers, shapes=shapely.line_interpolate_point(rivers.shapes, 0.5, normalized=True))
    hexes = shapely.area(named.shapes) / HEX_AREA
    areas = _largest_of_each_name(named, hexes / _LEAST_HEXES[kind])
    return replace(areas, shapes=shapely.point_on_surface(areas.shapes))


def _drawable_name(identity: Identity, can_draw: Callable[[str], bool], account: Account) -> str:
    """A feature's own name or, if no font has the letters for that, its English one."""
    if can_draw(identity.name) or not (identity.english and can_draw(identity.english)):
        return identity.name
    account.leave_out("name", "it has letters that no font here has, so English is used", str(identity))
    return identity.english


def lay_names(board: Board, features: Features, can_draw: Callable[[str], bool], account: Account) -> None:
    """Label the greatest features first, as far as there is room."""
    grid = board.grid
    taken: set[Hex] = set()
    is_wooded = np.char.endswith(features.kinds, "+woods")
    features = replace(features, kinds=np.where(is_wooded, "woods", features.kinds))
    for kind, (style, room) in _LABELLING.items():
        spots = _name_spots(_shown(board, features, kind), kind)
        cells = cells_at(grid, shapely.get_coordinates(spots.shapes))
        for index, cell in enumerate(cells.tolist()):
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
