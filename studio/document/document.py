"""The open scenario. Every change passes through here, and every view listens here."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine.edit.edits import EVERYTHING, WHOLE_BOARD, Change, Edit
from engine.edit.history import History
from engine.edit.names import automatic_names
from engine.grid.hexes import Grid
from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.model.terrain import LAYERS
from engine.play.game import Game
from engine.play.ruleset import Ruleset
from engine.play.staff import Staff
from engine.rules.registry import DEFAULT_RULESET, installed, ruleset_named
from engine.templates.tilesets import find_tilesets
from studio.document.checker import Checker
from studio.document.file_lock import FileLock
from studio.document.journal import Journal
from studio.render.patch import Style, top_level
from studio.render.pieces import Pieces, deployed
from studio.render.terrain_cache import TerrainCache
from studio.render.territory import Territory
from studio.widgets.camera import Camera

MAP_PARTS = frozenset([*LAYERS, "labels", "zones", "painted", "survey", "terrain_types"])


def blank_scenario() -> Scenario:
    """What the editor holds when nothing is open."""
    return ruleset_named(DEFAULT_RULESET).new_scenario(Board.blank(Grid(30, 22)))


class Document(QObject):
    changed = Signal(object)
    """Carries the `Change`. Opening another scenario changes everything."""
    stepped = Signal()
    """The history or the file has moved on."""
    interrupted = Signal()
    """Any gesture under way must be abandoned now."""
    said = Signal(str)
    """A passing remark for the status bar."""
    sought = Signal(object)
    """A `Problem` that the designer wants to be shown."""
    restocked = Signal()
    """The tilesets and templates have been read again."""
    shown = Signal(object, object)
    """A finished `Game` that he wants to watch, and the level that played each seat."""

    def __init__(self) -> None:
        super().__init__()
        self.tilesets = find_tilesets()
        self.camera = Camera()
        scenario = blank_scenario()
        self.terrain_cache = TerrainCache(scenario.board, Style(self.tilesets.of(scenario.board)))
        self.checker = Checker(self)
        self.claim = FileLock()
        self.journal = Journal(self, self.claim, lambda: self.scenario.copy() if self.modified else None)
        self.journal.failed.connect(self.said)
        self.stepped.connect(self.journal.touch)
        self.played: Callable[[], Game | None] = lambda: None
        """The game in Play, if it has begun and has no secrets to keep."""
        self.open(scenario)

    def open(self, scenario: Scenario, path: Path | None = None, unsaved: bool = False, seen: str = "") -> None:
        """Raises `BadInput`, and changes nothing, if its ruleset is not installed. `seen` is its file's fingerprint."""
        ruleset_named(scenario.ruleset)
        self.interrupted.emit()
        self.scenario = scenario
        self.history = History(scenario)
        self.claim.take(path, seen)
        self.journal.prepare(scenario)
        self._saved_state = -1 if unsaved else self.history.state
        self.saved_at: datetime | None = None
        self.camera.grid = scenario.board.grid
        self._announce(Change(frozenset([EVERYTHING])))
        self.camera.fit(least=0.45)
        self.stepped.emit()

    def close(self) -> None:
        """Its work has been saved or given up."""
        self.checker.stop()
        self.journal.close()
        self.claim.take(None)

    @property
    def path(self) -> Path | None:
        return self.claim.path

    @property
    def board(self) -> Board:
        return self.scenario.board

    @property
    def ruleset(self) -> Ruleset:
        return ruleset_named(self.scenario.ruleset)

    @property
    def modified(self) -> bool:
        return self.history.state != self._saved_state

    def mark_saved(self) -> None:
        self._saved_state = self.history.state
        self.saved_at = datetime.now()
        self.stepped.emit()

    @cached_property
    def staff(self) -> Staff:
        return self.ruleset.staff(self.scenario)

    @cached_property
    def pieces(self) -> Pieces:
        return deployed(self.scenario, self.staff, self.ruleset.schema.facing)

    @cached_property
    def territory(self) -> Territory:
        return Territory(self.scenario, self.staff)

    def do(self, name: str, edit: Edit) -> None:
        """Apply an edit as one step. Formations that are named after their units keep up with it."""
        change = self.history.extend(edit)
        if change.touches("units", "formations"):
            change |= self.history.extend(
                automatic_names(self.scenario, self.ruleset.staff(self.scenario).formation_name)
            )
        self._announce(change)
        self.finish(name)

    def extend(self, edit: Edit) -> None:
        """Apply part of a gesture."""
        self._announce(self.history.extend(edit))

    def finish(self, name: str) -> None:
        self.history.finish(name)
        self.stepped.emit()

    def cancel(self) -> None:
        self._announce(self.history.cancel())

    def undo(self) -> None:
        """In mid-gesture, this takes back the gesture alone."""
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def _travel(self, move: Callable[[], Change]) -> None:
        change = move()
        self.interrupted.emit()
        self._announce(change)
        self.stepped.emit()

    def go_to_step(self, steps_done: int) -> None:
        self.interrupted.emit()
        while len(self.history.done) > steps_done:
            self.undo()
        while len(self.history.done) < steps_done and self.history.undone:
            self.redo()

    def restyle(self, **changes: object) -> None:
        """Change how the map is shown, which is no edit."""
        style = replace(self.terrain_cache.style, **changes)  # type: ignore[arg-type]
        if style != self.terrain_cache.style:
            self.terrain_cache.restyle(style)

    def reload_tilesets(self) -> None:
        self.tilesets = find_tilesets()
        self._announce(Change(frozenset(["survey"])))

    def restock(self) -> None:
        self.reload_tilesets()
        for name in installed():
            ruleset_named(name).reload_templates()
        self.restocked.emit()

    def _announce(self, change: Change) -> None:
        if not change:
            return
        self.__dict__.pop("staff", None)
        if not change.parts <= MAP_PARTS:
            self.__dict__.pop("pieces", None)
        if change.touches(WHOLE_BOARD, "painted", "markers", "countries", "sides", "settings"):
            self.__dict__.pop("territory", None)
        board = self.board
        terrain_cache = self.terrain_cache
        style = self.terrain_cache.style
        if change.touches(WHOLE_BOARD, "level", "survey"):
            style = replace(style, tileset=self.tilesets.of(board), top_level=top_level(board))
        if change.touches(WHOLE_BOARD):
            self.camera.grid = board.grid
            terrain_cache.show(board, style)
            self.camera.pan(0, 0)
        elif style != terrain_cache.style or change.touches("survey", "terrain_types"):
            terrain_cache.restyle(style)
        else:
            terrain_cache.repaint(change)
        self.checker.check_soon(self.scenario, another=EVERYTHING in change.parts)
        self.changed.emit(change)
