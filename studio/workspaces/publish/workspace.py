"""The Publish workspace: what can be exported, a proof of it, and what to put right first."""

from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QImage, QShowEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar

from engine.edit.edits import EVERYTHING
from engine.model.limits import BadInput
from engine.model.problems import Problem
from studio.document.document import MAP_PARTS, Document
from studio.document.file_actions import FileActions
from studio.publish.packing import omissions
from studio.widgets.background import Cancelled, in_background
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import file_to_save, wait_for
from studio.widgets.pack_view import PackView
from studio.widgets.parts import button, column, configured, icon_button, label, row, scrolling, tight
from studio.widgets.preview import Magnifiable
from studio.widgets.theme import icon
from studio.workspaces.publish.pack import PackProduct
from studio.workspaces.publish.products import (
    AnimationProduct,
    PictureProduct,
    PrintProduct,
    Product,
    Proof,
    TiledProduct,
    VassalProduct,
)
from studio.workspaces.shared.notices import Notices
from studio.workspaces.shared.workspace import BOTTOM, LEFT, Workspace

_KINDS = PackProduct, PictureProduct, PrintProduct, VassalProduct, AnimationProduct, TiledProduct


class PublishWorkspace(Workspace):
    id = "publish"
    title = "Publish"
    icon_name = "export-variant"
    _proved = Signal(int, object)

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__(document, commands, file_actions)
        self.hint = "Choose what to make along the top. Hold the button down on the preview to look closer."
        self.products: list[Product] = [kind(document, self) for kind in _KINDS]
        self.tabs = configured(QTabBar(), expanding=False, drawBase=False, accessibleName="What to make")
        self._forms = QStackedWidget()
        self._draft = 0
        self._later = QTimer(self, singleShot=True, interval=150)
        self.proof: Proof | None = None
        """The one on show, if it is up to date."""
        for product in self.products:
            id = f"export_{product.id}"
            commands.add(
                Command(
                    id,
                    product.verb,
                    partial(self._export, product),
                    product.keys,
                    product.icon_name,
                    "File/4",
                    product.about,
                )
            )
            self.tabs.addTab(icon(product.icon_name), product.title)
            form = scrolling(column(label(product.about, "muted", wrap=True), product, None, margin=12, spacing=12))
            go = button(product.verb, partial(commands.run, id), product.icon_name, primary=True)
            self._forms.addWidget(column(form, row(go, margin=12), spacing=0))
            product.changed.connect(self._refresh)
        self._lay_out()
        self.tabs.currentChanged.connect(self._switch)
        self._later.timeout.connect(self._draw)
        self._proved.connect(self._take, Qt.ConnectionType.QueuedConnection)
        self.watch([EVERYTHING], self._switch)
        self.watch(None, self._follow)
        self.watch(MAP_PARTS, self._follow)

    def _lay_out(self) -> None:
        self.preview, self.pack_view, self.notices = Magnifiable(16), PackView(), Notices(self.document)
        self.note = label(role="muted", wrap=True)
        self.pages = configured(QComboBox(), accessibleName="Page")
        self.pages.setMinimumWidth(220)
        self.pages.activated.connect(self._refresh)
        self.back = icon_button("chevron-left", "The page before", partial(self._turn, -1))
        self.onward = icon_button("chevron-right", "The next page", partial(self._turn, 1))
        self._pager = tight(row(self.back, self.pages, self.onward))
        self._proofs = QStackedWidget()
        self._proofs.addWidget(self.preview)
        self._proofs.addWidget(self.pack_view)
        foot = row(self.note, self._pager, margin=6)
        foot.setFixedHeight(46)
        self.setCentralWidget(column(self.tabs, self._proofs, foot, spacing=0))
        self.dock("Export", self._forms, LEFT, 370, 600)
        self.dock("Problems", self.notices, BOTTOM, 0, 150, caption=False)

    @property
    def product(self) -> Product:
        return self.products[self.tabs.currentIndex()]

    def showEvent(self, event: QShowEvent) -> None:
        """A game or a batch may have been played meanwhile."""
        super().showEvent(event)
        self._refresh()

    def _switch(self) -> None:
        self._forms.setCurrentIndex(self.tabs.currentIndex())
        self.pages.clear()
        self._show(Proof())
        self._refresh()

    def _turn(self, by: int) -> None:
        self.pages.setCurrentIndex((self.pages.currentIndex() + by) % self.pages.count())
        self._refresh()

    def _follow(self) -> None:
        for product in self.products:
            product.follow()
        self._refresh()

    def _refresh(self) -> None:
        self.proof = None
        self._draft = self._draft + 1
        self._later.start()

    def _draw(self) -> None:
        """A proof that has been overtaken by another change gives up."""
        if not self.isVisible():
            return
        scenario = self.document.scenario.copy()
        draft = self._draft
        proving = self.product.proof(scenario, max(self.pages.currentIndex(), 0))

        def progress(share: float) -> None:
            if draft != self._draft:
                raise Cancelled

        def work() -> tuple[Proof, list[Problem]]:
            try:
                proof = proving(progress)
            except BadInput as refusal:
                proof = Proof(note=str(refusal))
            return proof, omissions(scenario)

        in_background(work).add_done_callback(partial(self._proved.emit, draft))

    def _take(self, draft: int, future: "Future[tuple[Proof, list[Problem]]]") -> None:
        if draft == self._draft:
            self.proof, omitted = future.result()
            self._show(self.proof)
            self.notices.add_to_list(omitted)

    def _show(self, proof: Proof) -> None:
        page = max(self.pages.currentIndex(), 0)
        refused = proof.image.isNull() and not proof.pack
        self._proofs.setCurrentWidget(self.pack_view if proof.pack else self.preview)
        self.preview.show_image(QImage(proof.image), proof.note or "Drawing…")
        if proof.pack:
            self.pack_view.show_pack(proof.pack.manifest, proof.pack.files.__getitem__)
        self.note.setText("" if refused else proof.note)
        self.pages.clear()
        self.pages.addItems([f"{number}. {title[:40]}" for number, title in enumerate(proof.pages, start=1)])
        self.pages.setCurrentIndex(min(page, len(proof.pages) - 1))
        self._pager.setVisible(bool(proof.pages))

    def _export(self, product: Product) -> None:
        self.file_actions.settle()
        self._catch_up()
        product.confirm()
        kinds = f"{product.kind} ({' '.join(f'*{suffix}' for suffix in product.suffixes)})"
        path = file_to_save(
            self, product.verb.rstrip("…"), self.file_actions.suggested_name(), kinds, *product.suffixes
        )
        remark = wait_for(self, f"Making {path.name}…", product.export(self.document.scenario.copy(), path))
        self.document.said.emit(f"Exported {path.name}. {remark}")

    def shut(self) -> None:
        self._draft += 1
        self._later.stop()
