"""The combat results tables."""

import re
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import AfterValidator, Field

from engine.model.fields import Declared, Sheet, optional

TableName = Literal[
    "clear", "beach", "woods", "bocage", "forest", "marsh", "town", "city", "strongpoint", "fort", "non_combat"
]  # fmt: skip
ROWS = 8
LAST_COLUMN = 10
RESISTANCES = dict(zip(get_args(TableName), (0, -1, 1, 2, 2, 1, 2, 3, 2, 4, -3), strict=True))
_BY_SCORE = {2: "A2", 5: "A1", 6: "A1 D1", 7: "A1 D1>", 8: "D1>", 11: "D1R", 15: "D2R", 99: "D3R"}
"""By the highest score that gives it."""
_WRITTEN = re.compile(r"(?:A(\d))?(?:D(\d))?([R>])?")


class Result(NamedTuple):
    attacker: int
    defender: int
    retreat: bool


def odds_name(column: int) -> str:
    """Column 0 is 1:2, and 1 is 1:1."""
    return f"{column}:1" if column > 0 else f"1:{2 - column}"


@lru_cache(maxsize=1024)
def read(written: str, overrun: bool = False) -> Result:
    if not (parts := _WRITTEN.fullmatch(re.sub(r"[\s,-]", "", written.upper()))):
        raise ValueError("a result is written like A1, D2R, A1 D1> or -")
    return Result(int(parts[1] or 0), int(parts[2] or 0), parts[3] == "R" or (parts[3] == ">" and overrun))


def _legible(written: str) -> str:
    read(written)
    return written


_Row = Annotated[
    tuple[Annotated[str, AfterValidator(_legible)], ...], Field(min_length=LAST_COLUMN + 1, max_length=LAST_COLUMN + 1)
]
_GRID = Sheet(tuple(str(row + 1) for row in range(ROWS)), tuple(map(odds_name, range(LAST_COLUMN + 1))))


def _cells(resistance: int) -> tuple[tuple[str, ...], ...]:
    def result(score: int) -> str:
        return next(written for highest, written in _BY_SCORE.items() if score <= highest)

    return tuple(
        tuple(result(row + 1 + column - resistance) for column in range(LAST_COLUMN + 1)) for row in range(ROWS)
    )


class ResultsTable(Declared):
    overrun: Annotated[int | None, optional("Never", 1, LAST_COLUMN)] = Field(default=7, title="Overrun at, to 1")
    cells: Annotated[tuple[_Row, ...], _GRID] = Field(
        default=_cells(0),
        min_length=ROWS,
        max_length=ROWS,
        title="Results, by roll and odds",
        description="A: the attacker loses steps. D: the defender does. R: he retreats. >: he retreats if overrun.",
    )

    def column(self, column: int, modifier: int) -> tuple[str, ...]:
        """The result for each face of the die."""
        return tuple(self.cells[min(max(face + modifier, 0), ROWS - 1)][column] for face in range(6))


STANDARD_TABLES = {
    name: ResultsTable(overrun=7 + resistance if 7 + resistance <= LAST_COLUMN else None, cells=_cells(resistance))
    for name, resistance in RESISTANCES.items()
}
