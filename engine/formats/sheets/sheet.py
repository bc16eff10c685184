"""A table of forces, whatever kind of file it came from."""

from dataclasses import dataclass, field
from pathlib import Path

from engine.formats.account import Account
from engine.formats.sheets.delimited import Row


@dataclass(frozen=True)
class Sheet:
    """A table of forces. No two headings are alike, and every row has a cell for each."""

    path: Path
    headings: list[str]
    rows: list[Row]
    account: Account
    heading_row: int = 0
    """The number of the row that holds the headings, or 0 if none does."""
    worksheets: list[str] = field(default_factory=list)
    """The names of the file's worksheets, if it is a workbook."""
    worksheet: str = ""
    doubts: dict[int, list[str]] = field(default_factory=dict)
    """What could not be interpreted, by the number of its row."""
    places: dict[int, str] = field(default_factory=dict)
    """For a file that has no rows of its own, what to call each in place of its number."""
    ruleset: str = ""
    """The rules that its Details are for, where its rows do not say."""

    @property
    def is_orbat(self) -> bool:
        """Whether it came from ORBAT Mapper, whose units have names where other files' have row numbers."""
        return bool(self.places)

    def column(self, index: int) -> list[str]:
        return [cells[index] for _, cells in self.rows]
