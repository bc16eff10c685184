"""Rows of cells as CSV and TSV files hold them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from engine.formats.sheets.words import Shown
from engine.model.limits import FILE_BYTES, UNITS, BadInput

Row = tuple[int, list[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}
MOST_ROWS = 3 * UNITS
MOST_COLUMNS = 500

_FORMULA = re.compile(r"'*(?!-\d+(\.\d+)?\Z)[=+\-@]")


def looks_like_formula(text: str) -> bool:
    return _FORMULA.match(text) is not None


def keep(rows: list[Row], number: int, cells: Iterable[str]) -> None:
    """Add a row, without the spaces around its cells or the empty cells at its end, unless it is blank."""
    trimmed = [cell if isinstance(cell, Shown) else cell.strip() for cell in cells]
    while trimmed and not trimmed[-1]:
        trimmed.pop()
    if len(trimmed) > MOST_COLUMNS:
        raise BadInput(f"Row {number} has {len(trimmed):,} columns, and a sheet may have at most {MOST_COLUMNS}.")
    if trimmed:
        rows.append((number, trimmed))
    if len(rows) > MOST_ROWS:
        raise BadInput(f"It has more than {MOST_ROWS:,} rows, and a scenario holds at most {UNITS:,} units.")


def glance(text: str, separator: str) -> list[Row]:
    """The first rows, to judge a separator by."""
    lines = csv.reader(io.StringIO(text[:60_000]), delimiter=separator, skipinitialspace=True)
    return [(number, cells) for number, cells in enumerate(lines, 1) if any(cells)]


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
        keep(rows, number, (cell[1:] if cell[:1] == "'" and looks_like_formula(cell) else cell for cell in cells))
        if rows and rows[-1][0] == number:
            widths[number] = len(cells)
    return rows, widths


def write_delimited(rows: Iterable[Sequence[object]], separator: str) -> bytes:
    """UTF-8 with the mark that Excel needs. An apostrophe goes before whatever would be taken for a formula."""
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(
        [f"'{cell}" if isinstance(cell, str) and looks_like_formula(cell) else cell for cell in row] for row in rows
    )
    return file.getvalue().encode("utf-8-sig")
