"""Where bundled data and the designer's own data are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path

_ENGINE = Path(__file__).resolve().parents[1]


def user_folder() -> Path:
    """The designer's own folder. The environment variable `HEXFRONT_HOME` moves it."""
    return Path(os.environ.get("HEXFRONT_HOME") or user_data_path("Hexfront", appauthor=False))


def bundled_folder(name: str) -> Path:
    """`tilesets`, `oob_templates` or `docs`: inside the package if it came from a wheel, and else beside it."""
    installed = _ENGINE / "templates" / "bundled" / name
    return installed if installed.is_dir() else _ENGINE.parent / name


def library_folder() -> Path:
    return user_folder() / "library"


def pack_folders() -> list[Path]:
    """Those of the installed packs."""
    return sorted(path for path in library_folder().glob("*") if path.is_dir() and not path.name.startswith("."))


def toml_files(folder: Path) -> list[Path]:
    paths = sorted(folder.glob("*"))
    return [path for path in paths if path.suffix.lower() == ".toml" and not path.name.startswith(".")]


def data_files(name: str) -> list[Path]:
    """The TOML files of a kind: installed packs', then the bundled ones, then the designer's own. Later ones win."""
    homes = (*(pack / name for pack in pack_folders()), bundled_folder(name), user_folder() / name)
    return [path for home in homes for path in toml_files(home)]
