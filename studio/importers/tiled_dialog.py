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
from studio.widgets.dialogs import file_to_open, file_to_save, framed, reporting, run_dialog, wait_for
from studio.widgets.parts import WidgetHolder, button, column, configured, label, named, picture_icon, row, tip
from studio.widgets.preview import MapPreview

_COLUMNS = ("Tile", "Hexes", "Ground", "Cover", "Also", "Level", "Guessed from")
_GROUND = _COLUMNS.index("Ground")
_WORD = Qt.ItemDataRole.UserRole
_WHY = {"its own word": "Hexfront's export", "being clear": "Its being clear", "nothing": "Nothing"}
_WHY |= {"name": "Its name", "colour": "Its colour", "lying on named ground": "Being a marker"}
Index = QModelIndex | QPersistentModelIndex


def _picture(tile: UsedTile) -> QImage:
    if not tile.picture:
        return QImage()
    drawn = QImage(tile.picture.tobytes(), *tile.picture.size, QImage.Format.Format_RGBA8888).copy()
    return drawn.scaled(96, 96, Qt.AspectRatioMode.KeepAspectRatio)


class _Chooser(QStyledItemDelegate):
    """A drop-down list for each cell, made only when the cell is clicked."""

    def __init__(self, dialog: "TiledDialog") -> None:
        super().__init__(dialog)
        self._dialog = dialog

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        box = named(QComboBox(parent, maxVisibleItems=20), _COLUMNS[index.column()])
        for word in dict.fromkeys(["", *self._dialog.offered[index.column() - _GROUND], index.data(_WORD)]):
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
        levels = [f"level:{level}" for level in range(1, TOP_LEVEL + 1)]
        self.offered: list[Sequence[str]] = [self._blank.legend("ground"), self._blank.legend("cover")[1:]]
        self.offered += [(*LINKS, *HEXSIDES, *WORKS), levels]
        self.preview = MapPreview(tilesets, QSize(380, 240))
        self.account = configured(AccountView(), minimumHeight=100, maximumHeight=160)
        self.layers = configured(QListWidget(), maximumHeight=120, accessibleName="Layers")
        for layer in tiled.layers:
            QListWidgetItem(layer.name + " (hidden)" * (not layer.visible), self.layers).setCheckState(
                Qt.CheckState.Checked
            )
        self.tops = configured(QComboBox(), accessibleName="Hex tops")
        self.tops.addItems(["Pointy tops", "Flat tops"])
        self.table = self._table()
        self.load = button("Use a saved mapping…", self._load, "folder-open-outline")
        self.save = button("Save this mapping…", self._save, "content-save-outline")
        how = label("Click a cell to change it. A dash leaves the hex as the layers below have it.", "muted", True)
        left = column(
            label("What each tile is", "section"),
            how,
            self.table,
            row(self.load, self.save, None, label("Encoding", "muted"), self.encoding),
        )
        left.setMinimumWidth(700)
        tops = [] if tiled.document.staggeraxis else [self.tops]
        right = column(label("Layers to read", "section"), self.layers, *tops, self.preview, self.account)
        self.hold(row(left, right, spacing=14))
        self.layers.itemChanged.connect(self._list_tiles)
        self.tops.activated.connect(lambda place: self._use(orientation=("pointy", "flat")[place]))
        self.preview.changed.connect(self._show_account)
        self._list_tiles()

    def _show_account(self) -> None:
        self.account.show_accounts(self.preview.made.accounts if self.preview.made else [])

    def _reread(self) -> None:
        path = self.tiled.path
        encoding = self.encoding.currentData()
        with reporting(self):
            self.tiled = wait_for(self, f"Reading {path.name}…", lambda _: read_tiled(path, encoding))
            self._encoding = encoding
            self._guesses = guess_tiles(self.tiled, self.tiled.grid())
            self._list_tiles()
        show_encoding(self.encoding, self.tiled.account, self._encoding)

    def _table(self) -> QTableWidget:
        table = configured(
            QTableWidget(0, len(_COLUMNS)), iconSize=QSize(44, 44), accessibleName="Tiles", showGrid=False
        )
        table.setHorizontalHeaderLabels(_COLUMNS)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(50)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for place, width in enumerate((56, 92, 100, 104, 70, 116), start=1):
            table.setColumnWidth(place, width)
        table.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        table.setItemDelegate(_Chooser(self))
        return table

    def title(self, word: str) -> str:
        if word in self._blank.terrain_types:
            return self._blank.terrain_types[word].title
        entry, _, figures = word.partition(":")
        compass = [point for place, point in enumerate(self._blank.grid.compass) if str(place) in figures]
        return figures if entry == "level" else " ".join([titled(entry) or "–", *compass])

    def _chosen_layers(self) -> list[str]:
        ticks = (self.layers.item(place).checkState() for place in range(self.layers.count()))
        return [
            layer.name for layer, tick in zip(self.tiled.layers, ticks, strict=True) if tick == Qt.CheckState.Checked
        ]

    def _words(self, gid: int) -> tuple[str, ...]:
        return self.mapping.tiles.get(self.tiled.tiles[gid].key, self._guesses[gid].entries)

    def _list_tiles(self) -> None:
        """Those of the chosen layers, the most used first."""
        counts = Counter[int]()
        for layer in (one for one in self.tiled.layers if one.name in self._chosen_layers()):
            gids, uses = np.unique(layer.gids & TILE, return_counts=True)
            counts.update(dict(zip(gids.tolist(), uses.tolist(), strict=True)))
        self.gids = [gid for gid, _ in counts.most_common() if gid]
        self.gids.sort(key=lambda gid: not self._guesses[gid].entries)
        self.table.setRowCount(0)
        self.table.setRowCount(len(self.gids))
        for place, gid in enumerate(self.gids):
            tile = self.tiled.tiles[gid]
            named = self._put(place, 0, tile.names[0] if tile.names else tile.key)
            named.setIcon(picture_icon(_picture(tile)))
            named.setToolTip(tip("\n".join([tile.key, *tile.names])))
            self._put(place, 1, f"{counts[gid]:,}")
        self._use()

    def _put(self, place: int, part: int, text: str, word: str | None = None) -> QTableWidgetItem:
        item = self.table.item(place, part) or QTableWidgetItem()
        item.setText(text)
        item.setData(_WORD, word)
        item.setFlags(
            Qt.ItemFlag.ItemIsEnabled | (Qt.ItemFlag.NoItemFlags if word is None else Qt.ItemFlag.ItemIsEditable)
        )
        if not item.tableWidget():
            self.table.setItem(place, part, item)
        return item

    def _use(self, **changes: object) -> None:
        self.mapping = self.mapping.model_copy(update=changes)
        self.tops.setCurrentIndex(int(self.mapping.orientation == "flat"))
        for place, gid in enumerate(self.gids):
            for part, offered in enumerate(self.offered, start=_GROUND):
                fitting = (one for one in self._words(gid) if one in offered or one.partition(":")[0] in offered)
                self._put(place, part, self.title(word := next(fitting, "")), word)
            said = self.tiled.tiles[gid].key in self.mapping.tiles
            self._put(place, len(_COLUMNS) - 1, "Your choice" if said else _WHY[self._guesses[gid].by])
        tiled = self.tiled
        mapping = self.mapping
        layers = self._chosen_layers()
        self.preview.want(lambda _: import_tiled(tiled, mapping, layers))

    def assign(self, place: int, old: str, new: str) -> None:
        gid = self.gids[place]
        words = tuple(word for word in (*self._words(gid), new) if word and word != old)
        self._use(tiles=self.mapping.tiles | {self.tiled.tiles[gid].key: words})

    def _load(self) -> None:
        with reporting(self):
            saved = read_tile_mapping(file_to_open(self, "Use a saved mapping", "Mappings (*.json *.toml)"))
            self._use(tiles=self.mapping.tiles | saved.tiles, orientation=saved.orientation or self.mapping.orientation)

    def _save(self) -> None:
        with reporting(self):
            path = file_to_save(
                self, "Save the mapping", files.stem(self.tiled.path), "Mappings (*.json)", ".tiles.json"
            )
            every = {tile.key: self._words(gid) for gid, tile in self.tiled.tiles.items()}
            save_tile_mapping(self.mapping.model_copy(update={"tiles": self.mapping.tiles | every}), path)


def choose_tiled(parent: QWidget, tilesets: Tilesets, path: Path) -> Board:
    def read(encoding: str) -> TiledMap:
        return wait_for(parent, f"Opening {path.name}…", lambda _: read_tiled(path, encoding))

    tiled, encoding = asking_for_encoding(parent, read)
    content = TiledDialog(tilesets, tiled, encoding)
    rows, columns = tiled.shape
    dialog = framed(parent, f"Import {path.name}: {columns} × {counted(rows, 'hex', 'hexes')}", content, "Import")
    dialog.resize(QSize(1380, 800).boundedTo(parent.screen().availableSize() - QSize(20, 50)))
    run_dialog(dialog)
    return content.preview.result(parent, "Importing…").board
