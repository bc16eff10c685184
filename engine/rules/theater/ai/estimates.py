"""How strong the computer takes an enemy to be, knowing only what a player does: his symbol and his size."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.rules.theater.schema.equipment import Size
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division

_WEIGHTS: dict[Size, float] = {"headquarters": 0.1, "regiment": 0.25, "brigade": 0.25, "division": 1, "corps": 2.5}
"""The usual strength of each size, in divisions."""


class Paper(NamedTuple):
    """A unit's figures at full strength."""

    lethality: float
    light: float
    """The survivability of its light equipment."""
    other: float


class Estimates:
    """An enemy is taken to be like the side's own units of his kind."""

    def __init__(self, state: TheaterState, side: int) -> None:
        self._state = state
        self._own = [division for division in state.divisions.values() if division.side == side]
        self._made: dict[tuple[str, Size], Paper] = {}

    def of(self, symbol: str, size: Size) -> Paper:
        if (symbol, size) not in self._made:
            same_arm = [division for division in self._own if division.kind.symbol == symbol]
            twins = [division for division in same_arm if division.kind.size == size]
            line = [division for division in self._own if not division.kind.supports]
            self._made[symbol, size] = self._scaled(twins or same_arm or line or self._own, size)
        return self._made[symbol, size]

    def _scaled(self, models: Sequence[Division], size: Size) -> Paper:
        """The average of some units, as it would be at another size."""
        scale = _WEIGHTS[size] / (sum(_WEIGHTS[model.kind.size] for model in models) or 1)
        papers = [self._state.paper_strengths[model.id] for model in models]
        return Paper(*(scale * sum(paper[place] for paper in papers) for place in range(len(Paper._fields))))
