"""Finding the table in a file: its worksheet or separator, its headings and its rows."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from engine.disk.encodings import decode
from engine.disk.reading import errors_from, read_bytes
from engine.formats.account import Account
from engine.formats.sheets.columns import heading_key, is_known
from engine.formats.sheets.delimited import SEPARATORS, Row, glance, read_delimited
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.orbat_reading import is_orbat, read_orbat
from engine.formats.sheets.sheet import Sheet
from engine.formats.sheets.workbooks import Page, read_workbook
from engine.model.limits import BadInput

_LOOK_AHEAD = 40
_RULED = re.compile(r"([-=_~`*:]{3,}|```\w+)?")
_TOTALS = ("total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt", "итого", "всего")
_DOS_END = b"\n\x1a"


def read_sheet(path: Path, mapping: Mapping) -> Sheet:
    """A workbook, and a scenario from ORBAT Mapper, are known by their content, whatever their names."""
    account = Account(path.name)
    with errors_from(path):
        content = read_bytes(path)
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            raise BadInput("It is an old or a locked Excel workbook. Save it as XLSX or CSV, with no password.")
        if content.startswith(b"PK\3\4"):
            return _workbook_sheet(path, content, mapping, account)
        decoded = decode(content[:-1] if content.endswith(_DOS_END) else content, mapping.encoding)
        account.used_encoding(decoded.encoding, chosen=bool(mapping.encoding))
        if path.suffix.lower() == ".json" or is_orbat(decoded.text):
            return read_orbat(path, decoded.text, account)
        rows, widths = _text_rows(decoded.text.rstrip("\x1a"), mapping.separator)
        return _table(path, rows, widths, mapping, account)


def _workbook_sheet(path: Path, content: bytes, mapping: Mapping, account: Account) -> Sheet:
    pages = read_workbook(content)
    chosen = _worksheet({name: page.rows for name, page in pages.items()}, mapping.worksheet)
    for name in pages:
        if name != chosen:
            account.leave_out("worksheet", "only one is read at a time", name)
            account.note(f"The worksheet “{name}” was not read, only “{chosen}”.")
    page = pages.get(chosen, Page())
    sheet = _table(path, page.rows, {}, mapping, account)
    return replace(sheet, worksheets=list(pages), worksheet=chosen, doubts=page.doubts)


def _body(rows: list[Row], top: int, headings: list[str], account: Account) -> list[Row]:
    """The rows under the headings that may be forces."""
    repeat = [heading.casefold() for heading in headings]
    body = []
    for number, cells in rows:
        if number < top:
            account.leave_out("row", "it is above the headings", f"row {number}")
            if sum(map(bool, cells)) > 1:
                account.note(f"Row {number} is above the headings, so it was taken for a title.")
        elif number == top:
            continue
        elif [cell.casefold() for cell in cells] == repeat:
            account.leave_out("row", "it repeats the headings", f"row {number}")
        elif _is_total(cells):
            account.leave_out("row", "it adds up the others", f"row {number}")
            account.note(f"Row {number} adds up the others, so it is not a unit.")
        else:
            body.append((number, cells))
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
        joined.append(joined.pop() + cell if index in splits else cell)
    return joined


def _mend_long_rows(body: list[Row], widths: dict[int, int], top: int) -> dict[int, list[str]]:
    """Deal with rows that were written with more cells than there are headings. Returns the doubts, by row."""
    long = [(number, cells) for number, cells in body if widths[number] > widths[top]]
    if len(long) == len(body) > 1 and len({widths[number] for number, _ in long}) == 1:
        return {}
    doubts = {}
    for number, cells in long:
        fault = f"It has {widths[number]} cells, and there are only {widths[top]} headings"
        if joined := _rejoin_numbers(cells, widths[number] - widths[top]):
            cells[:] = joined
            doubts[number] = [f"{fault}. A number that was split at its thousands was joined again."]
        elif len(cells) > widths[top]:
            doubts[number] = [f"{fault}, so its values may be in the wrong columns."]
    return doubts


def _table(path: Path, rows: list[Row], widths: dict[int, int], mapping: Mapping, account: Account) -> Sheet:
    """`widths` are those that the rows of a text file were written with."""
    rows = [row for row in rows if not all(map(_RULED.fullmatch, row[1]))]
    if not rows:
        raise BadInput("It is empty.")
    top = _heading_row(rows) if mapping.heading_row is None else mapping.heading_row
    written = next((cells for number, cells in rows if number == top), [])
    if top and not written:
        raise BadInput(f"Row {top} is blank, so it cannot hold the headings.")
    body = _body(rows, top, written, account)
    if not body:
        raise BadInput(f"There are no rows under the headings in row {top}.")
    if top and mapping.heading_row is None and not any(map(is_known, written)):
        account.doubt(f"Row {top} was taken for the headings, though Hexfront knows none of them.")
    doubts = _mend_long_rows(body, widths, top) if top and widths else {}
    width = max(len(written), *(len(cells) for _, cells in body))
    body = [(number, cells + [""] * (width - len(cells))) for number, cells in body]
    return Sheet(path, _headings(written, width), body, account, top, doubts=doubts)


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


def _text_rows(text: str, separator: str) -> tuple[list[Row], dict[int, int]]:
    if declared := re.match(r'"?sep=([^"\n ])"?\n', text, re.IGNORECASE):
        text = text[declared.end() :]
        separator = separator or declared[1]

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
