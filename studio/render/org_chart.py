"""An organisation chart: formations side by side under their parents, each with its own units in a column."""

from collections import Counter
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from engine.model.records import Formation, Unit
from engine.model.scenario import Scenario
from engine.play.staff import Staff
from engine.play.views import CounterFace
from studio.render.counters import Band, paint_counter, paint_symbol
from studio.render.fonts import SANS, fitted, outline
from studio.render.ink import pen, polyline
from studio.render.pieces import SELECTED
from studio.render.side_colours import SideColours

_COLUMN = 190
_TIER = 104
_ROW = 50
_ECHELONS = ("•••", "I", "II", "III", "X", "XX", "XXX", "XXXX")


@dataclass(frozen=True)
class Node:
    ref: tuple[str, str]
    title: str
    face: CounterFace
    colour: str
    band: Band
    box: QRectF


class OrgChart:
    """Each country that has forces is a block of its own, one under another."""

    def __init__(self, scenario: Scenario, staff: Staff) -> None:
        self._scenario = scenario
        self._staff = staff
        self._side_colours = SideColours(scenario)
        self.nodes: list[Node] = []
        self._lines: list[tuple[tuple[float, float], ...]] = []
        self._headings: list[tuple[str, float]] = []
        self._units: dict[str, list[Unit]] = {}
        self._parts: dict[str | None, list[Formation]] = {}
        for unit in scenario.units.values():
            self._units.setdefault(unit.formation, []).append(unit)
        for formation in scenario.formations.values():
            self._parts.setdefault(formation.parent if formation.parent in scenario.formations else None, []).append(
                formation
            )
        top = 0.0
        for country in scenario.countries.values():
            left = 20.0
            self._headings.append((country.title, top + 34))
            for formation in (one for one in self._parts.get(None, []) if one.country == country.id):
                left += self._place(formation, left, top + 54)[0]
            top = max((node.box.bottom() for node in self.nodes), default=0) + 20 if left > 20 else top + 54
        self.size = QSizeF(max((node.box.right() for node in self.nodes), default=0) + 20, top)

    def _place(self, formation: Formation, left: float, top: float) -> tuple[float, float, list[CounterFace], int]:
        """Returns the width taken, the x of the formation's symbol, the faces of all its units and its echelon."""
        colour = self._side_colours.of(formation.country)
        band = self._side_colours.band(formation.id)
        units = self._units.get(formation.id, [])
        below = top + _TIER
        faces = [self._staff.face(unit) for unit in units]
        width = float(_COLUMN * bool(units))
        stems = [left + 8] * bool(units)
        echelon = max((_ECHELONS.index(face.echelon) for face in faces if face.echelon in _ECHELONS), default=0)
        for place, (unit, face) in enumerate(zip(units, faces, strict=True)):
            box = QRectF(left + 18, below + place * _ROW, _COLUMN - 24, _ROW - 2)
            self.nodes.append(Node(("units", unit.id), unit.title, face, colour, band, box))
            self._lines.append(
                ((left + 8, below - 14), (left + 8, box.center().y()), (box.left() + 2, box.center().y()))
            )
        for part in self._parts.get(formation.id, []):
            taken, x, its_faces, its_echelon = self._place(part, left + width, below)
            self._lines.append(((x, below - 14), (x, below)))
            width = width + taken
            stems = [*stems, x]
            faces = faces + its_faces
            echelon = max(echelon, its_echelon)
        width = max(width, _COLUMN)
        echelon = min(echelon + 1, len(_ECHELONS) - 1)
        x = left + width / 2
        if stems:
            self._lines += [
                ((x, top + 74), (x, below - 14)),
                ((min(x, *stems), below - 14), (max(x, *stems), below - 14)),
            ]
        symbol = Counter(face.symbol for face in faces).most_common(1)[0][0] if faces else "headquarters"
        face = replace(CounterFace(symbol), echelon=_ECHELONS[echelon])
        self.nodes.append(
            Node(("formations", formation.id), formation.title, face, colour, band, QRectF(x - 90, top, 180, 72))
        )
        return width, x, faces, echelon

    def paint(self, painter: QPainter, view: QRectF, ink: QColor, selected: set[tuple[str, str]]) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for line in self._lines:
            if min(x for x, _ in line) <= view.right() and max(x for x, _ in line) >= view.left():
                painter.strokePath(
                    polyline(*line), pen(ink.darker(160) if ink.lightness() > 128 else ink.lighter(300), 1.2)
                )
        for title, y in self._headings:
            letters = outline(title[:60], SANS, 20, bold=True)
            painter.fillPath(letters.translated(20 - letters.boundingRect().left(), y), ink)
        for node in (node for node in self.nodes if node.box.intersects(view)):
            is_unit = node.ref[0] == "units"
            letters = fitted(
                outline(node.title[:40], SANS, 13, bold=not is_unit), node.box.width() - (54 if is_unit else 6)
            )
            painter.save()
            if is_unit:
                painter.translate(node.box.left() + 24, node.box.center().y())
                painter.fillPath(letters.translated(28 - letters.boundingRect().left(), 4), ink)
                paint_counter(painter, node.face, node.colour, node.band)
            else:
                painter.translate(QPointF(node.box.center().x(), node.box.top() + 48))
                painter.fillPath(letters.translated(0, 19), ink)
                painter.scale(2.2, 2.2)
                paint_symbol(painter, node.face, QColor(node.colour), ink)
            painter.restore()
            if node.ref in selected:
                painter.setPen(pen(SELECTED, 2))
                painter.drawRoundedRect(node.box, 5, 5)
