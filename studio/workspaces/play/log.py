"""The game in words, as one seat knows it. A line opens its arithmetic and shows its place."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QSplitter

from engine.grid.hexes import Hex
from engine.play.events import Event
from engine.play.game import Game
from engine.play.group_orders import subject
from studio.widgets.parts import FactSheet, column, configured, named, row, scrolling
from studio.widgets.theme import COLOURS
from studio.workspaces.play.table import Table

_INVITATION = [("", "Click a line to see where it happened, and its arithmetic.")]


class _Entry(NamedTuple):
    moves: int
    """How many the game had once this had happened."""
    event: Event | None
    reason: str


class Log(QSplitter):
    def __init__(self, table: Table, reveal: Callable[[Hex], None]) -> None:
        super().__init__()
        self._table = table
        self._reveal = reveal
        self.lines = configured(named(QListWidget(), "Log"), uniformItemSizes=True)
        self.details = FactSheet()
        self.every_order = QCheckBox("List every order of the computer's")
        self._entries: list[_Entry] = []
        self._of: tuple[object, ...] = ()
        self._told = -1
        self.addWidget(self.lines)
        self.addWidget(
            column(scrolling(column(self.details, None, margin=6)), row(self.every_order, margin=4), spacing=0)
        )
        self.setSizes([550, 450])
        self.lines.currentRowChanged.connect(self._open)
        self.every_order.toggled.connect(self.follow)

    def follow(self) -> None:
        game = self._table.shown if self._table.view else None
        viewing_seat = self._table.viewing_seat
        if self._of != (of := (game and game.scenario, viewing_seat, self.every_order.isChecked())):
            self._of = of
            self._told = -1
            self._entries = []
            self.lines.clear()
            self.details.show_facts(_INVITATION if game else [])
        if game is None or self._told == len(game.moves):
            return
        self.lines.setCurrentRow(-1)
        while self._entries and self._entries[-1].moves > len(game.moves):
            self._entries.pop()
            self.lines.takeItem(len(self._entries))
        for moves in range(self._told + 1, len(game.moves) + 1):
            self._tell(game, viewing_seat, moves)
        self._told = len(game.moves)
        self.lines.scrollToBottom()

    def _tell(self, game: Game, viewing_seat: str | None, moves: int) -> None:
        """The events of one move, or for 0 those before the first."""
        opening = game.checkpoints[0].events if game.checkpoints and not game.checkpoints[0].moves else 0
        ends = [game.moves[one - 1].events if one else opening for one in (max(moves - 1, 0), moves)]
        move = game.moves[moves - 1] if moves else None
        reason = move.order.reason if move and viewing_seat in (None, move.seat) else ""
        seen = [
            known for event in game.events[ends[0] * bool(moves) : ends[1]] if (known := event.seen_by(viewing_seat))
        ]
        field = subject(type(move.order)) if move else None
        if move and reason and self.every_order.isChecked():
            unit = game.scenario.units.get(getattr(move.order, field)) if field else None
            self._add(
                _Entry(moves, None, reason), f"{(unit or game.scenario.seats[move.seat]).title}: {reason}", "muted"
            )
        for place, event in enumerate(seen):
            colour = (
                "error" if event.facts.get("kills") else "accent" if event.kind in ("turn", "end", "message") else ""
            )
            entry = _Entry(moves, event, reason if field or not place else "")
            self._add(entry, game.ruleset.narrate(event, game.scenario), colour)

    def _add(self, entry: _Entry, text: str, colour: str) -> None:
        self._entries.append(entry)
        item = QListWidgetItem(text, self.lines)
        if colour:
            item.setForeground(COLOURS[colour])

    def open_combat(self, since: int) -> None:
        """Show the arithmetic and losses of the latest combat after some moves, if there has been one."""
        for entry in reversed(self._entries):
            if entry.moves > since and entry.event and entry.event.kind == "combat" and (game := self._table.shown):
                self.details.show_facts(game.ruleset.explain(entry.event, game.scenario))
                return

    def _open(self, line: int) -> None:
        game = self._table.shown
        if game is None or not 0 <= line < len(self._entries):
            return
        _, event, reason = self._entries[line]
        facts = [("The order's reason", reason)] * bool(reason)
        if event:
            facts += game.ruleset.explain(event, game.scenario)
            self._table.animation.mark([event])
            if at := event.facts.get("at") or event.facts.get("path", [None])[-1]:
                self._reveal(Hex(*at))
        self.details.show_facts(facts or [("", "No dice were rolled for this, or none that you could see.")])
