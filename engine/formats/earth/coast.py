"""Closing the sea from its coastline. Shapes are on the drawing plane.

A coastline has the land on its left. Since files get this wrong, what is mapped on each side is weighed too.
"""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.formats.earth.store import Shapes
from engine.grid.hexes import Floats, Mask


@dataclass(frozen=True)
class Sea:
    areas: Shapes
    loose_ends: Shapes
    """A point wherever the coast stopped short, and was carried on."""
    turned: Shapes
    """A point in each area whose coast seemed to run backwards."""


def _steps(lines: Shapes, longest: float) -> tuple[Floats, Floats]:
    """The middle of each short step along some lines, and the step itself."""
    points, line = shapely.get_coordinates(shapely.segmentize(lines, longest), return_index=True)
    along = np.diff(line) == 0
    steps = np.diff(points, axis=0)[along]
    return points[:-1][along] + steps / 2, steps


def _chains(coasts: Shapes) -> tuple[Shapes, Shapes]:
    """The coast in unbroken lines, each running as most of its pieces do, and a point on each that did not."""
    pieces = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(coasts), directed=True))
    chains = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(pieces)))
    if len(chains) == len(pieces):
        return pieces, pieces[:0]
    middles = shapely.line_interpolate_point(pieces, 0.5, normalized=True)
    onward = shapely.line_interpolate_point(pieces, 0.501, normalized=True)
    chain = shapely.STRtree(chains).nearest(middles)
    agrees = shapely.line_locate_point(chains[chain], onward) > shapely.line_locate_point(chains[chain], middles)
    votes = 1 + shapely.length(pieces) / shapely.length(chains)[chain] / 2
    forwards = np.bincount(chain, np.where(agrees, votes, -votes), len(chains)) >= 0
    return np.where(forwards, chains, shapely.reverse(chains)), middles[agrees != forwards[chain]]


def _mends(frame: shapely.Polygon, chains: Shapes) -> Shapes:
    """Lines that join a coast that stops short to the next, or to the frame, whichever is nearer."""
    starts = [point for point in shapely.get_point(chains, 0) if frame.contains(point)]
    ends = [point for point in shapely.get_point(chains, -1) if frame.contains(point)]
    edge = frame.buffer(0.5, join_style="mitre").exterior
    mends: list[BaseGeometry] = []
    for end in ends:
        gaps = shapely.distance(end, np.array(starts, object))
        onward = starts.pop(gaps.argmin()) if starts and gaps.min() < end.distance(edge) else edge
        mends.append(shapely.shortest_line(end, onward))
    return np.array(mends + [shapely.shortest_line(start, edge) for start in starts], object)


def _on_the_right(frame: shapely.Polygon, faces: Shapes, chains: Shapes) -> Mask:
    """For each face, whether most of its coast has it on the right. With no coast in the frame, the nearest tells."""
    middles, steps = _steps(chains, frame.length / 400)
    lengths = np.hypot(*steps.T).clip(1e-9)
    # On the plane y runs down, so this is the right hand.
    seaward = np.stack([-steps[:, 1], steps[:, 0]], axis=1) / lengths[:, None] * 1e-3
    votes = np.zeros(len(faces))
    tree = shapely.STRtree(faces)
    for hand in 1, -1:
        step, face = tree.query(shapely.points(middles + hand * seaward), "within")
        np.add.at(votes, face, hand * lengths[step])
    if len(faces) == 1 and not votes.any():
        away = shapely.get_coordinates(frame.centroid) - middles
        nearest = np.hypot(*away.T).argmin()
        votes[0] = away[nearest] @ seaward[nearest]
    return votes > 0


def _corrected(frame: shapely.Polygon, faces: Shapes, is_sea: Mask, land_signs: Shapes) -> Mask:
    """Which faces are sea, once the signs of land are weighed against the direction of the coast."""
    tree = shapely.STRtree(faces)
    signs = np.bincount(tree.query(land_signs, "within")[1], minlength=len(faces))
    enclosed = ~shapely.intersects(faces, frame.exterior.buffer(1e-6))
    face, other = tree.query(faces, "touches")
    signs_around = np.bincount(face, signs[other], len(faces))
    is_lagoon = (signs == 0) & (signs_around > 0)
    is_settled = signs > 2 * signs_around
    is_really_land = is_sea & (is_settled | (enclosed & ~is_lagoon))
    beside_such_land = np.bincount(face, is_really_land[other], len(faces)) > 0
    is_really_sea = beside_such_land & ~enclosed & (signs * 10 <= signs_around)
    corrected: Mask = (is_sea | is_really_sea) & ~is_really_land
    return corrected


def sea_within(frame: shapely.Polygon, coasts: Shapes, land_signs: Shapes) -> Sea:
    """`land_signs` are points that should be on land, such as villages and woods."""
    chains, turned = _chains(coasts)
    mends = _mends(frame, chains[~shapely.is_closed(chains)])
    lines = shapely.get_parts(shapely.intersection(np.concatenate([chains, mends]), frame.buffer(1)))
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all([*lines, frame.exterior])]))
    faces = faces[shapely.contains(frame, shapely.point_on_surface(faces))]
    as_drawn = _on_the_right(frame, faces, chains)
    is_sea = _corrected(frame, faces, as_drawn, land_signs)
    turned = np.concatenate([turned, shapely.point_on_surface(faces[as_drawn & ~is_sea])])
    return Sea(faces[is_sea], shapely.get_point(mends, 0), turned)


def without_lake_islets(coasts: Shapes, lakes: Shapes) -> Shapes:
    """An island in a lake is sometimes tagged as coastline, though it has no sea around it."""
    outlines = np.asarray(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(lakes))))
    in_a_lake = shapely.STRtree(outlines).query(coasts, "within")[0]
    return np.delete(coasts, in_a_lake)
