"""Rows of cells as XLSX workbooks hold them."""

import io
import re
import warnings
import zipfile
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from typing import Any

from engine.formats.sheets.delimited import Row, keep, looks_like_formula
from engine.model.limits import PACK_ENTRIES, UNPACKED_BYTES, BadInput

_LAST_ROW = 1 << 20
_LONGEST_CELL = 32_767


def read_workbook(content: bytes) -> dict[str, list[Row]]:
    """Each worksheet that holds anything. A formula gives its last result or, if none was saved, its own text."""
    try:
        _check_size(content)
        with warnings.catch_warnings(action="ignore"):
            pages = _pages(content, results=False)
            if any(cell.startswith("=") for rows in pages.values() for _, cells in rows for cell in cells):
                results = _pages(content, results=True)
                pages = {name: _worked_out(rows, dict(results[name])) for name, rows in pages.items()}
    except BadInput:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        raise BadInput("It is damaged, or is not an XLSX workbook. Save it again as XLSX or CSV.") from None
    return {name: rows for name, rows in pages.items() if rows}


def _check_size(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
    if len(parts) > PACK_ENTRIES:
        raise BadInput(f"It has {len(parts):,} parts, and a workbook may have at most {PACK_ENTRIES:,}.")
    if (size := sum(part.file_size for part in parts)) > UNPACKED_BYTES:
        raise BadInput(f"It unpacks to {size >> 20:,} MB, and a workbook may be at most {UNPACKED_BYTES >> 20:,} MB.")


def _pages(content: bytes, results: bool) -> dict[str, list[Row]]:
    from openpyxl import load_workbook

    pages: dict[str, list[Row]] = {}
    with closing(load_workbook(io.BytesIO(content), read_only=True, data_only=results, keep_links=False)) as book:
        sheets: list[Any] = book.worksheets
        for sheet in sheets:
            sheet.reset_dimensions()
            rows = pages[sheet.title] = []
            for number, cells in enumerate(sheet.iter_rows(), 1):
                if number > _LAST_ROW:
                    raise BadInput(f"The worksheet “{sheet.title}” runs past row {_LAST_ROW:,}.")
                keep(rows, number, ("" if cell.value is None else _shown(cell, results) for cell in cells))
    return pages


def _shown(cell: Any, results: bool) -> str:
    value = cell.value
    if cell.data_type == "f" and not results:
        return value if isinstance(value, str) else "="
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        digits = len(cell.number_format) if re.fullmatch("0+", cell.number_format or "") else 0
        return f"{value:.15g}".zfill(digits) if isinstance(value, float) else str(value).zfill(digits)
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return re.sub(r"\r\n?", "\n", str(value))


def _worked_out(rows: list[Row], results: dict[int, list[str]]) -> list[Row]:
    worked: list[Row] = []
    for number, cells in rows:
        known = results.get(number, []) + [""] * len(cells)
        worked.append((number, [result or cell for cell, result in zip(cells, known, strict=False)]))
    return worked


def write_workbook(rows: Sequence[Sequence[Any]]) -> bytes:
    """The first row is the headings. Text is stored and formatted as text, so it stays text when it is edited."""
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
        sheet.column_dimensions[get_column_letter(index)].width = min(widest, 36) + 3

    def written(value: Any, heading: bool) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        cell = WriteOnlyCell(sheet, value)
        cell.data_type, cell.number_format = "s", "@"
        if looks_like_formula(value):
            cell.quotePrefix = True
        if heading:
            cell.font = Font(name="Calibri", size=11, bold=True)
        return cell

    for number, row in enumerate(rows):
        sheet.append([written(value, heading=not number) for value in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
