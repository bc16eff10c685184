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
_MANY_UNITS = 15_000


def _folder() -> Path:
    return user_folder() / "recovery"


@dataclass(frozen=True)
class LostWork:
    """It is locked, so that no other window offers it too."""

    content: Playable
    path: Path | None
    seen: str
    time: datetime
    file: Path
    lock: QLockFile

    def discard(self) -> None:
        with suppress(OSError):
            self.file.unlink()


def _abandoned() -> Iterator[tuple[Path, QLockFile]]:
    """The newest first."""
    with suppress(OSError):
        for file in sorted(_folder().glob("*.json"), key=lambda path: -path.stat().st_mtime):
            if (lock := lock_in(_folder(), file.stem)).tryLock(0):
                yield file, lock


def lost_work(faults: list[str]) -> Iterator[LostWork]:
    """A journal that says no more than its file is dropped. One that cannot be read is set aside, among `faults`."""
    sweep_drafts(_folder())
    for file, lock in _abandoned():
        try:
            content = load_playable(file)
            time = datetime.fromtimestamp(file.stat().st_mtime)
        except BadInput as failure:
            faults.append(f"{failure} It has been kept as {file.rename(file.with_suffix('.damaged')).name}.")
            continue
        origin = content.unknown.pop(_ORIGIN, {})
        work = LostWork(
            content, Path(origin["path"]) if origin.get("path") else None, origin.get("seen", ""), time, file, lock
        )
        saved = False
        with suppress(OSError):
            saved = work.path is not None and work.path.is_file() and work.path.read_bytes() == files.to_bytes(content)
        if saved:
            work.discard()
        else:
            yield work


class Journal(QObject):
    """It is the whole document, in its usual format, rewritten on another thread soon after each edit."""

    failed = Signal(str)

    def __init__(self, parent: QObject, claim: FileLock, unsaved: Callable[[], Playable | None]) -> None:
        """`unsaved` gives a copy of the work, or None if it is all saved."""
        super().__init__(parent)
        self._claim = claim
        self._unsaved = unsaved
        self._writer = ThreadPoolExecutor(1)
        self.file = _folder() / f"{secrets.token_hex(8)}.json"
        self._lock = lock_in(_folder(), self.file.stem)
        self._lock.tryLock(0)
        self._writing: Future[None] | None = None
        self._closed = False
        self._rewriter = Rewriter()
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.write)

    def prepare(self, scenario: Scenario) -> None:
        """A great army is written out ahead, so that the first edit is kept as quickly as later ones."""
        if len(scenario.units) > _MANY_UNITS and not self._closed:
            self._writer.submit(self._rewriter.learn, dict(scenario.units))

    def touch(self) -> None:
        """The work has changed. More changes do not put the writing off."""
        if not self._timer.isActive():
            self._timer.start()

    def write(self) -> None:
        self._timer.stop()
        if not self._closed:
            content = self._unsaved()
            path = self._claim.path
            origin = {_ORIGIN: {"path": str(path.absolute()) if path else "", "seen": self._claim.seen}}
            self._submit(content and replace(content, unknown=content.unknown | origin))

    def _submit(self, content: Playable | None) -> None:
        """A writing that has not begun gives way to a later one."""
        if self._writing:
            self._writing.cancel()
        self._writing = self._writer.submit(self._keep, content)

    def _keep(self, content: Playable | None) -> None:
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

    def flush(self) -> None:
        self.write()
        if self._writing:
            self._writing.result()

    def adopt(self, work: LostWork) -> None:
        """Once the work is open. There is no moment at which it is in neither journal."""
        self.flush()
        if self.file.exists():
            work.discard()

    def close(self) -> None:
        """The work has been saved or given up."""
        if not self._closed:
            self._submit(None)
            self._closed = True
            self._writer.shutdown()
            self._lock.unlock()
