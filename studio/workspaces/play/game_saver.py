"""Keeping a game on disk: by hand, automatically, and for the next player of a match by file."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple, Self

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.disk.reading import errors_from
from engine.formats.autosaves import Autosave, AutosaveWriter, Summary, autosave_at
from engine.formats.turn_files import turn_file_name
from engine.model.limits import BadInput, failure_in_words
from engine.play.game import Game, GameRecord, Move
from engine.play.sitting import Sitting
from studio.document.file_actions import FileActions
from studio.widgets.dialogs import file_to_save, folder_to_use, reporting_errors
from studio.workspaces.play.controller import PlayController

_GAME_FILES = "Games (*.game.json)"
WHERE_TO_SEND = "Where should the turns' files go?"


class MatchProgress(NamedTuple):
    """How far a match has got. The greater of two is the later."""

    moves: int
    bid_is_settled: bool

    @classmethod
    def of(cls, record: GameRecord) -> Self:
        return cls(len(record.moves), record.sitting.bid is None)


class _SavePoint(NamedTuple):
    """The game is saved automatically whenever any of this changes."""

    turns: int
    is_over: bool
    deciding_seat: str | None
    """Only under rules that hand over before every player's turn."""
    sent_at: MatchProgress | None


class GameSaver(QObject):
    """Follows the game in hand, saves it at each turn, and writes a turn file whenever it passes to another player."""

    failed = Signal(str)
    autosaved = Signal()
    sent_by_hand = Signal()
    """A turn file has been written because the player asked, and not because the game has moved on."""

    def __init__(self, parent: QWidget, controller: PlayController, file_actions: FileActions) -> None:
        super().__init__(parent)
        self._parent = parent
        self._controller = controller
        self._history = controller.history
        self._seating = controller.seating
        self._file_actions = file_actions
        self._thread = ThreadPoolExecutor(1)
        self._writer = AutosaveWriter()
        self._writes: dict[AutosaveWriter, Future[None]] = {}
        """The latest write for each game, since that of a game which has been put away may still be waiting."""
        self._moves_not_worth_saving: list[Move] | None = None
        self._saved_at: _SavePoint | None = None
        self._sent_at: MatchProgress | None = None
        self._is_new = False
        """Whether the game was begun at this screen, rather than opened from a file."""
        self.folder: Path | None = None
        """Where the files of a match by file are written."""
        self.written: Path | None = None
        """The turn file of the present position."""
        controller.changed.connect(self._follow)
        controller.leaving.connect(self._autosave)

    def begin(
        self, moves: list[Move], sitting: Sitting, autosave: Autosave | None, folder: Path | None, is_new: bool = False
    ) -> None:
        """Get ready for another game, once the last has been put away. With no automatic save yet, it gets its own."""
        self._writer = AutosaveWriter(autosave.path if autosave else None)
        self._is_new = is_new
        self.folder = folder
        self.written = None
        self._saved_at = None
        self._sent_at = None
        # A test in which nothing has happened, or a game that is just as its own file has it, is no work to lose.
        is_safe = not autosave and sitting.kind != "file" and (sitting.kind == "test" or bool(moves))
        self._moves_not_worth_saving = list(moves) if is_safe else None

    def note_sent(self, path: Path, record: GameRecord) -> None:
        """Note that the game which is about to start has been sent to its next player already."""
        self.written = path
        self._sent_at = MatchProgress.of(record)

    @property
    def awaits_reply(self) -> bool:
        """Whether the game has passed to a player at another computer."""
        game = self._history.game
        return game is not None and self._sent_at == self._progress(game)

    @property
    def saves_automatically(self) -> bool:
        # A match by file is always saved, since that is what the next file to arrive is checked against.
        return self._seating.sitting.autosave or self._seating.is_by_file

    def current_autosave(self) -> Autosave | None:
        return autosave_at(self._writer.path)

    def save_now(self) -> None:
        """Bring the automatic save of the game in hand up to date, and wait for it."""
        self._autosave()
        self.flush()

    def save_as(self) -> None:
        name = self._file_actions.suggested_name()
        path = file_to_save(self._parent, "Save the game", name, _GAME_FILES, ".game.json")
        self._file_actions.write(self._controller.record(), path)
        self._autosave()

    def flush(self) -> None:
        """Wait for every automatic save that has been begun."""
        wait(self._writes.values())
        self._writes.clear()

    def send_elsewhere(self) -> None:
        """Write the turn file again, in a folder that the later ones will go to as well."""
        with reporting_errors(self._parent):
            self.folder = folder_to_use(self._parent, WHERE_TO_SEND)
            self._send()
            self._autosave()
            self.sent_by_hand.emit()

    @property
    def may_send_first(self) -> bool:
        """Whether a match by file has just been begun, and the seat that opens it may yet be left to an opponent."""
        seating = self._seating
        is_unseated = seating.present is None and not seating.blanked and not seating.sitting.bid
        return self._is_new and seating.is_by_file and is_unseated and not self.awaits_reply

    def send_first(self) -> None:
        """Write the first turn file without taking a seat, for a player who has chosen to move second."""
        game = self._history.game
        assert game is not None
        with reporting_errors(self._parent):
            self._send()
            self._sent_at = self._progress(game)
            self._autosave()
            self.sent_by_hand.emit()

    def withhold(self) -> None:
        """Delete the file that has just been written for the next player, and go back into the turn."""
        if self.written and self._seating.may_go_back:
            with reporting_errors(self._parent), errors_from(self.written):
                self.written.unlink(missing_ok=True)
                self._history.go_back()

    def _progress(self, game: Game) -> MatchProgress:
        return MatchProgress(len(game.moves), self._seating.sitting.bid is None)

    def _follow(self) -> None:
        game = self._history.game
        if game is None or self._seating.blanked:
            return
        if not self.awaits_reply:
            self.written = None
            self._sent_at = None
            if self._is_due_to_send(game):
                self._sent_at = self._progress(game)
                with reporting_errors(self._parent):
                    self._send()
        deciding_seat = game.decision.seat if game.decision and game.ruleset.style.formal else None
        point = _SavePoint(len(game.checkpoints), game.decision is None, deciding_seat, self._sent_at)
        if point != self._saved_at:
            self._saved_at = point
            self._autosave()

    def _absent_humans(self) -> list[str]:
        return [seat for seat in self._seating.humans if seat != self._seating.present]

    def _is_due_to_send(self, game: Game) -> bool:
        """Whether another player has a bid to answer, a turn to play, or the end of the game to see."""
        seating = self._seating
        if not seating.is_by_file:
            return False
        if seating.proposing:
            return True
        if seating.present is None:
            return False
        if seating.awaited is not None:
            return True
        is_over = game.decision is None
        return is_over and any(seating.moves_watched(seat) < len(game.moves) for seat in self._absent_humans())

    def _send(self) -> None:
        record = self._controller.record()
        if self.folder is None:
            self.folder = folder_to_use(self._parent, WHERE_TO_SEND)
        recipient = self._seating.awaited or self._absent_humans()[0]
        path = self.folder / turn_file_name(record, recipient)
        self._file_actions.write(record, path)
        self.written = path

    def _autosave(self) -> None:
        game = self._history.game
        if game is None or game.moves == self._moves_not_worth_saving or not self.saves_automatically:
            return
        self._moves_not_worth_saving = None
        record = self._controller.record()
        if waiting := self._writes.get(self._writer):
            waiting.cancel()  # One that has not yet begun gives way to this.
        summary = Summary.of(record, self.folder, self.written)
        self._writes[self._writer] = self._thread.submit(self._write, self._writer, record, summary)

    def _write(self, writer: AutosaveWriter, record: GameRecord, summary: Summary) -> None:
        """Write an automatic save. This runs on the saver's thread."""
        try:
            writer.write(record, summary)
        except (BadInput, MemoryError) as failure:
            self.failed.emit(f"The game was not saved automatically. {failure_in_words(failure)}")
        else:
            self.autosaved.emit()
