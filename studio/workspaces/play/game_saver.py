"""Keeping a game on disk: by hand, automatically, and for the next player of a match by file."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.disk.reading import errors_from
from engine.formats.autosaves import Autosave, AutosaveWriter, Summary, autosave_at
from engine.formats.turn_files import turn_file_name
from engine.model.limits import BadInput, failure_in_words
from engine.play.game import GameRecord, Move
from engine.play.sitting import Sitting
from studio.document.file_actions import FileActions
from studio.widgets.dialogs import file_to_save, folder_to_use, reporting
from studio.workspaces.play.table import Table

GAMES = "Games (*.game.json)"
WHERE_TO_SEND = "Where should the turns' files go?"


class GameSaver(QObject):
    failed = Signal(str)
    saved = Signal()
    """An automatic save has been written."""

    def __init__(self, parent: QWidget, table: Table, file_actions: FileActions) -> None:
        super().__init__(parent)
        self._parent = parent
        self._table = table
        self._file_actions = file_actions
        self._thread = ThreadPoolExecutor(1)
        self._writing: dict[AutosaveWriter, Future[None]] = {}
        self._writer = AutosaveWriter()
        self._not_worth_saving: list[Move] | None = None
        self._saved_moment: tuple[object, ...] = ()
        self._sent_moment: tuple[object, ...] = ()
        self.folder: Path | None = None
        """Where the files of a match by file are written."""
        self.written: Path | None = None
        """The turn file of the present position."""
        table.moved.connect(self._follow)
        table.leaving.connect(self._autosave)

    def take_up(self, moves: list[Move], sitting: Sitting, autosave: Autosave | None, folder: Path | None) -> None:
        """Get ready for another game, once the last has been put away. With no automatic save yet, it gets its own."""
        self._writer = AutosaveWriter(autosave.path if autosave else None)
        self.folder = folder
        self.written = None
        self._saved_moment = self._sent_moment = ()
        # A test in which nothing has happened, or a game that is just as its own file has it, is no work to lose.
        is_safe = not autosave and sitting.kind != "file" and (sitting.kind == "test" or bool(moves))
        self._not_worth_saving = list(moves) if is_safe else None

    def note_sent(self, path: Path, record: GameRecord) -> None:
        """The game that is about to start has been sent to its next player already."""
        self.written = path
        self._sent_moment = len(record.moves), record.sitting.bid is None

    @property
    def awaits_reply(self) -> bool:
        """Whether the game has passed to a player at another computer."""
        return self._table.game is not None and self._sent_moment == self._moment()

    def current_autosave(self) -> Autosave | None:
        return autosave_at(self._writer.path)

    def save_now(self) -> None:
        """Bring the automatic save of the game in hand up to date, and wait for it."""
        self._autosave()
        self.flush()

    def save_as(self) -> None:
        path = file_to_save(self._parent, "Save the game", self._file_actions.suggested_name(), GAMES, ".game.json")
        self._file_actions.write(self._table.record(), path)
        self._autosave()

    def flush(self) -> None:
        wait(self._writing.values())
        self._writing.clear()

    def _moment(self) -> tuple[object, ...]:
        assert self._table.game is not None
        return len(self._table.game.moves), self._table.sitting.bid is None

    def _follow(self) -> None:
        table = self._table
        game = self._table.game
        if game is None or table.blanked:
            return
        if not self.awaits_reply:
            self.written = None
            self._sent_moment = ()
            if self._is_due_to_send():
                self._sent_moment = self._moment()
                with reporting(self._parent):
                    self._send()
        deciding = game.decision.seat if game.decision and game.ruleset.style.formal else None
        moment = len(game.checkpoints), game.decision is None, deciding, self._sent_moment
        if moment != self._saved_moment:
            self._saved_moment = moment
            self._autosave()

    def _others(self) -> list[str]:
        return [seat for seat in self._table.humans if seat != self._table.present]

    def _is_due_to_send(self) -> bool:
        table = self._table
        game = self._table.game
        if game is None or table.sitting.kind != "file":
            return False
        unseen_ending = game.decision is None and any(
            table.sitting.watched.get(seat, 0) < len(game.moves) for seat in self._others()
        )
        return table.proposing or (table.present is not None and (table.awaited is not None or unseen_ending))

    def _send(self) -> None:
        record = self._table.record()
        self.folder = self.folder or folder_to_use(self._parent, WHERE_TO_SEND)
        path = self.folder / turn_file_name(record, self._table.awaited or self._others()[0])
        self._file_actions.write(record, path)
        self.written = path

    def send_elsewhere(self) -> None:
        """Write the turn file again, in a folder that the later ones will go to as well."""
        with reporting(self._parent):
            self.folder = folder_to_use(self._parent, WHERE_TO_SEND)
            self._send()
            self._autosave()
            self._table.moved.emit()

    def withhold(self) -> None:
        """Delete the file that has just been written for the next player, and go back into the turn."""
        with reporting(self._parent), errors_from(self.written or Path()):
            if self.written and self._table.can_go_back:
                self.written.unlink(missing_ok=True)
                self._table.go_back()

    def _autosave(self) -> None:
        """A match by file is always saved, since that is what the next file to arrive is checked against."""
        table = self._table
        game = self._table.game
        if game is None or game.moves == self._not_worth_saving:
            return
        if not table.sitting.autosave and table.sitting.kind != "file":
            return
        self._not_worth_saving = None
        record = table.record()
        if waiting := self._writing.get(self._writer):
            waiting.cancel()  # One that has not yet begun gives way to this.
        summary = Summary.of(record, self.folder, self.written)
        self._writing[self._writer] = self._thread.submit(self._write, self._writer, record, summary)

    def _write(self, writer: AutosaveWriter, record: GameRecord, summary: Summary) -> None:
        try:
            writer.write(record, summary)
        except (BadInput, MemoryError) as failure:
            self.failed.emit(f"The game was not saved automatically. {failure_in_words(failure)}")
        else:
            self.saved.emit()
