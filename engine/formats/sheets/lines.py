"""The rows of a sheet, once it is known what each column means."""

from dataclasses import dataclass, field
from itertools import pairwise

from engine.disk.reading import blaming
from engine.formats import text
from engine.formats.sheets.columns import SHARED_ROLES, Columns
from engine.formats.sheets.guessing import in_rank
from engine.formats.sheets.reading import Sheet
from engine.formats.sheets.values import folded, has_decimal_commas, is_nothing, with_decimal_point
from engine.model.fields import Data


@dataclass(eq=False)
class Line:
    number: int
    table: str = ""
    """What the row says that it is, if it says."""
    cells: dict[str, str] = field(default_factory=dict)
    """By role."""
    path: tuple[str, ...] = ()
    """Its echelons, highest first."""
    details: Data = field(default_factory=dict)
    written: list[tuple[str, str, str]] = field(default_factory=list)
    """The role, heading and text of each cell that is not empty."""
    kept: set[str] = field(default_factory=lambda: {"keep"})
    """The roles of the cells that go into its notes."""
    warnings: list[str] = field(default_factory=list)

    def __getitem__(self, role: str) -> str:
        return self.cells.get(role, "")

    @property
    def is_caption(self) -> bool:
        """Whether it only says whose the rows below it are."""
        roles = {role for role, _, _ in self.written}
        return bool(roles) and roles <= {"side", "country"}

    def notes(self) -> list[str]:
        return [f"{heading}: {cell}" for role, heading, cell in self.written if role in self.kept]


def read_lines(sheet: Sheet, roles: list[str], columns: Columns) -> list[Line]:
    headings = [heading.replace("_", " ").capitalize() for heading in sheet.headings]
    commas = {index for index, role in enumerate(roles) if role == "keep" and has_decimal_commas(sheet.column(index))}
    lines = []
    for number, cells in sheet.rows:
        line = Line(number)
        if "record" in roles and (word := cells[roles.index("record")]):
            line.table = columns.tables.get(folded(word), "")
            if not line.table:
                line.kept.add("record")
                line.warnings.append(f"“{word}” is no kind of record in these rules, so the row is read as a unit.")
        for index, (role, cell) in enumerate(zip(roles, cells, strict=True)):
            if cell and (line.table or role in ("name", "notes") or not is_nothing(cell)):
                line.written.append((role, headings[index], with_decimal_point(cell) if index in commas else cell))
                if role not in SHARED_ROLES:
                    line.cells[role] = cell
        if line["details"]:
            with blaming(f"Row {number}, Details"):
                line.details = text.from_bytes(line["details"].encode())
        lines.append(line)
    _trace_echelons(sheet, in_rank(sheet, [index for index, role in enumerate(roles) if role == "echelon"]), lines)
    return lines


def _trace_echelons(sheet: Sheet, echelons: list[int], lines: list[Line]) -> None:
    """In an outline, where each formation is written only once, the blank cells that start a row mean “as above”."""
    highest = list(map(folded, sheet.column(echelons[0]))) if echelons else []
    outline = not any(one and one == other for one, other in pairwise(highest))
    above, side = [""] * len(echelons), ""
    for line, (_, cells) in zip(lines, sheet.rows, strict=True):
        path = ["" if is_nothing(cells[index]) else cells[index] for index in echelons]
        if line["side"] and folded(line["side"]) != side:
            above, side = [""] * len(echelons), folded(line["side"])
        for level, index in enumerate(echelons):
            if cells[index] or not outline:
                break
            path[level] = above[level]
        above, line.path = path, tuple(filter(None, path))
