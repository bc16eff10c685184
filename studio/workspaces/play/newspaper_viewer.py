"""Reading a game's newspaper: the latest edition, or any before it."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPicture, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from engine.play.events import Event
from engine.play.game import Game
from engine.play.newspaper import Newspaper
from studio.render.front_page import PAPER, WIDTH, compose, sketch_map
from studio.render.ink import with_opacity
from studio.widgets.parts import button, row, scrolling
from studio.widgets.theme import COLOURS
from studio.workspaces.play.animation import Animation
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.news_reader import NewsReader, editions
from studio.workspaces.play.scene import Scene
from studio.workspaces.play.seating import Seating

_SMALLEST_SCALE = 0.85
_LARGEST_SCALE = 1.5
_MARGIN = 10
_SKETCH_SHARPNESS = 1.25
"""The page is usually shown a little enlarged."""


class _Page(QWidget):
    """A front page on a desk. It is as large as fits, but is scrolled rather than made too small to read."""

    def __init__(self) -> None:
        super().__init__()
        self._picture = QPicture()
        self._height = 1.0

    def show_page(self, picture: QPicture, height: float) -> None:
        self._picture = picture
        self._height = height
        least_height = round(height * self._within_width(_SMALLEST_SCALE))
        self.setMinimumSize(QSize(1, least_height + 2 * _MARGIN))
        self.update()

    def _within_width(self, scale: float) -> float:
        """A scale, reduced if need be for the page to fit across, but not below a half."""
        room = max(self.width() - 2 * _MARGIN, WIDTH / 2)
        return min(scale, room / WIDTH)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_page(self._picture, self._height)

    def paintEvent(self, event: QPaintEvent) -> None:
        scale_to_fit = (self.height() - 2 * _MARGIN) / self._height
        scale = self._within_width(min(scale_to_fit, _LARGEST_SCALE))
        sheet = QRectF(0, 0, WIDTH, self._height)
        shadow = sheet.translated(4, 5)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), COLOURS["desk"])
            painter.translate((self.width() - WIDTH * scale) / 2, (self.height() - self._height * scale) / 2)
            painter.scale(scale, scale)
            painter.fillRect(shadow, with_opacity("#000000", 0.45))
            painter.fillRect(sheet, QColor(PAPER))
            self._picture.play(painter)


class NewspaperViewer(QWidget):
    """Takes the place of the map while an edition is unread, or has been asked for."""

    def __init__(
        self,
        history: GameHistory,
        seating: Seating,
        news: NewsReader,
        animation: Animation,
        scene: Scene,
        changed: Callable[[], None],
    ) -> None:
        super().__init__()
        self._history = history
        self._seating = seating
        self._news = news
        self._animation = animation
        self._scene = scene
        self._changed = changed
        self._asked_for: Event | None = None
        """The edition that the player has turned to himself, if any."""
        self._on_show: Event | None = None
        self.paper: Newspaper | None = None
        """The page that is on show, if any."""
        self._page = _Page()
        self.earlier = button("Earlier", lambda: self._turn(-1), "chevron-left")
        self.later = button("Later", lambda: self._turn(1), "chevron-right")
        self.delivered = QCheckBox("Bring me each new edition")
        self.delivered.setChecked(news.takes_paper)
        self.delivered.toggled.connect(self._subscribe)
        self.done = button("Put the paper down", self._put_down, primary=True)
        self.done.setShortcut(Qt.Key.Key_Return)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(scrolling(self._page), 1)
        layout.addWidget(row(self.earlier, self.later, self.delivered, None, self.done, margin=6))

    def toggle(self) -> None:
        """Open the latest edition, or put down the one that is open."""
        if self.paper:
            self._put_down()
        else:
            self._open(self._editions()[-1])

    def follow(self) -> None:
        game = self._history.shown
        unread = self._news.unread
        # Listing the editions goes through every event, so it is done only when one may be shown.
        printed = self._editions() if self._asked_for or unread else []
        if self._asked_for not in printed:
            self._asked_for = None
        edition = self._asked_for
        if edition is None and not self._animation.is_running:
            edition = unread
        if edition is None or game is None:
            self._on_show = None
            self.paper = None
            return
        self.earlier.setEnabled(edition != printed[0])
        self.later.setEnabled(edition != printed[-1])
        if edition != self._on_show:
            self._show_edition(game, edition)

    def _show_edition(self, game: Game, edition: Event) -> None:
        paper = game.ruleset.newspaper(edition.seen_by(self._seating.viewing_seat) or edition, game.scenario)
        self._on_show = edition
        self.paper = paper
        terrain = self._scene.terrain_cache
        sharpness = _SKETCH_SHARPNESS * self.devicePixelRatioF()
        sketch = sketch_map(paper, terrain.board, terrain.style, self._scene.territory, sharpness)
        self._page.show_page(*compose(paper, sketch))
        stories = [story for section in paper.sections for story in section.stories]
        self._page.setAccessibleDescription("\n".join(f"{story.headline}. {story.text}" for story in stories))

    def _editions(self) -> list[Event]:
        game = self._history.shown
        return editions(game) if game else []

    def _open(self, edition: Event) -> None:
        self._asked_for = edition
        self._changed()

    def _turn(self, step: int) -> None:
        if self._on_show:
            printed = self._editions()
            self._open(printed[printed.index(self._on_show) + step])

    def _put_down(self) -> None:
        self._asked_for = None
        self._news.put_paper_down()

    def _subscribe(self, wanted: bool) -> None:
        # The edition in hand stays open, though it may no longer count as unread.
        self._asked_for = self._on_show
        self._news.takes_paper = wanted
