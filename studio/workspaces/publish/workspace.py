"""The Publish workspace: what can be exported, a proof of it, and what to put right first."""

from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar

from engine.edit.edits import EVERYTHING
from engine.model.limits import BadInput
from engine.model.problems import Problem
from studio.document.document import MAP_PARTS, Document
from studio.document.file_actions import FileActions
from studio.publish.packing import omissions
from studio.widgets.background import BackgroundJob
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import file_to_save, wait_for
from studio.widgets.parts import button, column, configured, label, row, scrolling
from studio.widgets.theme import icon
from studio.workspaces.publish.products.animation import AnimationProduct
from studio.workspaces.publish.products.base import Product, Proof
from studio.workspaces.publish.products.pack import PackProduct
from studio.workspaces.publish.products.picture import PictureProduct
from studio.workspaces.publish.products.printed import PrintProduct
from studio.workspaces.publish.products.tiled import TiledProduct
from studio.workspaces.publish.products.vassal import VassalProduct
from studio.workspaces.publish.proof_view import ProofView
from studio.workspaces.shared.notices import ProblemsPanel
from studio.workspaces.shared.workspace import BOTTOM, LEFT, Workspace

_PRODUCT_TYPES = PackProduct, PictureProduct, PrintProduct, VassalProduct, AnimationProduct, TiledProduct
_REDRAW_DELAY_MS = 150
"""So that a run of changes draws one proof."""


class PublishWorkspace(Workspace):
    """A tab for each product. The proof of the one in view is drawn in the background."""

    id = "publish"
    title = "Publish"
    icon_name = "export-variant"

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__(document, commands, file_actions)
        self.hint = "Choose what to make along the top. Hold the button down on the preview to look closer."
        self.proof: Proof | None = None
        """The proof on show, or None while it is out of date."""
        self._drawing = BackgroundJob(self)
        self._drawing.finished.connect(self._take_proof)
        self._redraw_timer = QTimer(self, singleShot=True, interval=_REDRAW_DELAY_MS)
        self._redraw_timer.timeout.connect(self._redraw)
        self.tabs = configured(QTabBar(), expanding=False, drawBase=False, accessibleName="What to make")
        self._forms = QStackedWidget()
        self.products: list[Product] = [product_type(document, self) for product_type in _PRODUCT_TYPES]
        for product in self.products:
            self._add_product(product)
        self.proof_view = ProofView()
        self.notices = ProblemsPanel(document)
        self.setCentralWidget(column(self.tabs, self.proof_view, spacing=0))
        self.dock("Export", self._forms, LEFT, width=370, height=600)
        self.dock("Problems", self.notices, BOTTOM, width=0, height=150, caption=False)
        self.tabs.currentChanged.connect(self._show_product)
        self.proof_view.page_turned.connect(self._redraw_soon)
        self.watch([EVERYTHING], self._show_product)
        self.watch(None, self._follow_scenario)
        self.watch(MAP_PARTS, self._follow_scenario)

    def _add_product(self, product: Product) -> None:
        """Give a product its command, its tab and its page of choices."""
        export = Command(
            f"export_{product.id}",
            product.verb,
            partial(self._export, product),
            product.keys,
            icon=product.icon_name,
            menu="File/4",
            help=product.about,
        )
        self.commands.add(export)
        self.tabs.addTab(icon(product.icon_name), product.title)
        form = scrolling(column(label(product.about, "muted", wrap=True), product, None, margin=12, spacing=12))
        export_button = button(product.verb, partial(self.commands.run, export.id), product.icon_name, primary=True)
        self._forms.addWidget(column(form, row(export_button, margin=12), spacing=0))
        product.changed.connect(self._redraw_soon)

    @property
    def product(self) -> Product:
        """The product whose tab is in view."""
        return self.products[self.tabs.currentIndex()]

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._redraw_soon()  # A game or a batch may have been played meanwhile.

    def _show_product(self) -> None:
        self._forms.setCurrentIndex(self.tabs.currentIndex())
        self.proof_view.clear()
        self._redraw_soon()

    def _follow_scenario(self) -> None:
        for product in self.products:
            product.follow_scenario()
        self._redraw_soon()

    def _redraw_soon(self) -> None:
        self.proof = None
        self._drawing.drop()
        self._redraw_timer.start()

    def _redraw(self) -> None:
        """Start drawing a proof, which gives up if another change overtakes it."""
        if not self.isVisible():
            return
        scenario = self.document.scenario.copy()
        make_proof = self.product.proof(scenario, self.proof_view.page)

        def work() -> tuple[Proof, list[Problem]]:
            try:
                proof = make_proof(lambda _: self._drawing.give_up_if_stale())
            except BadInput as refusal:
                proof = Proof(note=str(refusal))
            return proof, omissions(scenario)

        self._drawing.start(work)

    def _take_proof(self, future: "Future[tuple[Proof, list[Problem]]]") -> None:
        self.proof, omitted = future.result()
        self.proof_view.show_proof(self.proof)
        self.notices.set_extra_problems(omitted)

    def _export(self, product: Product) -> None:
        self.file_actions.settle()
        self.catch_up()  # The command works while the workspace is hidden, and so behind the scenario.
        product.confirm()
        patterns = " ".join(f"*{suffix}" for suffix in product.suffixes)
        name = self.file_actions.suggested_name()
        path = file_to_save(self, product.verb.rstrip("…"), name, f"{product.kind} ({patterns})", *product.suffixes)
        remark = wait_for(self, f"Making {path.name}…", product.export(self.document.scenario.copy(), path))
        self.document.said.emit(f"Exported {path.name}. {remark}")

    def stop_background_work(self) -> None:
        self._drawing.drop()
        self._redraw_timer.stop()
