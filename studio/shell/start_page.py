"""What the studio shows first: ways to begin, the examples, and recent files."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QImage, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QWidget

from engine.examples import examples
from engine.formats import files
from engine.model.scenario import Scenario
from engine.templates.tilesets import find_tilesets
from studio.document.filing import recent_files
from studio.render.patch import Style
from studio.render.thumbnails import thumbnail
from studio.widgets.commands import Commands
from studio.widgets.dialogs import in_background
from studio.widgets.parts import button, column, configured, label, picture_icon, tip
from studio.widgets.theme import icon

_PICTURE = QSize(300, 220)
_PATH = Qt.ItemDataRole.UserRole


@lru_cache(maxsize=32)
def _picture(example: Path, sharpness: float) -> tuple[Scenario, QImage]:
    scenario = files.load_as(Scenario, example)
    return scenario, thumbnail(scenario.board, Style(find_tilesets().of(scenario.board)), _PICTURE, sharpness)


class StartPage(QWidget):
    _pictured = Signal(object, object)

    def __init__(self, commands: Commands, open_path: Callable[[Path], None]) -> None:
        super().__init__()
        self.examples = configured(
            QListWidget(), viewMode=QListWidget.ViewMode.IconMode, iconSize=_PICTURE, spacing=8, wordWrap=True
        )
        self.examples.setMovement(QListWidget.Movement.Static)
        self.examples.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.recent = QListWidget()
        for shelf in self.examples, self.recent:
            shelf.setCursor(Qt.CursorShape.PointingHandCursor)
            shelf.itemClicked.connect(lambda item: open_path(Path(item.data(_PATH))))
        self.buttons = {
            "new": button("New scenario…", partial(commands.run, "new"), "file-outline", primary=True),
            "random_scenario": button("Generate a battle…", partial(commands.run, "random_scenario"), "dice-5-outline"),
            "open": button("Open or import…", partial(commands.run, "open"), "folder-open-outline"),
        }
        self._commands = commands
        self.games = {
            id: button(title, partial(commands.run, id), icon_name)
            for id, title, icon_name in (
                ("new_game", "New game…", "sword-cross"),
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
        layout.addWidget(column(label("Examples", "title"), self.examples), 1)
        self._pictured.connect(self._take, Qt.ConnectionType.QueuedConnection)

    def showEvent(self, event: QShowEvent) -> None:
        for id, made in self.games.items():
            made.setVisible(bool(self._commands.declared[id].enabled()))
        self.recent.clear()
        for path in recent_files():
            item = QListWidgetItem(icon("file-outline", "muted"), path.name, self.recent)
            item.setData(_PATH, str(path))
            item.setToolTip(tip(str(path)))
        self._no_recent.setVisible(not self.recent.count())
        for name, path in examples().items() if not self.examples.count() else ():
            item = QListWidgetItem(icon("map-outline", "heading"), name, self.examples)
            item.setData(_PATH, str(path))
            item.setSizeHint(_PICTURE + QSize(12, 48))
            in_background(partial(_picture, path, self.devicePixelRatioF())).add_done_callback(
                partial(self._pictured.emit, item)
            )

    def _take(self, item: QListWidgetItem, future: "Future[tuple[Scenario, QImage]]") -> None:
        scenario, picture = future.result()
        item.setText(f"{scenario.about.title}\n{scenario.ruleset.capitalize()}  ·  {len(scenario.units)} units")
        item.setToolTip(tip(scenario.about.briefing))
        item.setIcon(picture_icon(picture))
