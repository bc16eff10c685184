"""Something wrong or unfinished in a scenario, with its place and a remedy."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from engine.grid.hexes import Hex

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Problem:
    """An error stops the scenario from being played; a warning does not."""

    severity: Severity
    message: str
    remedy: str
    table: str = ""
    """The table, or other part of the scenario, that is at fault."""
    id: str = ""
    at: Hex | None = None
    code: str = ""
    """What kind it is, if that kind has a remedy in `engine.play.fixes`."""
    figure: int = 0
    """A number that the remedy needs."""

    @property
    def where(self) -> str:
        record = f"{self.table}/{self.id}" if self.id else self.table or "scenario"
        return record if self.at is None else f"{record} at {self.at[0]},{self.at[1]}"

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}"


def errors(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "error"]
