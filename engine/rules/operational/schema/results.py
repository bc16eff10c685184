"""The combat results tables."""

import re
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, Field

from engine.model.fields import Declared, Sheet, optional

TableName = Literal[
    "clear", "beach", "woods", "bocage", "forest", "marsh", "town", "city", "strongpoint", "fort", "non_combat"
]  # fmt: skip
ROWS = 8
LAST_COLUMN = 10
DIE_FACES = 6
RESISTANCES: dict[TableName, int] = {
    "clear": 0, "beach": -1, "woods": 1, "bocage": 2, "forest": 2, "marsh": 1, "town": 2, "city": 3, "strongpoint": 2,
    "fort": 4, "non_combat": -3,
}  # fmt: skip
"""By how many columns each standard table is harder on the attacker than the clear one."""
_CLEAR_OVERRUN = 7
_BY_SCORE = {2: "A2", 5: "A1", 6: "A1 D1", 7: "A1 D1>", 8: "D1>", 11: "D1R", 15: "D2R", 99: "D3R"}
"""The standard results, by the highest score that gives each. A score is roll plus column, less resistance."""
_WRITTEN = re.compile(r"(?:A(\d))?(?:D(\d))?([R>])?")


class Result(NamedTuple):
    """The steps that each side loses in a combat, and whether the defender retreats."""

    attacker: int
    defender: int
    retreat: bool

    def against_isolated(self) -> "Result":
        """This result for an isolated defender. He always retreats, and anything that hurt him costs a step more."""
        if self.retreat or self.defender:
            return Result(self.attacker, self.defender + 1, retreat=True)
        return Result(self.attacker, 0, retreat=True)


def odds_name(column: int) -> str:
    """A column as players write it. Column 0 is 1:2, and 1 is 1:1."""
    return f"{column}:1" if column > 0 else f"1:{2 - column}"


@lru_cache(maxsize=1024)
def read(written: str, overrun: bool = False) -> Result:
    """The meaning of a table's cell. Raises `ValueError` if it is not a result."""
    parts = _WRITTEN.fullmatch(re.sub(r"[\s,-]", "", written.upper()))
    if not parts:
        raise ValueError("a result is written like A1, D2R, A1 D1> or -")
    attacker, defender, retreat = parts.groups()
    return Result(int(attacker or 0), int(defender or 0), retreat == "R" or (retreat == ">" and overrun))


def _legible(written: str) -> str:
    read(written)
    return written


_Row = Annotated[
    tuple[Annotated[str, AfterValidator(_legible)], ...], Field(min_length=LAST_COLUMN + 1, max_length=LAST_COLUMN + 1)
]
_GRID = Sheet(tuple(str(row + 1) for row in range(ROWS)), tuple(map(odds_name, range(LAST_COLUMN + 1))))


def _standard_result(score: int) -> str:
    return next(written for highest, written in _BY_SCORE.items() if score <= highest)


def _standard_cells(resistance: int) -> tuple[tuple[str, ...], ...]:
    return tuple(
        tuple(_standard_result(roll + column - resistance) for column in range(LAST_COLUMN + 1))
        for roll in range(1, ROWS + 1)
    )


class ResultsTable(Declared):
    """The results of attacks on one kind of ground."""

    overrun: Annotated[int | None, optional("Never", 1, LAST_COLUMN)] = Field(
        default=_CLEAR_OVERRUN, title="Overrun at, to 1"
    )
    cells: Annotated[tuple[_Row, ...], _GRID] = Field(
        default=_standard_cells(0),
        min_length=ROWS,
        max_length=ROWS,
        title="Results, by roll and odds",
        description="A: the attacker loses steps. D: the defender does. R: he retreats. >: he retreats if overrun.",
    )

    def column(self, column: int, modifier: int) -> tuple[str, ...]:
        """The result for each face of the die. A modified roll never leaves the table."""
        rows = (min(max(face + modifier, 0), ROWS - 1) for face in range(DIE_FACES))
        return tuple(self.cells[row][column] for row in rows)


def _standard_table(resistance: int) -> ResultsTable:
    overrun = _CLEAR_OVERRUN + resistance
    return ResultsTable(overrun=overrun if overrun <= LAST_COLUMN else None, cells=_standard_cells(resistance))


STANDARD_TABLES: dict[str, ResultsTable] = {
    name: _standard_table(resistance) for name, resistance in RESISTANCES.items()
}
