"""The tiles to paint with, pictured by the map's own renderer."""

from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from engine.edit.paint import paint
from engine.grid.hexes import Grid, Hex
from engine.model.board import Board
from engine.model.scenario import Scenario
from studio.render.regions import region_colour
from studio.render.swatches import swatch
from studio.widgets.parts import configured, empty, label, literal, matches, picture_icon, scrolling, search_box, tip
from studio.widgets.theme import icon
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.tiles import Tile, tile_sections

_COLUMNS = 4
_PICTURE = 44
_HEIGHT_ICONS = {
    "raise": "arrow-up-bold-hexagon-outline",
    "lower": "arrow-down-bold-hexagon-outline",
    "smooth": "chart-bell-curve",
    "flatten": "arrow-collapse-vertical",
    "flood": "format-vertical-align-top",
    "flood_lake": "waves-arrow-up",
}


class Palette(QWidget):
    chosen = Signal()

    def __init__(self, box: Paintbox) -> None:
        super().__init__()
        self._box = box
        self._document = box.document
        self.buttons: dict[Tile, QToolButton] = {}
        self._sections: list[tuple[QLabel, list[Tile]]] = []
        self._made_from: object = None
        self._unpictured: list[Tile] = []
        self._picturing = QTimer(self, interval=0)
        self._picturing.timeout.connect(self._picture_next)
        self.search = search_box("Search tiles", lambda _: self._arrange())
        sheet = QWidget()
        self._grid = QGridLayout(sheet)
        self._grid.setContentsMargins(0, 0, 2, 0)
        self._grid.setSpacing(1)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        for column in range(_COLUMNS):
            self._grid.setColumnStretch(column, 1)
        self.scroller = scrolling(sheet)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 8, 2, 2)
        layout.addWidget(self.search)
        layout.addWidget(self.scroller)
        self.setMinimumWidth(284)
        box.changed.connect(self._mark)

    def refill(self) -> None:
        document = self._document
        sections = tile_sections(document.scenario, document.ruleset.schema)
        made_from = sections, document.terrain_cache.style.tileset, dict(document.board.terrain_types), document.ruleset
        if made_from == self._made_from:
            return
        self._made_from = made_from
        self.buttons = {}
        empty(self._grid)
        self._sections = [(label(title, "muted"), tiles) for title, tiles in sections.items() if tiles]
        for _, tiles in self._sections:
            self.buttons |= {tile: self._button(tile) for tile in tiles}
        self._unpictured = list(self.buttons)
        self._picturing.start()
        self._arrange()
        self._mark()

    def _button(self, tile: Tile) -> QToolButton:
        button = configured(QToolButton(), checkable=True, iconSize=QSize(_PICTURE, _PICTURE - 4), objectName="tile")
        button.setText(literal(tile.title.replace("Blown bridge", "Blown")))
        button.setIcon(icon("hexagon", "heading"))
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        button.clicked.connect(partial(self._choose, tile))
        return button

    def _picture_next(self) -> None:
        """One at a time, so that the window opens without waiting for them."""
        if not self._unpictured:
            self._picturing.stop()
            return
        tile = self._unpictured.pop(0)
        self.buttons[tile].setIcon(self._picture(tile))
        self.buttons[tile].setToolTip(tip(self._description(tile)))

    def _picture(self, tile: Tile) -> QIcon:
        document = self._document
        if tile.kind in ("zone", "painted"):
            return icon("hexagon-multiple", region_colour(document.scenario, tile.entry))
        if tile.kind == "height" and tile.entry in _HEIGHT_ICONS:
            return icon(_HEIGHT_ICONS[tile.entry], "muted")
        width = round(_PICTURE * max(self.devicePixelRatioF(), 1.5))
        return picture_icon(swatch(document.board, document.terrain_cache.style.tileset, tile.entry, width))

    def _description(self, tile: Tile) -> str:
        """With the ruleset's effects, tried out on a hex of their own."""
        lines = [tile.title, tile.about]
        scenario = self._document.scenario
        if tile.kind == "terrain":
            board = Board.blank(Grid(1, 1), scenario.board.survey)
            board.terrain_types = scenario.board.terrain_types
            bench = Scenario(scenario.ruleset, board, environment=scenario.environment, settings=scenario.settings)
            paint(board, board.grid.cells([Hex(0, 0)]), tile.entry).apply(bench)
            lines += [f"{name}: {text}" for name, text in self._document.ruleset.staff(bench).effects(Hex(0, 0))]
        return "\n".join(lines)

    def _arrange(self) -> None:
        while self._grid.takeAt(0):
            pass
        line = 0
        for heading, tiles in self._sections:
            found = [tile for tile in tiles if matches(self.search.text(), f"{tile.title} {heading.text()}")]
            self._grid.addWidget(heading, line, 0, 1, _COLUMNS)
            heading.setContentsMargins(0, 5, 0, 1)
            heading.setVisible(bool(found))
            for place, tile in enumerate(found + [tile for tile in tiles if tile not in found]):
                self._grid.addWidget(self.buttons[tile], line + 1 + place // _COLUMNS, place % _COLUMNS)
                self.buttons[tile].setVisible(tile in found)
            line += 2 + len(tiles) // _COLUMNS

    def _choose(self, tile: Tile) -> None:
        self._box.set(tile=tile)
        self.chosen.emit()

    def _mark(self) -> None:
        for tile, button in self.buttons.items():
            if tile == self._box.tile and not button.isChecked():
                self.scroller.ensureWidgetVisible(button, 0, 0)
            button.setChecked(tile == self._box.tile)
