"""Guessing what each column of a sheet means, from its heading and its cells."""

from itertools import pairwise

from engine.formats.sheets.columns import (
    COUNTER_HEADINGS,
    DEPTH_HEADINGS,
    FIELD,
    HEADINGS,
    SHARED_ROLES,
    SIZE_HEADINGS,
    Columns,
    depth_in,
    echelon_rank,
    heading_key,
    in_rank,
)
from engine.formats.sheets.counter_lists import factors_in, figures_in
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.sheet import Sheet
from engine.formats.sheets.symbols import arm_named
from engine.formats.sheets.values import from_cell
from engine.formats.sheets.words import folded, is_nothing
from engine.model.fields import Spec
from engine.model.limits import BadInput


def column_roles(sheet: Sheet, mapping: Mapping, columns: Columns, ruleset: str) -> list[str]:
    """A role for each column: the mapping's, or else a guess."""
    guess = _Guess(sheet, _given(sheet, mapping, columns))
    guess.exported(columns, ruleset)
    guess.by_heading()
    guess.depth()
    if columns.reads_counters:
        guess.counter_figures()
    guess.fields(columns)
    guess.by_content()
    return [guess.roles.get(index, "keep") for index in range(len(sheet.headings))]


def _given(sheet: Sheet, mapping: Mapping, columns: Columns) -> dict[int, str]:
    places = {heading_key(heading): index for index, heading in enumerate(sheet.headings)}
    known = {heading_key(role.removeprefix(FIELD)): role for role in reversed(columns.roles)}
    known = {heading_key(word): role for role, title in columns.roles.items() for word in (role, title)} | known
    roles: dict[int, str] = {}
    for heading, word in mapping.columns.items():
        if heading_key(heading) not in places:
            raise BadInput(f"The mapping names the column “{heading}”, but the sheet has {', '.join(sheet.headings)}.")
        if (role := known.get(heading_key(word))) is None:
            offer = ", ".join(role.removeprefix(FIELD) for role in columns.roles)
            raise BadInput(f"The mapping reads “{heading}” as “{word}”, which is not one of {offer}.")
        if role in roles.values() and role not in SHARED_ROLES:
            raise BadInput(f"The mapping reads two columns as “{word}”. Choose one.")
        roles[places[heading_key(heading)]] = role
    return roles


def _fits(spec: Spec, text: str) -> bool:
    try:
        from_cell(spec, text)
    except ValueError:
        return False
    return True


class _Guess:
    def __init__(self, sheet: Sheet, given: dict[int, str]) -> None:
        self._sheet = sheet
        self.roles = dict(given)
        self._given = given
        self._keys = list(map(heading_key, sheet.headings))

    def _open(self) -> list[int]:
        return [index for index in range(len(self._keys)) if index not in self.roles]

    def _headed(self, *keys: str) -> list[int]:
        return [index for key in keys for index in self._open() if self._keys[index] == key]

    def _filled(self, index: int) -> list[str]:
        return [cell for cell in self._sheet.column(index) if not is_nothing(cell)]

    def _offer(self, role: str, candidates: list[int]) -> None:
        if candidates and role not in self.roles.values():
            self.roles[candidates[0]] = role

    def exported(self, columns: Columns, ruleset: str) -> None:
        """A sheet that says what each row is has Hexfront's own headings."""
        for index in self._headed("record", "kind"):
            if {"unit", "formation", "rules"} & set(map(folded, self._filled(index))):
                self._offer("record", [index])
        if self._sheet.places:
            is_for_these_rules = self._sheet.ruleset == ruleset
            self._offer("details" if is_for_these_rules else "ignore", self._headed("details"))
        if "record" in self.roles.values():
            for role, heading in columns.roles.items():
                if role not in SHARED_ROLES:
                    self._offer(role, self._headed(heading_key(heading)))

    def by_heading(self) -> None:
        for role, keys in HEADINGS.items():
            if role not in ("record", "details"):
                self._offer(role, self._headed(*keys))
        for index in self._open():
            rank = echelon_rank(self._sheet.headings[index])
            if rank is not None:
                self.roles[index] = "echelon"

    def _is_outline(self, index: int) -> bool:
        """Whether a column gives each row's depth in a tree, and not its experience or its size."""
        rows = [cells for _, cells in self._sheet.rows if depth_in(cells[index]) is not None]
        known = [depth_in(cells[index]) or 0 for cells in rows]
        if 2 * len(known) <= len(self._filled(index)) or len(set(known)) < 2:
            return False
        if self._keys[index] == "depth":
            return True
        leaders = [row for row, (depth, below) in zip(rows, pairwise(known), strict=False) if below > depth]
        types = [place for place, role in self.roles.items() if role == "type"]
        if types:
            return 2 * sum(not row[types[0]] for row in leaders) > len(leaders)
        return bool(leaders) and known[0] == min(known)

    def depth(self) -> None:
        if not {"parent", "record"} & set(self.roles.values()):
            self._offer("depth", [index for index in self._headed(*DEPTH_HEADINGS) if self._is_outline(index)])

    def counter_figures(self) -> None:
        for role, keys in COUNTER_HEADINGS.items():
            read = factors_in if role == "counter_factors" else figures_in
            for index in self._headed(*keys):
                cells = self._filled(index)
                if cells and 2 * sum(read(cell) is not None for cell in cells) >= len(cells):
                    self._offer(role, [index])

    def fields(self, columns: Columns) -> None:
        """A ruleset's field takes the column of its name, if at least half of the cells would do for it."""
        for table, fields in columns.fields.items():
            for role, (spec, ruled) in fields.items():
                if ruled and (table == "units" or {"parent", "echelon"} & set(self.roles.values())):
                    keys = [heading_key(role.removeprefix(FIELD)), heading_key(columns.headings[role])]
                    for index in self._headed(*keys, *(SIZE_HEADINGS if spec.name == "size" else ())):
                        cells = self._filled(index)
                        if 2 * sum(_fits(spec, cell) for cell in cells) >= len(cells):
                            self._offer(role, [index])

    def by_content(self) -> None:
        """Types are known by the arms that they name. Names are the lowest echelon, or else the most varied words."""
        cells = {index: list(map(folded, self._filled(index))) for index in self._open()}
        arms = {index: sum(arm_named(cell) is not None for cell in column) for index, column in cells.items()}
        typed = [index for index in cells if 2 * arms[index] > len(cells[index])]
        self._offer("type", sorted(typed, key=lambda index: -arms[index]))
        echelons = in_rank(self._sheet.headings, [index for index, role in self.roles.items() if role == "echelon"])
        if echelons and echelons[-1] not in self._given:
            owners = [index for index, role in self.roles.items() if role in ("side", "country")]
            paths = [tuple(row[index] for index in owners + echelons) for _, row in self._sheet.rows]
            whole = [path for path in paths if all(path)]
            if len(set(whole)) == len(whole):
                self._offer("name", echelons[-1:])
        variety = {
            index: len({cell for cell in cells[index] if sum(map(str.isalpha, cell)) > 1}) for index in self._open()
        }
        worded = [index for index, count in variety.items() if 2 * count > len(self._sheet.rows)]
        self._offer("name", sorted(worded, key=lambda index: -variety[index]))
