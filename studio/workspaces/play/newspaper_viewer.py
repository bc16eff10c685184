"""Reading a game's newspaper: the latest edition, or any before it."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPicture, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from engine.play.events import Event
from engine.play.newspaper import Newspaper
from studio.render.front_page import PAPER, WIDTH, compose, sketch_map
from studio.render.ink import tint
from studio.widgets.parts import button, row, scrolling
from studio.widgets.theme import COLOURS
from studio.workspaces.play.scene import Scene
from studio.workspaces.play.table import Table

_SMALLEST = 0.85
_LARGEST = 1.5
_DESK = 10


class _Sheet(QWidget):
    """The page is as large as fits, but is scrolled rather than made too small to read."""

    def __init__(self) -> None:
        super().__init__()
        self._picture = QPicture()
        self._height = 1.0

    def show_page(self, picture: QPicture, height: float) -> None:
        self._picture = picture
        self._height = height
        self.setMinimumSize(QSize(1, round(height * self._narrowed(_SMALLEST)) + 2 * _DESK))
        self.update()

    def _narrowed(self, scale: float) -> float:
        return min(scale, max(self.width() - 2 * _DESK, WIDTH / 2) / WIDTH)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_page(self._picture, self._height)

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = self._narrowed(min((self.height() - 2 * _DESK) / self._height, _LARGEST))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), COLOURS["desk"])
            painter.translate((self.width() - WIDTH * scale) / 2, (self.height() - self._height * scale) / 2)
            painter.scale(scale, scale)
            painter.fillRect(QRectF(4, 5, WIDTH, self._height), tint("#000000", 0.45))
            painter.fillRect(QRectF(0, 0, WIDTH, self._height), QColor(PAPER))
            self._picture.play(painter)


class NewspaperViewer(QWidget):
    def __init__(self, table: Table, scene: Scene, changed: Callable[[], None]) -> None:
        super().__init__()
        self._table = table
        self._scene = scene
        self._changed = changed
        self._sheet = _Sheet()
        self._chosen: Event | None = None
        self._edition: Event | None = None
        self.paper: Newspaper | None = None
        """What is on show, if anything."""
        self.earlier = button("Earlier", lambda: self._leaf(-1), "chevron-left")
        self.later = button("Later", lambda: self._leaf(1), "chevron-right")
        self.delivered = QCheckBox("Bring me each new edition")
        self.delivered.setChecked(table.takes_paper)
        self.delivered.toggled.connect(self._subscribe)
        self.done = button("Put the paper down", self.put_down, primary=True)
        self.done.setShortcut(Qt.Key.Key_Return)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(scrolling(self._sheet), 1)
        layout.addWidget(row(self.earlier, self.later, self.delivered, None, self.done, margin=6))

    def _subscribe(self, wanted: bool) -> None:
        self._chosen = self._edition
        self._table.takes_paper = wanted

    def editions(self) -> list[Event]:
        return [event for event in self._table.shown.events if event.kind == "news"] if self._table.shown else []

    def open(self, edition: Event | None = None) -> None:
        """By default the latest."""
        self._chosen = edition or self.editions()[-1]
        self._changed()

    def _leaf(self, step: int) -> None:
        editions = self.editions()
        self.open(editions[editions.index(self._edition) + step] if self._edition else None)

    def put_down(self) -> None:
        self._chosen = None
        self._table.put_paper_down()

    def follow(self) -> None:
        table = self._table
        game = self._table.shown
        editions = self.editions() if self._chosen or table.unread else []
        self._chosen = self._chosen if self._chosen in editions else None
        edition = self._chosen or (None if table.animation.beats else table.unread)
        if edition is None or game is None:
            self._edition = self.paper = None
            return
        self.earlier.setEnabled(edition != editions[0])
        self.later.setEnabled(edition != editions[-1])
        if edition != self._edition:
            self._edition = edition
            terrain_cache = self._scene.terrain_cache
            self.paper = paper = game.ruleset.newspaper(edition.seen_by(table.viewing_seat) or edition, game.scenario)
            sketch = sketch_map(
                paper, terrain_cache.board, terrain_cache.style, self._scene.territory, 1.25 * self.devicePixelRatioF()
            )
            self._sheet.show_page(*compose(paper, sketch))
            stories = (story for section in paper.sections for story in section.stories)
            self._sheet.setAccessibleDescription("\n".join(f"{story.headline}. {story.text}" for story in stories))
