"""Taking a board from a VASSAL module: a blank map of the same hexes and numbers, under the board's picture.

VASSAL describes a grid by its lines of hexes, which are columns unless the grid is sideways.
"""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from engine.disk.reading import errors_from
from engine.formats.account import Account, ImportedMap, imported_map
from engine.formats.archives import DataFile, zip_members
from engine.formats.markup import read_xml
from engine.formats.pictures import open_picture
from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.model.board import Board, Survey, Tracing
from engine.model.limits import BadInput, check_map_size
from engine.model.numbering import Numbering

_TRACING_OPACITY = 70


@dataclass(frozen=True)
class ModuleBoard:
    """A board that has a picture and a hex grid."""

    name: str
    picture: DataFile
    grid: Element
    zone: Element | None
    """The zone that the grid belongs to, unless it covers the whole board."""


@dataclass(frozen=True)
class Module:
    path: Path
    boards: list[ModuleBoard]
    """The one with the largest picture first."""
    account: Account

    def board_named(self, name: str) -> ModuleBoard:
        """With no name, the first."""
        for board in self.boards:
            if name in ("", board.name):
                return board
        names = ", ".join(board.name for board in self.boards)
        raise BadInput(f"{self.path}: It has no board “{name}” with a hex grid. It has {names}.")


def _kind(element: Element) -> str:
    return element.tag.rpartition(".")[2]


def _hex_grids(board: Element) -> list[tuple[Element, Element | None]]:
    """Each with its zone. One with numbers comes before one without."""
    grids = [
        (child, parent if _kind(parent) == "Zone" else None)
        for parent in board.iter()
        for child in parent
        if _kind(child).endswith("HexGrid")
    ]
    return sorted(grids, key=lambda pair: not len(pair[0]))


def read_module(path: Path) -> Module:
    account = Account(path.name)
    boards: list[ModuleBoard] = []
    with errors_from(path):
        files = {file.name: file for file in zip_members(path)}
        build_file = files.get("buildFile.xml") or files.get("buildFile")
        if build_file is None:
            raise BadInput("It is not a VASSAL module: it has no buildFile.")
        with errors_from(build_file.name):
            root = read_xml(build_file.read())
        for element in root.iter():
            if _kind(element) == "PieceSlot":
                account.leave_out("counter", "only a board is read", element.get("entryName", ""))
            if _kind(element) != "Board":
                continue
            name = element.get("name") or "Board"
            while name in (board.name for board in boards):
                name += "+"
            picture = files.get(f"images/{element.get('image')}")
            grids = _hex_grids(element)
            if picture is None or picture.suffix == ".svg":
                account.leave_out("board", "it has no picture, or only one in SVG", name)
            elif not grids:
                account.leave_out("board", "it has no hex grid", name)
            else:
                boards.append(ModuleBoard(name, picture, *grids[0]))
        if not boards:
            raise BadInput("None of its boards has both a hex grid and a picture in PNG, JPEG or GIF.")
    return Module(path, sorted(boards, key=lambda board: -(board.picture.size or 0)), account)


def _figure(element: Element, key: str, default: float) -> float:
    try:
        figure = float(element.get(key, default))
    except ValueError:
        figure = math.nan
    if not abs(figure) < 1e6:
        raise BadInput(f"The “{key}” of its {_kind(element)} is “{element.get(key)}”, which is not a usable number.")
    return figure


def _is_on(element: Element, key: str, default: bool = False) -> bool:
    return element.get(key, str(default)).lower() == "true"


class _Layout:
    """Where a board's hexes are. Places along a line are in half hexes, since every other line is half a hex on."""

    def __init__(self, board: ModuleBoard, size: tuple[int, int]) -> None:
        self.sideways = _is_on(board.grid, "sideways")
        self.hex_size = _figure(board.grid, "dy", 64)
        self.line_pitch = _figure(board.grid, "dx", self.hex_size * math.sqrt(3) / 2)
        if min(self.hex_size, self.line_pitch) < 2:
            raise BadInput("Its hexes have no size.")
        self.origin = _figure(board.grid, "x0", 0), _figure(board.grid, "y0", 32)
        self.numbers = next((child for child in board.grid if "Numbering" in _kind(child)), None)
        corners = re.findall(r"(-?\d{1,6}),(-?\d{1,6})", board.zone.get("path", "")) if board.zone is not None else []
        points = [(int(x), int(y)) for x, y in corners] or [(0, 0), size]
        spans = [(min(values), max(values)) for values in zip(*points, strict=True)]
        self.width, self.height = (high - low for low, high in spans)
        across, along = spans[::-1] if self.sideways else spans
        self.lines = self._within(across, self.origin[0], self.line_pitch, self.line_pitch / 4)
        self.halves = self._within(along, self.origin[1], self.hex_size / 2, self.hex_size / 4)
        check_map_size(len(self.lines), math.ceil(len(self.halves) / 2))
        if self.numbers is not None:
            self._drop_margins()

    @staticmethod
    def _within(span: tuple[int, int], origin: float, step: float, inset: float) -> range:
        return range(math.ceil((span[0] + inset - origin) / step), math.floor((span[1] - inset - origin) / step) + 1)

    def descends(self, along_lines: bool) -> bool:
        """Whether numbers count backwards along each line, or else from line to line."""
        is_vertical = along_lines != self.sideways
        return self.numbers is not None and _is_on(self.numbers, "vDescend" if is_vertical else "hDescend")

    def _counted(self, index: int, along_lines: bool) -> int:
        assert self.numbers is not None
        if self.descends(along_lines):
            is_vertical = along_lines != self.sideways
            # VASSAL divides each side by the other's spacing, and a module's offsets allow for that.
            most = self.height / self.line_pitch if is_vertical else self.width / self.hex_size
            index = math.floor(most + 0.5) - index
        return index + int(_figure(self.numbers, "vOff" if along_lines else "hOff", 1))

    def line_number(self, line: int) -> int:
        return self._counted(line, along_lines=False)

    def hex_number(self, half: int) -> int:
        assert self.numbers is not None
        is_staggered = half % 2 == 1 and _is_on(self.numbers, "stagger", True)
        return self._counted(half // 2 + is_staggered, along_lines=True)

    def _drop_margins(self) -> None:
        """A grid runs on over a board's border, where its numbers fall below zero."""
        lines = [line for line in self.lines if self.line_number(line) >= 0]
        halves = [half for half in self.halves if self.hex_number(half) >= 0]
        if not (lines and halves):
            raise BadInput("All its hexes have numbers below zero.")
        self.lines = range(lines[0], lines[-1] + 1)
        # Every line needs as many hexes, so an odd half hex is added at the end where the numbers are high.
        odd = len(halves) % 2
        backwards = self.descends(along_lines=True)
        self.halves = range(halves[0] - (odd if backwards else 0), halves[-1] + 1 + (0 if backwards else odd))

    def grid(self) -> Grid:
        length = math.ceil(len(self.halves) / 2)
        first_is_shifted = (self.lines[0] - self.halves[0]) % 2 == 1
        if self.sideways:
            return Grid(length, len(self.lines), "pointy", "even" if first_is_shifted else "odd")
        return Grid(len(self.lines), length, "flat", "even" if first_is_shifted else "odd")

    def tracing(self, file: str) -> Tracing:
        grid = self.grid()
        first_half = self.halves[0] + (self.lines[0] - self.halves[0]) % 2
        first = [self.origin[0] + self.lines[0] * self.line_pitch, self.origin[1] + first_half * self.hex_size / 2]
        scales = [min(plane.pitch(grid)) / self.line_pitch, plane.FLAT_TO_FLAT / self.hex_size]
        if self.sideways:
            first.reverse()
            scales.reverse()
        x, y = plane.centre(grid, Hex(0, 0))
        return Tracing(
            file=file,
            x=x - first[0] * scales[0],
            y=y - first[1] * scales[1],
            scale=scales[0],
            stretch=scales[1] / scales[0],
            opacity=_TRACING_OPACITY,
        )


def _numbering(layout: _Layout, account: Account) -> Numbering:
    numbers = layout.numbers
    if numbers is None:
        account.note("The board has no hex numbers, so the map has the usual ones.")
        return Numbering()
    lines_lead = numbers.get("first", "H") == "H"
    lead, tail = ("h", "v") if lines_lead else ("v", "h")
    lettered = numbers.get(f"{lead}Type") == "A"
    separator = numbers.get("sep", "")
    padded = _figure(numbers, f"{lead}Leading", 1) > 0
    style = "A1, then BB1" if lettered else "0101" if padded and not separator else "1.1"
    if _kind(numbers) != "HexGridNumbering":
        account.doubt(f"The board is numbered by its own {_kind(numbers)}. Compare the numbers with the picture's.")
    elif numbers.get(f"{tail}Type") == "A":
        account.doubt("The second part of the board's hex numbers is a letter. The map has a figure, with 0 for A.")
    elif separator != ("." if style == "1.1" else ""):
        account.note(f"The board's hex numbers have “{separator}” between their parts. The map's are written {style}.")
    count = 2 * math.ceil(len(layout.halves) / 2)
    unshifted = min(layout.hex_number(layout.halves[0] + half) for half in range(0, count, 2))
    shifted = min(layout.hex_number(layout.halves[0] + half) for half in range(1, count, 2))
    first_line = min(map(layout.line_number, layout.lines)) + (lettered and lines_lead)
    first_hex = min(unshifted, shifted) + (lettered and not lines_lead)
    from_right = layout.descends(along_lines=layout.sideways)
    from_bottom = layout.descends(along_lines=not layout.sideways)
    return Numbering.model_validate(
        {
            "style": style,
            "first": "column" if lines_lead != layout.sideways else "row",
            "origin": f"{'bottom' if from_bottom else 'top'}_{'right' if from_right else 'left'}",
            "first_column": first_hex if layout.sideways else first_line,
            "first_row": first_line if layout.sideways else first_hex,
            "stagger": "none" if shifted == unshifted else "shifted_lines" if shifted > unshifted else "other_lines",
        }
    )


def import_board(module: Module, board: ModuleBoard, picture_path: Path) -> ImportedMap:
    """The map refers to its picture at `picture_path`, where the caller is to save it."""
    account = module.account.copy()
    with errors_from(module.path), errors_from(f"The board “{board.name}”"):
        layout = _Layout(board, open_picture(board.picture.read()).size)
        survey = Survey(numbering=_numbering(layout, account), tracing=layout.tracing(str(picture_path.absolute())))
        made = Board.blank(layout.grid(), survey)
    account.read.update({"board": 1, "hex": made.grid.size})
    for other in module.boards:
        if other is not board:
            account.leave_out("board", "it was not chosen", other.name)
    account.note("A module holds no terrain, only a picture of it. Paint the map over that picture.")
    return imported_map(made, account)
