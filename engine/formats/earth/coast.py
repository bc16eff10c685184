"""Closing the sea from its coastline. Shapes are on the drawing plane.

A coastline has the land on its left. Since files get this wrong, what is mapped on each side is weighed too.
"""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.formats.earth.store import Shapes
from engine.grid.hexes import Floats, Mask

_STEPS_ROUND_THE_FRAME = 400
"""The coast is followed in steps of such a length that this many would go round the frame."""
_JUST_BESIDE = 1e-3
"""How far to each side of the coast to look for the face that lies there, in pixels."""


@dataclass(frozen=True)
class Sea:
    """The sea within a frame, and the places where its coast had to be mended."""

    areas: Shapes
    loose_ends: Shapes
    """A point wherever the coast stopped short, and was carried on."""
    backwards: Shapes
    """A point in each area whose coast seemed to run backwards."""


def _steps(lines: Shapes, longest: float) -> tuple[Floats, Floats]:
    """The middle of each short step along some lines, and the step itself."""
    points, line_of_point = shapely.get_coordinates(shapely.segmentize(lines, longest), return_index=True)
    on_one_line = np.diff(line_of_point) == 0
    steps = np.diff(points, axis=0)[on_one_line]
    return points[:-1][on_one_line] + steps / 2, steps


def _merged(lines: Shapes, directed: bool) -> Shapes:
    """Lines joined end to end. If `directed`, only those that run the same way are joined."""
    return shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines), directed=directed))


def _chains(coasts: Shapes) -> tuple[Shapes, Shapes]:
    """The coast in unbroken lines, each running as most of its pieces do, and a point on each piece that did not."""
    pieces = _merged(coasts, directed=True)
    chains = _merged(pieces, directed=False)
    if len(chains) == len(pieces):
        return pieces, np.empty(0, object)
    middles = shapely.line_interpolate_point(pieces, 0.5, normalized=True)
    just_past_middles = shapely.line_interpolate_point(pieces, 0.501, normalized=True)
    chain_of_piece = shapely.STRtree(chains).nearest(middles)
    own_chains = chains[chain_of_piece]
    agrees = shapely.line_locate_point(own_chains, just_past_middles) > shapely.line_locate_point(own_chains, middles)
    # Each piece has one vote, and its length adds just enough to break a tie.
    votes = 1 + shapely.length(pieces) / shapely.length(chains)[chain_of_piece] / 2
    forwards = np.bincount(chain_of_piece, np.where(agrees, votes, -votes), len(chains)) >= 0
    outvoted = agrees != forwards[chain_of_piece]
    return np.where(forwards, chains, shapely.reverse(chains)), middles[outvoted]


def _mends(frame: shapely.Polygon, chains: Shapes) -> Shapes:
    """Lines that join a coast that stops short to the next, or to the frame, whichever is nearer."""
    starts = [point for point in shapely.get_point(chains, 0) if frame.contains(point)]
    ends = [point for point in shapely.get_point(chains, -1) if frame.contains(point)]
    # A mend runs a little past the frame, so that it is sure to cut it.
    edge = frame.buffer(0.5, join_style="mitre").exterior
    mends: list[BaseGeometry] = []
    for end in ends:
        gaps = shapely.distance(end, np.array(starts, object))
        if starts and gaps.min() < end.distance(edge):
            nearest_start = starts.pop(gaps.argmin())
            mends.append(shapely.shortest_line(end, nearest_start))
        else:
            mends.append(shapely.shortest_line(end, edge))
    mends += [shapely.shortest_line(start, edge) for start in starts]
    return np.array(mends, object)


def _faces(frame: shapely.Polygon, lines: Shapes) -> Shapes:
    """The areas into which some lines divide the frame."""
    near = shapely.get_parts(shapely.intersection(lines, frame.buffer(1)))
    network = shapely.union_all([*near, frame.exterior])
    faces = shapely.get_parts(shapely.polygonize([network]))
    within: Shapes = faces[shapely.contains(frame, shapely.point_on_surface(faces))]
    return within


def _on_the_right(frame: shapely.Polygon, faces: Shapes, chains: Shapes) -> Mask:
    """For each face, whether most of its coast has it on the right. With no coast in the frame, the nearest tells."""
    middles, steps = _steps(chains, frame.length / _STEPS_ROUND_THE_FRAME)
    lengths = np.hypot(*steps.T).clip(1e-9)
    dx, dy = steps.T
    # On the plane y runs down, so this is the right hand.
    seaward = np.stack([-dy, dx], axis=1) / lengths[:, None] * _JUST_BESIDE
    votes = np.zeros(len(faces))
    tree = shapely.STRtree(faces)
    for hand in 1, -1:
        step, face = tree.query(shapely.points(middles + hand * seaward), "within")
        np.add.at(votes, face, hand * lengths[step])
    if len(faces) == 1 and not votes.any():
        to_the_middle = shapely.get_coordinates(frame.centroid) - middles
        nearest = np.hypot(*to_the_middle.T).argmin()
        votes[0] = to_the_middle[nearest] @ seaward[nearest]
    return votes > 0


def _corrected(frame: shapely.Polygon, faces: Shapes, is_sea: Mask, land_signs: Shapes) -> Mask:
    """Which faces are sea, once the signs of land are weighed against the direction of the coast."""
    tree = shapely.STRtree(faces)
    _, face_of_sign = tree.query(land_signs, "within")
    signs = np.bincount(face_of_sign, minlength=len(faces))
    face, neighbour = tree.query(faces, "touches")
    signs_around = np.bincount(face, signs[neighbour], len(faces))
    is_enclosed = ~shapely.intersects(faces, frame.exterior.buffer(1e-6))
    # A “sea” is land if it has far more signs than its shores, or is a ring drawn backwards and not a lagoon.
    is_lagoon = (signs == 0) & (signs_around > 0)
    is_inhabited = signs > 2 * signs_around
    is_really_land = is_sea & (is_inhabited | (is_enclosed & ~is_lagoon))
    # Then the “land” across that coast is the sea, if it is open and almost bare of signs.
    is_beside_such_land = np.bincount(face, is_really_land[neighbour], len(faces)) > 0
    is_really_sea = is_beside_such_land & ~is_enclosed & (signs * 10 <= signs_around)
    corrected: Mask = (is_sea | is_really_sea) & ~is_really_land
    return corrected


def sea_within(frame: shapely.Polygon, coasts: Shapes, land_signs: Shapes) -> Sea:
    """The sea that some coastlines mark off. `land_signs` are points that should be on land, such as villages."""
    chains, backward_pieces = _chains(coasts)
    mends = _mends(frame, chains[~shapely.is_closed(chains)])
    faces = _faces(frame, np.concatenate([chains, mends]))
    is_drawn_as_sea = _on_the_right(frame, faces, chains)
    is_sea = _corrected(frame, faces, is_drawn_as_sea, land_signs)
    backward_faces = shapely.point_on_surface(faces[is_drawn_as_sea & ~is_sea])
    return Sea(faces[is_sea], shapely.get_point(mends, 0), np.concatenate([backward_pieces, backward_faces]))


def without_lake_islets(coasts: Shapes, lakes: Shapes) -> Shapes:
    """The coastlines that lie in no lake. An island in a lake is sometimes tagged as one, though it has no sea."""
    outlines = np.asarray(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(lakes))))
    in_a_lake, _ = shapely.STRtree(outlines).query(coasts, "within")
    return np.delete(coasts, in_a_lake)
