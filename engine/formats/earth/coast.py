"""Closing the sea from its coastline. Shapes are on the drawing plane."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.formats.earth.store import Shapes


def sea_within(frame: shapely.Polygon, coasts: Shapes) -> tuple[Shapes, int]:
    """The areas of sea in a frame, and how many loose ends of the coast had to be carried on to close them.

    The land is on a coastline's left. A coast that stops short is joined to the next, or to the frame, whichever is
    nearer.
    """
    chains = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(coasts), directed=True))
    mends = _mends(frame, chains[~shapely.is_closed(chains)])
    lines = shapely.get_parts(shapely.intersection(np.concatenate([chains, mends]), frame.buffer(1)))
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all([*lines, frame.exterior])]))
    faces = faces[shapely.contains(frame, shapely.point_on_surface(faces))]
    points, chain = shapely.get_coordinates(shapely.segmentize(chains, frame.length / 400), return_index=True)
    starts, steps = points[:-1][np.diff(chain) == 0], np.diff(points, axis=0)[np.diff(chain) == 0]
    lengths = np.hypot(*steps.T).clip(1e-9)
    # On the plane y runs down, so this is the right hand.
    seaward = np.stack([-steps[:, 1], steps[:, 0]], axis=1) / lengths[:, None] * 1e-3
    votes, tree = np.zeros(len(faces)), shapely.STRtree(faces)
    for hand in 1, -1:
        step, face = tree.query(shapely.points(starts + steps / 2 + hand * seaward), "within")
        np.add.at(votes, face, hand * lengths[step])
    if len(faces) == 1 and not votes.any():
        away = shapely.get_coordinates(frame.centroid) - (starts + steps / 2)
        nearest = np.hypot(*away.T).argmin()
        votes[0] = away[nearest] @ seaward[nearest]
    return faces[votes > 0], len(mends)


def _mends(frame: shapely.Polygon, chains: Shapes) -> Shapes:
    starts, ends = ([point for point in shapely.get_point(chains, place) if frame.contains(point)] for place in (0, -1))
    edge, mends = frame.buffer(0.5, join_style="mitre").exterior, list[BaseGeometry]()
    for end in ends:
        gaps = shapely.distance(end, np.array(starts, object))
        onward = starts.pop(gaps.argmin()) if starts and gaps.min() < end.distance(edge) else edge
        mends.append(shapely.shortest_line(end, onward))
    return np.array(mends + [shapely.shortest_line(start, edge) for start in starts], object)
