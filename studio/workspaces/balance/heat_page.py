"""The page that shows a study's heat maps on the map itself."""

import numpy as np
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QVBoxLayout, QWidget

from engine.balance.summary import HEATS, Summary
from engine.grid.hexes import Floats, Hex
from studio.document.document import Document
from studio.publish.balance_figures import HEAT_TITLES, figure, heat_note
from studio.render.heat import paint_heat, vivid
from studio.render.patch import Box
from studio.render.shading import paint_key
from studio.widgets.canvas import MapCanvas
from studio.widgets.parts import configured, label, row


class HeatPage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.canvas = MapCanvas(document.terrain_cache, document.camera)
        self._summary: Summary | None = None
        self.heat: Floats | None = None
        self.kind, self.side = (configured(QComboBox(), accessibleName=name) for name in ("Heat map", "Side"))
        self.kind.addItems([HEAT_TITLES[kind][0] for kind in HEATS])
        self.side.addItems(["Both sides", "", ""])
        self.side.setMinimumWidth(140)
        self._note = label(role="muted")
        for box in self.kind, self.side:
            box.activated.connect(lambda _: self.show_summary(self._summary))
        self.canvas.overlays.append(self._paint)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(row(self.kind, self.side, self._note, None, margin=6, spacing=10))
        layout.addWidget(self.canvas, 1)

    @property
    def _counted(self) -> str:
        return f"{HEAT_TITLES[HEATS[self.kind.currentIndex()]][1]} a game"

    def show_summary(self, summary: Summary | None) -> None:
        self._summary = summary
        self.heat = None
        note = ""
        if summary and summary.scenario.board.grid == self._document.board.grid:
            for place, side in enumerate(summary.sides, start=1):
                self.side.setItemText(place, side.title[:30])
            shown = np.array([[self.side.currentIndex() in (0, place)] for place in (1, 2)])
            self.heat = summary.heat(kind := HEATS[self.kind.currentIndex()]) * shown
            note = heat_note(kind, self.heat)
        elif summary:
            note = "The map has changed its shape since these games."
        self._note.setText(note)
        self.canvas.update()

    def reading(self, at: Hex | None) -> str:
        grid = self._document.board.grid
        if (
            self.heat is None
            or self._summary is None
            or at is None
            or at not in grid
            or self.heat.shape[1] != grid.size
        ):
            return ""
        figures = (
            f"{side.title} {figure(mean)}"
            for side, mean in zip(self._summary.sides, self.heat[:, grid.cell(at)], strict=True)
        )
        return f"Hex {self._document.board.number(at)}  ·  {self._counted}: {', '.join(figures)}"

    def _paint(self, painter: QPainter, view: Box) -> None:
        document = self._document
        zoom = self._document.camera.zoom
        sides = self._summary.sides if self._summary else []
        hot = self.heat is not None and self.heat.shape[1] == document.board.grid.size
        if hot and self.heat is not None:
            paint_heat(painter, document.board.grid, view, self.heat, [side.colour for side in sides])
        document.territory.paint_small_sites(painter, view, zoom)
        document.pieces.paint_flags(painter, view, zoom)
        paint_key(painter, zoom, [(side.title, vivid(side.colour).name()) for side in sides if hot])
