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
    """The figures of “4-5-6”, which is attack, defence and movement, or of “4-6”, which is combat and movement."""
    parts = [figures_in(part) for part in re.split(r"[-–]", cell)]
    match parts:
        case [tuple(attack), tuple(defence), tuple(movement)]:
            return CounterFigures(attack, defence, max(movement))
        case [tuple(combat), tuple(movement)]:
            return CounterFigures(combat, combat, max(movement))
    return None


def _doubt_unreadable(line: Line, role: str, expected: str) -> None:
    if line[role]:
        line.kept.add(role)
        line.doubts.append(f"{COUNTER_ROLES[role]} is “{line[role]}”, but it should be {expected}.")


def _figures(line: Line, role: str) -> tuple[int, ...] | None:
    figures = figures_in(line[role])
    if figures is None:
        _doubt_unreadable(line, role, "a whole number")
    return figures


def counter_of(line: Line, roles: list[str]) -> CounterFigures | None:
    """The counter that a row describes, or None if it has no such figures.

    A figure in a column of its own outranks one in a cell such as “4-5-6”. A cell that cannot be read, or is blank
    among others, becomes a doubt.
    """
    attack = _figures(line, "counter_attack")
    defence = _figures(line, "counter_defence")
    movement = _figures(line, "counter_movement")
    factors = factors_in(line["counter_factors"])
    if factors is None:
        _doubt_unreadable(line, "counter_factors", "figures such as 4-5-6")
        factors = CounterFigures()
    counter = CounterFigures(
        attack or factors.attack,
        defence or factors.defence,
        max(movement) if movement else factors.movement,
    )
    if counter == CounterFigures():
        return None
    if "counter_factors" not in roles:
        for role, title in COUNTER_ROLES.items():
            if role in roles and not line[role]:
                line.doubts.append(f"{title} is blank, so Hexfront has chosen one.")
    return counter
