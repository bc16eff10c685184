"""The game in words, as one seat knows it. A line opens its arithmetic and shows its place."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QSplitter

from engine.grid.hexes import Hex
from engine.model.calendar import date_in_words
from engine.play.events import Event
from engine.play.game import Game
from engine.play.group_orders import subject
from engine.play.views import Facts
from studio.widgets.parts import FactSheet, column, configured, named, row, scrolling
from studio.widgets.theme import COLOURS
from studio.workspaces.play.animation import Animation, place_of
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.seating import Seating

_INVITATION = [("", "Click a line to see where it happened, and its arithmetic.")]
_NO_DETAILS = [("", "No dice were rolled for this, or none that you could see.")]
_HIGHLIGHTED_KINDS = ("turn", "end", "message", "goal", "chosen")


class _Entry(NamedTuple):
    """What a line of the log stands for."""

    moves: int
    """How many the game had once this had happened."""
    event: Event | None
    """None for a line that only gives the reason for an order."""
    reason: str


def _events_of_move(game: Game, number: int) -> list[Event]:
    """The events of one move, counted from 1, or for 0 those before the first."""
    opening = 0
    if game.checkpoints and game.checkpoints[0].moves == 0:
        opening = game.checkpoints[0].events
    if number == 0:
        return game.events[:opening]
    start = opening if number == 1 else game.moves[number - 2].events
    return game.events[start : game.moves[number - 1].events]


def _in_words(game: Game, event: Event) -> str:
    """An event as a line of the log. A new turn has its date, if the scenario has a calendar."""
    words = game.ruleset.narrate(event, game.scenario)
    if event.kind != "turn":
        return words
    scenario = game.scenario
    schema = game.ruleset.schema
    # Some rules give the date themselves, without its year. With no calendar it is empty, and so is in any words.
    if date_in_words(scenario, schema, event.turn, year=False) in words:
        return words
    return f"{date_in_words(scenario, schema, event.turn)}. {words}"


class Log(QSplitter):
    """The list of all that has happened up to the moment on show, beside the details of one line."""

    def __init__(
        self, history: GameHistory, seating: Seating, animation: Animation, reveal: Callable[[Hex], None]
    ) -> None:
        super().__init__()
        self._history = history
        self._seating = seating
        self._animation = animation
        self._reveal = reveal
        self._entries: list[_Entry] = []
        self._listed_for: tuple[object, ...] = ()
        """The scenario, the viewer and the kind of listing. If any changes, the log is written afresh."""
        self._last_move_listed = -1
        self.lines = configured(named(QListWidget(), "Log"), uniformItemSizes=True)
        self.lines.currentRowChanged.connect(self._open_line)
        self.details = FactSheet()
        self.every_order = QCheckBox("List every order of the computer's")
        self.every_order.toggled.connect(self.follow)
        details = scrolling(column(self.details, None, margin=6))
        self.addWidget(self.lines)
        self.addWidget(column(details, row(self.every_order, margin=4), spacing=0))
        self.setSizes([550, 450])

    def follow(self) -> None:
        """Add or remove lines, to match the moment on show."""
        game = self._history.shown if self._seating.view else None
        listed_for = (game.scenario if game else None, self._seating.viewing_seat, self.every_order.isChecked())
        self.every_order.setVisible(not self._seating.has_secrets)  # In a match, its reasons are its secret.
        if listed_for != self._listed_for:
            self._listed_for = listed_for
            self._last_move_listed = -1
            self._entries = []
            self.lines.clear()
            self.details.show_facts(_INVITATION if game else [])
        if game is None or self._last_move_listed == len(game.moves):
            return
        self.lines.setCurrentRow(-1)
        while self._entries and self._entries[-1].moves > len(game.moves):
            self._entries.pop()
            self.lines.takeItem(len(self._entries))
        for number in range(self._last_move_listed + 1, len(game.moves) + 1):
            self._list_move(game, number)
        self._last_move_listed = len(game.moves)
        self.lines.scrollToBottom()

    def _list_move(self, game: Game, number: int) -> None:
        """Add the lines for one move, counted from 1, or for 0 those before the first."""
        move = game.moves[number - 1] if number else None
        reason = ""
        unit_field = None
        if move and not move.is_plan and self._seating.viewing_seat in (None, move.seat):
            reason = move.order.reason
            unit_field = subject(type(move.order))
        if move and reason and self.every_order.isChecked():
            unit = game.scenario.units.get(getattr(move.order, unit_field)) if unit_field else None
            actor = unit or game.scenario.seats[move.seat]
            self._add_line(_Entry(number, None, reason), f"{actor.title}: {reason}", "muted")
        for place, event in enumerate(self._seating.seen(_events_of_move(game, number))):
            # An order to no unit, such as ending the turn, is the reason only for the first thing that follows.
            entry = _Entry(number, event, reason if unit_field or place == 0 else "")
            self._add_line(entry, _in_words(game, event), self._colour_of(game, event))

    def _colour_of(self, game: Game, event: Event) -> str:
        """The name of one of the theme's colours, or empty for plain text."""
        if game.ruleset.depict(event).kills:
            return "error"
        return "accent" if event.kind in _HIGHLIGHTED_KINDS else ""

    def _add_line(self, entry: _Entry, text: str, colour: str) -> None:
        self._entries.append(entry)
        item = QListWidgetItem(text, self.lines)
        if colour:
            item.setForeground(COLOURS[colour])

    def open_combat(self, after_moves: int) -> None:
        """Show the arithmetic and losses of the latest combat after some number of moves, if there has been one."""
        game = self._history.shown
        if game is None:
            return
        for entry in reversed(self._entries):
            if entry.moves <= after_moves:
                return
            if entry.event and game.ruleset.depict(entry.event).style == "combat":
                self.details.show_facts(game.ruleset.explain(entry.event, game.scenario))
                return

    def _open_line(self, line: int) -> None:
        game = self._history.shown
        if game is None or not 0 <= line < len(self._entries):
            return
        entry = self._entries[line]
        facts: Facts = []
        if entry.reason:
            facts.append(("The order's reason", entry.reason))
        if entry.event:
            facts += game.ruleset.explain(entry.event, game.scenario)
            depiction = game.ruleset.depict(entry.event)
            self._animation.mark([depiction])
            if at := place_of(depiction):
                self._reveal(at)
        self.details.show_facts(facts or _NO_DETAILS)
