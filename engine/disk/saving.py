"""The one way in which Hexfront writes a file: beside it, flushed, read back, swapped in, and the old one kept."""

import os
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from engine.disk.inputs import is_input
from engine.disk.kinds import kind_of_document
from engine.disk.versions import NOUNS, Kind
from engine.model.limits import FILE_BYTES, BadInput

BACKUPS = 3
_DRAFT = ".hexfront-{}.tmp"
_DRAFT_DIGITS = 12
_ABANDONED_AFTER_SECONDS = 3600
"""A younger draft may belong to a save that another window is making."""
_JUST_REPLACED = 0
"""The age of the old version while the new one is being swapped in."""


def backup_path(path: Path, age: int) -> Path:
    """Where an earlier version is kept. Age 1 is the version before the last save."""
    return path.with_name(f"{path.name}.bak{age}")


def backups_of(path: Path) -> list[Path]:
    """A file's earlier versions, the newest first."""
    target = Path(os.path.realpath(path))
    backups = [backup_path(target, age) for age in range(_JUST_REPLACED, BACKUPS + 1)]
    return [backup for backup in backups if backup.is_file()]


def check_output(path: Path, kind: Kind | None) -> None:
    """Raise `BadInput` if a document of some kind, or with None any other file, may not be written there.

    `write_whole` always checks. A command that has long work to do asks first.
    """
    try:
        refusal = _refusal(Path(os.path.realpath(path)), kind)
    except OSError as failure:
        refusal = failure.strerror or str(failure)
    if refusal:
        raise BadInput(f"{path} could not be saved: {refusal}. Nothing was changed.")


def _refusal(target: Path, kind: Kind | None) -> str | None:
    """Why a file may not be written at the target, or None if it may."""
    if not target.parent.is_dir():
        return "Its folder does not exist"
    if not target.exists():
        return None
    if not target.is_file():
        return "It is a folder" if target.is_dir() else "It is not an ordinary file"
    if not os.access(target, os.W_OK):
        return "It is read-only"
    if is_input(target):
        return "It is one of this command's own inputs, so choose another name"
    present = kind_of_document(target.read_bytes()) if target.stat().st_size <= FILE_BYTES else None
    if present not in (None, kind):
        return f"It holds {NOUNS[present]}, which this kind of file may not replace, so choose another name"
    return None


def write_whole(path: Path, content: bytes, backups: int = BACKUPS) -> None:
    """Write a file, keeping the versions that it replaces. Only Hexfront's own working files do without backups.

    Whatever fails, `path` is afterwards the old file or the new one, complete, and no backup has been given up for a
    version that was not saved.
    """
    target = Path(os.path.realpath(path))
    if backups:
        check_output(path, kind_of_document(content))
    draft = _draft_beside(target)
    try:
        _write_checked(draft, content)
        if target.exists():
            shutil.copymode(target, draft)
        if backups and target.exists() and target.read_bytes() != content:
            _swap_keeping_old(draft, target, backups)
        else:
            draft.replace(target)
    except OSError as failure:
        cause = failure.strerror or failure
        raise BadInput(f"{path} could not be saved: {cause}. Any earlier version is untouched.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    if backups:
        sweep_drafts(target.parent)


def _draft_beside(target: Path) -> Path:
    return target.with_name(_DRAFT.format(secrets.token_hex(_DRAFT_DIGITS // 2)))


def _write_checked(path: Path, content: bytes) -> None:
    """Write a new file, flush it to the disk, and make sure that it reads back the same."""
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if path.read_bytes() != content:
        raise OSError("What was written did not read back the same")


def _swap_keeping_old(draft: Path, target: Path, backups: int) -> None:
    """Put the draft in the target's place, and keep the old version as the newest backup.

    The backups move up only after the swap, so that a swap that fails leaves them as they were.
    """
    old = target.read_bytes()
    just_replaced = backup_path(target, _JUST_REPLACED)
    if just_replaced.is_file() and just_replaced.read_bytes() != old:
        _age_backups(target, backups)  # The last save was interrupted after its swap.
    copy = _draft_beside(target)
    try:
        _write_checked(copy, old)
        shutil.copystat(target, copy)
        copy.replace(just_replaced)
        draft.replace(target)
    except OSError:
        for leftover in copy, just_replaced:
            with suppress(OSError):
                leftover.unlink()
        raise
    # The save has succeeded. If a backup cannot be moved, the old version stays where it is until the next save.
    with suppress(OSError):
        _age_backups(target, backups)


def _age_backups(target: Path, backups: int) -> None:
    """Make each backup one older, as far as the first gap. With no gap, the oldest is dropped."""
    gap = next((age for age in range(1, backups) if not backup_path(target, age).exists()), backups)
    for age in reversed(range(_JUST_REPLACED, gap)):
        backup_path(target, age).replace(backup_path(target, age + 1))


def sweep_drafts(folder: Path) -> None:
    """Remove the drafts that a crash left behind."""
    with suppress(OSError):
        for draft in folder.glob(_DRAFT.format("?" * _DRAFT_DIGITS)):
            if time.time() - draft.stat().st_ctime > _ABANDONED_AFTER_SECONDS:
                draft.unlink()
