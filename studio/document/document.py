"""The open scenario. Every change passes through here, and every view listens here."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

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
"""The parts of a scenario that make up its map."""

_NEVER_SAVED = -1
"""No state of any history."""
_LEAST_OPENING_ZOOM = 0.45


def blank_scenario() -> Scenario:
    """What the editor holds when nothing is open."""
    return ruleset_named(DEFAULT_RULESET).new_scenario(Board.blank(Grid(30, 22)))


class GameSource(Protocol):
    """The part of the studio in which the open scenario is played."""

    def game_without_secrets(self) -> Game | None:
        """Its game, if that has begun and all of it may be shown."""


class Container(Protocol):
    """What the open scenario is part of, such as a campaign. It is saved and protected in the scenario's stead."""

    journal: Journal

    @property
    def title(self) -> str: ...

    @property
    def modified(self) -> bool:
        """Whether any of it is unsaved, the open scenario included."""

    def save(self, parent: QWidget) -> None:
        """Save all of it. Raises `Cancelled` or `BadInput`."""

    def let_go(self) -> None:
        """The scenario is being put away, and any work has been saved or given up."""


class Document(QObject):
    """The open scenario, with its undo history, its file, its problems and its picture."""

    changed = Signal(object)
    """Carries the `Change`. Opening another scenario changes everything."""
    history_changed = Signal()
    """The history or the file has moved on."""
    interrupted = Signal()
    """Any gesture under way must be abandoned now."""
    said = Signal(str)
    """A passing remark for the status bar."""
    problem_requested = Signal(object)
    """A `Problem` that the designer wants to be shown."""
    templates_reloaded = Signal()
    """The tilesets and templates have been read again."""
    shown = Signal(object, object)
    """A finished `Game` that the designer wants to watch, and the level that played each seat."""

    def __init__(self) -> None:
        super().__init__()
        self.tilesets = find_tilesets()
        self.camera = Camera()
        scenario = blank_scenario()
        self.terrain_cache = TerrainCache(scenario.board, Style(self.tilesets.of(scenario.board)))
        self.checker = Checker(self)
        self.file_lock = FileLock()
        self.journal = Journal(self, self.file_lock, self._unsaved_work)
        self.journal.failed.connect(self.said)
        self.history_changed.connect(self.journal.write_soon)
        self.game_source: GameSource | None = None
        self.container: Container | None = None
        self.open(scenario)

    def open(
        self,
        scenario: Scenario,
        path: Path | None = None,
        unsaved: bool = False,
        fingerprint: str = "",
        container: Container | None = None,
    ) -> None:
        """Put a scenario in the place of the open one. `fingerprint` is its file's, from before it was read.

        Raises `BadInput`, and changes nothing, if its ruleset is not installed.
        """
        ruleset_named(scenario.ruleset)
        self.interrupted.emit()
        self._set_container(container)
        self.scenario = scenario
        self.history = History(scenario)
        self.file_lock.take(path, fingerprint)
        self.journal.prepare(scenario)
        self._saved_state = _NEVER_SAVED if unsaved else self.history.state
        self.saved_at: datetime | None = None
        self.camera.grid = scenario.board.grid
        self._announce(Change(frozenset([EVERYTHING])))
        self.camera.fit(least=_LEAST_OPENING_ZOOM)
        self.history_changed.emit()

    def close(self) -> None:
        """Let go of the file and the journal, once the work has been saved or given up."""
        self._set_container(None)
        self.checker.stop()
        self.journal.close()
        self.file_lock.release()

    def _set_container(self, container: Container | None) -> None:
        if self.container and self.container is not container:
            self.container.let_go()
        self.container = container

    def flush_journal(self) -> None:
        """Make sure that any unsaved work would outlast a crash."""
        journal = self.container.journal if self.container else self.journal
        journal.flush()

    def played(self) -> Game | None:
        """The game in Play, if it has begun and has no secrets to keep."""
        return self.game_source.game_without_secrets() if self.game_source else None

    def _unsaved_work(self) -> Scenario | None:
        return self.scenario.copy() if self.modified and not self.container else None

    @property
    def path(self) -> Path | None:
        """The file that the scenario is saved back to, if it has one."""
        return self.file_lock.path

    @property
    def board(self) -> Board:
        return self.scenario.board

    @property
    def ruleset(self) -> Ruleset:
        return ruleset_named(self.scenario.ruleset)

    @property
    def modified(self) -> bool:
        if self.container:
            return self.container.modified
        return self.history.state != self._saved_state

    def mark_saved(self) -> None:
        self._saved_state = self.history.state
        self.saved_at = datetime.now()
        self.history_changed.emit()

    @cached_property
    def staff(self) -> Staff:
        return self.ruleset.staff(self.scenario)

    @cached_property
    def pieces(self) -> Pieces:
        """The counters and flags, as they are deployed."""
        return deployed(self.scenario, self.staff, self.ruleset.schema.facing)

    @cached_property
    def territory(self) -> Territory:
        return Territory(self.scenario, self.staff)

    def do(self, name: str, edit: Edit) -> None:
        """Apply an edit as one step. Formations that are named after their units keep up with it."""
        change = self.history.extend(edit)
        if change.touches("units", "formations"):
            # `self.staff` is from before the edit.
            staff = self.ruleset.staff(self.scenario)
            change |= self.history.extend(automatic_names(self.scenario, staff.formation_name))
        self._announce(change)
        self.finish(name)

    def extend(self, edit: Edit) -> None:
        """Apply part of a gesture."""
        self._announce(self.history.extend(edit))

    def finish(self, name: str) -> None:
        """End a gesture, and make it one named step."""
        self.history.finish(name)
        self.history_changed.emit()

    def cancel(self) -> None:
        """Take back the gesture under way."""
        self._announce(self.history.cancel())

    def undo(self) -> None:
        """Take back the last step or, in mid-gesture, the gesture alone."""
        self._move_in_history(self.history.undo)

    def redo(self) -> None:
        self._move_in_history(self.history.redo)

    def _move_in_history(self, move: Callable[[], Change]) -> None:
        change = move()
        self.interrupted.emit()
        self._announce(change)
        self.history_changed.emit()

    def go_to_step(self, steps_done: int) -> None:
        """Undo or redo until the history has some number of steps done."""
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

    def reload_templates(self) -> None:
        """Read the tilesets and every ruleset's templates again."""
        self.reload_tilesets()
        for name in installed():
            ruleset_named(name).reload_templates()
        self.templates_reloaded.emit()

    def _announce(self, change: Change) -> None:
        if not change:
            return
        self._drop_caches(change)
        self._redraw(change)
        self.checker.check_soon(self.scenario, is_another=EVERYTHING in change.parts)
        self.changed.emit(change)

    def _drop_caches(self, change: Change) -> None:
        """Forget whichever cached properties a change outdates."""
        self.__dict__.pop("staff", None)
        if not change.parts <= MAP_PARTS:
            self.__dict__.pop("pieces", None)
        if change.touches(WHOLE_BOARD, "painted", "markers", "countries", "sides", "settings"):
            self.__dict__.pop("territory", None)

    def _redraw(self, change: Change) -> None:
        """Redraw as little of the terrain as a change needs."""
        board = self.board
        terrain_cache = self.terrain_cache
        style = terrain_cache.style
        if change.touches(WHOLE_BOARD, "level", "survey"):
            style = replace(style, tileset=self.tilesets.of(board), top_level=top_level(board))
        if change.touches(WHOLE_BOARD):
            self.camera.grid = board.grid
            terrain_cache.show(board, style)
            self.camera.pan(0, 0)  # Brings the camera back within the new map.
        elif style != terrain_cache.style or change.touches("survey", "terrain_types"):
            terrain_cache.restyle(style)
        else:
            terrain_cache.repaint(change)
