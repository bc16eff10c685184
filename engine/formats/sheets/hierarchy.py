"""Who is part of whom, by a column of parents or of depths."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from engine.formats.sheets.columns import depth_in
from engine.formats.sheets.lines import Line
from engine.formats.sheets.values import uncited
from engine.formats.sheets.words import folded
from engine.model.limits import FORMATION_DEPTH

_ANY = None
"""In a key, this stands for any side, any country or any echelons."""

_Owner = tuple[str | None, str | None]
"""A side and a country."""


class _Search(NamedTuple):
    """One way of looking for a row's parent."""

    keys: list[Hashable]
    may_find_itself: bool


def _owner(line: Line) -> tuple[str, str]:
    """A row's side and country, as they are compared."""
    return folded(uncited(line["side"]).name), folded(uncited(line["country"]).name)


def _echelons_above(line: Line, name: str) -> tuple[str, ...]:
    """A row's echelons, without the last if that only repeats some folded name."""
    path = tuple(map(folded, line.path))
    return path[:-1] if path and path[-1] == name else path


def _allies(line: Line) -> list[_Owner]:
    """The owners of a row's allies: those of the same side or, where either has none, of no other country."""
    side, country = _owner(line)
    countries = (country, "") if country else (_ANY,)
    if side:
        return [(side, _ANY), *(("", ally) for ally in countries)]
    return [(_ANY, ally) for ally in countries]


def _row_number(line: Line) -> int:
    return line.number


class _ParentIndex:
    """The rows that others might be part of, filed so that finding one does not take longer as names repeat.

    A key is what a row is called, its owner and its echelons. The rows under each key are in the sheet's order.
    """

    def __init__(self, lines: list[Line]) -> None:
        self._rows = defaultdict[Hashable, list[Line]](list)
        for line in lines:
            if line.table != "units":
                self._file(line)

    def _file(self, line: Line) -> None:
        side, country = _owner(line)
        owners = [(_ANY, _ANY), (side, _ANY), (_ANY, country), (side, country)]
        echelons = _echelons_above(line, folded(line["name"]))
        for called_by, text in ("exact id", line["id"]), ("id", folded(line["id"])), ("name", folded(line["name"])):
            if not text:
                continue
            for owner in owners:
                self._rows[called_by, text, owner, _ANY].append(line)
                self._rows[called_by, text, owner, echelons].append(line)

    def _nearest(self, line: Line, search: _Search) -> Line | None:
        """The nearest row above that a search finds, or else the first that it finds."""
        above = []
        below = []
        for key in search.keys:
            rows = self._rows.get(key, [])
            place = bisect_left(rows, line.number, key=_row_number)
            if place > 0:
                above.append(rows[place - 1])
            # Two are taken, since the first may be the row itself.
            below += [row for row in rows[place : place + 2] if search.may_find_itself or row is not line]
        if above:
            return max(above, key=_row_number)
        return min(below, key=_row_number, default=None)

    def _searches(self, line: Line) -> Iterator[_Search]:
        """The ways of looking for a row's parent, the most exact first."""
        cell = line["parent"]
        name, id = uncited(cell)
        allies = _allies(line)
        anybody: list[_Owner] = [(_ANY, _ANY)]
        for called_by, text in ("exact id", cell), ("exact id", id), ("id", folded(cell)), ("id", folded(id)):
            for owners in allies, anybody:
                yield _Search([(called_by, text, owner, _ANY) for owner in owners], may_find_itself=bool(line.table))
        for text in folded(cell), folded(name):
            if line.path:
                echelons = _echelons_above(line, text)
                yield _Search([("name", text, owner, echelons) for owner in allies], may_find_itself=False)
            yield _Search([("name", text, owner, _ANY) for owner in allies], may_find_itself=False)

    def parent_of(self, line: Line) -> Line | None:
        for search in self._searches(line):
            if parent := self._nearest(line, search):
                return parent
        return None


class _Level(NamedTuple):
    depth: int
    line: Line


def _by_depth(lines: list[Line]) -> dict[Line, Line]:
    """The row that each row is part of: the nearest above that is less deep. Another side starts another tree."""
    above = {}
    chain: list[_Level] = []
    side = ""
    for line in lines:
        if line["side"] and folded(line["side"]) != side:
            side = folded(line["side"])
            chain = []
        depth = depth_in(line["depth"])
        if depth is not None:
            while chain and chain[-1].depth >= depth:
                chain.pop()
        elif line["depth"]:
            line.kept.add("depth")
            line.doubts.append(f"Its depth, “{line['depth']}”, is not a number or a size.")
        if chain and not line.is_caption:
            above[line] = chain[-1].line
        if depth is not None:
            chain.append(_Level(depth, line))
    return above


def _doubt_namesakes(lines: list[Line], above: dict[Line, Line]) -> None:
    """Doubt a formation that got no parts while another of its name did, since some were probably meant for it."""
    leaders = set(above.values())
    wanted = {(folded(line["parent"]), _owner(leader)) for line, leader in above.items() if line["parent"]}
    for line in lines:
        is_empty_formation = line not in leaders and not line.table and not line["type"]
        if is_empty_formation and (folded(line["name"]), _owner(line)) in wanted:
            line.doubts.append(f"Several rows are called “{line['name']}”, and none was taken for part of this one.")


def superiors(lines: list[Line]) -> dict[Line, Line]:
    """The row that each row is part of: the one that its parent cell names, by id or else by name.

    Of several with one name it is the one in the same echelons, and then the nearest above on the same side. A loop
    is cut, unless its rows call themselves formations, in which case the checks report it.
    """
    above = _by_depth(lines)
    if with_parents := [line for line in lines if line["parent"]]:
        index = _ParentIndex(lines)
        for line in with_parents:
            if parent := index.parent_of(line):
                above[line] = parent
    _cut_loops(above)
    _doubt_namesakes(lines, above)
    return above


def _cut_loops(above: dict[Line, Line]) -> None:
    """Put one row of each loop at the top."""
    first_reached_from: dict[Line, Line] = {}
    for start in list(above):
        line = start
        while line in above and line not in first_reached_from:
            first_reached_from[line] = start
            line = above[line]
        is_in_a_loop = first_reached_from.get(line) is start
        if is_in_a_loop and not line.table:
            line.doubts.append(f"Through “{line['parent']}” it is part of itself, so it is put at the top.")
            del above[line]
            line.cells.pop("parent", None)


def _has_owner(line: Line) -> bool:
    return bool(line["side"] or line["country"])


def _nearest_with_owner(line: Line, above: dict[Line, Line]) -> Line:
    """The row itself or its nearest superior that has a side or a country, or else the highest."""
    # The number of steps is limited, since rows that call themselves formations may still form a loop.
    for _ in range(FORMATION_DEPTH + 1):
        if _has_owner(line) or line not in above:
            break
        line = above[line]
    return line


def inherit_owners(lines: list[Line], above: dict[Line, Line]) -> None:
    """Give each row with no side or country those of its superior, or else of the row before it."""
    # Rows at the very top follow the first row that has an owner.
    before = next((line for line in lines if _has_owner(line)), None)
    for line in lines:
        source = _nearest_with_owner(line, above)
        if not _has_owner(source) and before and not line.table:
            source = before
        for role in "side", "country":
            if source[role]:
                line.cells[role] = source[role]
        before = line
