"""Rows of cells as CSV and TSV files hold them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.formats.sheets.words import ShownNumber
from engine.model.limits import FILE_BYTES, UNITS, BadInput

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}
MOST_ROWS = 3 * UNITS
MOST_COLUMNS = 500

_FORMULA = re.compile(r"'*(?!-\d+(\.\d+)?\Z)[=+\-@]")
_FIRST_CHARACTERS = 60_000


class Row(NamedTuple):
    """A row of a sheet."""

    number: int
    """Its number, as a spreadsheet shows it."""
    cells: list[str]

    def padded(self, width: int) -> "Row":
        """The same row, with empty cells at its end to make up a width."""
        return Row(self.number, self.cells + [""] * (width - len(self.cells)))


def looks_like_formula(text: str) -> bool:
    """Whether a spreadsheet would run some text, or would once its apostrophes were gone. A negative number is safe."""
    return _FORMULA.match(text) is not None


def _escaped(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and looks_like_formula(cell) else cell


def _unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and looks_like_formula(cell) else cell


def add_row(rows: list[Row], number: int, cells: Iterable[str]) -> None:
    """Add a row, without the spaces around its cells or the empty cells at its end, unless it is blank."""
    trimmed = [cell if isinstance(cell, ShownNumber) else cell.strip() for cell in cells]
    while trimmed and not trimmed[-1]:
        trimmed.pop()
    if len(trimmed) > MOST_COLUMNS:
        raise BadInput(f"Row {number} has {len(trimmed):,} columns, and a sheet may have at most {MOST_COLUMNS}.")
    if trimmed:
        rows.append(Row(number, trimmed))
    if len(rows) > MOST_ROWS:
        raise BadInput(f"It has more than {MOST_ROWS:,} rows, and a scenario holds at most {UNITS:,} units.")


def first_rows(text: str, separator: str) -> list[Row]:
    """The first rows, to judge a separator by."""
    lines = csv.reader(io.StringIO(text[:_FIRST_CHARACTERS]), delimiter=separator, skipinitialspace=True)
    return [Row(number, cells) for number, cells in enumerate(lines, 1) if any(cells)]


def read_delimited(text: str, separator: str) -> tuple[list[Row], dict[int, int]]:
    """The rows, and by its number how many cells each was written with, counting the empty ones at its end.

    Stray quotation marks are forgiven, unless they would run two rows into one.
    """
    csv.field_size_limit(FILE_BYTES)
    try:
        return _rows(text, separator, strict=True)
    except csv.Error:
        return _rows(text, separator, strict=False)


def _rows(text: str, separator: str, strict: bool) -> tuple[list[Row], dict[int, int]]:
    rows: list[Row] = []
    widths = {}
    lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    for number, cells in enumerate(lines, 1):
        if not strict and any("\n" in cell for cell in cells):
            raise BadInput(f"Row {number} opens a quotation mark that it does not close.")
        add_row(rows, number, map(_unescaped, cells))
        if rows and rows[-1].number == number:
            widths[number] = len(cells)
    return rows, widths


def write_delimited(rows: Iterable[Sequence[object]], separator: str) -> bytes:
    """Rows as UTF-8, with the mark that Excel needs. An apostrophe goes before whatever looks like a formula."""
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator)
    for row in rows:
        writer.writerow(map(_escaped, row))
    return file.getvalue().encode("utf-8-sig")
