"""The scenarios that come with Hexfront."""

from pathlib import Path

from engine.formats.files import stem
from engine.model.limits import BadInput

PREFIX = "example:"
TUTORIAL = "aller-crossing"


def _bundled(pattern: str) -> dict[str, Path]:
    paths = sorted(Path(__file__).parent.glob(pattern))
    return {stem(path): path for path in paths}


def examples() -> dict[str, Path]:
    """The file of each bundled scenario, by its name."""
    return _bundled("*.scenario.json")


def campaigns() -> dict[str, Path]:
    """The file of each bundled campaign, by its name."""
    return _bundled("*.campaign.json")


def locate(name: str | Path) -> Path:
    """A file's path, where `example:NAME` stands for a bundled scenario."""
    if not str(name).startswith(PREFIX):
        return Path(name)
    wanted = str(name).removeprefix(PREFIX)
    if wanted not in examples():
        raise BadInput(f"There is no example called “{wanted}”. The examples are: {', '.join(examples())}.")
    return examples()[wanted]
