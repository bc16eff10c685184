"""An organisation chart: formations side by side under their parents, each with its own units in a column."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from engine.model.records import Formation, Unit
from engine.model.scenario import Scenario
from engine.play.staff import Staff
from engine.play.views import CounterFace, Symbol
from studio.render.counters import Band, paint_counter
from studio.render.fonts import SANS, fitted, outline, starting_at
from studio.render.ink import pen, polyline
from studio.render.pieces import SELECTED
from studio.render.side_colours import SideColours
from studio.render.unit_symbols import paint_symbol

_MARGIN = 20
_HEADING_HEIGHT = 54
_COLUMN_WIDTH = 190
_TIER_HEIGHT = 104
_ROW_HEIGHT = 50
_FORMATION_WIDTH = 180
_FORMATION_HEIGHT = 72
_FORMATION_SCALE = 2.2
_BAR_RISE = 14
"""How far above a tier is the line that its members hang from."""
_LONGEST_HEADING = 60
_LONGEST_TITLE = 40
_ECHELONS = ("•••", "I", "II", "III", "X", "XX", "XXX", "XXXX")

_Line = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Node:
    """A unit or a formation, as it is placed on the chart."""

    ref: tuple[str, str]
    """Its table and its id."""
    title: str
    face: CounterFace
    colour: str
    band: Band
    box: QRectF


class _Branch(NamedTuple):
    """A formation and all that is under it, once placed."""

    width: float
    middle: float
    """The x of the formation's symbol."""
    symbols: list[Symbol]
    """Those of all its units."""
    echelon: int
    """An index into `_ECHELONS`."""


class OrgChart:
    """The layout of a scenario's forces. Each country is a block of its own, one under another."""

    def __init__(self, scenario: Scenario, staff: Staff) -> None:
        self._staff = staff
        self._side_colours = SideColours(scenario)
        self.nodes: list[Node] = []
        self._lines: list[_Line] = []
        self._headings: list[tuple[str, float]] = []
        self._units: dict[str, list[Unit]] = {}
        self._subordinates: dict[str | None, list[Formation]] = {}
        for unit in scenario.units.values():
            self._units.setdefault(unit.formation, []).append(unit)
        for formation in scenario.formations.values():
            parent = formation.parent if formation.parent in scenario.formations else None
            self._subordinates.setdefault(parent, []).append(formation)
        bottom = 0.0
        for country in scenario.countries.values():
            bottom = self._place_country(country.id, country.title, bottom)
        right = max((node.box.right() for node in self.nodes), default=0)
        self.size = QSizeF(right + _MARGIN, bottom)

    def _place_country(self, id: str, title: str, top: float) -> float:
        """Place a country's heading and formations. Returns the height at which they end."""
        self._headings.append((title, top + 34))
        formations = [formation for formation in self._subordinates.get(None, []) if formation.country == id]
        if not formations:
            return top + _HEADING_HEIGHT
        left: float = _MARGIN
        for formation in formations:
            left += self._place_formation(formation, left, top + _HEADING_HEIGHT).width
        return max(node.box.bottom() for node in self.nodes) + _MARGIN

    def _add_node(self, ref: tuple[str, str], title: str, face: CounterFace, formation: Formation, box: QRectF) -> None:
        colour = self._side_colours.of(formation.country)
        self.nodes.append(Node(ref, title, face, colour, self._side_colours.band(formation.id), box))

    def _place_units(self, formation: Formation, stem: float, top: float) -> list[CounterFace]:
        """Place a formation's own units in a column, to the right of a line at `stem`. Returns their faces."""
        faces = []
        for index, unit in enumerate(self._units.get(formation.id, [])):
            face = self._staff.face(unit)
            box = QRectF(stem + 10, top + index * _ROW_HEIGHT, _COLUMN_WIDTH - 24, _ROW_HEIGHT - 2)
            self._add_node(("units", unit.id), unit.title, face, formation, box)
            y = box.center().y()
            self._lines.append(((stem, top - _BAR_RISE), (stem, y), (box.left() + 2, y)))
            faces.append(face)
        return faces

    def _place_formation(self, formation: Formation, left: float, top: float) -> _Branch:
        """Place a formation over its units and subordinates.

        It takes the commonest symbol of all its units, and an echelon one above the highest under it.
        """
        next_tier = top + _TIER_HEIGHT
        bar_y = next_tier - _BAR_RISE
        unit_stem = left + 8
        faces = self._place_units(formation, unit_stem, next_tier)
        symbols = [face.symbol for face in faces]
        echelons = [_ECHELONS.index(face.echelon) for face in faces if face.echelon in _ECHELONS]
        width = 0.0
        stems = []
        if faces:
            width += _COLUMN_WIDTH
            stems.append(unit_stem)
        for subordinate in self._subordinates.get(formation.id, []):
            branch = self._place_formation(subordinate, left + width, next_tier)
            self._lines.append(((branch.middle, bar_y), (branch.middle, next_tier)))
            width += branch.width
            stems.append(branch.middle)
            symbols += branch.symbols
            echelons.append(branch.echelon)
        width = max(width, _COLUMN_WIDTH)
        middle = left + width / 2
        if stems:
            self._lines.append(((middle, top + _FORMATION_HEIGHT + 2), (middle, bar_y)))
            self._lines.append(((min(middle, *stems), bar_y), (max(middle, *stems), bar_y)))
        echelon = min(max(echelons, default=0) + 1, len(_ECHELONS) - 1)
        face = CounterFace(_commonest(symbols), echelon=_ECHELONS[echelon])
        box = QRectF(middle - _FORMATION_WIDTH / 2, top, _FORMATION_WIDTH, _FORMATION_HEIGHT)
        self._add_node(("formations", formation.id), formation.title, face, formation, box)
        return _Branch(width, middle, symbols, echelon)

    def paint(self, painter: QPainter, view: QRectF, ink: QColor, selected: set[tuple[str, str]]) -> None:
        """Paint the part that is in view, with a ring round each node whose `ref` is selected."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        faint_ink = ink.darker(160) if ink.lightness() > 128 else ink.lighter(300)
        for line in self._lines:
            xs = [x for x, _ in line]
            if min(xs) <= view.right() and max(xs) >= view.left():
                painter.strokePath(polyline(*line), pen(faint_ink, 1.2))
        for title, y in self._headings:
            letters = outline(title[:_LONGEST_HEADING], SANS, 20, bold=True)
            painter.fillPath(starting_at(letters, _MARGIN, y), ink)
        for node in self.nodes:
            if node.box.intersects(view):
                _paint_node(painter, node, ink, node.ref in selected)


def _commonest(symbols: list[Symbol]) -> Symbol:
    counts = Counter(symbols)
    return max(counts, key=counts.__getitem__, default="headquarters")


def _paint_node(painter: QPainter, node: Node, ink: QColor, is_selected: bool) -> None:
    """Paint a unit as its counter with its title beside it, or a formation as a large symbol over its title."""
    table, _ = node.ref
    title = node.title[:_LONGEST_TITLE]
    painter.save()
    if table == "units":
        letters = fitted(outline(title, SANS, 13), node.box.width() - 54)
        painter.translate(node.box.left() + 24, node.box.center().y())
        painter.fillPath(starting_at(letters, 28, 4), ink)
        paint_counter(painter, node.face, node.colour, node.band)
    else:
        letters = fitted(outline(title, SANS, 13, bold=True), node.box.width() - 6)
        painter.translate(node.box.center().x(), node.box.top() + 48)
        painter.fillPath(letters.translated(0, 19), ink)
        painter.scale(_FORMATION_SCALE, _FORMATION_SCALE)
        paint_symbol(painter, node.face, QColor(node.colour), ink)
    painter.restore()
    if is_selected:
        painter.setPen(pen(SELECTED, 2))
        painter.drawRoundedRect(node.box, 5, 5)
