"""Replacing a file whole: write beside it, flush, read back, keep a backup, swap."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from engine.model.limits import BadInput

BACKUPS = 3


def backup_path(path: Path, age: int) -> Path:
    """Age 1 is the version before the last save."""
    return path.with_name(f"{path.name}.bak{age}")


def write_whole(path: Path, content: bytes, backups: int = 0) -> None:
    """Whatever fails, `path` is afterwards the old file or the new one, complete."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".hexfront-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if draft.read_bytes() != content:
            raise OSError("What was written did not read back the same")
        if target.exists():
            shutil.copymode(target, draft)
            if backups and target.read_bytes() != content:
                _back_up(target, backups)
        draft.replace(target)
    except OSError as failure:
        cause = failure.strerror or failure if target.parent.is_dir() else "Its folder does not exist"
        raise BadInput(f"{path} could not be saved: {cause}. Any earlier version is untouched.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _back_up(path: Path, backups: int) -> None:
    for age in range(backups - 1, 0, -1):
        with suppress(FileNotFoundError):
            backup_path(path, age).replace(backup_path(path, age + 1))
    shutil.copy2(path, backup_path(path, 1))
