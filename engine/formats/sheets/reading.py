"""Finding the table in a file: its worksheet or separator, its headings and its rows."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from engine.disk.reading import blaming, read_bytes
from engine.formats.sheets.columns import heading_key, is_known
from engine.formats.sheets.delimited import SEPARATORS, Row, glance, read_delimited, text_of
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.workbooks import read_workbook
from engine.model.limits import BadInput

SUFFIXES = (".xlsx", ".csv", ".tsv")
READABLE = (*SUFFIXES, ".xlsm", ".txt", ".tab")

_LOOK_AHEAD = 40
_RULED = re.compile(r"([-=_~`*:]{3,}|```\w+)?")
_TOTALS = ("total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt", "итого", "всего")


@dataclass(frozen=True)
class Sheet:
    """No two headings are alike, and every row has a cell for each."""

    path: Path
    headings: list[str]
    rows: list[Row]
    heading_row: int
    worksheets: list[str]
    """Empty for a text file."""
    worksheet: str
    warnings: list[str]

    def column(self, index: int) -> list[str]:
        return [cells[index] for _, cells in self.rows]


def read_sheet(path: Path, mapping: Mapping) -> Sheet:
    """A workbook is known by its content, whatever its name."""
    with blaming(path):
        content = read_bytes(path)
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            raise BadInput("It is an old or a locked Excel workbook. Save it as XLSX or CSV, with no password.")
        if content.startswith(b"PK\3\4"):
            pages = read_workbook(content)
            worksheet = _worksheet(pages, mapping.worksheet)
            rows = pages.get(worksheet, [])
        else:
            pages, worksheet, rows = {}, "", _text_rows(text_of(content, mapping.encoding), mapping.separator)
        rows = [row for row in rows if not all(map(_RULED.fullmatch, row[1]))]
        if not rows:
            raise BadInput("It is empty.")
        top = _heading_row(rows) if mapping.heading_row is None else mapping.heading_row
        written = next((cells for number, cells in rows if number == top), [])
        if top and not written:
            raise BadInput(f"Row {top} is blank, so it cannot hold the headings.")
        repeat = list(map(str.casefold, written))
        body = [(number, cells) for number, cells in rows if number > top and list(map(str.casefold, cells)) != repeat]
        totals = {number for number, cells in body if _is_total(cells)}
        body = [row for row in body if row[0] not in totals]
        if not body:
            raise BadInput(f"There are no rows under the headings in row {top}.")
    width = max(len(written), *(len(cells) for _, cells in body))
    warnings = [f"The worksheet “{name}” was not read, only “{worksheet}”." for name in pages if name != worksheet]
    warnings += [
        f"Row {number} is above the headings, so it was taken for a title."
        for number, cells in rows
        if number < top and sum(map(bool, cells)) > 1
    ]
    if top and mapping.heading_row is None and not any(map(is_known, written)):
        warnings.append(f"Row {top} was taken for the headings, though Hexfront knows none of them.")
    warnings += [f"Row {number} adds up the others, so it is not a unit." for number in sorted(totals)]
    body = [(number, cells + [""] * (width - len(cells))) for number, cells in body]
    return Sheet(path, _headings(written, width), body, top, list(pages), worksheet, warnings)


def _is_total(cells: list[str]) -> bool:
    """The word Total or the like, and then only figures."""
    first, *rest = filter(None, cells)
    return heading_key(first) in _TOTALS and bool(rest) and not any(map(str.isalpha, "".join(rest)))


def _familiarity(rows: list[Row]) -> int:
    """The most known headings in any of the first rows."""
    return max((len({cell for cell in cells if is_known(cell)}) for _, cells in rows[:_LOOK_AHEAD]), default=0)


def _worksheet(pages: dict[str, list[Row]], wanted: str) -> str:
    if not wanted:
        return max(pages, key=lambda name: (min(_familiarity(pages[name]), 2), len(pages[name]) > 1), default="")
    if wanted not in pages:
        raise BadInput(f"It has no worksheet “{wanted}” with anything in it. It has {', '.join(pages) or 'none'}.")
    return wanted


def _text_rows(text: str, separator: str) -> list[Row]:
    if declared := re.match(r'"?sep=([^"\n ])"?\n', text, re.IGNORECASE):
        text, separator = text[declared.end() :], separator or declared[1]

    def fit(candidate: str) -> tuple[int, int, int]:
        rows = glance(text, candidate)
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        width, alike = widths.most_common(1)[0] if widths else (0, 0)
        return _familiarity(rows), alike, width

    return read_delimited(text, separator or max(SEPARATORS, key=fit))


def _heading_row(rows: list[Row]) -> int:
    """The first row with two known headings, else the first full one. If that holds numbers, there are none."""
    first = rows[:_LOOK_AHEAD]
    widest = max(sum(map(bool, cells)) for _, cells in first)
    full = [row for row in first if 2 * sum(map(bool, row[1])) > widest]
    number, cells = full[0]
    for row in first:
        if _familiarity([row]) >= min(2, widest) and (row[0] <= number or not _familiarity([full[0]])):
            return row[0]
    if not _familiarity([full[0]]) and any(cell.isdigit() for cell in cells):
        return 0
    return number


def _headings(written: list[str], width: int) -> list[str]:
    headings: dict[str, str] = {}
    for index in range(width):
        heading = " ".join(written[index].split()) if index < len(written) else ""
        heading = heading or f"Column {index + 1}"
        while heading_key(heading) in headings:
            heading += f" {index + 1}"
        headings[heading_key(heading)] = heading
    return list(headings.values())
