"""How strong the computer takes an enemy to be, knowing only what a player does: his symbol and his size."""

from collections.abc import Sequence

from engine.rules.theater.schema.equipment import Size
from engine.rules.theater.state.units import Division, PaperStrength

_WEIGHTS: dict[Size, float] = {"headquarters": 0.1, "regiment": 0.25, "brigade": 0.25, "division": 1, "corps": 2.5}
"""The usual strength of each size, in divisions."""


class Estimates:
    """Guesses at enemy units, each of which is taken to be like the side's own units of its kind."""

    def __init__(self, own_units: Sequence[Division]) -> None:
        self._own_units = own_units
        self._made: dict[tuple[str, Size], PaperStrength] = {}

    def of(self, symbol: str, size: Size) -> PaperStrength:
        if (symbol, size) not in self._made:
            self._made[symbol, size] = _scaled_average(self._most_alike(symbol, size), size)
        return self._made[symbol, size]

    def _most_alike(self, symbol: str, size: Size) -> Sequence[Division]:
        same_arm = [division for division in self._own_units if division.kind.symbol == symbol]
        same_size_too = [division for division in same_arm if division.kind.size == size]
        line_units = [division for division in self._own_units if not division.kind.supports]
        return same_size_too or same_arm or line_units or self._own_units


def _scaled_average(models: Sequence[Division], size: Size) -> PaperStrength:
    """The average of some units, as it would be at another size."""
    scale = _WEIGHTS[size] / (sum(_WEIGHTS[model.kind.size] for model in models) or 1)
    return PaperStrength(
        scale * sum(model.paper_strength.lethality for model in models),
        scale * sum(model.paper_strength.light_survivability for model in models),
        scale * sum(model.paper_strength.heavy_survivability for model in models),
    )
