"""What the studio shows first: ways to begin, the examples, installed packs and recent files."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QImage, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QTabBar, QWidget

from engine.examples import examples
from engine.formats import files, library
from engine.formats.autosaves import Autosave
from engine.formats.library import Installed
from engine.formats.packs import Manifest
from engine.model.scenario import Scenario
from engine.rules.registry import installed
from engine.templates.tilesets import find_tilesets
from studio.document.file_actions import recent_files
from studio.render.patch import Style
from studio.render.thumbnails import thumbnail
from studio.shell.game_list import GameList
from studio.shell.pack_dialog import installed_file
from studio.widgets.background import in_background
from studio.widgets.commands import Commands
from studio.widgets.pack_view import caption, picture_of
from studio.widgets.parts import button, column, configured, label, named, picture_icon, row, tight, tip
from studio.widgets.theme import icon

_PICTURE = QSize(264, 194)
_PATH, _BRIEFING, _FOLDER = (Qt.ItemDataRole.UserRole + place for place in range(3))
_LIBRARY = "your library"


@lru_cache(maxsize=32)
def _picture(example: Path, sharpness: float) -> tuple[Scenario, QImage]:
    scenario = files.load_as(Scenario, example)
    return scenario, thumbnail(scenario.board, Style(find_tilesets().of(scenario.board)), _PICTURE, sharpness)


class StartPage(QWidget):
    _pictured = Signal(object, object)

    def __init__(
        self,
        commands: Commands,
        open_path: Callable[[Path], None],
        play_path: Callable[[Path], None],
        show_pack: Callable[[Installed], None],
        autosaves: Callable[[], list[Autosave]],
    ) -> None:
        super().__init__()
        self.examples = configured(
            named(QListWidget(), "Scenarios"),
            viewMode=QListWidget.ViewMode.IconMode,
            iconSize=_PICTURE,
            spacing=8,
            wordWrap=True,
        )
        self.examples.setMovement(QListWidget.Movement.Static)
        self.examples.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.recent = named(QListWidget(), "Recent files")
        self._unpictured = list[QListWidgetItem]()
        self._drawing = False
        self.recent.setCursor(Qt.CursorShape.PointingHandCursor)
        for chosen in self.examples.itemDoubleClicked, self.recent.itemClicked:
            chosen.connect(lambda item: open_path(Path(item.data(_PATH))))
        self.folders = configured(QTabBar(), expanding=False, drawBase=False)
        self.briefing = label(wrap=True)
        for folder in "All", *installed(), _LIBRARY:
            self.folders.addTab(folder.capitalize())
        self.folders.currentChanged.connect(self._sift)
        self.examples.currentItemChanged.connect(self._brief)
        self.briefing.setMinimumHeight(60)
        self.play = button("Play…", lambda: play_path(self._chosen), "sword-cross", primary=True)
        self.edit = button("Edit", lambda: open_path(self._chosen), "pencil-outline")
        self.pack = button("Its pack…", lambda: show_pack(self._packs[self._chosen]), "package-variant-closed")
        self._packs: dict[Path, Installed] = {}
        self.buttons = {
            "new": button("New scenario…", partial(commands.run, "new"), "file-outline", primary=True),
            "random_scenario": button("Generate a battle…", partial(commands.run, "random_scenario"), "dice-5-outline"),
            "new_real": button("Map a real place…", partial(commands.run, "new_real"), "earth"),
            "open": button("Open or import…", partial(commands.run, "open"), "folder-open-outline"),
            "first_steps": button("Your first scenario", partial(commands.run, "first_steps"), "book-open-variant"),
        }
        self._commands = commands
        self.game_list = GameList(autosaves, open_path, self._offer_games)
        self.games = {
            id: button(title, partial(commands.run, id), icon_name)
            for id, title, icon_name in (
                ("new_game", "New game…", "sword-cross"),
                ("tutorial", "Learn to play", "school-outline"),
                ("open_game", "Saved game…", "folder-play-outline"),
                ("resume_match", "Continue the last match", "history"),
                ("next_battle", "Next campaign scenario", "arrow-right"),
            )
        }
        pitch = label("Paint a map, raise two forces, and find out how the battle plays.", "muted", wrap=True)
        self._no_recent = label(
            "Files that you open or save will be listed here. You can also drop one on this window.", "muted", True
        )
        recent = column(label("Recent files", "title"), self._no_recent, self.recent)
        begin = column(
            column(label("Hexfront", "headline"), pitch),
            column(*self.buttons.values()),
            column(label("Play", "title"), *self.games.values()),
            recent,
            spacing=22,
        )
        begin.setFixedWidth(320)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(56, 44, 40, 24)
        layout.setSpacing(56)
        layout.addWidget(begin)
        layout.addWidget(
            column(
                self.game_list,
                label("Scenarios", "title"),
                self.folders,
                self.examples,
                row(self.briefing, tight(row(self.play, self.edit, self.pack)), spacing=12),
            ),
            1,
        )
        self._pictured.connect(self._take, Qt.ConnectionType.QueuedConnection)

    @property
    def _chosen(self) -> Path:
        return Path(self.examples.currentItem().data(_PATH))

    def _brief(self) -> None:
        item = self.examples.currentItem()
        chosen = bool(item and not item.isHidden())
        empty = "Open or drop a pack to install it here."
        self.briefing.setText((item.data(_BRIEFING) or "")[:900] if chosen else empty * (self._folder == _LIBRARY))
        self.pack.setVisible(chosen and self._chosen in self._packs)

    @property
    def _folder(self) -> str:
        return self.folders.tabText(self.folders.currentIndex()).lower()

    def _add(self, name: str, path: Path) -> QListWidgetItem:
        item = QListWidgetItem(icon("map-outline", "heading"), name, self.examples)
        item.setData(_PATH, str(path))
        item.setSizeHint(_PICTURE + QSize(12, 48))
        return item

    def _list_library(self) -> None:
        """Its scenarios follow the examples."""
        found = {pack.folder / one.file: pack for pack in library.installed() for one in pack.manifest.offerings}
        if found == self._packs:
            return
        for _ in self._packs:
            self.examples.takeItem(self.examples.count() - 1)
        self._packs = found
        for path, pack in found.items():
            offering = next(one for one in pack.manifest.offerings if one.file == path.name)
            item = self._add(caption(offering), path)
            item.setIcon(picture_icon(picture_of(installed_file(pack, offering.thumbnail))))
            item.setData(_BRIEFING, "\n".join(filter(None, [offering.briefing, offering.balance])))
            item.setData(_FOLDER, offering.ruleset)
            item.setToolTip(tip(f"From the pack “{pack.manifest.about.title}”."))

    def show_library(self, newest: Manifest) -> None:
        self._list_library()
        self.folders.setCurrentIndex(self.folders.count() - 1)
        if places := [place for place, pack in enumerate(self._packs.values()) if pack.manifest == newest]:
            self.examples.setCurrentRow(self.examples.count() - len(self._packs) + places[0])
        self._sift()

    def _sift(self) -> None:
        items = [self.examples.item(place) for place in range(self.examples.count())]
        for item in items:
            lent = Path(item.data(_PATH)) in self._packs
            item.setHidden(self._folder not in ("all", item.data(_FOLDER), _LIBRARY * lent))
        shown = [item for item in items if not item.isHidden()]
        if shown and self.examples.currentItem() not in shown:
            self.examples.setCurrentItem(shown[0])
        for made in self.play, self.edit:
            made.setEnabled(bool(shown))
        self._brief()

    def _offer_games(self) -> None:
        for id, made in self.games.items():
            made.setVisible(bool(self._commands.declared[id].enabled()))

    def showEvent(self, event: QShowEvent) -> None:
        self.game_list.refill()
        self.recent.clear()
        for path in recent_files():
            item = QListWidgetItem(icon("file-outline", "muted"), path.name, self.recent)
            item.setData(_PATH, str(path))
            item.setToolTip(tip(str(path)))
        self._no_recent.setVisible(not self.recent.count())
        for name, path in examples().items() if not self.examples.count() else ():
            self._unpictured.append(self._add(name, path))
        self._list_library()
        self._sift()
        self._draw_next()

    def _draw_next(self) -> None:
        """One at a time, and only while the page shows, so that opening a file is never kept waiting."""
        if self._unpictured and self.isVisible() and not self._drawing:
            item = self._unpictured.pop(0)
            self._drawing = True
            drawn = in_background(partial(_picture, Path(item.data(_PATH)), self.devicePixelRatioF()))
            drawn.add_done_callback(partial(self._pictured.emit, item))

    def _take(self, item: QListWidgetItem, future: "Future[tuple[Scenario, QImage]]") -> None:
        scenario, picture = future.result()
        item.setText(f"{scenario.about.title}\n{scenario.ruleset.capitalize()}  ·  {len(scenario.units)} units")
        item.setData(_BRIEFING, scenario.about.briefing)
        item.setData(_FOLDER, scenario.ruleset)
        item.setIcon(picture_icon(picture))
        self._drawing = False
        self._sift()
        self._draw_next()
