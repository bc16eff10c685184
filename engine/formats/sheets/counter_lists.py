"""Reading the attack, defence and movement of a board game's counters."""

import re

from engine.formats.sheets.columns import COUNTER_ROLES
from engine.formats.sheets.lines import Line
from engine.formats.sheets.words import small_number
from engine.play.counters import CounterFigures


def figures_in(cell: str) -> tuple[int, ...] | None:
    """The figures of a cell such as “7”, “(3)” or “7/4”, weakest first. None if it holds anything else."""
    parts = [small_number(part.strip(" ()[]*")) for part in re.split(r"[|;/]", cell)]
    figures = [part for part in parts if part is not None]
    return tuple(sorted(figures)) if len(figures) == len(parts) else None


def factors_in(cell: str) -> CounterFigures | None:
    """“4-5-6” is attack, defence and movement, and “4-6” is combat and movement."""
    parts = [figures_in(part) for part in re.split(r"[-–]", cell)]
    known = [part for part in parts if part]
    if len(known) != len(parts) or len(parts) not in (2, 3):
        return None
    return CounterFigures(known[0], known[-2], known[-1][-1])


def counter_of(line: Line, roles: list[str]) -> CounterFigures | None:
    """None if the row has no such figures. A cell that cannot be read, or is blank among others, becomes a doubt."""
    read: dict[str, tuple[int, ...]] = {}
    whole = CounterFigures()
    for role, title in COUNTER_ROLES.items():
        cell = line[role]
        if role == "counter_factors" and (factors := factors_in(cell)):
            whole = factors
        elif role != "counter_factors" and (figures := figures_in(cell)):
            read[role] = figures
        elif cell:
            line.kept.add(role)
            expected = "figures such as 4-5-6" if role == "counter_factors" else "a whole number"
            line.doubts.append(f"{title} is “{cell}”, but it should be {expected}.")
    counter = CounterFigures(
        read.get("counter_attack", whole.attack),
        read.get("counter_defence", whole.defence),
        read["counter_movement"][-1] if "counter_movement" in read else whole.movement,
    )
    if counter == CounterFigures():
        return None
    for role, title in COUNTER_ROLES.items():
        is_blank = role in roles and not line[role] and "counter_factors" not in roles
        if is_blank:
            line.doubts.append(f"{title} is blank, so Hexfront has chosen one.")
    return counter
