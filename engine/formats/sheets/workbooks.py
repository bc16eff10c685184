"""Rows of cells as XLSX workbooks hold them."""

import io
import re
import warnings
import zipfile
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from typing import Any

from engine.formats.sheets.delimited import MOST_COLUMNS, MOST_ROWS, Row, add_row, looks_like_formula
from engine.formats.sheets.formulas import Address, NumberFormatter, work_out
from engine.formats.sheets.words import ShownNumber
from engine.model.limits import PACK_ENTRIES, UNPACKED_BYTES, BadInput

_LAST_ROW = 1 << 20
_LONGEST_CELL = 32_767
_WIDEST_COLUMN = 36
_COLUMN_PADDING = 3
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s[^>]*ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_PLAIN_FORMATS = ("general", "@", "")
_SYSTEM_DATE_FORMATS = ("mm-dd-yy", "m/d/yy h:mm")
"""The formats that each machine shows in its own way."""


@dataclass
class Worksheet:
    """The rows of a worksheet, as a spreadsheet shows them."""

    rows: list[Row] = field(default_factory=list)
    doubts: dict[int, list[str]] = field(default_factory=dict)
    """What could not be interpreted, by the number of its row."""


@dataclass
class _Cells:
    """The cells of one worksheet that hold anything."""

    values: dict[Address, Any] = field(default_factory=dict)
    formulas: dict[Address, str] = field(default_factory=dict)
    """The formulas that have no saved result."""
    formats: dict[Address, str] = field(default_factory=dict)
    merges: list[str] = field(default_factory=list)


def read_workbook(content: bytes) -> dict[str, Worksheet]:
    """Each worksheet that holds anything, as it is shown. A formula gives its saved result, or is worked out."""
    try:
        _check_size(content)
        with warnings.catch_warnings(action="ignore"):
            sheets = _read_cells(content)
    except (BadInput, MemoryError):
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        raise BadInput("It is damaged, or is not an XLSX workbook. Save it again as XLSX or CSV.") from None
    if any(cells.formulas for cells in sheets.values()):
        values = {name: cells.values for name, cells in sheets.items()}
        formulas = {name: cells.formulas for name, cells in sheets.items()}
        for name, results in work_out(values, formulas).items():
            sheets[name].values |= results
    formatter = NumberFormatter()
    worksheets = {name: _as_shown(cells, formatter) for name, cells in sheets.items()}
    return {name: worksheet for name, worksheet in worksheets.items() if worksheet.rows}


def _check_size(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
    if len(parts) > PACK_ENTRIES:
        raise BadInput(f"It has {len(parts):,} parts, and a workbook may have at most {PACK_ENTRIES:,}.")
    size = sum(part.file_size for part in parts)
    if size > UNPACKED_BYTES:
        raise BadInput(f"It unpacks to {size >> 20:,} MB, and a workbook may be at most {UNPACKED_BYTES >> 20:,} MB.")


def _open_worksheets(content: bytes, results: bool) -> Iterator[Any]:
    """A workbook's worksheets. Openpyxl gives either their formulas or the saved `results`, never both."""
    from openpyxl import load_workbook

    with closing(load_workbook(io.BytesIO(content), read_only=True, data_only=results, keep_links=False)) as book:
        yield from book.worksheets


def _stored_cells(sheet: Any) -> Iterator[tuple[Address, Any]]:
    """The cells of a worksheet that have a value, or whose formula's result is empty text."""
    # The size that a file states for a worksheet is often wrong.
    sheet.reset_dimensions()
    rows = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        stored = [
            ((number, column), cell)
            for column, cell in enumerate(cells, 1)
            if cell.value is not None or cell.data_type == "str"
        ]
        if stored:
            rows += 1
        if number > _LAST_ROW or rows > MOST_ROWS:
            raise BadInput(f"The worksheet “{sheet.title}” has more than {MOST_ROWS:,} rows, which is the limit.")
        yield from stored


def _cells_as_written(sheet: Any) -> _Cells:
    cells = _Cells()
    for address, cell in _stored_cells(sheet):
        is_formula = cell.data_type == "f"
        if is_formula:
            # An array formula is an object that holds its text.
            cells.formulas[address] = str(getattr(cell.value, "text", cell.value))
        elif cell.value is not None:
            cells.values[address] = cell.value
        if is_formula or not isinstance(cell.value, str):
            cells.formats[address] = cell.number_format or ""
    # Read row by row, as a large workbook must be, a worksheet does not give its merged cells.
    with sheet._get_source() as source:
        cells.merges = [merge.decode() for merge in _MERGE.findall(source.read())]
    return cells


def _take_saved_results(sheet: Any, cells: _Cells) -> None:
    """Put in place of each formula its saved result, where it has one."""
    for address, cell in _stored_cells(sheet):
        if address in cells.formulas:
            del cells.formulas[address]
            cells.values[address] = "" if cell.value is None else cell.value


def _read_cells(content: bytes) -> dict[str, _Cells]:
    sheets = {sheet.title: _cells_as_written(sheet) for sheet in _open_worksheets(content, results=False)}
    if any(cells.formulas for cells in sheets.values()):
        for sheet in _open_worksheets(content, results=True):
            _take_saved_results(sheet, sheets[sheet.title])
    return sheets


def _cell_text(value: Any, number_format: str, formatter: NumberFormatter) -> str:
    """The text that a spreadsheet shows for a value in a format."""
    from openpyxl.utils.datetime import to_excel

    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        bare = f"{value:.15g}" if isinstance(value, float) else str(value)
        if number_format.lower() in _PLAIN_FORMATS or not abs(value) < 1e15:
            return bare
        shown = ShownNumber(formatter.show(value, number_format) or bare)
        shown.bare = bare
        return shown
    if isinstance(value, date | time | timedelta):
        serial = to_excel(value)  # type: ignore[no-untyped-call]
        formatted = "" if number_format in _SYSTEM_DATE_FORMATS else formatter.show(serial, number_format)
        return ShownNumber(formatted or str(value).removesuffix(" 00:00:00"))
    return re.sub(r"\r\n?", "\n", str(value or ""))


def _fill_merged(rows: dict[int, dict[int, str]], merges: list[str]) -> None:
    """Copy each cell that is merged down a column into those of its rows that hold anything else."""
    from openpyxl.utils import range_boundaries

    numbers = sorted(rows)
    filled = 0
    for merge in merges:
        left, top, _, bottom = (side or 0 for side in range_boundaries(merge))
        if text := rows.get(top, {}).get(left):
            below = numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]
            filled += len(below)
            if filled > len(numbers) * MOST_COLUMNS:
                raise BadInput("Its merged cells overlap. Save it again as XLSX or CSV.")
            for number in below:
                rows[number].setdefault(left, text)


def _as_shown(cells: _Cells, formatter: NumberFormatter) -> Worksheet:
    from openpyxl.utils import get_column_letter

    worksheet = Worksheet()
    rows = defaultdict[int, dict[int, str]](dict)
    for (number, column), value in cells.values.items():
        rows[number][column] = _cell_text(value, cells.formats.get((number, column), ""), formatter)
    for (number, column), formula in cells.formulas.items():
        if (number, column) not in cells.values:
            rows[number][column] = ""
            doubt = f"The formula {formula[:60]} in {get_column_letter(column)}{number} has no saved result."
            worksheet.doubts.setdefault(number, []).append(f"{doubt} Open the workbook, and save it again.")
    _fill_merged(rows, cells.merges)
    for number, row in sorted(rows.items()):
        add_row(worksheet.rows, number, (row.get(column, "") for column in range(1, max(row) + 1)))
    return worksheet


def write_workbook(rows: Sequence[Sequence[Any]]) -> bytes:
    """A workbook whose first row is the headings. Text is formatted as text, so it stays text when it is edited."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    for number, row in enumerate(rows, 1):
        if any(isinstance(value, str) and len(value) > _LONGEST_CELL for value in row):
            raise BadInput(f"Row {number} has more text than an XLSX cell holds. Export it as CSV instead.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Order of battle")
    sheet.freeze_panes = "A2"
    for index, column in enumerate(zip(*rows, strict=True), 1):
        widest = max(len(str(value)) for value in column)
        sheet.column_dimensions[get_column_letter(index)].width = min(widest, _WIDEST_COLUMN) + _COLUMN_PADDING

    def written(value: Any, heading: bool) -> Any:
        if value == "":
            return None
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        cell.number_format = "@"
        if looks_like_formula(value):
            cell.quotePrefix = True
        if heading:
            cell.font = Font(name="Calibri", size=11, bold=True)
        return cell

    for number, row in enumerate(rows):
        sheet.append([written(value, heading=number == 0) for value in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
