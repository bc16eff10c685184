"""The rows of a sheet, once it is known what each column means."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise

from engine.disk.reading import errors_from
from engine.formats import text
from engine.formats.sheets.columns import FIELD, SHARED_ROLES, Columns, in_rank
from engine.formats.sheets.sheet import Sheet
from engine.formats.sheets.symbols import size_named, size_of_code, symbol_code
from engine.formats.sheets.values import has_decimal_commas, with_decimal_point
from engine.formats.sheets.words import Shown, folded, is_nothing
from engine.model.fields import Data

_ERROR = re.compile(r"#(REF!|NAME\?|VALUE!|DIV/0!|NUM!|NULL!)")


@dataclass(eq=False)
class Line:
    number: int
    place: str = ""
    """What to call it, such as “Row 7”."""
    table: str = ""
    """What the row says that it is, if it says."""
    cells: dict[str, str] = field(default_factory=dict)
    """By role."""
    path: tuple[str, ...] = ()
    """Its echelons, highest first."""
    size: str = ""
    """Such as “brigade”, if it says."""
    details: Data = field(default_factory=dict)
    written: list[tuple[str, str, str]] = field(default_factory=list)
    """The role, heading and text of each cell that is not empty."""
    kept: set[str] = field(default_factory=lambda: {"keep"})
    """The roles of the cells that go into its notes."""
    doubts: list[str] = field(default_factory=list)
    """What could not be interpreted. Its record keeps them as Problems."""

    def __getitem__(self, role: str) -> str:
        return self.cells.get(role, "")

    @property
    def is_caption(self) -> bool:
        """Whether it only says whose the rows below it are."""
        roles = {role for role, _, _ in self.written}
        return bool(roles) and roles <= {"side", "country"}

    def notes(self) -> list[str]:
        return [f"{heading}: {cell}" for role, heading, cell in self.written if role in self.kept]


def _is_date(cell: str) -> bool:
    """Whether a spreadsheet made a date of what was typed, and no longer shows it as it was, such as 1/7."""
    return isinstance(cell, Shown) and not cell.bare and not re.fullmatch(r"\d{1,2}[/.-]\d{1,2}", cell)


def _read_symbol_code(line: Line) -> None:
    """A code gives the type and the size, where the row does not."""
    code = symbol_code(line["symbol_code"])
    if not code:
        line.kept.add("symbol_code")
        line.doubts.append(f"“{line['symbol_code']}” is not a symbol code of twenty digits.")
    elif size := size_of_code(code):
        line.size = size.name


def _read_line(line: Line, cells: list[str], roles: list[str], headings: list[str], commas: set[int]) -> None:
    for index, (role, cell) in enumerate(zip(roles, cells, strict=True)):
        if not cell or (is_nothing(cell) and not line.table and role not in ("name", "notes")):
            continue
        if not (line.table or cell.isascii()):
            cell = unicodedata.normalize("NFC", cell.replace("\xa0", " "))
        line.written.append((role, headings[index], with_decimal_point(cell) if index in commas else cell))
        if role not in SHARED_ROLES:
            line.cells[role] = cell
        if role in ("name", "parent", "echelon") and _is_date(cell):
            line.doubts.append(f"The spreadsheet stored “{cell}” as a date. It may have been typed otherwise.")
        elif role not in ("keep", "ignore") and not line.table and _ERROR.fullmatch(cell):
            line.doubts.append(f"The formula in {headings[index]} gives the error {cell}.")
    if line["symbol_code"]:
        _read_symbol_code(line)
    if size := size_named(line[f"{FIELD}size"]):
        line.size = size.name
    if line["details"]:
        with errors_from(f"{line.place}, Details"):
            line.details = text.parse(line["details"], "a record's details")


def read_lines(sheet: Sheet, roles: list[str], columns: Columns) -> list[Line]:
    headings = [heading.replace("_", " ").capitalize() for heading in sheet.headings]
    commas = {index for index, role in enumerate(roles) if role == "keep" and has_decimal_commas(sheet.column(index))}
    lines = []
    for number, cells in sheet.rows:
        line = Line(number, sheet.places.get(number, f"Row {number}"), doubts=list(sheet.doubts.get(number, ())))
        if "record" in roles and (word := cells[roles.index("record")]):
            line.table = columns.tables.get(folded(word), "")
            if not line.table:
                line.kept.add("record")
                line.doubts.append(f"“{word}” is no kind of record in these rules, so the row is read as a unit.")
        _read_line(line, cells, roles, headings, commas)
        lines.append(line)
    _trace_echelons(
        sheet, in_rank(sheet.headings, [index for index, role in enumerate(roles) if role == "echelon"]), lines
    )
    return lines


def _trace_echelons(sheet: Sheet, echelons: list[int], lines: list[Line]) -> None:
    """In an outline, where each formation is written only once, the blank cells that start a row mean “as above”."""
    highest = list(map(folded, sheet.column(echelons[0]))) if echelons else []
    outline = not any(one and one == other for one, other in pairwise(highest))
    above = [""] * len(echelons)
    side = ""
    for line, (_, cells) in zip(lines, sheet.rows, strict=True):
        path = ["" if is_nothing(cells[index]) else cells[index] for index in echelons]
        if line["side"] and folded(line["side"]) != side:
            above = [""] * len(echelons)
            side = folded(line["side"])
        for level, index in enumerate(echelons):
            if cells[index] or not outline:
                break
            path[level] = above[level]
        above = path
        line.path = tuple(filter(None, path))
