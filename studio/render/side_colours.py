"""Whose colours a piece wears."""

from PySide6.QtGui import QColor

from engine.model.scenario import Scenario
from engine.play.views import Counter
from studio.render.counters import (
    BANDS,
    Band,
)

NEUTRAL = "#c9b77a"


class SideColours:
    """The colours of a scenario's sides, countries and formations."""

    def __init__(self, scenario: Scenario) -> None:
        self._sides = {id: side.colour for id, side in scenario.sides.items() if QColor.isValidColorName(side.colour)}
        self._countries = {
            id: country.colour
            if country.colour and QColor.isValidColorName(country.colour)
            else self.side(country.side)
            for id, country in scenario.countries.items()
        }
        counts: dict[str, int] = {}
        self._bands = {}
        self._second = list(scenario.sides)[1:2]
        for id, formation in scenario.formations.items():
            counts[formation.country] = counts.get(formation.country, 0) + 1
            colour = BANDS[counts[formation.country] % len(BANDS)]
            self._bands[id] = Band(colour, self.is_second(scenario.side_of(formation)))

    def side(self, side: str | None) -> str:
        return self._sides.get(side or "", NEUTRAL)

    def of(self, owner: str | None) -> str:
        """A country's or, failing that, a side's."""
        return self._countries.get(owner or "") or self.side(owner)

    def counter(self, counter: Counter) -> str:
        return self.of(counter.country) if counter.country else self.side(counter.side)

    def is_second(self, side: str | None) -> bool:
        return side in self._second

    def band(self, formation: str | None) -> Band:
        return self._bands.get(formation or "", Band(BANDS[0]))

    def band_of(self, counter: Counter) -> Band:
        """A counter's formation may be unknown, and its country may have changed sides."""
        return Band(self.band(counter.formation).colour, self.is_second(counter.side))
