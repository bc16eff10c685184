"""Finding the table in a file: its worksheet or separator, its headings and its rows."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from engine.disk.encodings import decode
from engine.disk.kinds import ZIP_SIGNATURE
from engine.disk.reading import errors_from, read_bytes
from engine.formats.account import Account
from engine.formats.sheets.columns import is_known_heading
from engine.formats.sheets.delimited import SEPARATORS, Row, first_rows, read_delimited
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.orbat_reading import is_orbat, read_orbat
from engine.formats.sheets.sheet import Sheet
from engine.formats.sheets.words import squeezed
from engine.formats.sheets.workbooks import Worksheet, read_workbook
from engine.model.limits import BadInput

_LOOK_AHEAD = 40
"""The headings are looked for in this many rows."""
_RULED_LINE = re.compile(r"([-=_~`*:]{3,}|```\w+)?")
"""A cell that is empty, or is only a line drawn across a table."""
_TOTALS = ("total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt", "итого", "всего")
_DOS_END = b"\n\x1a"
_OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ENOUGH_KNOWN_HEADINGS = 2


def read_sheet(path: Path, mapping: Mapping) -> Sheet:
    """The table in a file. A workbook, and a scenario from ORBAT Mapper, are known by their content."""
    account = Account(path.name)
    with errors_from(path):
        content = read_bytes(path)
        if content.startswith(_OLD_EXCEL_SIGNATURE):
            raise BadInput("It is an old or a locked Excel workbook. Save it as XLSX or CSV, with no password.")
        if content.startswith(ZIP_SIGNATURE):
            return _workbook_sheet(path, content, mapping, account)
        if content.endswith(_DOS_END):
            content = content[:-1]
        decoded = decode(content, mapping.encoding)
        account.used_encoding(decoded.encoding, chosen=bool(mapping.encoding))
        if path.suffix.lower() == ".json" or is_orbat(decoded.text):
            return read_orbat(path, decoded.text, account)
        rows, widths = _text_rows(decoded.text.rstrip("\x1a"), mapping.separator)
        return _table(path, rows, widths, mapping, account)


def _workbook_sheet(path: Path, content: bytes, mapping: Mapping, account: Account) -> Sheet:
    worksheets = read_workbook(content)
    chosen = _chosen_worksheet({name: worksheet.rows for name, worksheet in worksheets.items()}, mapping.worksheet)
    for name in worksheets:
        if name != chosen:
            account.leave_out("worksheet", "only one is read at a time", name)
            account.note(f"The worksheet “{name}” was not read, only “{chosen}”.")
    worksheet = worksheets.get(chosen, Worksheet())
    sheet = _table(path, worksheet.rows, {}, mapping, account)
    return replace(sheet, worksheets=list(worksheets), worksheet=chosen, doubts=worksheet.doubts)


def _filled_count(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell)


def _body(rows: list[Row], heading_row: int, headings: list[str], account: Account) -> list[Row]:
    """The rows under the headings that may be forces."""
    repeat = [heading.casefold() for heading in headings]
    body = []
    for number, cells in rows:
        if number < heading_row:
            account.leave_out("row", "it is above the headings", f"row {number}")
            if _filled_count(cells) > 1:
                account.note(f"Row {number} is above the headings, so it was taken for a title.")
        elif number == heading_row:
            continue
        elif [cell.casefold() for cell in cells] == repeat:
            account.leave_out("row", "it repeats the headings", f"row {number}")
        elif _is_total(cells):
            account.leave_out("row", "it adds up the others", f"row {number}")
            account.note(f"Row {number} adds up the others, so it is not a unit.")
        else:
            body.append(Row(number, cells))
    return body


def _rejoin_numbers(cells: list[str], excess: int) -> list[str] | None:
    """The cells with “3” and “050” made one again, if just as many such pairs as there are cells too many."""
    splits = [
        index
        for index, (before, after) in enumerate(pairwise(cells), 1)
        if re.fullmatch(r"\d{1,3}", before) and re.fullmatch(r"\d{3}", after)
    ]
    if len(splits) != excess:
        return None
    joined: list[str] = []
    for index, cell in enumerate(cells):
        if index in splits:
            joined[-1] += cell
        else:
            joined.append(cell)
    return joined


def _mend_long_rows(body: list[Row], widths: dict[int, int], heading_row: int) -> dict[int, list[str]]:
    """Deal with rows that were written with more cells than there are headings. Returns the doubts, by row."""
    long_rows = [row for row in body if widths[row.number] > widths[heading_row]]
    # If every row is as long as the others, it is the headings that are short.
    all_are_long = len(body) > 1 and len(long_rows) == len(body)
    if all_are_long and len({widths[row.number] for row in long_rows}) == 1:
        return {}
    doubts = {}
    for number, cells in long_rows:
        fault = f"It has {widths[number]} cells, and there are only {widths[heading_row]} headings"
        if joined := _rejoin_numbers(cells, widths[number] - widths[heading_row]):
            cells[:] = joined
            doubts[number] = [f"{fault}. A number that was split at its thousands was joined again."]
        elif len(cells) > widths[heading_row]:
            doubts[number] = [f"{fault}, so its values may be in the wrong columns."]
    return doubts


def _table(path: Path, rows: list[Row], widths: dict[int, int], mapping: Mapping, account: Account) -> Sheet:
    """Find the headings and the body among a file's rows.

    `widths` are those that a text file's rows were written with.
    """
    rows = [row for row in rows if not all(map(_RULED_LINE.fullmatch, row.cells))]
    if not rows:
        raise BadInput("It is empty.")
    heading_row = _guess_heading_row(rows) if mapping.heading_row is None else mapping.heading_row
    written = next((cells for number, cells in rows if number == heading_row), [])
    if heading_row and not written:
        raise BadInput(f"Row {heading_row} is blank, so it cannot hold the headings.")
    body = _body(rows, heading_row, written, account)
    if not body:
        raise BadInput(f"There are no rows under the headings in row {heading_row}.")
    if heading_row and mapping.heading_row is None and not any(map(is_known_heading, written)):
        account.doubt(f"Row {heading_row} was taken for the headings, though Hexfront knows none of them.")
    doubts = _mend_long_rows(body, widths, heading_row) if heading_row and widths else {}
    width = max(len(written), *(len(row.cells) for row in body))
    body = [row.padded(width) for row in body]
    return Sheet(path, _headings(written, width), body, account, heading_row, doubts=doubts)


def _is_total(cells: list[str]) -> bool:
    """Whether a row has the word Total or the like, and then only figures."""
    first, *rest = (cell for cell in cells if cell)
    has_words_after = any(map(str.isalpha, "".join(rest)))
    return squeezed(first) in _TOTALS and bool(rest) and not has_words_after


def _known_headings(row: Row) -> int:
    return len({cell for cell in row.cells if is_known_heading(cell)})


def _most_known_headings(rows: list[Row]) -> int:
    """The most known headings in any of the first rows."""
    return max(map(_known_headings, rows[:_LOOK_AHEAD]), default=0)


def _chosen_worksheet(worksheets: dict[str, list[Row]], wanted: str) -> str:
    """The worksheet that is wanted, or else the first that looks most like a table of forces."""

    def promise(name: str) -> tuple[int, bool]:
        rows = worksheets[name]
        return min(_most_known_headings(rows), _ENOUGH_KNOWN_HEADINGS), len(rows) > 1

    if not wanted:
        return max(worksheets, key=promise, default="")
    if wanted not in worksheets:
        names = ", ".join(worksheets) or "none"
        raise BadInput(f"It has no worksheet “{wanted}” with anything in it. It has {names}.")
    return wanted


def _guess_separator(text: str) -> str:
    """The separator that gives the most known headings, then the most rows of one width, then the widest rows."""

    def fit(separator: str) -> tuple[int, int, int]:
        rows = first_rows(text, separator)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        usual_width = max(widths, key=lambda width: widths[width], default=0)
        return _most_known_headings(rows), widths[usual_width], usual_width

    return max(SEPARATORS, key=fit)


def _text_rows(text: str, separator: str) -> tuple[list[Row], dict[int, int]]:
    """The rows of a text file and their widths. Excel lets a first line such as `sep=;` give the separator."""
    if declared := re.match(r'"?sep=([^"\n ])"?\n', text, re.IGNORECASE):
        text = text[declared.end() :]
        separator = separator or declared[1]
    return read_delimited(text, separator or _guess_separator(text))


def _guess_heading_row(rows: list[Row]) -> int:
    """The number of the first row with two known headings, else of the first full row, or 0 if that holds numbers."""
    rows = rows[:_LOOK_AHEAD]
    widest = max(_filled_count(row.cells) for row in rows)
    first_full = next(row for row in rows if _filled_count(row.cells) > widest / 2)
    is_familiar = _known_headings(first_full) > 0
    for row in rows:
        if is_familiar and row.number > first_full.number:
            break
        if _known_headings(row) >= min(_ENOUGH_KNOWN_HEADINGS, widest):
            return row.number
    if not is_familiar and any(cell.isdigit() for cell in first_full.cells):
        return 0
    return first_full.number


def _headings(written: list[str], width: int) -> list[str]:
    """A heading for each column. One that is missing or repeated is told apart by the column's number."""
    headings: dict[str, str] = {}
    for index in range(width):
        heading = " ".join(written[index].split()) if index < len(written) else ""
        heading = heading or f"Column {index + 1}"
        while squeezed(heading) in headings:
            heading += f" {index + 1}"
        headings[squeezed(heading)] = heading
    return list(headings.values())
