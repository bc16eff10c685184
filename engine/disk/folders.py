"""Where bundled data and the designer's own data are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path

_ENGINE = Path(__file__).resolve().parents[1]


def user_folder() -> Path:
    """The designer's own folder. The environment variable `HEXFRONT_HOME` moves it."""
    return Path(os.environ.get("HEXFRONT_HOME") or user_data_path("Hexfront", appauthor=False))


def bundled_folder(name: str) -> Path:
    """`tilesets` or `oob_templates`: inside the package when installed from a wheel, beside it in a checkout."""
    installed = _ENGINE / "templates" / "bundled" / name
    return installed if installed.is_dir() else _ENGINE.parent / name


def data_files(name: str, *inner: str) -> list[Path]:
    """The bundled TOML files of a kind and then the designer's own, each in order of name."""
    folders = (bundled_folder(name).joinpath(*inner), user_folder().joinpath(name, *inner))
    return [path for folder in folders for path in sorted(folder.glob("*")) if path.suffix.lower() == ".toml"]
