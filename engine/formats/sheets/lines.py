"""The rows of a sheet, once it is known what each column means."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from engine.disk.reading import errors_from
from engine.formats import text
from engine.formats.sheets.columns import FIELD, SHARED_ROLES, Columns, highest_first
from engine.formats.sheets.sheet import Sheet
from engine.formats.sheets.symbols import size_named, size_of_code, symbol_code
from engine.formats.sheets.values import has_decimal_commas, with_decimal_point
from engine.formats.sheets.words import ShownNumber, folded, is_nothing
from engine.model.fields import Data

_ERROR = re.compile(r"#(REF!|NAME\?|VALUE!|DIV/0!|NUM!|NULL!)")


class WrittenCell(NamedTuple):
    role: str
    heading: str
    text: str


@dataclass(eq=False)
class Line:
    """One row of a sheet, with its cells by role. It gathers its doubts and its notes as it is imported."""

    number: int
    place: str = ""
    """What to call it, such as “Row 7”."""
    table: str = ""
    """The table that the row says it belongs in, such as “units”, if it has a Record cell."""
    cells: dict[str, str] = field(default_factory=dict)
    """The text of each cell that is not empty, by role."""
    path: tuple[str, ...] = ()
    """Its echelons, highest first."""
    size: str = ""
    """Its size, such as “brigade”, if it gives one."""
    details: Data = field(default_factory=dict)
    written: list[WrittenCell] = field(default_factory=list)
    """Each cell that is not empty, as the sheet has it."""
    kept: set[str] = field(default_factory=lambda: {"keep"})
    """The roles of the cells that go into its notes."""
    doubts: list[str] = field(default_factory=list)
    """What could not be interpreted. Its record keeps them as Problems."""

    def __getitem__(self, role: str) -> str:
        return self.cells.get(role, "")

    @property
    def is_caption(self) -> bool:
        """Whether it only says whose the rows below it are."""
        roles = {cell.role for cell in self.written}
        return bool(roles) and roles <= {"side", "country"}

    def notes(self) -> list[str]:
        """The cells that are kept as notes, each with its heading."""
        return [f"{cell.heading}: {cell.text}" for cell in self.written if cell.role in self.kept]


def _is_date(cell: str) -> bool:
    """Whether a spreadsheet made a date of what was typed, and no longer shows it as it was, such as 1/7."""
    return isinstance(cell, ShownNumber) and not cell.bare and not re.fullmatch(r"\d{1,2}[/.-]\d{1,2}", cell)


def _read_symbol_code(line: Line) -> None:
    """Take a row's size from its symbol code, or doubt a code that cannot be read."""
    code = symbol_code(line["symbol_code"])
    if not code:
        line.kept.add("symbol_code")
        line.doubts.append(f"“{line['symbol_code']}” is not a symbol code of twenty digits.")
    elif size := size_of_code(code):
        line.size = size.name


def _read_record_cell(line: Line, word: str, columns: Columns) -> None:
    line.table = columns.tables.get(folded(word), "")
    if not line.table:
        line.kept.add("record")
        line.doubts.append(f"“{word}” is no kind of record in these rules, so the row is read as a unit.")


def _read_cells(line: Line, cells: list[str], roles: list[str], headings: list[str], comma_columns: set[int]) -> None:
    """Fill in a line from its cells. Those of Hexfront's own exports are taken exactly, and any others are tidied."""
    is_exported = bool(line.table)
    for index, (role, cell) in enumerate(zip(roles, cells, strict=True)):
        if not cell:
            continue
        if not is_exported and role not in ("name", "notes") and is_nothing(cell):
            continue
        if not is_exported and not cell.isascii():
            cell = unicodedata.normalize("NFC", cell.replace("\xa0", " "))
        written = with_decimal_point(cell) if index in comma_columns else cell
        line.written.append(WrittenCell(role, headings[index], written))
        if role not in SHARED_ROLES:
            line.cells[role] = cell
        if role in ("name", "parent", "echelon") and _is_date(cell):
            line.doubts.append(f"The spreadsheet stored “{cell}” as a date. It may have been typed otherwise.")
        elif role not in ("keep", "ignore") and not is_exported and _ERROR.fullmatch(cell):
            line.doubts.append(f"The formula in {headings[index]} gives the error {cell}.")
    if line["symbol_code"]:
        _read_symbol_code(line)
    if size := size_named(line[f"{FIELD}size"]):
        line.size = size.name
    if line["details"]:
        with errors_from(f"{line.place}, Details"):
            line.details = text.parse(line["details"], "a record's details")


def read_lines(sheet: Sheet, roles: list[str], columns: Columns) -> list[Line]:
    """A line for each of a sheet's rows, given the role of each column."""
    headings = [heading.replace("_", " ").capitalize() for heading in sheet.headings]
    kept_columns = [index for index, role in enumerate(roles) if role == "keep"]
    comma_columns = {index for index in kept_columns if has_decimal_commas(sheet.column(index))}
    lines = []
    for number, cells in sheet.rows:
        line = Line(number, sheet.places.get(number, f"Row {number}"), doubts=list(sheet.doubts.get(number, ())))
        record_word = cells[roles.index("record")] if "record" in roles else ""
        if record_word:
            _read_record_cell(line, record_word, columns)
        _read_cells(line, cells, roles, headings, comma_columns)
        lines.append(line)
    if echelons := [index for index, role in enumerate(roles) if role == "echelon"]:
        _trace_echelons(sheet, highest_first(sheet.headings, echelons), lines)
    return lines


def _is_outline(highest_echelon: list[str]) -> bool:
    """Whether each formation is written only once, and not again in each of its rows."""
    names = map(folded, highest_echelon)
    return not any(name and name == following for name, following in pairwise(names))


def _trace_echelons(sheet: Sheet, echelons: list[int], lines: list[Line]) -> None:
    """Give each line its path. In an outline, the blank cells that start a row mean “as above”."""
    is_outline = _is_outline(sheet.column(echelons[0]))
    above = [""] * len(echelons)
    side = ""
    for line, (_, cells) in zip(lines, sheet.rows, strict=True):
        path = ["" if is_nothing(cells[index]) else cells[index] for index in echelons]
        if line["side"] and folded(line["side"]) != side:
            above = [""] * len(echelons)
            side = folded(line["side"])
        if is_outline:
            for level, index in enumerate(echelons):
                if cells[index]:
                    break
                path[level] = above[level]
        above = path
        line.path = tuple(name for name in path if name)
