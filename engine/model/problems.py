"""Something wrong or unfinished in a scenario, with its place and a remedy."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from engine.grid.hexes import Hex

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Problem:
    """One thing that a check found. An error stops the scenario from being played; a warning does not."""

    severity: Severity
    message: str
    remedy: str
    table: str = ""
    """The table, or other part of the scenario, that is at fault."""
    id: str = ""
    at: Hex | None = None
    code: str = ""
    """What kind it is, if that kind has a remedy in `engine.play.design.fixes`."""
    figure: int = 0
    """A number that the remedy needs."""

    @property
    def where(self) -> str:
        """Its place in a few words, such as `units/u3 at 4,7`."""
        place = self.table or "scenario"
        if self.id:
            place = f"{self.table}/{self.id}"
        if self.at is None:
            return place
        col, row = self.at
        return f"{place} at {col},{row}"

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}"


def errors(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "error"]
