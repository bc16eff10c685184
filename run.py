"""Start Hexfront from a checkout. The first run makes `.venv` and installs the project into it.

python run.py           open the studio
python run.py ARGS      run `hexfront ARGS`
python run.py test      run the linters and the tests; further arguments go to pytest
python run.py quick     run only the quick tests
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / ("python.exe" if os.name == "nt" else "python"))
PYTEST = [PYTHON, "-m", "pytest", "--numprocesses", "auto", "--maxprocesses", "4", "--dist", "worksteal"]
OLDEST_PYTHON = (3, 11)


def install(extras: str) -> None:
    """Bring `.venv` up to date, unless it was made from these same files in this same folder."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(recipe + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / "hexfront-installed"
    if Path(PYTHON).exists() and stamp.exists() and stamp.read_text() in (wanted + extras, wanted + "[dev]"):
        return
    print("Installing Hexfront into .venv. This takes a minute or two, once.", file=sys.stderr, flush=True)
    if subprocess.call([sys.executable, "-m", "venv", str(VENV)], stdout=sys.stderr):
        sys.exit("Could not make .venv. On Debian or Ubuntu, install the package python3-venv and try again.")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}"]
    pinned = [
        "--constraint",
        "constraints.txt",
        "--only-binary",
        "numpy,scipy,shapely,contourpy,pydantic-core,cryptography,pyogrio,ironcalc",
    ]
    if subprocess.call([*pip, *pinned], cwd=ROOT, stdout=sys.stderr):
        print("The tested versions do not install here; trying the newest ones.", file=sys.stderr, flush=True)
        if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
            sys.exit("Could not install Hexfront's libraries. Check the internet connection and try again.")
    subprocess.call([PYTHON, "-m", "compileall", "-qq", "engine", "studio"], cwd=ROOT)
    stamp.write_text(wanted + extras)


def test(pytest_arguments: list[str]) -> int:
    """Run every check, even after one fails, and return 1 if any did."""
    checks = [
        [PYTHON, "-m", "ruff", "check", "."],
        [PYTHON, "-m", "ruff", "format", "--check", "."],
        [PYTHON, "-m", "mypy"],
        [str(SCRIPTS / "lint-imports")],
        [*PYTEST, *pytest_arguments],
    ]
    offscreen = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    statuses = [subprocess.call(check, cwd=ROOT, env=offscreen) for check in checks]
    return int(any(statuses))


def quick_test(pytest_arguments: list[str]) -> int:
    """Run the engine's tests, less those that are marked as slow."""
    chosen = ["tests/engine", "tests/pinned", "-m", "not slow"]
    return subprocess.call([*PYTEST, *chosen, *pytest_arguments], cwd=ROOT)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Hexfront needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        return test(arguments[1:])
    if arguments[:1] == ["quick"]:
        install("[dev]")
        return quick_test(arguments[1:])
    install("")
    return subprocess.call([str(SCRIPTS / "hexfront"), *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
