"""Files in the user folder that only save time or trouble, and that Hexfront can do without."""

from contextlib import suppress
from pathlib import Path

from engine.disk.saving import write_whole
from engine.model.limits import BadInput


def write_cache_file(path: Path, content: bytes, most_kept: int) -> None:
    """Write a file if that can be done, and delete all but the newest few of its kind in its folder."""
    with suppress(OSError, BadInput):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content, backups=0)
        oldest_first = sorted(path.parent.glob(f"*{path.suffix}"), key=lambda file: file.stat().st_mtime)
        for stale in oldest_first[:-most_kept]:
            stale.unlink()
