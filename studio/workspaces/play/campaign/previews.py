"""A thumbnail and a check of each of a campaign's scenarios, made on another thread."""

from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QImage

from engine.model.scenario import Scenario
from engine.play.campaign.checks import first_error
from engine.rules.registry import ruleset_named
from engine.templates.tilesets import Tilesets
from studio.render.patch import Style
from studio.render.thumbnails import thumbnail
from studio.widgets.background import BackgroundJob
from studio.workspaces.play.campaign.layout import CARD_WIDTH

_PICTURE_SIZE = QSize(CARD_WIDTH, 2 * CARD_WIDTH)
"""A card shows a band across the middle of the map, so the picture is to be as wide as the card."""


class Preview(NamedTuple):
    picture: QImage | None = None
    error: str = ""
    """Why the scenario cannot be played, if it cannot."""


def _make_preview(scenario: Scenario, style: Style, sharpness: float) -> tuple[Scenario, Preview]:
    # Checking adds empty tables to a scenario, which the journal may be writing out.
    own_copy = scenario.copy()
    picture = thumbnail(own_copy.board, style, _PICTURE_SIZE, sharpness, names=False)
    return scenario, Preview(picture, first_error(own_copy, ruleset_named))


class Previews(QObject):
    """A campaign replaces a scenario rather than change it, so each needs previewing only once."""

    arrived = Signal()

    def __init__(self, parent: QObject, tilesets: Tilesets, sharpness: float) -> None:
        super().__init__(parent)
        self._tilesets = tilesets
        self._sharpness = sharpness
        self._wanted: list[Scenario] = []
        self._made: dict[Scenario, Preview] = {}
        self._job = BackgroundJob(self)
        self._job.finished.connect(self._take)

    def of(self, scenario: Scenario) -> Preview:
        """A scenario's preview, which is blank until it has been made."""
        return self._made.get(scenario, Preview())

    def want(self, scenarios: Iterable[Scenario]) -> None:
        self._wanted = list(scenarios)
        if not self._job.is_busy:
            self._start_next()

    def stop(self) -> None:
        self._job.abandon()

    def _start_next(self) -> None:
        if scenario := next((scenario for scenario in self._wanted if scenario not in self._made), None):
            style = Style(self._tilesets.of(scenario.board))
            self._job.start(partial(_make_preview, scenario, style, self._sharpness))

    def _take(self, future: "Future[tuple[Scenario, Preview]]") -> None:
        scenario, preview = future.result()
        self._made[scenario] = preview
        self._start_next()
        self.arrived.emit()
