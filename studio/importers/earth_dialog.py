"""Making a map of a real place: the files, the box, the choices and a preview."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pydantic import Field
from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QProgressBar, QWidget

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
from studio.importers.coverage import EMPTY_SKETCH, Coverage, sketch
from studio.publish.frame import dotted
from studio.render.legibility import is_drawable
from studio.widgets.account_view import AccountView, asking_for_encoding, encoding_box, show_encoding
from studio.widgets.dialogs import (
    dialog_around,
    enable_going_ahead,
    files_to_open,
    inform,
    reporting_errors,
    resize_within_screen,
    run_dialog,
    wait_for,
)
from studio.widgets.forms.base import NO_SCENARIO
from studio.widgets.forms.nested import Group
from studio.widgets.key_pointer import ENTER_KEYS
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

_USUAL_OPTIONS = (
    "hex_metres",
    "orientation",
    "levels",
    "roads",
    "waters",
    "rivers",
    "sea",
    "railways",
    "steep",
    "names",
)
"""The options that are offered whatever the files are."""


class _Extent(Declared):
    """The box, as it is typed."""

    latitude: float = Field(default=0, ge=-89, le=89, description="Of the middle. South is negative.")
    longitude: float = Field(default=0, ge=-180, le=180, description="Of the middle. West is negative.")
    width: float = Field(default=1, ge=0.05, le=WIDEST / 1000, title="Width (km)")
    height: float = Field(default=1, ge=0.05, le=WIDEST / 1000, title="Height (km)")


def _list_item(source: Source) -> QListWidgetItem:
    contents = counted(source.store.counts.total(), "feature") if source.store else "heights"
    item = QListWidgetItem(icon("road-variant" if source.store else "terrain"), f"{source.path.name}: {contents}")
    item.setToolTip(tip(f"It covers {source.box}." if source.box else "It does not say where it is."))
    return item


def _map_summary(board: Board) -> str:
    survey = board.survey
    size = f"{board.grid.columns} × {board.grid.rows} hexes of {distance(survey.hex_metres)}"
    levels = f"{survey.level_metres:,} m a level" if board.layers["level"].any() else ""
    return dotted(size, levels, survey.credit)


class EarthDialog(WidgetHolder):
    """The content of the dialog. `file_patterns` are those of the files that it offers to add."""

    def __init__(self, parent: QWidget, tilesets: Tilesets, file_patterns: str) -> None:
        super().__init__()
        self._parent = parent
        self._file_patterns = file_patterns
        self.sources = list[Source]()
        self.files = configured(QListWidget(), maximumHeight=92, accessibleName="Files")
        self.coverage = Coverage()
        self.preview = MapPreview(tilesets, QSize(440, 360))
        self.extent = Group(describe(_Extent), NO_SCENARIO)
        self._options_holder = WidgetHolder()
        self.options = self._show_options(defaults(EarthOptions))
        self.summary = label(role="strong")
        self.account = configured(AccountView(), minimumHeight=110, maximumHeight=170)
        self.encoding = encoding_box()
        self._encoding_row = row(label("Encoding", "muted"), self.encoding, None)
        self._encodings: dict[Path, str] = {}
        """The encoding that the designer chose for each file, or "" if none."""
        self._progress_bar = configured(QProgressBar(), textVisible=False, maximumHeight=6)
        self.add = button("Add files…", self._choose_files, "plus")
        self.remove = button("Remove", self._remove, "close")
        self.hold(self._lay_out())
        self.setAcceptDrops(True)
        self.dialog = dialog_around(parent, "A map of a real place", self, "Make the map")
        resize_within_screen(self.dialog, QSize(1480, 820), parent)
        self.files.currentRowChanged.connect(self._show_encoding)
        self.encoding.activated.connect(self._reread)
        self.extent.edited.connect(self._take_typed_box)
        self.coverage.dragged.connect(lambda: self._take_box(self.coverage.box))
        self.preview.changed.connect(self._show_progress)
        self._files_changed()

    def _lay_out(self) -> QWidget:
        where = button("Where from?", partial(inform, self, "Where to get files", WHERE_FROM), "help-circle-outline")
        left = column(
            label("Files", "section"),
            self.files,
            row(self.add, self.remove, where),
            self._encoding_row,
            label("Box", "section"),
            self.coverage,
            self.extent,
        )
        left.setFixedWidth(370)
        right = scrolling(column(label("Hexes", "section"), self._options_holder, None))
        right.setFixedWidth(335)
        middle = column(self.preview, self._progress_bar, self.summary, self.account)
        return row(left, middle, right, spacing=14)

    def _extra_options(self) -> list[str]:
        """The options that only some files call for."""
        names = []
        for shape in "line", "area":
            if any(source.store.counts[f"other_{shape}"] for source in self.sources if source.store):
                names.append(f"other_{shape}s")
        rasters = [raster for source in self.sources for raster in source.rasters]
        if any(raster.shades for raster in rasters):
            names += ["black", "white"]
        if any(not raster.shades for raster in rasters):
            names.append("height_unit")
        return names

    def _show_options(self, values: object) -> Group:
        """Show a new form of the options that suit the files, and return it."""
        form = Group(describe(EarthOptions).only(*_USUAL_OPTIONS, *self._extra_options()), NO_SCENARIO)
        form.set_value(values)
        form.edited.connect(self._remake_map)
        self._options_holder.hold(form)
        return form

    def _choose_files(self) -> None:
        kinds = f"Heights and features ({self._file_patterns});;All files (*)"
        with reporting_errors(self):
            self.add_files(files_to_open(self, "Add files", kinds))

    def add_files(self, paths: Sequence[Path]) -> None:
        """Add those of some files that are new. One that cannot be read is reported, and the others are kept."""
        for path in paths:
            if any(source.path == path for source in self.sources):
                continue
            with reporting_errors(self):
                source, encoding = asking_for_encoding(self, partial(self._read, path))
                self._encodings[path] = encoding
                self.sources.append(source)
        self._files_changed()

    def _read(self, path: Path, encoding: str) -> Source:
        return wait_for(self, f"Reading {path.name}…", partial(open_source, path, encoding=encoding))

    def _show_encoding(self, index: int) -> None:
        """Offer the encodings for the selected file, if it is text and its encoding is in any doubt."""
        if not 0 <= index < len(self.sources):
            self._encoding_row.hide()
            return
        source = self.sources[index]
        chosen = self._encodings[source.path]
        found = source.account.encoding
        is_guessed = bool(found) and not is_unicode(found)
        self._encoding_row.setVisible(bool(chosen) or is_guessed)
        show_encoding(self.encoding, source.account, chosen)

    def _reread(self) -> None:
        index = self.files.currentRow()
        path = self.sources[index].path
        with reporting_errors(self):
            self.sources[index] = self._read(path, self.encoding.currentData())
            self._encodings[path] = self.encoding.currentData()
            self._remake_map()
        self._show_encoding(index)

    def _remove(self) -> None:
        del self.sources[self.files.currentRow()]
        self._files_changed()

    def _files_changed(self) -> None:
        self.files.clear()
        for source in self.sources:
            self.files.addItem(_list_item(source))
        self.files.setCurrentRow(len(self.sources) - 1)
        self._show_encoding(self.files.currentRow())
        for part in self.remove, self.extent:
            part.setEnabled(bool(self.sources))
        self.options = self._show_options(self.options.value)
        self.coverage.sketch = EMPTY_SKETCH  # It stays so if the drawing is cancelled.
        with reporting_errors(self):
            self.coverage.sketch = wait_for(self, "Drawing what the files cover…", partial(sketch, list(self.sources)))
        if self.sources:
            self.coverage.show_box(proposed_box(self.sources))
            self._take_box(self.coverage.box)
        else:
            self.preview.want(None)
            self.preview.show_image(QImage(), f"Add files, or drop them here.\n\n{WHERE_FROM}")
        self.coverage.update()

    def _take_box(self, box: Box) -> None:
        latitude, longitude = box.middle
        width, height = box.metres
        extent = {
            "latitude": round(latitude, 5),
            "longitude": round((longitude + 180) % 360 - 180, 5),  # The box may have crossed the date line.
            "width": round(width / 1000, 2),
            "height": round(height / 1000, 2),
        }
        self.extent.set_value(extent)
        self._remake_map()

    def _take_typed_box(self) -> None:
        extent = self.extent.value
        box = Box.about(extent["latitude"], extent["longitude"], extent["width"] * 1000, extent["height"] * 1000)
        self.coverage.show_box(box)
        self._remake_map()

    def _remake_map(self) -> None:
        if self.sources:
            options = EarthOptions(**self.options.value)
            self.preview.want(partial(make_map, list(self.sources), self.coverage.box, options, can_draw=is_drawable))

    def _show_progress(self) -> None:
        preview = self.preview
        self._progress_bar.setValue(round((preview.progress or 0) * 100))
        if preview.made:
            self.summary.setText(_map_summary(preview.made.board))
            self.account.show_accounts(preview.made.accounts)
        else:
            self.summary.setText("" if preview.progress is None else "Making the map…")
            self.account.clear()
        enable_going_ahead(self.dialog, bool(self.sources) and not preview.refusal)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls())

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # Reading may be slow, and the program that the files came from waits until this returns.
        QTimer.singleShot(0, self, partial(self.add_files, paths))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends the typing of a figure. It does not close the dialog."""
        event.setAccepted(event.key() in ENTER_KEYS)

    def choose(self, paths: Sequence[Path]) -> Board:
        """Run the dialog, starting with some files, and return the map. Raises `Cancelled` or `BadInput`."""
        if paths:
            QTimer.singleShot(0, self, partial(self.add_files, paths))
        try:
            run_dialog(self.dialog)
        except BaseException:
            self.preview.want(None)
            raise
        return self.preview.result(self._parent, "Making the map…").board
