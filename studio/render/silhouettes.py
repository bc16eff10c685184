"""Side views of each kind of unit, large enough to fill a hex."""

from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainterPath

from engine.play.views import Symbol
from studio.render.ink import polyline

_SHAPES = {
    "warship": "-30,2 -12,2 -12,-5 -4,-5 -4,-14 0,-14 0,-5 10,-5 10,2 31,0 24,12 -26,12",
    "hull": "-27,2 -22,-3 20,-3 28,2 27,5 -27,5",
    "turret": "-11,-3 -8,-12 6,-12 11,-9 34,-9 34,-7 11,-6.5 10,-3",
    "casemate": "-20,-3 -17,-10 6,-10 10,-8 35,-8 35,-6 13,-5.5 16,-3",
    "box": "-25,4 -25,-12 12,-12 26,-2 26,4",
    "lorry": "-27,6 -27,-13 6,-13 6,-3 8,-3 8,-11 17,-11 20,-4 28,-3 28,6",
    "car": "-23,6 -24,-2 -10,-5 -8,-12 5,-12 7,-10 20,-10 20,-8 8,-7 10,-4 24,0 23,6",
    "trail": "-28,12 -1,0 1,3 -27,14",
    "howitzer": "-8,0 -9,-4 26,-22 28,-19 2,1",
    "gun": "-7,-3 -7,-6 1,-6 -1,-12 2,-12 4,-6 33,-6 33,-4 5,-3 7,5 4,5 2,-2",
    "flak": "-20,13 -3,8 -3,-3 14,-27 16,-26 2,-4 5,-3 20,-22 22,-20 4,2 3,8 20,13",
    "mortar": "-16,14 -16,11 -10,11 8,-17 12,-14 5,-3 15,14 12,14 3,0 -5,11 0,11 0,14",
    "helicopter": "-32,-13 -28,-13 -25,-7 -4,-8 2,-11 2,-14 -24,-15 -24,-16.5 32,-16.5 32,-15 5,-14 5,-11 "
    "17,-8 24,0 19,5 14,5 14,9 22,9 22,11 -6,11 -6,9 0,9 0,5 -4,4 -10,-2 -30,-4",
}
_WHEELS = {"wheels": [(-15, 6), (16, 6)], "wheel": [(0, 7)]}
"""The x and radius of each."""
_GROUND_Y = 14
_SOLDIER = "-3,-12 3,-12 4,-10 15,-13 15,-11 4,-6 3,1 7,14 3,14 0,4 -4,14 -8,14 -4,1 -5,-8"
_MADE_OF: dict[Symbol, str] = {
    "armour": "hull turret tracks",
    "tank_destroyer": "hull casemate tracks",
    "mechanised": "box tracks",
    "motorised": "lorry wheels",
    "transport": "lorry wheels",
    "recon": "car wheels",
    "armoured_car": "car wheels",
    "artillery": "trail howitzer wheel",
    "anti_tank": "trail gun wheel",
    "anti_air": "flak",
    "mortar": "mortar",
    "supply": "lorry wheels",
    "ship": "warship",
    "helicopter": "helicopter",
}


def _polygon(points: str, shift: float = 0) -> QPainterPath:
    """A closed shape from points written as "x,y x,y", moved to the right by `shift`."""
    corners = []
    for point in points.split():
        x, y = point.split(",")
        corners.append((float(x) + shift, float(y)))
    path = polyline(*corners)
    path.closeSubpath()
    return path


def _part(name: str) -> QPainterPath:
    path = QPainterPath()
    if name == "tracks":
        path.addRoundedRect(QRectF(-26, 4, 52, 10), 5, 5)
    elif name == "squad":
        for x in -19, -3, 13:
            path = path.united(_polygon(_SOLDIER, x))
            path.addEllipse(QPointF(x, -15.5), 3.4, 3.4)
    elif name in _WHEELS:
        for x, radius in _WHEELS[name]:
            path.addEllipse(QPointF(x, _GROUND_Y - radius), radius, radius)
    else:
        path = _polygon(_SHAPES[name])
    path.setFillRule(Qt.FillRule.WindingFill)
    return path


@cache
def silhouette(symbol: Symbol) -> QPainterPath:
    """The side view for a symbol, around the origin. One that has none of its own is a squad of soldiers."""
    whole = QPainterPath()
    for name in _MADE_OF.get(symbol, "squad").split():
        whole = whole.united(_part(name))
    return whole
