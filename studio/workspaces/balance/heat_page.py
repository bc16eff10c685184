"""The page that shows some games' heat maps on the map itself."""

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QVBoxLayout, QWidget

from engine.balance.summary import HEATS, Heat, Summary
from engine.grid.hexes import Floats, Hex
from studio.document.document import Document
from studio.publish.balance_figures import HEAT_TITLES, figure, heat_note
from studio.render.heat import paint_heat, vivid
from studio.render.patch import Box
from studio.render.shading import paint_key
from studio.widgets.canvas import MapCanvas
from studio.widgets.parts import configured, label, row

_BOTH_SIDES = 0
"""The first row of the list of sides. The two sides follow it."""


class HeatPage(QWidget):
    """A canvas, under the choices of what to count and for which side."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._summary: Summary | None = None
        self.heat: Floats | None = None
        """The count in an average game, by side and cell. A side that is not on show has zeros."""
        self.canvas = MapCanvas(document.terrain_cache, document.camera)
        self.canvas.overlays.append(self._paint)
        self.kind = configured(QComboBox(), accessibleName="Heat map")
        for kind in HEATS:
            title, _ = HEAT_TITLES[kind]
            self.kind.addItem(title)
        self.side = configured(QComboBox(), accessibleName="Side")
        self.side.addItems(["Both sides", "", ""])
        self.side.setMinimumWidth(140)
        for box in self.kind, self.side:
            box.activated.connect(lambda _: self.show_summary(self._summary))
        self._note = label(role="muted")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(row(self.kind, self.side, self._note, None, margin=6, spacing=10))
        layout.addWidget(self.canvas, 1)

    @property
    def _chosen_kind(self) -> Heat:
        return HEATS[self.kind.currentIndex()]

    def show_summary(self, summary: Summary | None) -> None:
        self._summary = summary
        self.heat = None
        if summary is None:
            self._note.clear()
        elif summary.scenario.board.grid != self._document.board.grid:
            self._note.setText("The map has changed its shape since these games.")
        else:
            self.heat = summary.heat(self._chosen_kind).copy()
            for index, side in enumerate(summary.sides):
                list_row = index + 1
                self.side.setItemText(list_row, side.title[:30])
                if self.side.currentIndex() not in (_BOTH_SIDES, list_row):
                    self.heat[index] = 0
            self._note.setText(heat_note(self._chosen_kind, self.heat))
        self.canvas.update()

    def _heat_for_map(self) -> Floats | None:
        """The heat, or None if there is none or the map has been resized under it."""
        if self.heat is None:
            return None
        _, cells = self.heat.shape
        return self.heat if cells == self._document.board.grid.size else None

    def reading(self, at: Hex | None) -> str:
        """Each side's figure in a hex, for the status bar."""
        board = self._document.board
        heat = self._heat_for_map()
        if heat is None or self._summary is None or at is None or at not in board.grid:
            return ""
        _, what_is_counted = HEAT_TITLES[self._chosen_kind]
        means = heat[:, board.grid.cell(at)]
        figures = [f"{side.title} {figure(mean)}" for side, mean in zip(self._summary.sides, means, strict=True)]
        return f"Hex {board.number(at)}  ·  {what_is_counted} a game: {', '.join(figures)}"

    def _paint(self, painter: QPainter, view: Box) -> None:
        document = self._document
        zoom = document.camera.zoom
        heat = self._heat_for_map()
        key = []
        if heat is not None and self._summary is not None:
            sides = self._summary.sides
            paint_heat(painter, document.board.grid, view, heat, [side.colour for side in sides])
            key = [(side.title, vivid(side.colour).name()) for side in sides]
        document.territory.paint_small_sites(painter, view, zoom)
        document.pieces.paint_flags(painter, view, zoom)
        paint_key(painter, zoom, key)
