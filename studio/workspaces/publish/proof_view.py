"""The preview of what would be exported."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QComboBox, QStackedWidget, QVBoxLayout, QWidget

from studio.widgets.pack_view import PackView
from studio.widgets.parts import configured, icon_button, label, row, tight
from studio.widgets.preview import Magnifiable
from studio.workspaces.publish.products.base import Proof


class ProofView(QWidget):
    """Shows a proof's image or pack, above its note and the buttons that turn its pages."""

    page_turned = Signal()
    """The designer wants another page, which has yet to be drawn."""

    def __init__(self) -> None:
        super().__init__()
        self.picture = Magnifiable(margin=16)
        self.pack_view = PackView()
        self._views = QStackedWidget()
        self._views.addWidget(self.picture)
        self._views.addWidget(self.pack_view)
        self._note = label(role="muted", wrap=True)
        self.pages = configured(QComboBox(), accessibleName="Page")
        self.pages.setMinimumWidth(220)
        self.pages.activated.connect(self.page_turned)
        self.back = icon_button("chevron-left", "The page before", partial(self._turn, -1))
        self.onward = icon_button("chevron-right", "The next page", partial(self._turn, 1))
        self._pager = tight(row(self.back, self.pages, self.onward))
        foot = row(self._note, self._pager, margin=6)
        foot.setFixedHeight(46)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._views)
        layout.addWidget(foot)

    @property
    def page(self) -> int:
        """The index of the page that is wanted."""
        return max(self.pages.currentIndex(), 0)

    def _turn(self, by: int) -> None:
        self.pages.setCurrentIndex((self.page + by) % self.pages.count())
        self.page_turned.emit()

    def clear(self) -> None:
        """Show nothing, and go back to the first page."""
        self.show_proof(Proof())

    def show_proof(self, proof: Proof) -> None:
        page = self.page
        self._views.setCurrentWidget(self.pack_view if proof.pack else self.picture)
        self.picture.show_image(QImage(proof.image), proof.note or "Drawing…")
        if proof.pack:
            self.pack_view.show_pack(proof.pack.manifest, proof.pack.files.__getitem__)
        is_refusal = proof.image.isNull() and not proof.pack
        self._note.setText("" if is_refusal else proof.note)  # A refusal is written in place of the picture.
        self.pages.clear()
        self.pages.addItems([f"{number}. {title[:40]}" for number, title in enumerate(proof.pages, start=1)])
        self.pages.setCurrentIndex(min(page, len(proof.pages) - 1))
        self._pager.setVisible(bool(proof.pages))
