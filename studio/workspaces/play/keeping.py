"""Keeping a game on disk: by hand, automatically, and for the next player of a match by file."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.disk.folders import user_folder
from engine.disk.names import file_name
from engine.disk.reading import blaming
from engine.formats import files
from engine.model.limits import BadInput
from engine.play.game import GameRecord
from engine.play.sitting import Kind
from studio.document.filing import Filing
from studio.widgets.dialogs import ask, file_to_save, preferences, reporting
from studio.workspaces.play.table import Table

GAMES = "Games (*.game.json)"


def autosave_path(kind: Kind) -> Path:
    """Test games, matches and matches by file each have their own, so that a test never costs a campaign."""
    return user_folder() / "autosaves" / f"{kind}.game.json"


def saved_campaign() -> str:
    """`next` if the last match awaits its campaign's next battle, `running` if it is in one, and otherwise empty."""
    return str(preferences().value("campaign", "")) if autosave_path("match").exists() else ""


def _campaign_state(record: GameRecord) -> str:
    if record.campaign and record.outcome:
        return "" if record.campaign.after(record.scenario, record.outcome).verdict else "next"
    return "running" if record.campaign and (record.campaign.battles or record.campaign.plan) else ""


class Keeper(QObject):
    failed = Signal(str)

    def __init__(self, parent: QWidget, table: Table, filing: Filing) -> None:
        super().__init__(parent)
        self._parent, self._table, self._filing = parent, table, filing
        self._writer = ThreadPoolExecutor(1)
        self._writing: dict[Kind, Future[None]] = {}
        self._kept: tuple[object, ...] = ()
        self._sent: tuple[object, ...] = ()
        self.folder = Path()
        """Where the files of a match by file are written."""
        self.written: Path | None = None
        table.moved.connect(self._follow)
        table.leaving.connect(self._autosave)

    def save_as(self) -> None:
        path = file_to_save(self._parent, "Save the game", self._filing.suggested_name(), GAMES, ".game.json")
        self._filing.write(self._table.record(), path)

    def confirm_replacing(self, kind: Kind) -> None:
        if kind == "match" and saved_campaign():
            question = "This will replace the automatic save of the campaign that is under way."
            ask(self._parent, "Leave the campaign?", question, "Replace it")

    def flush(self) -> None:
        wait(self._writing.values())

    def _follow(self) -> None:
        table, game = self._table, self._table.game
        if game is None or table.blanked:
            return
        if self._kept != (
            kept := (
                game.scenario,
                len(game.checkpoints),
                game.decision is None,
                game.ruleset.formal and game.decision and game.decision.seat,
            )
        ):
            self._kept = kept
            self._autosave()
        others = [seat for seat in table.humans if seat != table.present]
        unseen_ending = game.decision is None and any(
            table.sitting.watched.get(seat, 0) < len(game.moves) for seat in others
        )
        due = table.proposing or (table.present is not None and (table.awaited or unseen_ending))
        if table.sitting.kind != "file" or not due:
            self.written = None
        elif self._sent != (sent := (game.scenario, len(game.moves))):
            self._sent = sent
            with reporting(self._parent):
                self._send(table.awaited or others[0])

    def _send(self, seat: str) -> None:
        record = self._table.record()
        turn, name = max((event.turn for event in record.events), default=0), record.scenario.seats[seat].title
        part = "bid" if record.sitting.bid else f"turn {turn} move {len(record.moves)} for {name}"
        stem = file_name(f"{record.sitting.stem or record.scenario.about.title} {part}")
        self._filing.write(record, self.folder / f"{stem}.game.json")
        self.written = self.folder / f"{stem}.game.json"

    def withhold(self) -> None:
        """Delete the file that has just been written for the next player, and go back into the turn."""
        with reporting(self._parent), blaming(self.written or Path()):
            if self.written and self._table.can_go_back:
                self.written.unlink(missing_ok=True)
                self._sent = ()
                self._table.go_back()

    def _autosave(self) -> None:
        """A save that has not yet begun gives way to a later one."""
        if not self._table.sitting.autosave:
            return
        record = self._table.record()
        kind, path = record.sitting.kind, autosave_path(record.sitting.kind)
        if kind == "match":
            preferences().setValue("campaign", _campaign_state(record))
        if kind in self._writing:
            self._writing[kind].cancel()
        self._writing[kind] = self._writer.submit(self._write, record, path)

    def _write(self, record: GameRecord, path: Path) -> None:
        try:
            with blaming(path):
                path.parent.mkdir(parents=True, exist_ok=True)
            files.save(record, path, backups=1)
        except BadInput as failure:
            self.failed.emit(f"The game was not saved automatically. {failure}")
