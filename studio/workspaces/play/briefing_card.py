"""The briefing: the situation, a side's orders, and how each side wins."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from engine.model.calendar import date_in_words
from engine.model.records import Side
from engine.model.words import counted
from engine.play.game import Game
from engine.play.staff import Staff
from engine.play.victory.briefing import changing_values, draw_terms, goal_sentences, own_rules, victory_terms
from studio.widgets.parts import button, column, configured, label, row
from studio.workspaces.play.briefing_reader import BriefingReader
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.goal_list import side_by_side, sides_in_order
from studio.workspaces.play.seating import Seating

_WIDTH = 740
_MOST_HEIGHT = 640
_FRAME_WIDTH = 60
_FRAME_HEIGHT = 140
"""What the title, the button and the margins take."""


def _bullets(lines: Iterable[str]) -> list[QWidget]:
    bullets = []
    for line in lines:
        dot = configured(label("•", "muted"), alignment=Qt.AlignmentFlag.AlignTop)
        dot.setFixedWidth(8)
        bullets.append(row(dot, label(line, wrap=True), spacing=4))
    return bullets


def _section(title: str, lines: list[str]) -> list[QWidget]:
    return [column(label(title, "strong", wrap=True), *_bullets(lines), spacing=3)] if lines else []


def _side_terms(staff: Staff, side: Side, is_own: bool, reader: str | None) -> QWidget:
    """A side's goals, and under them the victories that they earn."""
    title = f"Your goals ({side.title})" if is_own else f"Goals of {side.title}"
    parts = _section(title, goal_sentences(staff, side.id, reader))
    if staff.scenario.goals:
        parts += _section("How you win" if is_own else f"How {side.title} wins", victory_terms(staff, side.id, reader))
    return column(*parts, None, spacing=10)


def _setting(game: Game, staff: Staff) -> str:
    """When the battle is fought, for how long, and who begins."""
    scenario = game.scenario
    about = scenario.about
    length = counted(staff.length(), game.ruleset.turn_name.lower())
    if about.overtime:
        length += f", and up to {about.overtime} more"
    first = f"{scenario.sides[about.first].title} moves first" if about.first in scenario.sides else ""
    return "  ·  ".join(part for part in (date_in_words(scenario, game.ruleset.schema, 1), length, first) if part)


class BriefingCard(QFrame):
    """Lies over the map while the briefing is open. It holds only what the viewing seat may know."""

    def __init__(self, history: GameHistory, seating: Seating, briefing: BriefingReader) -> None:
        super().__init__()
        self._history = history
        self._seating = seating
        self._briefing = briefing
        self._written_for: tuple[object, ...] = ()
        self._body_height = 0
        self.setObjectName("card")
        self.title = label(role="title", wrap=True)
        self.setting = label(role="muted", wrap=True)
        self._body = QScrollArea(widgetResizable=True)
        self.done = button("Close the briefing", briefing.close, primary=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 14, 20, 14)
        for part in self.title, self.setting, self._body, row(None, self.done):
            layout.addWidget(part)
        layout.setStretchFactor(self._body, 1)
        # A click on the card must not reach the map under it.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(_WIDTH, min(self._body_height + _FRAME_HEIGHT, _MOST_HEIGHT))

    def hasHeightForWidth(self) -> bool:
        # Its wrapping title would have the layout go by the scroll area's guess instead of the hint.
        return False

    def follow(self) -> None:
        game = self._history.shown
        if game is None or not self._briefing.is_open:
            self.hide()
            return
        written_for = (game.scenario, self._seating.viewing_seat, self._seating.reader)
        if written_for != self._written_for:
            self._written_for = written_for
            self._write(game)
        self.show()

    def _write(self, game: Game) -> None:
        scenario = game.scenario
        staff = game.ruleset.staff(scenario)
        own = self._seating.viewing_side
        reader = self._seating.reader
        self.title.setText(scenario.about.title)
        self.setting.setText(_setting(game, staff))

        stories = [scenario.about.briefing, own.briefing if own else ""]
        parts: list[QWidget] = [label(story, wrap=True) for story in stories if story]
        sides = sides_in_order(scenario, own)
        parts.append(side_by_side(_side_terms(staff, side, side == own, reader) for side in sides))
        parts += _section("Other results", draw_terms(scenario, reader))
        parts += _section("Objectives", changing_values(staff))
        if own:
            # Triggers are left to surprise the player.
            constraints = own_rules(replace(scenario, triggers={}, variants={}), game.ruleset.schema, own.id)
            parts += _section("Known only to you", [str(rule) for rule in constraints])
        body = column(*parts, None, spacing=12)
        self._body.setWidget(body)
        self._body_height = body.heightForWidth(_WIDTH - _FRAME_WIDTH)
        self.updateGeometry()
