"""A window's hold on its file, by which a change on disk or a second window is noticed."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from engine.disk.folders import user_folder


def fingerprint(path: Path) -> str:
    """A hash of what a file holds, or empty if it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def lock_in(folder: Path, name: str) -> QLockFile:
    """A lock file, not yet locked. Its lock lapses if its process dies."""
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return QLockFile(str(folder / f"{name}.lock"))


def _lock_for(path: Path) -> QLockFile:
    """The lock that stands for a file, by whichever name it is reached. It is kept out of the designer's folders."""
    true_name = os.path.normcase(os.path.realpath(path))
    lock_name = hashlib.sha256(os.fsencode(true_name)).hexdigest()[:32]
    return lock_in(user_folder() / "open", lock_name)


class FileLock:
    """Marks one file as open in this window, and remembers what it held. It keeps nobody else out."""

    def __init__(self) -> None:
        self.path: Path | None = None
        self.fingerprint = ""
        """The file's, when it was last read or written here."""
        self._lock: QLockFile | None = None

    def take(self, path: Path | None, fingerprint: str) -> None:
        """Let go of any file, and take another, if there is one."""
        if self._lock:
            self._lock.unlock()
        self.path = path
        self.fingerprint = fingerprint
        self._lock = _lock_for(path) if path else None
        if self._lock:
            self._lock.tryLock(0)

    def release(self) -> None:
        self.take(None, "")

    def _is_on(self, path: Path) -> bool:
        return self.path is not None and os.path.realpath(path) == os.path.realpath(self.path)

    def is_open_elsewhere(self, path: Path) -> bool:
        """Whether another window has a file open."""
        # A window that had it first may have let go since.
        if self._lock and self._is_on(path) and (self._lock.isLocked() or self._lock.tryLock(0)):
            return False
        trial = _lock_for(path)
        is_taken = not trial.tryLock(0) and trial.error() == QLockFile.LockError.LockFailedError
        trial.unlock()
        return is_taken

    def has_changed(self, path: Path) -> bool:
        """Whether saving there would destroy what something else has written since."""
        return self._is_on(path) and fingerprint(path) not in ("", self.fingerprint)
