"""What one seat knows of a theater game."""

from collections.abc import Mapping, Sequence

from engine.grid.hexes import Hex
from engine.play.aids import Desk, Toggle
from engine.play.overlays import Shading, Site
from engine.play.views import Counter, Facts, Flag, Preview, Report, View
from engine.rules.theater.mechanics import politics
from engine.rules.theater.mechanics.knowledge import Intelligence
from engine.rules.theater.mechanics.strengths import strength
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import NEUTRAL, Division
from engine.rules.theater.view import desks, overlays, previews, reports, unit_text


class TheaterView(View):
    def __init__(self, state: TheaterState, seat: str | None) -> None:
        self.state = state
        self._intel = Intelligence(state, seat)
        self.turn = state.turn
        self.last_turn = state.last_turn
        self.scores = dict(zip(state.sides, politics.scores(state), strict=True))

    def _counter(self, division: Division) -> Counter:
        state = self.state
        ordering = division.side == self.state.now.side and not self.state.ending
        return Counter(
            division.id,
            [*state.sides, None][division.side],
            division.corps,
            state.grid.hex(division.cell),
            unit_text.face(division, strength(state, division), division.static),
            spent=ordering and (bool(division.plot) or division.mps < state.settings.movement.maneuver),
            country=division.country,
            readiness="" if division.side == NEUTRAL else "ready" if division.supplied else "unsupplied_acted",
        )

    def counters(self) -> list[Counter]:
        """Headquarters and artillery go underneath."""
        state = self.state
        intel = self._intel
        enemies = (
            Counter(
                sighting.id,
                state.sides[1 - intel.side],
                None,
                state.grid.hex(sighting.cell),
                unit_text.enemy_face(sighting.resembles.kind),
                country=sighting.resembles.country,
                alias=intel.alias(sighting),
            )
            for sighting in intel.sightings
        )
        return [*map(self._counter, sorted(intel.known, key=lambda division: not division.kind.supports)), *enemies]

    def stakes(self) -> list[Flag]:
        state = self.state
        return [
            Flag(city.marker, state.grid.hex(city.cell), city.morale, [*state.sides, None][state.owners[city.cell]])
            for city in state.cities
        ]

    def sites(self) -> list[Site]:
        return overlays.sites(self.state)

    def situation(self) -> Facts:
        return reports.status(self._intel)

    def reports(self) -> list[Report]:
        return reports.all_reports(self._intel)

    def standings(self) -> Mapping[str, Sequence[int]]:
        return {id: [turn[side] for turn in self.state.standings] for side, id in enumerate(self.state.sides)}

    def report(self, unit: str) -> Facts:
        if division := self._intel.friend(unit):
            return unit_text.unit_report(self.state, division)
        return [("State", "Its strength is not known")] * any(sighting.id == unit for sighting in self._intel.sightings)

    def formation_report(self, formation: str) -> Facts:
        return (
            unit_text.corps_report(self.state, formation)
            if any(division.corps == formation for division in self._intel.known)
            else []
        )

    def hex_report(self, at: Hex) -> Facts:
        state = self.state
        intel = self._intel
        cell = self.state.grid.cell(at)
        if at not in state.grid:
            return []
        owner = int(state.owners[cell])
        holding = (
            "Neutral"
            if owner == NEUTRAL
            else state.scenario.sides[state.sides[owner]].title + ", not supplied" * (not state.nets[owner, cell])
        )
        facts = [("Owner", holding)] * bool(state.terrain.land[cell]) + unit_text.terrain_report(
            state.terrain, state.settings, cell
        )
        facts += [(site.kind, site.note or "Yes") for site in overlays.sites(state) if site.at == at]
        facts += [
            ("Unit", state.scenario.units[division.id].title) for division in intel.known if division.cell == cell
        ]
        return facts + [("Unit", intel.alias(sighting)) for sighting in intel.sightings if sighting.cell == cell]

    def shading(self, overlay: str, unit: str, country: str) -> Shading:
        return overlays.shading(self._intel, overlay, unit)

    def reach(self, unit: str) -> list[Hex]:
        division = self._intel.commanded(unit)
        cells = [*previews.reach(self._intel, division), *previews.routes(self.state, division)][1:] if division else []
        return list(map(self.state.grid.hex, cells))

    def previews(self, unit: str, at: Hex) -> list[Preview]:
        division = self._intel.commanded(unit)
        return previews.at_hex(self._intel, division, at) if division and at in self.state.grid else []

    def aim(self, unit: str, at: Hex) -> str:
        division = self._intel.commanded(unit)
        return previews.obstacle(self._intel, division, at) if division and at in self.state.grid else ""

    def actions(self, unit: str) -> list[Preview]:
        division = self._intel.commanded(unit)
        return previews.actions(self.state, division) if division else []

    def toggles(self, unit: str) -> list[Toggle]:
        division = self._intel.friend(unit)
        return previews.toggles(self.state, division, self._intel.commanded(unit) is not None) if division else []

    def searches(self, country: str) -> Mapping[str, Sequence[str]]:
        return previews.searches(self.state) if self._intel.deciding else {}

    def desks(self) -> list[Desk]:
        return desks.desks(self.state, self._intel.side) if self._intel.deciding else []
