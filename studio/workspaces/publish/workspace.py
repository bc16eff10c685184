"""The Publish workspace: a preview of the picture, beside what can be exported."""

from concurrent.futures import Future

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QImage

from engine.edit.edits import EVERYTHING, SetPart
from engine.formats import packs
from engine.grid import plane
from engine.model.fields import describe
from engine.model.problems import errors
from engine.model.records import About
from engine.model.schema import defaults
from engine.model.words import counted
from studio.document.document import MAP_PARTS, Document
from studio.document.filing import Filing
from studio.publish.picture import FORMATS, PictureOptions, draw_picture, picture_zoom, save_picture
from studio.publish.tiled import save_tiled
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import Cancelled, ask, file_to_save, in_background, wait_for
from studio.widgets.forms.nested import Group
from studio.widgets.parts import button, column, label, scrolling
from studio.widgets.preview import Picture
from studio.workspaces.shared.records import form_context
from studio.workspaces.shared.workspace import LEFT, Workspace

_PREVIEW_PIXELS = 1700


class PublishWorkspace(Workspace):
    id, title, icon_name = "publish", "Publish", "export-variant"
    _drawn = Signal(int, object)

    def __init__(self, document: Document, commands: Commands, filing: Filing) -> None:
        super().__init__(document, commands, filing)
        self.hint = "A pack is one file that holds the whole scenario. Anyone with Hexfront can open it and play."
        context, self._draft = form_context(document), 0
        self.about, self.options = Group(describe(About), context), Group(describe(PictureOptions), context)
        self.options.set_value(defaults(PictureOptions))
        self.preview, self._size, self._verdict = Picture(16), label(role="muted"), label(role="muted", wrap=True)
        self._later = QTimer(self, singleShot=True, interval=150)
        commands.add(
            Command("export_pack", "Export a pack…", self._export_pack, "Ctrl+E", "package-variant-closed", "File/4"),
            Command(
                "export_picture", "Export a picture…", self._export_picture, "Ctrl+Shift+E", "image-outline", "File/4"
            ),
            Command("export_tiled", "Export for Tiled…", self._export_tiled, icon="hexagon-multiple", menu="File/4"),
        )
        self.pack_button = button("Export a pack…", lambda: commands.run("export_pack"), "package-variant-closed", True)
        self.picture_button = button("Export a picture…", lambda: commands.run("export_picture"), "image-outline")
        pack = label("Scenario", "title"), self.about, self._verdict, self.pack_button
        picture = label("Picture", "title"), self.options, self._size, self.picture_button
        self.dock(
            "Export", scrolling(column(column(*pack), column(*picture), None, margin=12, spacing=22)), LEFT, 340, 600
        )
        self.setCentralWidget(self.preview)
        self.about.edited.connect(lambda: document.do("Edit the details", SetPart("about", About(**self.about.value))))
        self.options.edited.connect(self._refresh)
        self._later.timeout.connect(self._draw)
        self._drawn.connect(self._take, Qt.ConnectionType.QueuedConnection)
        document.checker.checked.connect(self._judge)
        self.watch([EVERYTHING], lambda: self.preview.show_image(QImage()))
        self.watch(None, self._refresh)
        self.watch(MAP_PARTS, self._refresh)

    @property
    def _options(self) -> PictureOptions:
        return PictureOptions.model_validate(self.options.value)

    def _judge(self) -> None:
        found = errors(self.document.checker.problems)
        self._verdict.setText(
            f"It cannot be played yet: see the {counted(len(found), 'error')} in Problems." if found else ""
        )
        self._verdict.setVisible(bool(found))

    def _refresh(self) -> None:
        scenario = self.document.scenario
        self.about.set_value(scenario.about.model_dump(mode="json"))
        width, height = (
            round(side * picture_zoom(scenario, self._options)) for side in plane.extent(scenario.board.grid)
        )
        self._size.setText(f"The map will be {width:,} × {height:,} pixels.")
        self._draft += 1
        self._later.start()

    def _draw(self) -> None:
        """A drawing that has been overtaken by another change gives up."""
        scenario, options, draft = self.document.scenario.copy(), self._options, self._draft
        zoom = min(picture_zoom(scenario, options), _PREVIEW_PIXELS / max(plane.extent(scenario.board.grid)))

        def progress(share: float) -> None:
            if draft != self._draft:
                raise Cancelled

        in_background(lambda: draw_picture(scenario, options, zoom, progress)).add_done_callback(
            lambda done: self._drawn.emit(draft, done)
        )

    def _take(self, draft: int, future: "Future[QImage]") -> None:
        if draft == self._draft:
            self.preview.show_image(future.result())

    def _export_pack(self) -> None:
        self.filing.settle()
        document, name = self.document, self.filing.suggested_name()
        if found := errors(wait_for(self, "Checking…", lambda _: document.ruleset.problems(document.scenario))):
            ask(self, "Export it unfinished?", f"The scenario cannot be played yet. {found[0]}", "Export it anyway")
        path = file_to_save(self, "Export a pack", name, "Packs (*.hexpack)", ".hexpack")
        wait_for(self, "Packing…", lambda _: packs.save_pack([(name, document.scenario)], path), cancellable=False)
        document.said.emit(f"Exported {path.name}.")

    def _export_picture(self) -> None:
        self.filing.settle()
        path = file_to_save(self, "Export a picture", self.filing.suggested_name(), "Pictures (*.png *.jpg)", *FORMATS)
        scenario, options = self.document.scenario.copy(), self._options
        width, height = wait_for(
            self, "Drawing the picture…", lambda progress: save_picture(scenario, path, options, progress)
        )
        self.document.said.emit(f"Exported {path.name}: {width:,} × {height:,} pixels.")

    def _export_tiled(self) -> None:
        self.filing.settle()
        path = file_to_save(
            self, "Export for Tiled", self.filing.suggested_name(), "Tiled maps (*.tmx *.tmj)", ".tmx", ".tmj"
        )
        scenario = self.document.scenario.copy()
        written = wait_for(self, "Exporting…", lambda _: save_tiled(scenario, path), cancellable=False)
        self.document.said.emit(f"Exported {' and '.join(one.name for one in written)}. Keep them together.")

    def shut(self) -> None:
        self._draft += 1
        self._later.stop()
