"""The tiles to paint with, pictured by the map's own renderer."""

from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from engine.edit.paint import paint
from engine.grid.hexes import Grid, Hex
from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.play.views import Facts
from studio.document.document import Document
from studio.render.regions import region_colour
from studio.render.swatches import swatch
from studio.widgets.parts import (
    clear_layout,
    configured,
    label,
    literal,
    matches,
    picture_icon,
    scrolling,
    search_box,
    tip,
)
from studio.widgets.theme import icon
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.tiles import Tile, tile_sections

_COLUMNS = 4
_PICTURE_WIDTH = 44
_ICON_SIZE = QSize(_PICTURE_WIDTH, 40)
_LEAST_SHARPNESS = 1.5
_HEIGHT_ICONS = {
    "raise": "arrow-up-bold-hexagon-outline",
    "lower": "arrow-down-bold-hexagon-outline",
    "smooth": "chart-bell-curve",
    "flatten": "arrow-collapse-vertical",
    "flood": "format-vertical-align-top",
    "flood_lake": "waves-arrow-up",
}


def _terrain_effects(document: Document, entry: str) -> Facts:
    """What the ruleset makes of a terrain, tried out on a map of one hex."""
    scenario = document.scenario
    only_hex = Hex(0, 0)
    board = Board.blank(Grid(1, 1), scenario.board.survey)
    board.terrain_types = scenario.board.terrain_types
    sample = Scenario(scenario.ruleset, board, environment=scenario.environment, settings=scenario.settings)
    paint(board, board.grid.cells([only_hex]), entry).apply(sample)
    return document.ruleset.staff(sample).effects(only_hex)


class Palette(QWidget):
    """A button for each tile, in sections, under a search box."""

    chosen = Signal()
    """The designer has clicked a tile."""

    def __init__(self, paintbox: Paintbox) -> None:
        super().__init__()
        self._paintbox = paintbox
        self._document = paintbox.document
        self.buttons: dict[Tile, QToolButton] = {}
        self._sections: list[tuple[QLabel, list[Tile]]] = []
        """Each heading with its tiles."""
        self._made_from: object = None
        """All that the buttons depend on, so that they are made again only when some of it changes."""
        self._awaiting_pictures: list[Tile] = []
        self._picture_timer = QTimer(self, interval=0)
        self._picture_timer.timeout.connect(self._draw_next_picture)
        self.search = search_box("Search tiles", lambda _: self._arrange())
        sheet = QWidget()
        self._grid = QGridLayout(sheet)
        self._grid.setContentsMargins(0, 0, 2, 0)
        self._grid.setSpacing(1)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        for column in range(_COLUMNS):
            self._grid.setColumnStretch(column, 1)
        self._scroller = scrolling(sheet)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 8, 2, 2)
        layout.addWidget(self.search)
        layout.addWidget(self._scroller)
        self.setMinimumWidth(284)
        paintbox.changed.connect(self._mark_tile_in_hand)

    def refill(self) -> None:
        document = self._document
        sections = tile_sections(document.scenario, document.ruleset.schema)
        made_from = sections, document.terrain_cache.style.tileset, dict(document.board.terrain_types), document.ruleset
        if made_from == self._made_from:
            return
        self._made_from = made_from
        clear_layout(self._grid)
        self._sections = [(label(title, "muted"), tiles) for title, tiles in sections.items() if tiles]
        self.buttons = {tile: self._make_button(tile) for tiles in sections.values() for tile in tiles}
        self._awaiting_pictures = list(self.buttons)
        self._picture_timer.start()
        self._arrange()
        self._mark_tile_in_hand()

    def _make_button(self, tile: Tile) -> QToolButton:
        button = configured(QToolButton(), checkable=True, iconSize=_ICON_SIZE, objectName="tile")
        button.setText(literal(tile.title.replace("Blown bridge", "Blown")))  # In full, it would not fit.
        button.setIcon(icon("hexagon", "heading"))
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        button.clicked.connect(partial(self._choose, tile))
        return button

    def _draw_next_picture(self) -> None:
        """Give one more button its picture and tooltip. The window opens without waiting for them all."""
        if not self._awaiting_pictures:
            self._picture_timer.stop()
            return
        tile = self._awaiting_pictures.pop(0)
        self.buttons[tile].setIcon(self._picture(tile))
        self.buttons[tile].setToolTip(tip(self._description(tile)))

    def _picture(self, tile: Tile) -> QIcon:
        document = self._document
        if tile.kind in ("zone", "painted"):
            return icon("hexagon-multiple", region_colour(document.scenario, tile.entry))
        if tile.kind == "height" and tile.entry in _HEIGHT_ICONS:
            return icon(_HEIGHT_ICONS[tile.entry], "muted")
        width = round(_PICTURE_WIDTH * max(self.devicePixelRatioF(), _LEAST_SHARPNESS))
        return picture_icon(swatch(document.board, document.terrain_cache.style.tileset, tile.entry, width))

    def _description(self, tile: Tile) -> str:
        lines = [tile.title, tile.description]
        if tile.kind == "terrain":
            lines += [f"{heading}: {text}" for heading, text in _terrain_effects(self._document, tile.entry)]
        return "\n".join(lines)

    def _arrange(self) -> None:
        """Lay the buttons out, and show only those that the search finds."""
        while self._grid.count():
            self._grid.takeAt(0)
        heading_line = 0
        for heading, tiles in self._sections:
            found = [tile for tile in tiles if matches(self.search.text(), f"{tile.title} {heading.text()}")]
            others = [tile for tile in tiles if tile not in found]
            self._grid.addWidget(heading, heading_line, 0, 1, _COLUMNS)
            heading.setContentsMargins(0, 5, 0, 1)
            heading.setVisible(bool(found))
            # Hidden buttons stay in the layout too, since that is how `refill` finds them to delete them.
            for index, tile in enumerate(found + others):
                line, column = divmod(index, _COLUMNS)
                self._grid.addWidget(self.buttons[tile], heading_line + 1 + line, column)
                self.buttons[tile].setVisible(tile in found)
            button_lines = len(tiles) // _COLUMNS + 1
            heading_line += 1 + button_lines

    def _choose(self, tile: Tile) -> None:
        self._paintbox.set(tile=tile)
        self.chosen.emit()

    def _mark_tile_in_hand(self) -> None:
        for tile, button in self.buttons.items():
            is_in_hand = tile == self._paintbox.tile
            if is_in_hand and not button.isChecked():
                self._scroller.ensureWidgetVisible(button, 0, 0)
            button.setChecked(is_in_hand)
