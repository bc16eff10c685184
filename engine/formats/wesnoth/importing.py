"""From a Wesnoth map, or the scenario that holds one, to a map of our own."""

import re
from collections import Counter, defaultdict
from itertools import chain
from pathlib import Path

from engine.disk.encodings import decode
from engine.disk.reading import errors_from, read_bytes
from engine.formats.account import Account, ImportedMap, counted_noun, hex_place, imported_map
from engine.formats.links import join_up
from engine.formats.wesnoth.codes import read_code
from engine.formats.wesnoth.scenarios import ScenarioMap, find_map_file, is_scenario, read_scenario
from engine.grid.hexes import Grid, Hex
from engine.model.board import Board, Survey
from engine.model.limits import BadInput
from engine.model.records import Label
from engine.model.terrain import COVERS, GROUNDS, Climate, works_bit

_CODE = re.compile(r"[A-Za-z_/|\\*]{1,4}(\^[A-Za-z_/|\\*]{0,4})?")
_COORDINATE = re.compile(r"\d{1,6}")
_HEADER = re.compile(r"\s*([A-Za-z_]+)\s*=\s*\"?([^\"]*)\"?\s*")


def _cells_of(line: str, number: int) -> list[str]:
    """The cells of one line. Each is a terrain code, after any names that the hex has."""
    cells = [cell.strip() for cell in line.rstrip(", \t").split(",")]
    for column, cell in enumerate(cells, start=1):
        if not cell or not _CODE.fullmatch(cell.split()[-1]):
            raise BadInput(f"Line {number}, cell {column}: “{cell[:30]}” is not a Wesnoth terrain code.")
    return cells


def _playable_cells(text: str, first_line: int) -> list[list[str]]:
    """A map's rows of cells, without its header or its border."""
    header = {}
    rows: list[list[str]] = []
    for number, line in enumerate(text.split("\n"), start=first_line):
        if not line.strip(", \t") or line.lstrip().startswith("#"):
            continue
        if not rows and (setting := _HEADER.fullmatch(line)):
            key, value = setting.groups()
            header[key.lower()] = value.strip().lower()
            continue
        row = _cells_of(line, number)
        if rows and len(row) != len(rows[0]):
            raise BadInput(f"Line {number} has {counted_noun(len(row), 'cell')}, but the first row has {len(rows[0])}.")
        rows.append(row)
    if header.get("usage") == "mask":
        raise BadInput("It is a mask, which patches another map, and not a map of its own.")
    if header.get("border_size") == "0" and rows:
        return rows
    if len(rows) < 3 or len(rows[0]) < 3:
        raise BadInput("It has no hexes inside its border.")
    return [row[1:-1] for row in rows[1:-1]]


def _add_label(board: Board, name: str, at: Hex) -> None:
    id = f"l{len(board.labels) + 1}"
    board.labels[id] = Label(id=id, name=name, at=at)


def _paint(board: Board, rows: list[list[str]], account: Account) -> None:
    unknown = defaultdict[str, list[Hex]](list)
    paved: dict[str, dict[Hex, tuple[int, ...]]] = {"road": {}, "rail": {}}
    climates = Counter[Climate]()
    for cell, text in enumerate(chain.from_iterable(rows)):
        at = board.grid.hex(cell)
        *names, code = text.split()
        meaning, understood = read_code(code)
        board.flat("ground")[cell] = GROUNDS.index(meaning.ground)
        board.flat("cover")[cell] = COVERS.index(meaning.cover)
        board.flat("level")[cell] = meaning.level
        board.flat("works")[cell] = works_bit(meaning.works) if meaning.works else 0
        # A void hex has no say in the climate, but leaves a map that is all void with one to choose.
        climates[meaning.climate] += 0 if meaning.ground == "void" else 1
        if meaning.link:
            paved[meaning.link][at] = meaning.span
        if not understood:
            unknown[code].append(at)
            account.leave_out("terrain code", f"“{code}” is unknown", hex_place(at))
        for name in names:
            _add_label(board, f"Start {name}" if name.isdigit() else name, at)
    for link, hexes in paved.items():
        join_up(board, link, hexes)
    climate = max(climates, key=lambda climate: climates[climate])
    board.survey = Survey(tileset=climate, climate=climate)
    _doubt_unknown_codes(unknown, account)


def _doubt_unknown_codes(unknown: dict[str, list[Hex]], account: Account) -> None:
    for code, places in unknown.items():
        first = places[0]
        account.doubt(
            f"The terrain code “{code}” is unknown ({counted_noun(len(places), 'hex')}, the first at {first.col},"
            f"{first.row}). An unknown base is read as open ground, and an unknown overlay is left off.",
            first,
        )


def _label_hex(label: dict[str, str]) -> Hex | None:
    """The hex of a scenario's label, which Wesnoth counts from 1. None unless it is a single pair of numbers."""
    x = label.get("x", "").strip()
    y = label.get("y", "").strip()
    if not (_COORDINATE.fullmatch(x) and _COORDINATE.fullmatch(y)):
        return None
    return Hex(int(x) - 1, int(y) - 1)


def _add_scenario_labels(board: Board, scenario: ScenarioMap, account: Account) -> None:
    for label in scenario.labels:
        at = _label_hex(label)
        # What comes before a caret is a hint to translators.
        _, _, text = label.get("text", "").rpartition("^")
        name = " ".join(text.split())
        if at is not None and at in board.grid and name:
            _add_label(board, name, at)
        else:
            account.leave_out("label", "it has no text, or no hex on the map", f"line {label['line']}")


def import_wesnoth(path: Path, encoding: str = "") -> ImportedMap:
    """The map in a map file or a scenario, with its starts and named places as labels."""
    account = Account(path.name)
    with errors_from(path):
        decoded = decode(read_bytes(path), encoding)
        account.used_encoding(decoded.encoding, chosen=bool(encoding))
        scenario = read_scenario(decoded.text, account) if is_scenario(decoded.text) else ScenarioMap(decoded.text)
        if scenario.file:
            map_file = find_map_file(path, scenario.file)
            with errors_from(map_file.name):
                rows = _playable_cells(decode(read_bytes(map_file), encoding).text, 1)
        else:
            rows = _playable_cells(scenario.text, scenario.first_line)
        board = Board.blank(Grid(len(rows[0]), len(rows), "flat", "odd"))
    _paint(board, rows, account)
    _add_scenario_labels(board, scenario, account)
    account.read.update({"hex": board.grid.size, "name": len(board.labels)})
    return imported_map(board, account)
