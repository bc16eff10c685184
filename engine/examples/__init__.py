"""The scenarios that come with Hexfront."""

from pathlib import Path

from engine.formats.files import stem
from engine.model.limits import BadInput

PREFIX = "example:"
TUTORIAL = "aller-crossing"


def examples() -> dict[str, Path]:
    return {stem(path): path for path in sorted(Path(__file__).parent.glob("*.scenario.json"))}


def campaigns() -> dict[str, Path]:
    return {stem(path): path for path in sorted(Path(__file__).parent.glob("*.campaign.json"))}


def locate(name: str | Path) -> Path:
    """A file's path, where `example:NAME` stands for a bundled scenario."""
    if not str(name).startswith(PREFIX):
        return Path(name)
    wanted = str(name).removeprefix(PREFIX)
    if wanted not in examples():
        raise BadInput(f"There is no example called “{wanted}”. The examples are: {', '.join(examples())}.")
    return examples()[wanted]
