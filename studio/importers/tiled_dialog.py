"""Saying what the tiles of a Tiled map are, with a preview."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from engine.formats import files
from engine.formats.tiled.cells import TILE
from engine.formats.tiled.guessing import guess_tiles
from engine.formats.tiled.importing import blank_board, import_tiled
from engine.formats.tiled.mapping import TileMapping, read_tile_mapping, save_tile_mapping
from engine.formats.tiled.reading import TiledMap, read_tiled
from engine.formats.tiled.tiles import UsedTile
from engine.model.board import Board
from engine.model.terrain import HEXSIDES, LINKS, TOP_LEVEL, WORKS
from engine.model.words import counted, titled
from engine.templates.tilesets import Tilesets
from studio.widgets.account_view import AccountView, asking_for_encoding, encoding_box, show_encoding
from studio.widgets.dialogs import (
    dialog_around,
    file_to_open,
    file_to_save,
    reporting_errors,
    resize_within_screen,
    run_dialog,
    wait_for,
)
from studio.widgets.parts import WidgetHolder, button, column, configured, label, named, picture_icon, row, tip
from studio.widgets.preview import MapPreview

_COLUMNS = ("Tile", "Hexes", "Ground", "Cover", "Also", "Level", "Guessed from")
_COLUMN_WIDTHS = (56, 92, 100, 104, 70, 116)
"""Of all but the first, which takes the rest."""
_TILE_COLUMN = _COLUMNS.index("Tile")
_COUNT_COLUMN = _COLUMNS.index("Hexes")
_GUESS_COLUMN = _COLUMNS.index("Guessed from")
_WORD = Qt.ItemDataRole.UserRole
"""Where a cell keeps the mapping's word for what it shows, such as `woods` or `road:03`."""
_GUESSED_FROM = {
    "its own word": "Hexfront's export",
    "being clear": "Its being clear",
    "nothing": "Nothing",
    "name": "Its name",
    "colour": "Its colour",
    "lying on named ground": "Being a marker",
}
_ORIENTATIONS = ("pointy", "flat")
_PICTURE_PIXELS = 96
Index = QModelIndex | QPersistentModelIndex


def _picture(tile: UsedTile) -> QImage:
    if not tile.picture:
        return QImage()
    drawn = QImage(tile.picture.tobytes(), *tile.picture.size, QImage.Format.Format_RGBA8888).copy()
    return drawn.scaled(_PICTURE_PIXELS, _PICTURE_PIXELS, Qt.AspectRatioMode.KeepAspectRatio)


def _word_among(words: Sequence[str], offered: Sequence[str]) -> str:
    """The first of a tile's words that belongs in a column, whatever directions it has, or "" if none does."""
    for word in words:
        entry, _, _ = word.partition(":")
        if word in offered or entry in offered:
            return word
    return ""


class _Chooser(QStyledItemDelegate):
    """A drop-down list for each cell, made only when the cell is clicked."""

    def __init__(self, dialog: "TiledDialog") -> None:
        super().__init__(dialog)
        self._dialog = dialog

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        box = named(QComboBox(parent, maxVisibleItems=20), _COLUMNS[index.column()])
        words = ["", *self._dialog.offered[index.column()], index.data(_WORD)]
        for word in dict.fromkeys(words):
            box.addItem(self._dialog.title(word), word)
        box.activated.connect(lambda: self.commitData.emit(box))
        return box

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        editor.setCurrentIndex(editor.findData(index.data(_WORD)))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        if editor.currentData() != index.data(_WORD):
            self._dialog.assign(index.row(), index.data(_WORD), editor.currentData())


class TiledDialog(WidgetHolder):
    """The content of the dialog: a row for each tile, the layers to read, and a preview."""

    def __init__(self, tilesets: Tilesets, tiled: TiledMap, encoding: str = "") -> None:
        super().__init__()
        self.encoding = encoding_box()
        self._encoding = encoding
        show_encoding(self.encoding, tiled.account, encoding)
        self.encoding.activated.connect(self._reread)
        self.tiled = tiled
        self.mapping = TileMapping()
        self._blank = blank_board(tiled, tiled.grid())
        self._guesses = guess_tiles(tiled, tiled.grid())
        self.offered: dict[int, Sequence[str]] = {
            _COLUMNS.index("Ground"): self._blank.legend("ground"),
            _COLUMNS.index("Cover"): [entry for entry in self._blank.legend("cover") if entry != "none"],
            _COLUMNS.index("Also"): (*LINKS, *HEXSIDES, *WORKS),
            _COLUMNS.index("Level"): [f"level:{level}" for level in range(1, TOP_LEVEL + 1)],
        }
        """The words that can be chosen in each column that is edited."""
        self.gids: list[int] = []
        """Tiled's number for the tile in each row."""
        self.preview = MapPreview(tilesets, QSize(380, 240))
        self.account = configured(AccountView(), minimumHeight=100, maximumHeight=160)
        self.layers = configured(QListWidget(), maximumHeight=120, accessibleName="Layers")
        for layer in tiled.layers:
            item = QListWidgetItem(layer.name if layer.visible else f"{layer.name} (hidden)", self.layers)
            item.setCheckState(Qt.CheckState.Checked)
        self.tops = configured(QComboBox(), accessibleName="Hex tops")
        self.tops.addItems([f"{titled(orientation)} tops" for orientation in _ORIENTATIONS])
        self.table = self._make_table()
        self.load = button("Use a saved mapping…", self._load, "folder-open-outline")
        self.save = button("Save this mapping…", self._save, "content-save-outline")
        self.hold(self._lay_out())
        self.layers.itemChanged.connect(self._list_tiles)
        self.tops.activated.connect(lambda index: self._change_mapping(orientation=_ORIENTATIONS[index]))
        self.preview.changed.connect(self._show_account)
        self._list_tiles()

    def _lay_out(self) -> QWidget:
        advice = "Click a cell to change it. A dash leaves the hex as the layers below have it."
        left = column(
            label("What each tile is", "section"),
            label(advice, "muted", wrap=True),
            self.table,
            row(self.load, self.save, None, label("Encoding", "muted"), self.encoding),
        )
        left.setMinimumWidth(700)
        choices: list[QWidget] = [self.layers]
        if not self.tiled.document.staggeraxis:  # The file does not say which way its hexes point.
            choices.append(self.tops)
        right = column(label("Layers to read", "section"), *choices, self.preview, self.account)
        return row(left, right, spacing=14)

    def _show_account(self) -> None:
        self.account.show_accounts(self.preview.made.accounts if self.preview.made else [])

    def _reread(self) -> None:
        path = self.tiled.path
        encoding = self.encoding.currentData()
        with reporting_errors(self):
            self.tiled = wait_for(self, f"Reading {path.name}…", lambda _: read_tiled(path, encoding))
            self._encoding = encoding
            self._guesses = guess_tiles(self.tiled, self.tiled.grid())
            self._list_tiles()
        show_encoding(self.encoding, self.tiled.account, self._encoding)

    def _make_table(self) -> QTableWidget:
        table = configured(
            QTableWidget(0, len(_COLUMNS)), iconSize=QSize(44, 44), accessibleName="Tiles", showGrid=False
        )
        table.setHorizontalHeaderLabels(_COLUMNS)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(50)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.horizontalHeader().setSectionResizeMode(_TILE_COLUMN, QHeaderView.ResizeMode.Stretch)
        for index, width in enumerate(_COLUMN_WIDTHS, start=1):
            table.setColumnWidth(index, width)
        table.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        table.setItemDelegate(_Chooser(self))
        return table

    def title(self, word: str) -> str:
        """A word of the mapping as the designer reads it: `road:03` is "Road N S"."""
        if word in self._blank.terrain_types:
            return self._blank.terrain_types[word].title
        entry, _, digits = word.partition(":")
        if entry == "level":
            return digits
        points = [point for direction, point in enumerate(self._blank.grid.compass) if str(direction) in digits]
        return " ".join([titled(entry) or "–", *points])

    def _chosen_layers(self) -> list[str]:
        return [
            layer.name
            for index, layer in enumerate(self.tiled.layers)
            if self.layers.item(index).checkState() == Qt.CheckState.Checked
        ]

    def _words(self, gid: int) -> tuple[str, ...]:
        """What a tile is: as the designer has said or, failing that, as it was guessed."""
        return self.mapping.tiles.get(self.tiled.tiles[gid].key, self._guesses[gid].entries)

    def _count_tiles(self) -> Counter[int]:
        """How often each tile is used in the chosen layers."""
        chosen = self._chosen_layers()
        counts = Counter[int]()
        for layer in self.tiled.layers:
            if layer.name in chosen:
                gids, uses = np.unique(layer.gids & TILE, return_counts=True)
                counts.update(dict(zip(gids.tolist(), uses.tolist(), strict=True)))
        del counts[0]  # This stands for no tile.
        return counts

    def _list_tiles(self) -> None:
        """List the tiles of the chosen layers: the most used first, but those with no guess last."""
        counts = self._count_tiles()
        self.gids = sorted(counts, key=lambda gid: (not self._guesses[gid].entries, -counts[gid]))
        self.table.setRowCount(0)
        self.table.setRowCount(len(self.gids))
        for row_index, gid in enumerate(self.gids):
            tile = self.tiled.tiles[gid]
            cell = self._set_cell(row_index, _TILE_COLUMN, tile.names[0] if tile.names else tile.key)
            cell.setIcon(picture_icon(_picture(tile)))
            cell.setToolTip(tip("\n".join([tile.key, *tile.names])))
            self._set_cell(row_index, _COUNT_COLUMN, f"{counts[gid]:,}")
        self._show_mapping()

    def _set_cell(self, row_index: int, column_index: int, text: str, word: str | None = None) -> QTableWidgetItem:
        """Fill in a cell, which can be edited only if it has a word."""
        cell = self.table.item(row_index, column_index) or QTableWidgetItem()
        cell.setText(text)
        cell.setData(_WORD, word)
        flags = Qt.ItemFlag.ItemIsEnabled
        if word is not None:
            flags |= Qt.ItemFlag.ItemIsEditable
        cell.setFlags(flags)
        if not cell.tableWidget():
            self.table.setItem(row_index, column_index, cell)
        return cell

    def _change_mapping(self, **changes: object) -> None:
        self.mapping = self.mapping.model_copy(update=changes)
        self._show_mapping()

    def _show_mapping(self) -> None:
        """Bring the table and the preview up to date with the mapping."""
        tiled = self.tiled
        mapping = self.mapping
        self.tops.setCurrentIndex(_ORIENTATIONS.index(mapping.orientation or "pointy"))
        for row_index, gid in enumerate(self.gids):
            for column_index, offered in self.offered.items():
                word = _word_among(self._words(gid), offered)
                self._set_cell(row_index, column_index, self.title(word), word)
            is_chosen = tiled.tiles[gid].key in mapping.tiles
            reason = "Your choice" if is_chosen else _GUESSED_FROM[self._guesses[gid].by]
            self._set_cell(row_index, _GUESS_COLUMN, reason)
        layers = self._chosen_layers()
        self.preview.want(lambda _: import_tiled(tiled, mapping, layers))

    def assign(self, row_index: int, old: str, new: str) -> None:
        """Replace one of the words for the tile in a row. Either may be "", for none."""
        gid = self.gids[row_index]
        words = tuple(word for word in (*self._words(gid), new) if word and word != old)
        self._change_mapping(tiles=self.mapping.tiles | {self.tiled.tiles[gid].key: words})

    def _load(self) -> None:
        with reporting_errors(self):
            saved = read_tile_mapping(file_to_open(self, "Use a saved mapping", "Mappings (*.json *.toml)"))
            orientation = saved.orientation or self.mapping.orientation
            self._change_mapping(tiles=self.mapping.tiles | saved.tiles, orientation=orientation)

    def _save(self) -> None:
        """Save what every tile is, whether that was chosen or guessed."""
        with reporting_errors(self):
            name = files.stem(self.tiled.path)
            path = file_to_save(self, "Save the mapping", name, "Mappings (*.json)", ".tiles.json")
            every_tile = {tile.key: self._words(gid) for gid, tile in self.tiled.tiles.items()}
            save_tile_mapping(self.mapping.model_copy(update={"tiles": self.mapping.tiles | every_tile}), path)


def choose_tiled(parent: QWidget, tilesets: Tilesets, path: Path) -> Board:
    """A Tiled map, once the designer has said what its tiles are. Raises `Cancelled` or `BadInput`."""

    def read(encoding: str) -> TiledMap:
        return wait_for(parent, f"Opening {path.name}…", lambda _: read_tiled(path, encoding))

    tiled, encoding = asking_for_encoding(parent, read)
    content = TiledDialog(tilesets, tiled, encoding)
    rows, columns = tiled.shape
    dialog = dialog_around(
        parent, f"Import {path.name}: {columns} × {counted(rows, 'hex', 'hexes')}", content, "Import"
    )
    resize_within_screen(dialog, QSize(1380, 800), parent)
    run_dialog(dialog)
    return content.preview.result(parent, "Importing…").board
