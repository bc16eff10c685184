"""The figures that a board game prints on a counter."""

from typing import NamedTuple


class CounterFigures(NamedTuple):
    """A counter's figures. Attack and defence have one for each side of it, weakest first, or are empty."""

    attack: tuple[int, ...] = ()
    defence: tuple[int, ...] = ()
    movement: int | None = None
    """Clear hexes a turn."""
