"""A window's hold on its file, by which a change on disk or a second window is noticed."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from engine.disk.folders import user_folder


def fingerprint(path: Path) -> str:
    """Empty if the file cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def lock_in(folder: Path, name: str) -> QLockFile:
    """It lapses if its process dies."""
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return QLockFile(str(folder / f"{name}.lock"))


def _lock_for(path: Path) -> QLockFile:
    name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()[:32]
    return lock_in(user_folder() / "open", name)


class FileLock:
    def __init__(self) -> None:
        self.path: Path | None = None
        self.seen = ""
        """The file's fingerprint when it was last read or written here."""
        self._lock: QLockFile | None = None

    def take(self, path: Path | None, seen: str = "") -> None:
        if self._lock:
            self._lock.unlock()
        self.path = path
        self.seen = seen
        self._lock = _lock_for(path) if path else None
        if self._lock:
            self._lock.tryLock(0)

    def _is_on(self, path: Path) -> bool:
        return self.path is not None and os.path.realpath(path) == os.path.realpath(self.path)

    def is_open_elsewhere(self, path: Path) -> bool:
        if self._lock and self._is_on(path) and (self._lock.isLocked() or self._lock.tryLock(0)):
            return False
        trial = _lock_for(path)
        taken = not trial.tryLock(0) and trial.error() == QLockFile.LockError.LockFailedError
        trial.unlock()
        return taken

    def has_changed(self, path: Path) -> bool:
        """Whether saving there would destroy what something else has written since."""
        return self._is_on(path) and fingerprint(path) not in ("", self.seen)
