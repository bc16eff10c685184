"""Taking a board from a VASSAL module: a blank map of the same hexes and numbers, under the board's picture."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from engine.disk.reading import errors_from
from engine.formats.account import Account, ImportedMap, imported_map
from engine.formats.archives import DataFile, zip_members
from engine.formats.markup import read_xml
from engine.formats.pictures import open_picture
from engine.formats.vassal.layout import Layout, class_name, numbering_of
from engine.model.board import Board, Survey
from engine.model.limits import BadInput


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
    """The boards of a module that can become maps."""

    path: Path
    boards: list[ModuleBoard]
    """Its boards, the one with the largest picture first."""
    account: Account

    def board_named(self, name: str) -> ModuleBoard:
        """The board of some name or, with no name, the first."""
        for board in self.boards:
            if name in ("", board.name):
                return board
        names = ", ".join(board.name for board in self.boards)
        raise BadInput(f"{self.path}: It has no board “{name}” with a hex grid. It has {names}.")


class _HexGrid(NamedTuple):
    grid: Element
    zone: Element | None


def _hex_grid(board: Element) -> _HexGrid | None:
    """A board's first hex grid that has numbers, or else its first. None if it has none."""
    grids = []
    for parent in board.iter():
        zone = parent if class_name(parent) == "Zone" else None
        grids += [_HexGrid(child, zone) for child in parent if class_name(child).endswith("HexGrid")]
    # The only thing that a grid holds is its numbering.
    for found in grids:
        if len(found.grid):
            return found
    return grids[0] if grids else None


def _usable_boards(root: Element, files: dict[str, DataFile], account: Account) -> list[ModuleBoard]:
    """The boards that have a picture and a hex grid. The others, and the counters, go into the account."""
    boards: list[ModuleBoard] = []
    for element in root.iter():
        if class_name(element) == "PieceSlot":
            account.leave_out("counter", "only a board is read", element.get("entryName", ""))
        if class_name(element) != "Board":
            continue
        name = element.get("name") or "Board"
        while any(board.name == name for board in boards):
            name += "+"
        picture = files.get(f"images/{element.get('image')}")
        found = _hex_grid(element)
        if picture is None or picture.suffix == ".svg":
            account.leave_out("board", "it has no picture, or only one in SVG", name)
        elif found is None:
            account.leave_out("board", "it has no hex grid", name)
        else:
            boards.append(ModuleBoard(name, picture, found.grid, found.zone))
    return boards


def read_module(path: Path) -> Module:
    """Open a module, and find its boards. One that has no usable board is refused."""
    account = Account(path.name)
    with errors_from(path):
        files = {file.name: file for file in zip_members(path)}
        build_file = files.get("buildFile.xml") or files.get("buildFile")
        if build_file is None:
            raise BadInput("It is not a VASSAL module: it has no buildFile.")
        with errors_from(build_file.name):
            root = read_xml(build_file.read())
        boards = _usable_boards(root, files, account)
        if not boards:
            raise BadInput("None of its boards has both a hex grid and a picture in PNG, JPEG or GIF.")
    boards.sort(key=lambda board: board.picture.size or 0, reverse=True)
    return Module(path, boards, account)


def import_board(module: Module, board: ModuleBoard, picture_path: Path) -> ImportedMap:
    """A blank map of one board. It refers to its picture at `picture_path`, where the caller is to save that."""
    account = module.account.copy()
    with errors_from(module.path), errors_from(f"The board “{board.name}”"):
        picture = open_picture(board.picture.read())
        layout = Layout(board.grid, board.zone, picture.size)
        survey = Survey(numbering=numbering_of(layout, account), tracing=layout.tracing(str(picture_path.absolute())))
        blank_map = Board.blank(layout.grid(), survey)
    account.read.update({"board": 1, "hex": blank_map.grid.size})
    for other in module.boards:
        if other is not board:
            account.leave_out("board", "it was not chosen", other.name)
    account.note("A module holds no terrain, only a picture of it. Paint the map over that picture.")
    return imported_map(blank_map, account)
