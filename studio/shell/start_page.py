"""What the studio shows first: ways to begin, the examples, installed packs and recent files."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QPushButton, QTabBar, QWidget

from engine.examples import examples
from engine.formats import files, library
from engine.formats.autosaves import Autosave
from engine.formats.library import Installed
from engine.formats.packs import Manifest, Offering
from engine.model.scenario import Scenario
from engine.rules.registry import installed
from engine.templates.tilesets import find_tilesets
from studio.document.recent_files import recent_files
from studio.render.patch import Style
from studio.render.thumbnails import thumbnail
from studio.shell.game_list import GameList
from studio.shell.pack_dialog import installed_file
from studio.widgets.background import BackgroundJob
from studio.widgets.commands import Commands
from studio.widgets.pack_view import caption, picture_of
from studio.widgets.parts import button, column, configured, label, named, picture_icon, row, tight, tip
from studio.widgets.theme import icon

_PICTURE_SIZE = QSize(264, 194)
_ROOM_FOR_CAPTION = QSize(12, 48)
_LONGEST_BRIEFING = 900

_PATH = Qt.ItemDataRole.UserRole
_BRIEFING = Qt.ItemDataRole.UserRole + 1
_RULESET = Qt.ItemDataRole.UserRole + 2

# Between these two tabs is one for each ruleset.
_ALL = "all"
_LIBRARY = "your library"

_PITCH = "Paint a map, raise two forces, and find out how the battle plays."
_NO_RECENT_FILES = "Files that you open or save will be listed here. You can also drop one on this window."
_EMPTY_LIBRARY = "Open or drop a pack to install it here."


@lru_cache(maxsize=32)
def _load_with_picture(example: Path, sharpness: float) -> tuple[Scenario, QImage]:
    scenario = files.load_as(Scenario, example)
    style = Style(find_tilesets().of(scenario.board))
    return scenario, thumbnail(scenario.board, style, _PICTURE_SIZE, sharpness)


def _path_of(item: QListWidgetItem) -> Path:
    return Path(item.data(_PATH))


class StartPage(QWidget):
    """Ways to begin and the recent files on the left, and saved games and a gallery of scenarios on the right."""

    def __init__(
        self,
        commands: Commands,
        open_path: Callable[[Path], None],
        play_path: Callable[[Path], None],
        show_pack: Callable[[Installed], None],
        find_autosaves: Callable[[], list[Autosave]],
    ) -> None:
        super().__init__()
        self._commands = commands
        self._packs: dict[Path, Installed] = {}
        """The pack of each scenario from the library, in the order in which they follow the examples."""
        self._unpictured = deque[QListWidgetItem]()
        """The examples that have no picture yet. The first is being drawn, if any is."""
        self._picture_job = BackgroundJob(self)
        self._picture_job.finished.connect(self._take_picture)
        self.game_list = GameList(find_autosaves, open_path, self._offer_games)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(56, 44, 40, 24)
        layout.setSpacing(56)
        layout.addWidget(self._make_sidebar(open_path))
        layout.addWidget(self._make_gallery(open_path, play_path, show_pack), 1)

    def _command_button(self, id: str, title: str, icon_name: str, primary: bool = False) -> QPushButton:
        return button(title, partial(self._commands.run, id), icon_name, primary=primary)

    def _make_sidebar(self, open_path: Callable[[Path], None]) -> QWidget:
        designing = column(
            self._command_button("new", "New scenario…", "file-outline", primary=True),
            self._command_button("random_scenario", "Generate a battle…", "dice-5-outline"),
            self._command_button("new_real", "Map a real place…", "earth"),
            self._command_button("open", "Open or import…", "folder-open-outline"),
            self._command_button("first_steps", "Your first scenario", "book-open-variant"),
        )
        self.game_buttons = {
            id: self._command_button(id, title, icon_name)
            for id, title, icon_name in (
                ("new_game", "New game…", "sword-cross"),
                ("tutorial", "Learn to play", "school-outline"),
                ("open_game", "Saved game…", "folder-play-outline"),
                ("resume_match", "Continue the last match", "history"),
                ("next_battle", "Next campaign scenario", "arrow-right"),
            )
        }
        self.recent = named(QListWidget(), "Recent files")
        self.recent.setCursor(Qt.CursorShape.PointingHandCursor)
        self.recent.itemClicked.connect(lambda item: open_path(_path_of(item)))
        self._no_recent = label(_NO_RECENT_FILES, "muted", wrap=True)
        sidebar = column(
            column(label("Hexfront", "headline"), label(_PITCH, "muted", wrap=True)),
            designing,
            column(label("Play", "title"), *self.game_buttons.values()),
            column(label("Recent files", "title"), self._no_recent, self.recent),
            spacing=22,
        )
        sidebar.setFixedWidth(320)
        return sidebar

    def _make_gallery(
        self,
        open_path: Callable[[Path], None],
        play_path: Callable[[Path], None],
        show_pack: Callable[[Installed], None],
    ) -> QWidget:
        self.folders = configured(QTabBar(), expanding=False, drawBase=False)
        for folder in _ALL, *installed(), _LIBRARY:
            self.folders.addTab(folder.capitalize())
        self.folders.currentChanged.connect(self._filter)
        self.examples = configured(
            named(QListWidget(), "Scenarios"),
            viewMode=QListWidget.ViewMode.IconMode,
            iconSize=_PICTURE_SIZE,
            spacing=8,
            wordWrap=True,
        )
        self.examples.setMovement(QListWidget.Movement.Static)
        self.examples.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.examples.itemDoubleClicked.connect(lambda item: open_path(_path_of(item)))
        self.examples.currentItemChanged.connect(self._show_briefing)
        self.briefing = label(wrap=True)
        self.briefing.setMinimumHeight(60)
        self.play = button("Play…", lambda: play_path(self._selected_path), "sword-cross", primary=True)
        self.edit = button("Edit", lambda: open_path(self._selected_path), "pencil-outline")
        self.pack = button("Its pack…", lambda: show_pack(self._packs[self._selected_path]), "package-variant-closed")
        footer = row(self.briefing, tight(row(self.play, self.edit, self.pack)), spacing=12)
        return column(self.game_list, label("Scenarios", "title"), self.folders, self.examples, footer)

    def showEvent(self, event: QShowEvent) -> None:
        self.game_list.refill()
        self._list_recent_files()
        if not self.examples.count():
            self._unpictured.extend(self._add_scenario(name, path) for name, path in examples().items())
        self._list_library()
        self._filter()
        self._draw_next_picture()

    def show_library(self, newest: Manifest) -> None:
        """Turn to the library's tab, and select the first scenario of a pack if that is installed."""
        self._list_library()
        self.folders.setCurrentIndex(self.folders.count() - 1)
        first_row = self.examples.count() - len(self._packs)
        for place, pack in enumerate(self._packs.values(), start=first_row):
            if pack.manifest == newest:
                self.examples.setCurrentRow(place)
                break
        self._filter()

    @property
    def _selected_path(self) -> Path:
        return _path_of(self.examples.currentItem())

    @property
    def _folder(self) -> str:
        return self.folders.tabText(self.folders.currentIndex()).lower()

    def _offer_games(self) -> None:
        for id, game_button in self.game_buttons.items():
            game_button.setVisible(bool(self._commands.declared[id].enabled()))

    def _list_recent_files(self) -> None:
        self.recent.clear()
        for path in recent_files():
            item = QListWidgetItem(icon("file-outline", "muted"), path.name, self.recent)
            item.setData(_PATH, str(path))
            item.setToolTip(tip(str(path)))
        self._no_recent.setVisible(not self.recent.count())

    def _add_scenario(self, name: str, path: Path) -> QListWidgetItem:
        item = QListWidgetItem(icon("map-outline", "heading"), name, self.examples)
        item.setData(_PATH, str(path))
        item.setSizeHint(_PICTURE_SIZE + _ROOM_FOR_CAPTION)
        return item

    def _list_library(self) -> None:
        """List the scenarios of the installed packs after the examples, unless they are as they were."""
        offerings = [(pack, offering) for pack in library.installed() for offering in pack.manifest.offerings]
        packs = {pack.folder / offering.file: pack for pack, offering in offerings}
        if packs == self._packs:
            return
        for _ in self._packs:
            self.examples.takeItem(self.examples.count() - 1)
        self._packs = packs
        for path, pack in packs.items():
            offering = next(offering for offering in pack.manifest.offerings if offering.file == path.name)
            self._add_offering(pack, offering, path)

    def _add_offering(self, pack: Installed, offering: Offering, path: Path) -> None:
        item = self._add_scenario(caption(offering), path)
        item.setIcon(picture_icon(picture_of(installed_file(pack, offering.thumbnail))))
        item.setData(_BRIEFING, "\n".join(text for text in (offering.briefing, offering.balance) if text))
        item.setData(_RULESET, offering.ruleset)
        item.setToolTip(tip(f"From the pack “{pack.manifest.about.title}”."))

    def _is_in_folder(self, item: QListWidgetItem) -> bool:
        if self._folder == _LIBRARY:
            return _path_of(item) in self._packs
        return self._folder in (_ALL, item.data(_RULESET))

    def _filter(self) -> None:
        """Show only the scenarios of the chosen tab, with one of them selected."""
        items = [self.examples.item(place) for place in range(self.examples.count())]
        for item in items:
            item.setHidden(not self._is_in_folder(item))
        shown = [item for item in items if not item.isHidden()]
        if shown and self.examples.currentItem() not in shown:
            self.examples.setCurrentItem(shown[0])
        self.play.setEnabled(bool(shown))
        self.edit.setEnabled(bool(shown))
        self._show_briefing()

    def _show_briefing(self) -> None:
        item = self.examples.currentItem()
        if item and not item.isHidden():
            briefing = item.data(_BRIEFING) or ""
            self.briefing.setText(briefing[:_LONGEST_BRIEFING])
            self.pack.setVisible(_path_of(item) in self._packs)
        else:
            self.briefing.setText(_EMPTY_LIBRARY if self._folder == _LIBRARY else "")
            self.pack.hide()

    def _draw_next_picture(self) -> None:
        """Draw one at a time, and only while the page shows, so that opening a file is never kept waiting."""
        if self._unpictured and self.isVisible() and not self._picture_job.is_busy:
            path = _path_of(self._unpictured[0])
            self._picture_job.start(partial(_load_with_picture, path, self.devicePixelRatioF()))

    def _take_picture(self, future: "Future[tuple[Scenario, QImage]]") -> None:
        item = self._unpictured.popleft()
        scenario, picture = future.result()
        item.setText(f"{scenario.about.title}\n{scenario.ruleset.capitalize()}  ·  {len(scenario.units)} units")
        item.setData(_BRIEFING, scenario.about.briefing)
        item.setData(_RULESET, scenario.ruleset)
        item.setIcon(picture_icon(picture))
        self._filter()
        self._draw_next_picture()
