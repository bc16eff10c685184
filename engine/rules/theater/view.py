"""What one seat knows of a theater game."""

from collections.abc import Mapping, Sequence

from engine.grid.hexes import Hex
from engine.play.aids import Desk, Toggle
from engine.play.overlays import Shading, Site
from engine.play.views import Counter, Facts, Flag, Preview, Report, View
from engine.rules.theater import describing, desks, overlays, politics, previews, reports
from engine.rules.theater.divisions import NEUTRAL, Division
from engine.rules.theater.intelligence import Intelligence
from engine.rules.theater.strengths import strength
from engine.rules.theater.war import War


class TheaterView(View):
    def __init__(self, war: War, seat: str | None) -> None:
        self.war, self._intel = war, Intelligence(war, seat)
        self.turn, self.last_turn = war.turn, war.last_turn
        self.scores = dict(zip(war.sides, politics.scores(war), strict=True))

    def _counter(self, one: Division) -> Counter:
        war, ordering = self.war, one.side == self.war.now.side and not self.war.ending
        return Counter(
            one.id,
            [*war.sides, None][one.side],
            one.corps,
            war.grid.hex(one.cell),
            describing.face(one, strength(war, one), one.static),
            spent=ordering and (bool(one.plot) or one.mps < war.settings.movement.maneuver),
            country=one.country,
            readiness="" if one.side == NEUTRAL else "ready" if one.supplied else "unsupplied_acted",
        )

    def counters(self) -> list[Counter]:
        """Headquarters and artillery go underneath."""
        war, intel = self.war, self._intel
        enemies = (
            Counter(
                one.id,
                war.sides[1 - intel.side],
                None,
                war.grid.hex(one.cell),
                describing.guise(one.resembles.kind),
                country=one.resembles.country,
                alias=intel.alias(one),
            )
            for one in intel.sightings
        )
        return [*map(self._counter, sorted(intel.known, key=lambda one: not one.kind.supports)), *enemies]

    def stakes(self) -> list[Flag]:
        war = self.war
        return [
            Flag(one.marker, war.grid.hex(one.cell), one.morale, [*war.sides, None][war.owners[one.cell]])
            for one in war.cities
        ]

    def sites(self) -> list[Site]:
        return overlays.sites(self.war)

    def situation(self) -> Facts:
        return reports.status(self._intel)

    def reports(self) -> list[Report]:
        return reports.all_reports(self._intel)

    def standings(self) -> Mapping[str, Sequence[int]]:
        return {id: [turn[side] for turn in self.war.standings] for side, id in enumerate(self.war.sides)}

    def report(self, unit: str) -> Facts:
        if division := self._intel.friend(unit):
            return describing.unit_report(self.war, division)
        return [("State", "Its strength is not known")] * any(one.id == unit for one in self._intel.sightings)

    def formation_report(self, formation: str) -> Facts:
        return (
            describing.corps_report(self.war, formation)
            if any(one.corps == formation for one in self._intel.known)
            else []
        )

    def hex_report(self, at: Hex) -> Facts:
        war, intel, cell = self.war, self._intel, self.war.grid.cell(at)
        if at not in war.grid:
            return []
        owner = int(war.owners[cell])
        holding = (
            "Neutral"
            if owner == NEUTRAL
            else war.scenario.sides[war.sides[owner]].title + ", not supplied" * (not war.nets[owner, cell])
        )
        facts = [("Owner", holding)] * bool(war.terrain.land[cell]) + describing.terrain_report(
            war.terrain, war.settings, cell
        )
        facts += [(site.kind, site.note or "Yes") for site in overlays.sites(war) if site.at == at]
        facts += [("Unit", war.scenario.units[one.id].title) for one in intel.known if one.cell == cell]
        return facts + [("Unit", intel.alias(one)) for one in intel.sightings if one.cell == cell]

    def shading(self, overlay: str, unit: str, country: str) -> Shading:
        return overlays.shading(self._intel, overlay, unit)

    def reach(self, unit: str) -> list[Hex]:
        division = self._intel.commanded(unit)
        cells = [*previews.reach(self._intel, division), *previews.routes(self.war, division)][1:] if division else []
        return list(map(self.war.grid.hex, cells))

    def previews(self, unit: str, at: Hex) -> list[Preview]:
        division = self._intel.commanded(unit)
        return previews.at_hex(self._intel, division, at) if division and at in self.war.grid else []

    def aim(self, unit: str, at: Hex) -> str:
        division = self._intel.commanded(unit)
        return previews.obstacle(self._intel, division, at) if division and at in self.war.grid else ""

    def actions(self, unit: str) -> list[Preview]:
        division = self._intel.commanded(unit)
        return previews.actions(self.war, division) if division else []

    def toggles(self, unit: str) -> list[Toggle]:
        division = self._intel.friend(unit)
        return previews.toggles(self.war, division, self._intel.commanded(unit) is not None) if division else []

    def searches(self, country: str) -> Mapping[str, Sequence[str]]:
        return previews.searches(self.war) if self._intel.deciding else {}

    def desks(self) -> list[Desk]:
        return desks.desks(self.war, self._intel.side) if self._intel.deciding else []
