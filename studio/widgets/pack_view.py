"""What a pack holds, as its player is shown it."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from engine.formats.packs import Manifest, Offering
from engine.model.words import counted
from engine.play.views import Facts
from studio.render.fonts import one_line
from studio.widgets.parts import FactSheet, column, configured, label, picture_icon, row, scrolling

_PICTURE = QSize(200, 146)
_LONGEST_TITLE = 200
_LONGEST_FACT = 600
_PNG_SIGNATURE = b"\x89PNG"
_EXTRAS = {"tilesets": "tileset", "oob_templates": "template file"}
"""What a file in each of these folders of a pack is called."""


def caption(offering: Offering) -> str:
    """Two lines for a list: the title, and then the rules and the size."""
    return f"{one_line(offering.title)}\n{offering.ruleset.capitalize()}  ·  {offering.extent}"


def picture_of(content: bytes) -> QImage:
    """A pack's thumbnail. It is a stranger's file, so anything but a PNG gives a null image without being read."""
    return QImage.fromData(content) if content.startswith(_PNG_SIGNATURE) else QImage()


def _pack_facts(manifest: Manifest) -> Facts:
    folders = [listed.name.partition("/")[0] for listed in manifest.files]
    extras = [counted(folders.count(folder), noun) for folder, noun in _EXTRAS.items() if folder in folders]
    about = manifest.about
    facts = {
        "By": about.author,
        "Version": about.edition,
        "Licence": about.licence,
        "Credits": about.credits,
        "Also holds": ", ".join(extras),
    }
    return [(name, text[:_LONGEST_FACT]) for name, text in facts.items() if text]


class PackView(QWidget):
    """A pack's cover, over a list of its scenarios and the briefing of the one that is chosen."""

    def __init__(self) -> None:
        super().__init__()
        self.title = label(role="title", wrap=True)
        self.facts = FactSheet()
        self._listed: list[Offering] = []
        self.offerings = configured(
            QListWidget(), iconSize=_PICTURE, spacing=3, wordWrap=True, accessibleName="Contents"
        )
        self.offerings.setFixedWidth(470)
        self.offerings.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.briefing = label(wrap=True)
        self.balance = label(role="muted", wrap=True)
        details = column(self.briefing, self.balance, None, margin=4, spacing=12)
        layout = QVBoxLayout(self)
        layout.addWidget(column(self.title, self.facts))
        layout.addWidget(row(self.offerings, scrolling(details), spacing=12), 1)
        self.offerings.currentRowChanged.connect(self._describe)

    @property
    def chosen(self) -> Offering:
        return self._listed[max(self.offerings.currentRow(), 0)]

    def show_pack(self, manifest: Manifest, read: Callable[[str], bytes]) -> None:
        """Show a pack. `read` gives the content of one of its files by name."""
        self.title.setText(manifest.about.title[:_LONGEST_TITLE])
        self.facts.show_facts(_pack_facts(manifest))
        self.offerings.clear()
        self._listed = list(manifest.offerings)
        for offering in manifest.offerings:
            picture = picture_of(read(offering.thumbnail)) if offering.thumbnail else QImage()
            QListWidgetItem(picture_icon(picture), caption(offering), self.offerings)
        self.offerings.setCurrentRow(0)

    def _describe(self, index: int) -> None:
        self.briefing.clear()
        self.balance.clear()
        if index >= 0:
            self.briefing.setText(self.chosen.briefing)
            if self.chosen.balance:
                self.balance.setText(f"Balance: {self.chosen.balance}")
