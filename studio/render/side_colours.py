"""The colours that tell whose a piece is."""

from collections import defaultdict

from PySide6.QtGui import QColor

from engine.model.scenario import Scenario
from engine.play.views import Counter
from studio.render.counters import BANDS, Band

NEUTRAL = "#c9b77a"


class SideColours:
    """The colours of a scenario's sides, countries and formations."""

    def __init__(self, scenario: Scenario) -> None:
        self._sides = {id: side.colour for id, side in scenario.sides.items() if QColor.isValidColorName(side.colour)}
        self._countries: dict[str, str] = {}
        for id, country in scenario.countries.items():
            if country.colour and QColor.isValidColorName(country.colour):
                self._countries[id] = country.colour
            else:
                self._countries[id] = self.side(country.side)
        self._side_numbers = {id: number for number, id in enumerate(scenario.sides, start=1)}
        self._bands: dict[str, Band] = {}
        formations_so_far = defaultdict[str, int](int)
        for id, formation in scenario.formations.items():
            formations_so_far[formation.country] += 1
            colour = BANDS[formations_so_far[formation.country] % len(BANDS)]
            self._bands[id] = Band(colour, self.is_second(scenario.side_of(formation)))

    def side(self, side: str | None) -> str:
        """A side's colour, or the neutral one."""
        return self._sides.get(side or "", NEUTRAL)

    def of(self, owner: str | None) -> str:
        """The colour of the country with an id or, failing that, of the side."""
        return self._countries.get(owner or "") or self.side(owner)

    def counter(self, counter: Counter) -> str:
        return self.of(counter.country) if counter.country else self.side(counter.side)

    def is_second(self, side: str | None) -> bool:
        """Whether a side is the second, whose pieces are marked by their shape as well as their colour."""
        return side is not None and self._side_numbers.get(side) == 2

    def band(self, formation: str | None) -> Band:
        """A formation's band, or a plain one if it is unknown."""
        return self._bands.get(formation or "", Band(BANDS[0]))

    def band_of(self, counter: Counter) -> Band:
        """A counter's band, with the corners of the side that it is on now. Its country may have changed sides."""
        return Band(self.band(counter.formation).colour, self.is_second(counter.side))
