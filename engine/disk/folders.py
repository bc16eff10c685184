"""Where bundled data and the designer's own data are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path

_ENGINE = Path(__file__).resolve().parents[1]


def user_folder() -> Path:
    """The designer's own folder. The environment variable `HEXFRONT_HOME` moves it."""
    return Path(os.environ.get("HEXFRONT_HOME") or user_data_path("Hexfront", appauthor=False))


def bundled_folder(name: str) -> Path:
    """The folder `tilesets`, `oob_templates` or `docs`: inside the package in a wheel, and else beside it."""
    installed = _ENGINE / "templates" / "bundled" / name
    return installed if installed.is_dir() else _ENGINE.parent / name


def library_folder() -> Path:
    """Where installed packs are kept."""
    return user_folder() / "library"


def pack_folders() -> list[Path]:
    """The folders of the installed packs. A hidden folder is an installation that is under way."""
    return sorted(path for path in library_folder().glob("*") if path.is_dir() and not path.name.startswith("."))


def toml_files(folder: Path) -> list[Path]:
    """A folder's TOML files in order of name, without hidden ones."""
    paths = sorted(folder.glob("*"))
    return [path for path in paths if path.suffix.lower() == ".toml" and not path.name.startswith(".")]


def data_files(name: str) -> list[Path]:
    """The TOML files of a kind: installed packs', then the bundled ones, then the designer's own. Later ones win."""
    folders = [pack / name for pack in pack_folders()]
    folders += [bundled_folder(name), user_folder() / name]
    return [path for folder in folders for path in toml_files(folder)]
