"""What a pack holds, as its player is shown it."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from engine.formats.packs import Manifest, Offering
from engine.model.words import counted
from studio.widgets.parts import FactSheet, column, configured, label, picture_icon, row, scrolling

_PICTURE = QSize(200, 146)


def caption(offering: Offering) -> str:
    return f"{' '.join(offering.title.split())}\n{offering.ruleset.capitalize()}  ·  {offering.extent}"


def picture_of(content: bytes) -> QImage:
    return QImage.fromData(content) if content.startswith(b"\x89PNG") else QImage()


class PackView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title = label(role="title", wrap=True)
        self.facts = FactSheet()
        self._manifest = list[Manifest]()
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
        return self._manifest[0].offerings[max(self.offerings.currentRow(), 0)]

    def show_pack(self, manifest: Manifest, read: Callable[[str], bytes]) -> None:
        about = manifest.about
        folders = [listed.name.partition("/")[0] for listed in manifest.files]
        extras = {"tileset": folders.count("tilesets"), "template file": folders.count("oob_templates")}
        also = ", ".join(counted(count, noun) for noun, count in extras.items() if count)
        facts = {"By": about.author, "Version": about.edition, "Licence": about.licence, "Credits": about.credits}
        self.title.setText(about.title[:200])
        self.facts.show_facts([(name, text[:600]) for name, text in (facts | {"Also holds": also}).items() if text])
        self.offerings.clear()
        self._manifest = [manifest]
        for offering in manifest.offerings:
            picture = picture_of(read(offering.thumbnail)) if offering.thumbnail else QImage()
            QListWidgetItem(picture_icon(picture), caption(offering), self.offerings)
        self.offerings.setCurrentRow(0)

    def _describe(self, place: int) -> None:
        self.briefing.setText(self.chosen.briefing if place >= 0 else "")
        self.balance.setText(f"Balance: {self.chosen.balance}" if place >= 0 and self.chosen.balance else "")
