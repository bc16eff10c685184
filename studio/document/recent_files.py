"""The files that the designer has lately opened or saved."""

from pathlib import Path

from studio.widgets.dialogs import preferences

_MOST_KEPT = 10


def recent_files() -> list[Path]:
    """The recent files that still exist, the latest first."""
    names = preferences().value("recent", [], list)
    if not isinstance(names, list):
        return []
    return [Path(name) for name in names if Path(name).is_file()]


def remember_file(path: Path) -> None:
    """Put a file at the top of the list."""
    paths = list(dict.fromkeys([path.resolve(), *recent_files()]))
    preferences().setValue("recent", [str(recent) for recent in paths[:_MOST_KEPT]])
