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
    highest_first,
)
from engine.formats.sheets.counter_lists import factors_in, figures_in
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.sheet import Sheet
from engine.formats.sheets.symbols import arm_named
from engine.formats.sheets.values import from_cell
from engine.formats.sheets.words import folded, is_name, is_nothing, squeezed
from engine.model.fields import Spec
from engine.model.limits import BadInput


def column_roles(sheet: Sheet, mapping: Mapping, columns: Columns, ruleset: str) -> list[str]:
    """A role for each column: the mapping's, or else a guess."""
    guesser = _RoleGuesser(sheet, _mapped_roles(sheet, mapping, columns))
    # The surest signs come first, and each guess is made only among the columns that are still open.
    guesser.guess_exported(columns, ruleset)
    guesser.guess_by_heading()
    guesser.guess_depth()
    if columns.reads_counters:
        guesser.guess_counter_figures()
    guesser.guess_fields(columns)
    guesser.guess_type_by_arms()
    guesser.guess_name_by_echelon()
    guesser.guess_name_by_variety()
    return [guesser.roles.get(index, "keep") for index in range(len(sheet.headings))]


def _roles_by_word(columns: Columns) -> dict[str, str]:
    """The role for each word that a mapping may use. A bare name outranks a title, and an earlier role a later one."""
    roles = {}
    for role, title in columns.roles.items():
        roles[squeezed(role)] = role
        roles[squeezed(title)] = role
    for role in reversed(columns.roles):
        roles[squeezed(role.removeprefix(FIELD))] = role
    return roles


def _mapped_roles(sheet: Sheet, mapping: Mapping, columns: Columns) -> dict[int, str]:
    """The roles that a mapping gives, by column."""
    indexes = {squeezed(heading): index for index, heading in enumerate(sheet.headings)}
    roles_by_word = _roles_by_word(columns)
    roles: dict[int, str] = {}
    for heading, word in mapping.columns.items():
        if squeezed(heading) not in indexes:
            raise BadInput(f"The mapping names the column “{heading}”, but the sheet has {', '.join(sheet.headings)}.")
        role = roles_by_word.get(squeezed(word))
        if role is None:
            offer = ", ".join(role.removeprefix(FIELD) for role in columns.roles)
            raise BadInput(f"The mapping reads “{heading}” as “{word}”, which is not one of {offer}.")
        if role in roles.values() and role not in SHARED_ROLES:
            raise BadInput(f"The mapping reads two columns as “{word}”. Choose one.")
        roles[indexes[squeezed(heading)]] = role
    return roles


def _fits(spec: Spec, text: str) -> bool:
    try:
        from_cell(spec, text)
    except ValueError:
        return False
    return True


class _RoleGuesser:
    """Gives roles to the columns that a mapping leaves open. A column is known by its index."""

    def __init__(self, sheet: Sheet, mapped: dict[int, str]) -> None:
        self._sheet = sheet
        self._mapped = mapped
        self._keys = list(map(squeezed, sheet.headings))
        self.roles = dict(mapped)

    def _open_columns(self) -> list[int]:
        return [index for index in range(len(self._keys)) if index not in self.roles]

    def _columns_with_role(self, *roles: str) -> list[int]:
        return [index for index, role in self.roles.items() if role in roles]

    def _headed(self, *keys: str) -> list[int]:
        """The open columns that have some headings, in the order of those."""
        return [index for key in keys for index in self._open_columns() if self._keys[index] == key]

    def _filled_cells(self, index: int) -> list[str]:
        return [cell for cell in self._sheet.column(index) if not is_nothing(cell)]

    def _offer(self, role: str, candidates: list[int]) -> None:
        """Give a role to the first of some columns, unless another has it already."""
        if candidates and role not in self.roles.values():
            self.roles[candidates[0]] = role

    def guess_exported(self, columns: Columns, ruleset: str) -> None:
        """Recognise one of Hexfront's own exports: a sheet that says what each row is has Hexfront's headings."""
        for index in self._headed("record", "kind"):
            if {"unit", "formation", "rules"} & set(map(folded, self._filled_cells(index))):
                self._offer("record", [index])
        if self._sheet.is_orbat:
            is_for_these_rules = self._sheet.ruleset == ruleset
            self._offer("details" if is_for_these_rules else "ignore", self._headed("details"))
        if self._columns_with_role("record"):
            for role, heading in columns.roles.items():
                if role not in SHARED_ROLES:
                    self._offer(role, self._headed(squeezed(heading)))

    def guess_by_heading(self) -> None:
        for role, keys in HEADINGS.items():
            if role not in ("record", "details"):
                self._offer(role, self._headed(*keys))
        for index in self._open_columns():
            if echelon_rank(self._sheet.headings[index]) is not None:
                self.roles[index] = "echelon"

    def _is_outline(self, index: int) -> bool:
        """Whether a column gives each row's depth in a tree, and not its experience or its size."""
        rows = []
        depths = []
        for row in self._sheet.rows:
            depth = depth_in(row.cells[index])
            if depth is not None:
                rows.append(row)
                depths.append(depth)
        if len(depths) <= len(self._filled_cells(index)) / 2 or len(set(depths)) < 2:
            return False
        if self._keys[index] == "depth":
            return True
        leaders = [row for row, (depth, below) in zip(rows, pairwise(depths), strict=False) if below > depth]
        if type_columns := self._columns_with_role("type"):
            # A row with others under it is a formation, and most formations have no type.
            untyped = sum(not row.cells[type_columns[0]] for row in leaders)
            return untyped > len(leaders) / 2
        return bool(leaders) and depths[0] == min(depths)

    def guess_depth(self) -> None:
        if not self._columns_with_role("parent", "record"):
            self._offer("depth", [index for index in self._headed(*DEPTH_HEADINGS) if self._is_outline(index)])

    def guess_counter_figures(self) -> None:
        """Give each figure of a counter the column of its name, if at least half of the cells can be read so."""
        for role, keys in COUNTER_HEADINGS.items():
            read = factors_in if role == "counter_factors" else figures_in
            for index in self._headed(*keys):
                cells = self._filled_cells(index)
                readable = sum(read(cell) is not None for cell in cells)
                if cells and readable >= len(cells) / 2:
                    self._offer(role, [index])

    def guess_fields(self, columns: Columns) -> None:
        """Give each of the ruleset's fields the column of its name, if at least half of the cells would do for it."""
        tables = ["units"]
        if self._columns_with_role("parent", "echelon"):
            tables.append("formations")
        for table in tables:
            for role, field in columns.fields[table].items():
                if field.in_data:
                    self._guess_field(role, field.spec, columns.headings[role])

    def _guess_field(self, role: str, spec: Spec, heading: str) -> None:
        keys = [squeezed(role.removeprefix(FIELD)), squeezed(heading)]
        if spec.name == "size":
            keys += SIZE_HEADINGS
        for index in self._headed(*keys):
            cells = self._filled_cells(index)
            fitting = sum(_fits(spec, cell) for cell in cells)
            if fitting >= len(cells) / 2:
                self._offer(role, [index])

    def guess_type_by_arms(self) -> None:
        """Take for the types the column that names the most arms, if most of its cells do."""
        arms = {}
        for index in self._open_columns():
            cells = self._filled_cells(index)
            count = sum(arm_named(folded(cell)) is not None for cell in cells)
            if count > len(cells) / 2:
                arms[index] = count
        self._offer("type", sorted(arms, key=lambda index: -arms[index]))

    def guess_name_by_echelon(self) -> None:
        """Take the lowest echelon for the names, if no two rows are of the same one."""
        echelons = highest_first(self._sheet.headings, self._columns_with_role("echelon"))
        if not echelons or echelons[-1] in self._mapped:
            return
        path_columns = self._columns_with_role("side", "country") + echelons
        paths = [tuple(row.cells[index] for index in path_columns) for row in self._sheet.rows]
        whole_paths = [path for path in paths if all(path)]
        if len(set(whole_paths)) == len(whole_paths):
            self._offer("name", [echelons[-1]])

    def guess_name_by_variety(self) -> None:
        """Take for the names the column with the most different words, if it has one for most of the rows."""
        variety = {}
        for index in self._open_columns():
            count = len({cell for cell in map(folded, self._filled_cells(index)) if is_name(cell)})
            if count > len(self._sheet.rows) / 2:
                variety[index] = count
        self._offer("name", sorted(variety, key=lambda index: -variety[index]))
