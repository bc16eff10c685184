"""A table of forces, whatever kind of file it came from."""

from dataclasses import dataclass, field
from pathlib import Path

from engine.formats.account import Account
from engine.formats.sheets.delimited import Row


@dataclass(frozen=True)
class Sheet:
    """No two headings are alike, and every row has a cell for each."""

    path: Path
    headings: list[str]
    rows: list[Row]
    account: Account
    heading_row: int = 0
    worksheets: list[str] = field(default_factory=list)
    """Empty unless it is a workbook."""
    worksheet: str = ""
    doubts: dict[int, list[str]] = field(default_factory=dict)
    """By the number of a row."""
    places: dict[int, str] = field(default_factory=dict)
    """For a file that has no rows of its own, what to call each in place of its number."""
    ruleset: str = ""
    """The rules that its Details are for, where its rows do not say."""

    def column(self, index: int) -> list[str]:
        return [cells[index] for _, cells in self.rows]
