"""Making a map of a real place: the files, the box, the choices and a preview."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pydantic import Field
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QProgressBar, QPushButton, QWidget

from engine.disk.encodings import is_unicode
from engine.formats.earth.boxes import Box
from engine.formats.earth.making import make_map
from engine.formats.earth.options import EarthOptions
from engine.formats.earth.sources import WIDEST, Source, open_source, proposed_box
from engine.model.board import Board
from engine.model.fields import Declared, describe
from engine.model.schema import defaults
from engine.model.words import counted, distance
from engine.templates.tilesets import Tilesets
from studio.importers.choosing import patterns
from studio.importers.coverage import Coverage, sketch
from studio.render.legibility import is_drawable
from studio.widgets.account_view import AccountView, asking_for_encoding, encoding_box, show_encoding
from studio.widgets.dialogs import files_to_open, framed, inform, reporting, run_dialog, wait_for
from studio.widgets.forms.base import NO_SCENARIO
from studio.widgets.forms.nested import Group
from studio.widgets.parts import WidgetHolder, button, column, configured, label, row, scrolling, tip
from studio.widgets.preview import MapPreview
from studio.widgets.theme import icon

WHERE_FROM = """Hexfront reads files that you have downloaded. Either kind works alone.

Heights
OpenTopography (portal.opentopography.org): draw a box and get one GeoTIFF. It needs a free account.
Viewfinder Panoramas (viewfinderpanoramas.org): zipped SRTM tiles of the whole world.
Any ESRI grid (.asc), or a greyscale picture in which white is high.

Woods, water, roads and names
openstreetmap.org, under Export: a few kilometres across, as an .osm file.
extract.bbbike.org: any box, as an .osm.pbf file.
download.geofabrik.de: whole regions and countries, as .osm.pbf files.
Any GeoJSON, shapefile, GeoPackage or KML, such as Natural Earth's for a whole theater."""

_USUAL = ("hex_metres", "orientation", "levels", "roads", "waters", "rivers", "sea", "railways", "steep", "names")


class _Extent(Declared):
    latitude: float = Field(default=0, ge=-89, le=89, description="Of the middle. South is negative.")
    longitude: float = Field(default=0, ge=-180, le=180, description="Of the middle. West is negative.")
    width: float = Field(default=1, ge=0.05, le=WIDEST / 1000, title="Width (km)")
    height: float = Field(default=1, ge=0.05, le=WIDEST / 1000, title="Height (km)")


class EarthDialog(WidgetHolder):
    def __init__(self, parent: QWidget, tilesets: Tilesets) -> None:
        super().__init__()
        self._parent = parent
        self.sources = list[Source]()
        self.files = configured(QListWidget(), maximumHeight=92, accessibleName="Files")
        self.coverage = Coverage()
        self.preview = MapPreview(tilesets, QSize(440, 360))
        self.extent = Group(describe(_Extent), NO_SCENARIO)
        self._choices = WidgetHolder()
        self.wishes = self._form(defaults(EarthOptions))
        self.summary = label(role="strong")
        self.account = configured(AccountView(), minimumHeight=110, maximumHeight=170)
        self.encoding = encoding_box()
        self._encoding_row = row(label("Encoding", "muted"), self.encoding, None)
        self._encodings: dict[Path, str] = {}
        """Those that the designer chose."""
        self._bar = configured(QProgressBar(), textVisible=False, maximumHeight=6)
        self.add = button("Add files…", self._choose_files, "plus")
        self.remove = button("Remove", self._remove, "close")
        where = button("Where from?", partial(inform, self, "Where to get files", WHERE_FROM), "help-circle-outline")
        left = column(
            label("Files", "section"), self.files, row(self.add, self.remove, where), self._encoding_row,
            label("Box", "section"), self.coverage, self.extent,
        )  # fmt: skip
        left.setFixedWidth(370)
        choices = scrolling(column(label("Hexes", "section"), self._choices, None))
        choices.setFixedWidth(335)
        parts = row(left, column(self.preview, self._bar, self.summary, self.account), choices, spacing=14)
        self.hold(parts)
        self.setAcceptDrops(True)
        self.dialog = framed(parent, "A map of a real place", self, "Make the map")
        self.dialog.resize(QSize(1480, 820).boundedTo(parent.screen().availableSize() - QSize(20, 50)))
        self.files.currentRowChanged.connect(self._show_encoding)
        self.encoding.activated.connect(self._reread)
        self.extent.edited.connect(self._typed)
        self.coverage.dragged.connect(lambda: self._set_box(self.coverage.box))
        self.preview.changed.connect(self._report)
        self._changed_files()

    def _form(self, values: object) -> Group:
        """With the choices that these files call for."""
        shades = any(raster.shades for source in self.sources for raster in source.rasters)
        counts = [source.store.counts for source in self.sources if source.store]
        others = [
            f"other_{shape}s" for shape in ("line", "area") if any(counter[f"other_{shape}"] for counter in counts)
        ]
        if shades:
            others += ["black", "white"]
        if any(not raster.shades for source in self.sources for raster in source.rasters):
            others.append("height_unit")
        form = Group(describe(EarthOptions).only(*_USUAL, *others), NO_SCENARIO)
        form.set_value(values)
        form.edited.connect(self._make)
        self._choices.hold(form)
        return form

    def _choose_files(self) -> None:
        with reporting(self):
            self.add_files(
                files_to_open(self, "Add files", f"Heights and features ({patterns('earth')});;All files (*)")
            )

    def add_files(self, paths: Sequence[Path]) -> None:
        """A file that cannot be read is reported, and the others are kept."""
        for path in paths:
            if path not in (source.path for source in self.sources):
                with reporting(self):
                    source, self._encodings[path] = asking_for_encoding(self, partial(self._read, path))
                    self.sources.append(source)
        self._changed_files()

    def _read(self, path: Path, encoding: str) -> Source:
        return wait_for(self, f"Reading {path.name}…", partial(open_source, path, encoding=encoding))

    def _show_encoding(self, index: int) -> None:
        """Of the selected file, if it is text and its encoding is in any doubt."""
        source = self.sources[index] if 0 <= index < len(self.sources) else None
        chosen = self._encodings[source.path] if source else ""
        found = source.account.encoding if source else ""
        self._encoding_row.setVisible(bool(chosen or (found and not is_unicode(found))))
        if source:
            show_encoding(self.encoding, source.account, chosen)

    def _reread(self) -> None:
        index = self.files.currentRow()
        path = self.sources[index].path
        with reporting(self):
            self.sources[index] = self._read(path, self.encoding.currentData())
            self._encodings[path] = self.encoding.currentData()
            self._make()
        self._show_encoding(index)

    def _remove(self) -> None:
        del self.sources[self.files.currentRow()]
        self._changed_files()

    def _changed_files(self) -> None:
        self.files.clear()
        for source in self.sources:
            held = counted(source.store.counts.total(), "feature") if source.store else "heights"
            item = QListWidgetItem(icon("road-variant" if source.store else "terrain"), f"{source.path.name}: {held}")
            item.setToolTip(tip(f"It covers {source.box}." if source.box else "It does not say where it is."))
            self.files.addItem(item)
        self.files.setCurrentRow(len(self.sources) - 1)
        self._show_encoding(self.files.currentRow())
        for part in self.remove, self.extent:
            part.setEnabled(bool(self.sources))
        self.wishes = self._form(self.wishes.value)
        self.coverage.sketch = sketch([], lambda done: None)
        with reporting(self):
            self.coverage.sketch = wait_for(self, "Drawing what the files cover…", partial(sketch, list(self.sources)))
        if self.sources:
            self.coverage.show_box(proposed_box(self.sources))
            self._set_box(self.coverage.box)
        else:
            self.preview.want(None)
            self.preview.show_image(QImage(), f"Add files, or drop them here.\n\n{WHERE_FROM}")
        self.coverage.update()

    def _set_box(self, box: Box) -> None:
        latitude, longitude = box.middle
        width, height = box.metres
        self.extent.set_value(
            {"latitude": round(latitude, 5), "longitude": round((longitude + 180) % 360 - 180, 5)}
            | {"width": round(width / 1000, 2), "height": round(height / 1000, 2)}
        )
        self._make()

    def _typed(self) -> None:
        given = self.extent.value
        self.coverage.show_box(
            Box.about(given["latitude"], given["longitude"], given["width"] * 1000, given["height"] * 1000)
        )
        self._make()

    def _make(self) -> None:
        if self.sources:
            wishes = EarthOptions(**self.wishes.value)
            self.preview.want(partial(make_map, list(self.sources), self.coverage.box, wishes, can_draw=is_drawable))

    def _report(self) -> None:
        preview = self.preview
        self._bar.setValue(round((preview.progress or 0) * 100))
        if preview.made:
            board = preview.made.board
            survey = board.survey
            size = f"{board.grid.columns} × {board.grid.rows} hexes of {distance(survey.hex_metres)}"
            levels = f"{survey.level_metres:,} m a level" * bool(board.layers["level"].any())
            self.summary.setText("  ·  ".join(filter(None, [size, levels, survey.credit])))
            self.account.show_accounts(preview.made.accounts)
        else:
            self.summary.setText("" if preview.progress is None else "Making the map…")
            self.account.clear()
        if go := self.dialog.findChild(QPushButton, "primary"):
            go.setEnabled(bool(self.sources) and not preview.refusal)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls())

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        QTimer.singleShot(0, self, partial(self.add_files, paths))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends the typing of a figure. It does not close the dialog."""
        event.setAccepted(event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter))

    def choose(self, paths: Sequence[Path]) -> Board:
        if paths:
            QTimer.singleShot(0, self, partial(self.add_files, paths))
        try:
            run_dialog(self.dialog)
        except BaseException:
            self.preview.want(None)
            raise
        return self.preview.result(self._parent, "Making the map…").board
