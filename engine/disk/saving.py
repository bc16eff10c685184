"""Replacing a file whole: write beside it, flush, read back, keep a backup, swap."""

import errno
import os
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from engine.model.limits import BadInput

BACKUPS = 3
_DRAFT = ".hexfront-{}.tmp"
_ABANDONED_AFTER = 3600


def backup_path(path: Path, age: int) -> Path:
    """Age 1 is the version before the last save."""
    return path.with_name(f"{path.name}.bak{age}")


def backups_of(path: Path) -> list[Path]:
    """The newest first."""
    target = Path(os.path.realpath(path))
    return [backup for age in range(1, BACKUPS + 1) if (backup := backup_path(target, age)).is_file()]


def write_whole(path: Path, content: bytes, backups: int = 0) -> None:
    """Whatever fails, `path` is afterwards the old file or the new one, complete. So is each backup."""
    target = Path(os.path.realpath(path))
    draft, spare = (target.with_name(_DRAFT.format(secrets.token_hex(6))) for _ in range(2))
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "It is read-only")
        _write(draft, content)
        if target.exists():
            shutil.copymode(target, draft)
            if backups and (old := target.read_bytes()) != content:
                _write(spare, old)
                shutil.copystat(target, spare)
                _shelve(spare, target, backups)
        draft.replace(target)
    except OSError as failure:
        cause = failure.strerror or failure if target.parent.is_dir() else "Its folder does not exist"
        raise BadInput(f"{path} could not be saved: {cause}. Any earlier version is untouched.") from None
    finally:
        for leftover in draft, spare:
            with suppress(OSError):
                leftover.unlink()
    if backups:
        sweep_drafts(target.parent)


def _write(path: Path, content: bytes) -> None:
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if path.read_bytes() != content:
        raise OSError("What was written did not read back the same")


def _shelve(newest: Path, path: Path, backups: int) -> None:
    for age in range(backups - 1, 0, -1):
        with suppress(FileNotFoundError):
            backup_path(path, age).replace(backup_path(path, age + 1))
    newest.replace(backup_path(path, 1))


def sweep_drafts(folder: Path) -> None:
    """Remove those that a crash left behind."""
    with suppress(OSError):
        for draft in folder.glob(_DRAFT.format("?" * 12)):
            if time.time() - draft.stat().st_ctime > _ABANDONED_AFTER:
                draft.unlink()
