"""Keeping unsaved work in the user folder, and finding what a crash has left there."""

import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from engine.disk.folders import user_folder
from engine.disk.reading import errors_from
from engine.disk.saving import sweep_drafts, write_whole
from engine.formats import files
from engine.formats.packs import Playable, load_playable
from engine.formats.rewriting import Rewriter
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from studio.document.file_lock import FileLock, lock_in

_DELAY_MS = 300
_ORIGIN = "recovery"
"""The key under which a journal notes the file that its work belongs to."""
_MANY_UNITS = 15_000


def _folder() -> Path:
    return user_folder() / "recovery"


@dataclass(frozen=True)
class LostWork:
    """A journal that a crash has left."""

    content: Playable
    path: Path | None
    """The file that the work belongs to, if it was ever saved."""
    fingerprint: str
    """That file's, when it was last read or written."""
    time: datetime
    journal_file: Path
    lock: QLockFile
    """It is held so that no other window offers the same work."""

    def is_in_its_file(self) -> bool:
        """Whether it was saved after all."""
        with suppress(OSError):
            if self.path is not None and self.path.is_file():
                return self.path.read_bytes() == files.to_bytes(self.content)
        return False

    def discard(self) -> None:
        with suppress(OSError):
            self.journal_file.unlink()


def _abandoned_journals() -> Iterator[tuple[Path, QLockFile]]:
    """Each journal that no window holds, the newest first, with the lock that has been taken on it."""
    with suppress(OSError):
        for file in sorted(_folder().glob("*.json"), key=lambda path: path.stat().st_mtime, reverse=True):
            lock = lock_in(_folder(), file.stem)
            if lock.tryLock(0):
                yield file, lock


def _read_journal(file: Path, lock: QLockFile) -> LostWork:
    content = load_playable(file)
    origin = content.unknown.pop(_ORIGIN, {})
    path = Path(origin["path"]) if origin.get("path") else None
    return LostWork(content, path, origin.get("seen", ""), datetime.fromtimestamp(file.stat().st_mtime), file, lock)


def lost_work(faults: list[str]) -> Iterator[LostWork]:
    """The unsaved work that crashes have left, the newest first.

    A journal that says no more than its file is dropped. One that cannot be read is set aside, and noted in `faults`.
    """
    sweep_drafts(_folder())
    for file, lock in _abandoned_journals():
        try:
            work = _read_journal(file, lock)
        except BadInput as failure:
            set_aside = file.rename(file.with_suffix(".damaged"))
            faults.append(f"{failure} It has been kept as {set_aside.name}.")
            continue
        if work.is_in_its_file():
            work.discard()
        else:
            yield work


class Journal(QObject):
    """A copy of unsaved work. It is the whole document in its usual format, rewritten on another thread after edits."""

    failed = Signal(str)

    def __init__(self, parent: QObject, file_lock: FileLock, unsaved_work: Callable[[], Playable | None]) -> None:
        """`unsaved_work` gives a copy of the work, or None if it is all saved."""
        super().__init__(parent)
        self._file_lock = file_lock
        self._unsaved_work = unsaved_work
        self.file = _folder() / f"{secrets.token_hex(8)}.json"
        self._lock = lock_in(_folder(), self.file.stem)
        self._lock.tryLock(0)
        self._thread = ThreadPoolExecutor(1)
        self._latest_write: Future[None] | None = None
        self._is_closed = False
        self._rewriter = Rewriter()
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._start_writing)

    def prepare(self, scenario: Scenario) -> None:
        """Write out a great army ahead of time, so that the first edit is kept as quickly as later ones."""
        if len(scenario.units) > _MANY_UNITS and not self._is_closed:
            self._thread.submit(self._rewriter.cache_units, dict(scenario.units))

    def write_soon(self) -> None:
        """Note that the work has changed. More changes do not put the writing off."""
        if not self._timer.isActive():
            self._timer.start()

    def flush(self) -> None:
        """Bring the journal up to date, and wait for it."""
        self._start_writing()
        if self._latest_write:
            self._latest_write.result()

    def adopt(self, work: LostWork) -> None:
        """Take over lost work that has just been opened. There is no moment at which it is in neither journal."""
        self.flush()
        if self.file.exists():
            work.discard()

    def close(self) -> None:
        """Delete the journal, once the work has been saved or given up."""
        if not self._is_closed:
            self._submit(None)
            self._is_closed = True
            self._thread.shutdown()
            self._lock.unlock()

    def _start_writing(self) -> None:
        self._timer.stop()
        if self._is_closed:
            return
        content = self._unsaved_work()
        if content is not None:
            path = self._file_lock.path
            origin = {"path": str(path.absolute()) if path else "", "seen": self._file_lock.fingerprint}
            content = replace(content, unknown=content.unknown | {_ORIGIN: origin})
        self._submit(content)

    def _submit(self, content: Playable | None) -> None:
        if self._latest_write:
            self._latest_write.cancel()  # One that has not yet begun gives way to this.
        self._latest_write = self._thread.submit(self._write, content)

    def _write(self, content: Playable | None) -> None:
        """Write the journal or, with no content, delete it. This runs on the journal's thread."""
        try:
            with errors_from(_folder()):
                if content is None:
                    self.file.unlink(missing_ok=True)
                    return
                _folder().mkdir(parents=True, exist_ok=True)
            raw = self._rewriter.to_bytes(content) if isinstance(content, Scenario) else files.to_bytes(content)
            write_whole(self.file, raw, backups=0)
        except BadInput as failure:
            self.failed.emit(f"Your work is not protected against a crash, so save it often. {failure}")
