"""The manual, and a list of the shortcuts as they now stand, in a window of their own."""

import html
import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QListWidgetItem, QTextBrowser, QWidget

from engine.disk.folders import bundled_folder
from studio.widgets.commands import Commands
from studio.widgets.key_pointer import HELP
from studio.widgets.parts import column, configured, matches, search_box
from studio.widgets.theme import COLOURS

_PAGES = {"map": "maps", "play": "playing", "publish": "publishing", "start": "studio"}
"""For the workspaces whose pages have other names."""
_SHORTCUTS = "shortcuts.md"
_PAGE = Qt.ItemDataRole.UserRole
_PICTURE_WIDTH = 720
_STYLE = """
h1 {{ font-size: 26px; }} h2 {{ font-size: 19px; margin-top: 20px; }} li {{ margin-bottom: 4px; }}
a {{ color: {accent}; }} pre, th {{ background-color: {heading}; }} th {{ text-align: left; }}
table {{ border-collapse: collapse; }} td, th {{ border: 1px solid {line}; padding: 3px 8px; }}
"""


def _shortcuts(commands: Commands) -> str:
    tables: dict[str, str] = {}
    for id, command in commands.declared.items():
        if keys := commands.keys(id):
            row = f"<tr><td>{html.escape(command.title.rstrip('…'))}</td><td>{html.escape(keys)}</td></tr>"
            tables[commands.scopes[id]] = tables.get(commands.scopes[id], "") + row
    parts = (
        f"<h2>{scope.capitalize() or 'Everywhere'}</h2><table width=520>{rows}</table>"
        for scope, rows in tables.items()
    )
    return (
        "<h1>Shortcuts</h1><p><i>Edit › Keyboard shortcuts</i> changes them.</p>"
        + f"<p>On a map, {HELP}</p>"
        + "".join(parts)
    )


class Manual(QDialog):
    def __init__(self, parent: QWidget, commands: Commands) -> None:
        super().__init__(parent)
        self._commands = commands
        self._folder = bundled_folder("docs").resolve()
        self.page = ""
        self.contents = configured(QListWidget(), accessibleName="Contents")
        self.text = configured(QTextBrowser(), openLinks=False, accessibleName="Page")
        self.text.document().setDocumentMargin(18)
        listed = re.findall(r"\[([^]]+)\]\(([^)]+\.md)\)", self._source("README.md"))
        for title, page in *listed, ("Shortcuts", _SHORTCUTS):
            QListWidgetItem(title, self.contents).setData(_PAGE, page)
        self.search = search_box("Search the manual", self._sift)
        (side := column(self.search, self.contents)).setFixedWidth(230)
        layout = QHBoxLayout(self)
        layout.addWidget(side)
        layout.addWidget(self.text, 1)
        self.contents.currentItemChanged.connect(lambda item: self.turn_to(item.data(_PAGE)))
        self.text.anchorClicked.connect(self._follow)
        self.setWindowTitle("Hexfront manual")
        self.resize(1060, min(820, self.screen().availableSize().height() - 60))

    @property
    def _items(self) -> list[QListWidgetItem]:
        return [self.contents.item(place) for place in range(self.contents.count())]

    def _source(self, page: str) -> str:
        return "" if page == _SHORTCUTS else (self._folder / page).read_text(encoding="utf-8")

    def _sift(self, query: str) -> None:
        for item in self._items:
            item.setHidden(not matches(query, item.text() + self._source(item.data(_PAGE))))
        self._find()

    def _find(self) -> None:
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self.text.find(self.search.text())

    def _picture(self, found: re.Match[str]) -> str:
        path = (self._folder / self.page).parent / found[1]
        image = QImage(str(path)).scaledToWidth(
            round(_PICTURE_WIDTH * self.devicePixelRatioF()), Qt.TransformationMode.SmoothTransformation
        )
        self.text.document().addResource(2, QUrl(found[1]), image)
        return f'{found[0]} width="{_PICTURE_WIDTH}"'

    def turn_to(self, page: str, heading: str = "") -> None:
        from markdown_it import MarkdownIt

        if page != self.page or page == _SHORTCUTS:
            self.page, markup = (
                page,
                MarkdownIt().enable("table").render(self._source(page)) or _shortcuts(self._commands),
            )
            markup = re.sub(
                r"<h(\d)>([^<]*)", lambda found: f'<h{found[1]}><a name="{anchor(found[2])}"></a>{found[2]}', markup
            )
            self.text.document().setDefaultStyleSheet(
                _STYLE.format(**{key: colour.name() for key, colour in COLOURS.items()})
            )
            self.text.setHtml(re.sub(r'<img src="([^"]+)"', self._picture, markup))
            for item in (one for one in self._items if one.data(_PAGE) == page):
                self.contents.setCurrentItem(item)
            self._find()
        self.text.scrollToAnchor(heading)

    def _follow(self, link: QUrl) -> None:
        target = ((self._folder / self.page).parent / (link.path() or Path(self.page).name)).resolve()
        if link.isRelative() and target.suffix == ".md":
            self.turn_to(target.relative_to(self._folder).as_posix(), link.fragment())
        else:
            QDesktopServices.openUrl(QUrl.fromLocalFile(target) if link.isRelative() else link)


def anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", html.unescape(heading).lower()).replace(" ", "-")


def show_manual(window: QWidget, commands: Commands, topic: str) -> None:
    """It stays open beside the work."""
    manual = window.findChild(Manual) or Manual(window, commands)
    manual.turn_to(f"{_PAGES.get(topic, topic)}.md")
    manual.show()
    manual.raise_()
