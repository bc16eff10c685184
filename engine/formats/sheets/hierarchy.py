"""Who is part of whom, by a column of parents or by one column for each echelon."""

from collections import defaultdict

from engine.formats.sheets.lines import Line
from engine.formats.sheets.values import folded, uncited


def superiors(lines: list[Line]) -> dict[Line, Line]:
    """The row that each row's parent cell names, by id or else by name.

    Of several with one name it is the nearest above on the same side. A loop is cut, unless its rows call themselves
    formations, in which case the checks report it.
    """
    ids, names = defaultdict[str, list[Line]](list), defaultdict[str, list[Line]](list)
    for line in lines:
        if line.table != "units":
            for index, key in (ids, line["id"]), (names, line["name"]):
                if key:
                    index[folded(key)].append(line)
    above: dict[Line, Line] = {}
    for line in lines:
        if text := line["parent"]:
            name, id = uncited(text)
            near = ids.get(folded(text), []) + ids.get(folded(id), [])
            found = [one for one in near if one["id"] == text] or [one for one in near if one["id"] == id] or near
            found = [one for one in found if one is not line or line.table]
            allied = [one for one in found if _allied(one, line)]
            named = names.get(folded(text)) or names.get(folded(name), [])
            found = allied or found or [one for one in named if one is not line and _allied(one, line)]
            if found:
                above[line] = next((one for one in reversed(found) if one.number < line.number), found[0])
    _cut_loops(above)
    return above


def _allied(one: Line, other: Line) -> bool:
    role = "side" if one["side"] and other["side"] else "country"
    return not (one[role] and other[role]) or folded(uncited(one[role])[0]) == folded(uncited(other[role])[0])


def _cut_loops(above: dict[Line, Line]) -> None:
    reached: dict[Line, Line] = {}
    for start in list(above):
        line = start
        while line in above and line not in reached:
            reached[line] = start
            line = above[line]
        if reached.get(line) is start and not line.table:
            line.warnings.append(f"Through “{line['parent']}” it is part of itself, so it is put at the top.")
            del above[line], line.cells["parent"]


def inherit_owners(lines: list[Line], above: dict[Line, Line]) -> None:
    """A row with no side or country has those of its superior, or else of the row before it."""
    before = next((line for line in lines if line["side"] or line["country"]), None)
    for line in lines:
        source, seen = line, {line}
        while not (source["side"] or source["country"]) and source in above and above[source] not in seen:
            source = above[source]
            seen.add(source)
        if not (source["side"] or source["country"]) and before and not line.table:
            source = before
        line.cells |= {role: source[role] for role in ("side", "country") if source[role]}
        before = line
