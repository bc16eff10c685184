"""The manual, and a list of the shortcuts as they now stand, in a window of their own."""

import html
import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QListWidgetItem, QTextBrowser, QWidget

from engine.disk.folders import bundled_folder
from studio.widgets.commands import Commands
from studio.widgets.key_pointer import HELP
from studio.widgets.parts import column, configured, matches, search_box
from studio.widgets.theme import COLOURS

_PAGE_OF_WORKSPACE = {"map": "maps", "play": "playing", "publish": "publishing", "start": "studio"}
"""For the workspaces whose pages have other names."""
_SHORTCUTS = "shortcuts.md"
"""The one page that has no file."""
_PAGE = Qt.ItemDataRole.UserRole
_PICTURE_WIDTH = 720
_LINK_TO_PAGE = re.compile(r"\[(?P<title>[^]]+)\]\((?P<page>[^)]+\.md)\)")
_HEADING = re.compile(r"(?P<tag><h\d>)(?P<text>[^<]*)")
_IMAGE = re.compile(r'<img src="(?P<source>[^"]+)"')
_STYLE = """
h1 {{ font-size: 26px; }} h2 {{ font-size: 19px; margin-top: 20px; }} li {{ margin-bottom: 4px; }}
a {{ color: {accent}; }} pre, th {{ background-color: {heading}; }} th {{ text-align: left; }}
table {{ border-collapse: collapse; }} td, th {{ border: 1px solid {line}; padding: 3px 8px; }}
"""


def anchor(heading: str) -> str:
    """The name by which a link refers to a heading."""
    words = re.sub(r"[^\w -]", "", html.unescape(heading).lower())
    return words.replace(" ", "-")


def _with_anchor(heading: re.Match[str]) -> str:
    return f'{heading["tag"]}<a name="{anchor(heading["text"])}"></a>{heading["text"]}'


def _shortcuts_page(commands: Commands) -> str:
    """A table of keys for each workspace, and one of those that work everywhere."""
    rows_by_scope: dict[str, list[str]] = {}
    for id, command in commands.declared.items():
        if keys := commands.keys(id):
            row = f"<tr><td>{html.escape(command.title.rstrip('…'))}</td><td>{html.escape(keys)}</td></tr>"
            rows_by_scope.setdefault(commands.scopes[id], []).append(row)
    parts = ["<h1>Shortcuts</h1><p><i>Edit › Keyboard shortcuts</i> changes them.</p>", f"<p>On a map, {HELP}</p>"]
    for scope, rows in rows_by_scope.items():
        parts.append(f"<h2>{scope.capitalize() or 'Everywhere'}</h2><table width=520>{''.join(rows)}</table>")
    return "".join(parts)


class Manual(QDialog):
    """Shows the pages that the manual's README lists, with a search through them all."""

    def __init__(self, parent: QWidget, commands: Commands) -> None:
        super().__init__(parent)
        self._commands = commands
        self._folder = bundled_folder("docs").resolve()
        self.page = ""
        """The path of the page on show, within the manual's folder."""
        self.contents = configured(QListWidget(), accessibleName="Contents")
        pages = [*_LINK_TO_PAGE.findall(self._markdown("README.md")), ("Shortcuts", _SHORTCUTS)]
        for title, page in pages:
            item = QListWidgetItem(title, self.contents)
            item.setData(_PAGE, page)
        self.contents.currentItemChanged.connect(lambda item: self.turn_to(item.data(_PAGE)))
        self.text = configured(QTextBrowser(), openLinks=False, accessibleName="Page")
        self.text.document().setDocumentMargin(18)
        self.text.anchorClicked.connect(self._follow_link)
        self.search = search_box("Search the manual", self._filter_contents)
        sidebar = column(self.search, self.contents)
        sidebar.setFixedWidth(230)
        layout = QHBoxLayout(self)
        layout.addWidget(sidebar)
        layout.addWidget(self.text, 1)
        self.setWindowTitle("Hexfront manual")
        self.resize(1060, min(820, self.screen().availableSize().height() - 60))

    def turn_to(self, page: str, heading: str = "") -> None:
        """Show a page, at the heading with some anchor if one is given."""
        # The shortcuts may have been changed since they were listed.
        if page != self.page or page == _SHORTCUTS:
            self.page = page
            self._show_page()
        self.text.scrollToAnchor(heading)

    @property
    def _items(self) -> list[QListWidgetItem]:
        return [self.contents.item(place) for place in range(self.contents.count())]

    def _markdown(self, page: str) -> str:
        return "" if page == _SHORTCUTS else (self._folder / page).read_text(encoding="utf-8")

    def _html(self, page: str) -> str:
        from markdown_it import MarkdownIt

        if page == _SHORTCUTS:
            return _shortcuts_page(self._commands)
        return str(MarkdownIt().enable("table").render(self._markdown(page)))

    def _show_page(self) -> None:
        colours = {role: colour.name() for role, colour in COLOURS.items()}
        self.text.document().setDefaultStyleSheet(_STYLE.format(**colours))
        markup = _HEADING.sub(_with_anchor, self._html(self.page))
        self.text.setHtml(_IMAGE.sub(self._load_picture, markup))
        for item in self._items:
            if item.data(_PAGE) == self.page:
                self.contents.setCurrentItem(item)
        self._find_search_text()

    def _load_picture(self, tag: re.Match[str]) -> str:
        """Give the page a smoothly scaled copy of an image. Returns the start of its tag, with its width."""
        path = (self._folder / self.page).parent / tag["source"]
        pixels = round(_PICTURE_WIDTH * self.devicePixelRatioF())
        image = QImage(str(path)).scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
        self.text.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(tag["source"]), image)
        return f'{tag.group()} width="{_PICTURE_WIDTH}"'

    def _filter_contents(self, query: str) -> None:
        for item in self._items:
            item.setHidden(not matches(query, item.text() + self._markdown(item.data(_PAGE))))
        self._find_search_text()

    def _find_search_text(self) -> None:
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self.text.find(self.search.text())

    def _follow_link(self, link: QUrl) -> None:
        """Turn to another page of the manual, or hand any other link to the system."""
        if not link.isRelative():
            QDesktopServices.openUrl(link)
            return
        here = self._folder / self.page
        target = (here.parent / link.path()).resolve() if link.path() else here
        if target.suffix == ".md":
            self.turn_to(target.relative_to(self._folder).as_posix(), link.fragment())
        else:
            QDesktopServices.openUrl(QUrl.fromLocalFile(target))


def show_manual(window: QWidget, commands: Commands, topic: str) -> None:
    """Show the page with some name, or that of a workspace. The manual stays open beside the work."""
    manual = window.findChild(Manual) or Manual(window, commands)
    manual.turn_to(f"{_PAGE_OF_WORKSPACE.get(topic, topic)}.md")
    manual.show()
    manual.raise_()
