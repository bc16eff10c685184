"""Who is part of whom, by a column of parents or of depths."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator

from engine.formats.sheets.columns import depth_in
from engine.formats.sheets.lines import Line
from engine.formats.sheets.values import uncited
from engine.formats.sheets.words import folded
from engine.model.limits import FORMATION_DEPTH

_ANY = None


def _owner(line: Line) -> tuple[str, str]:
    return folded(uncited(line["side"])[0]), folded(uncited(line["country"])[0])


def _path(line: Line) -> tuple[str, ...]:
    """Its echelons, without the last if that is only the row itself."""
    path = tuple(map(folded, line.path))
    return path[:-1] if path and path[-1] == folded(line["name"]) else path


def _ally_keys(line: Line) -> list[Hashable]:
    """Rows are allies if they have the same side or, where either has none, unless their countries differ."""
    side, country = _owner(line)
    countries = (country, "") if country else (_ANY,)
    if side:
        return [(side, _ANY), *(("", wanted) for wanted in countries)]
    return [(_ANY, wanted) for wanted in countries]


class _Index:
    """The rows that others might be part of, filed so that finding one does not take longer as names repeat."""

    def __init__(self, lines: list[Line]) -> None:
        self._rows = defaultdict[Hashable, list[Line]](list)
        for line in lines:
            if line.table == "units":
                continue
            side, country = _owner(line)
            owners = [(_ANY, _ANY), (side, _ANY), (_ANY, country), (side, country)]
            for key in ("exact id", line["id"]), ("id", folded(line["id"])), ("name", folded(line["name"])):
                for owner in owners if key[1] else ():
                    self._rows[key, owner, _ANY].append(line)
                    self._rows[key, owner, _path(line)].append(line)

    def _nearest(self, line: Line, keys: list[Hashable], itself: bool) -> Line | None:
        """The nearest above, or else the first."""
        above = []
        below = []
        for key in keys:
            rows = self._rows.get(key, [])
            place = bisect_left(rows, line.number, key=lambda row: row.number)
            above += rows[max(place - 1, 0) : place]
            below += [row for row in rows[place : place + 2] if itself or row is not line]
        if above:
            return max(above, key=lambda row: row.number)
        return min(below, key=lambda row: row.number, default=None)

    def _searches(self, line: Line) -> Iterator[tuple[list[Hashable], bool]]:
        """The most exact first. Each has its keys, and whether the row may find itself."""
        text = line["parent"]
        name, id = uncited(text)
        path = tuple(map(folded, line.path))
        for key in ("exact id", text), ("exact id", id), ("id", folded(text)), ("id", folded(id)):
            for owners in _ally_keys(line), [(_ANY, _ANY)]:
                yield [(key, owner, _ANY) for owner in owners], bool(line.table)
        for wanted in folded(text), folded(name):
            scopes = [path[:-1] if path[-1] == wanted else path] if path else []
            for scope in *scopes, _ANY:
                yield [(("name", wanted), owner, scope) for owner in _ally_keys(line)], False

    def parent_of(self, line: Line) -> Line | None:
        return next(filter(None, (self._nearest(line, *search) for search in self._searches(line))), None)


def _by_depth(lines: list[Line]) -> dict[Line, Line]:
    """Each row is part of the nearest row above that is less deep. Another side starts another tree."""
    above = {}
    chain: list[tuple[int, Line]] = []
    side = ""
    for line in lines:
        if line["side"] and folded(line["side"]) != side:
            side = folded(line["side"])
            chain = []
        depth = depth_in(line["depth"])
        if depth is not None:
            while chain and chain[-1][0] >= depth:
                chain.pop()
        elif line["depth"]:
            line.kept.add("depth")
            line.doubts.append(f"Its depth, “{line['depth']}”, is not a number or a size.")
        if chain and not line.is_caption:
            above[line] = chain[-1][1]
        if depth is not None:
            chain.append((depth, line))
    return above


def _doubt_namesakes(lines: list[Line], above: dict[Line, Line]) -> None:
    """If one of two formations with a name gets everything, some of that was probably meant for the other."""
    leaders = set(above.values())
    wanted = {(folded(line["parent"]), _owner(leader)) for line, leader in above.items() if line["parent"]}
    for line in lines:
        if line not in leaders and not (line.table or line["type"]) and (folded(line["name"]), _owner(line)) in wanted:
            line.doubts.append(f"Several rows are called “{line['name']}”, and none was taken for part of this one.")


def superiors(lines: list[Line]) -> dict[Line, Line]:
    """The row that each row is part of: the one that its parent cell names, by id or else by name.

    Of several with one name it is the one in the same echelons, and then the nearest above on the same side. A loop
    is cut, unless its rows call themselves formations, in which case the checks report it.
    """
    above = _by_depth(lines)
    index = _Index(lines) if any(line["parent"] for line in lines) else None
    for line in lines:
        if index and line["parent"] and (parent := index.parent_of(line)):
            above[line] = parent
    _cut_loops(above)
    _doubt_namesakes(lines, above)
    return above


def _cut_loops(above: dict[Line, Line]) -> None:
    reached: dict[Line, Line] = {}
    for start in list(above):
        line = start
        while line in above and line not in reached:
            reached[line] = start
            line = above[line]
        if reached.get(line) is start and not line.table:
            line.doubts.append(f"Through “{line['parent']}” it is part of itself, so it is put at the top.")
            del above[line]
            line.cells.pop("parent", None)


def _has_owner(line: Line) -> bool:
    return bool(line["side"] or line["country"])


def inherit_owners(lines: list[Line], above: dict[Line, Line]) -> None:
    """A row with no side or country has those of its superior, or else of the row before it."""
    before = next(filter(_has_owner, lines), None)
    for line in lines:
        source = line
        for _ in range(FORMATION_DEPTH + 1):
            if _has_owner(source) or source not in above:
                break
            source = above[source]
        if not _has_owner(source) and before and not line.table:
            source = before
        line.cells |= {role: source[role] for role in ("side", "country") if source[role]}
        before = line
