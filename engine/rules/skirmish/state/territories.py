"""Who owns what: each country's land, headquarters and depots, and each alliance's yard."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.grid.hexes import Ints, Mask
from engine.grid.regions import steps_from
from engine.model.fields import read_or_default
from engine.model.records import Country, Formation, Marker
from engine.model.scenario import Scenario
from engine.rules.skirmish.schema.record_fields import (
    DEPOT,
    DMZ,
    HEADQUARTERS,
    LAND,
    YARD,
    AllianceMarker,
    CountryFields,
    CountryMarker,
)
from engine.rules.skirmish.schema.settings import Settings

NOUNS = {HEADQUARTERS: "headquarters", DEPOT: "repair depot", YARD: "rebuilding yard"}


@dataclass(frozen=True, slots=True)
class Installation:
    """A headquarters, depot or yard. A yard's owner is a side, and any other's a country."""

    id: str
    kind: str
    cell: int
    owner: str | None


def alliance_of(country: Country) -> str | None:
    """A country's side or, while it is neutral, the one that it would join."""
    return country.side or read_or_default(CountryFields, country.data).alliance


def divisions_of(scenario: Scenario, country: str) -> list[Formation]:
    """A country's divisions. A division is any formation that has units and is part of no other."""
    chains = (scenario.chain_of_command(id) for id in {unit.formation for unit in scenario.units.values()})
    manned = {chain[-1].id for chain in chains if chain}
    return [
        formation
        for formation in scenario.formations.values()
        if formation.id in manned and formation.country == country
    ]


class Territories:
    """The land and installations of each country and alliance. It copes with an unfinished scenario."""

    def __init__(self, scenario: Scenario, settings: Settings) -> None:
        self.scenario = scenario
        self._settings = settings
        self.grid = scenario.board.grid
        self.alliances = {id: alliance_of(country) for id, country in scenario.countries.items()}
        self.at_war = {
            id: country.side
            for id, country in scenario.countries.items()
            if country.side and country.side in scenario.sides
        }
        """The side of each country that is not neutral."""
        self.installations = {
            id: Installation(id, marker.kind, self.grid.cell(marker.at), self._owner(marker))
            for id, marker in scenario.markers.items()
            if marker.kind in NOUNS and marker.at in self.grid
        }
        self.installation_at = {installation.cell: installation for installation in self.installations.values()}
        self.headquarters: dict[str, Installation] = {}
        """The headquarters of each country at war that has one. Of several, the first counts."""
        for country in self.at_war:
            if found := self.of_kind(HEADQUARTERS, country):
                self.headquarters[country] = found[0]
        self._lands: dict[str, Mask] = {}

    def _owner(self, marker: Marker) -> str | None:
        """The owner that a marker names, or else the country or alliance whose land it is on."""
        layer = self.scenario.painted.get(LAND)
        host = layer.at(marker.at) if layer else ""
        if marker.kind == YARD:
            return read_or_default(AllianceMarker, marker.data).side or self.alliances.get(host)
        if named := read_or_default(CountryMarker, marker.data).country:
            return named
        return host if host in self.alliances else None

    def of_kind(self, kind: str, owner: str | None = None) -> list[Installation]:
        """The installations of a kind: all of them, or those of one owner."""
        return [
            installation
            for installation in self.installations.values()
            if installation.kind == kind and owner in (None, installation.owner)
        ]

    def members(self, side: str) -> list[str]:
        """The countries that are at war on a side."""
        return [country for country, own_side in self.at_war.items() if own_side == side]

    def is_outnumbered(self, country: str) -> bool:
        """Whether a country stands alone against an alliance."""
        return len(self.members(self.at_war[country])) == 1 and len(self.at_war) > 2

    def depots(self, country: str) -> list[Installation]:
        """The depots that a country uses: its own and, if it stands alone against an alliance, the neutral's."""
        owners = {country}
        if self.is_outnumbered(country):
            owners |= self.alliances.keys() - self.at_war.keys()
        return [depot for depot in self.of_kind(DEPOT) if depot.owner in owners]

    def land(self, country: str) -> Mask:
        if country not in self._lands:
            self._lands[country] = self.scenario.painted_with(LAND, country)
        return self._lands[country]

    def territory(self, side: str) -> Mask:
        """An alliance's land, with that of its neutral members."""
        joined = np.zeros(self.grid.size, bool)
        for country, alliance in self.alliances.items():
            if alliance == side:
                joined |= self.land(country)
        return joined

    def depths(self, farthest: int) -> Ints:
        """How far each cell of an alliance's land is from the other's. Any beyond `farthest` gets one more."""
        depths = np.full(self.grid.size, farthest + 1)
        sides = list(self.scenario.sides)[:2]
        for own, other in zip(sides, sides[::-1], strict=True):
            home = self.territory(own)
            depths[home] = steps_from(self.grid, self.territory(other), farthest)[home]
        return depths

    @cached_property
    def dmz(self) -> Mask:
        """The demilitarised zone: the land along the border between the alliances, and any that is painted."""
        depth = self._settings.borders.dmz_depth
        return self.scenario.painted_with(DMZ, "zone") | (self.depths(depth) <= depth)
