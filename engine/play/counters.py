"""The figures that a board game prints on a counter."""

from typing import NamedTuple


class CounterFigures(NamedTuple):
    """Attack and defence have a figure for each side of the counter, weakest first. They are empty if not given."""

    attack: tuple[int, ...] = ()
    defence: tuple[int, ...] = ()
    movement: int | None = None
    """Clear hexes a turn."""
