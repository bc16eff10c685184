"""What one seat is shown of a theater game."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from engine.grid.hexes import Hex
from engine.play.aids import Desk, Toggle
from engine.play.overlays import Shading, Site
from engine.play.views import Counter, Facts, Flag, MapChanges, Preview, Readiness, Report, View
from engine.rules.theater.mechanics import victory
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.mechanics.spotting import Sighting
from engine.rules.theater.mechanics.strengths import strength
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import NEUTRAL, Division
from engine.rules.theater.view import desks, overlays, previews, reports, unit_text


def _supply_bar(division: Division) -> Readiness:
    if division.side == NEUTRAL:
        return ""
    return "ready" if division.supplied else "unsupplied_acted"


class TheaterView(View):
    """A seat's counters, reports and previews. A computer player asks its `knowledge` instead."""

    def __init__(self, state: TheaterState, seat: str | None) -> None:
        self._state = state
        self.knowledge = TheaterKnowledge(state, seat)
        self.turn = state.turn
        self.last_turn = state.last_turn
        self.scores = dict(zip(state.sides, victory.scores(state), strict=True))

    def _counter(self, division: Division) -> Counter:
        state = self._state
        in_turn = division.side == state.now.side and not state.ending
        is_done = bool(division.plot) or division.mps < state.settings.movement.maneuver or state.is_fixed(division)
        return Counter(
            id=division.id,
            side=state.side_id(division.side),
            formation=division.corps,
            at=state.grid.hex(division.cell),
            face=unit_text.face(division, strength(state, division), division.leader, division.static),
            spent=in_turn and is_done,
            country=division.country,
            readiness=_supply_bar(division),
        )

    def _enemy_counter(self, sighting: Sighting) -> Counter:
        state = self._state
        return Counter(
            id=sighting.id,
            side=state.sides[self.knowledge.enemy_side],
            formation=None,
            at=state.grid.hex(sighting.cell),
            face=unit_text.enemy_face(sighting.symbol, sighting.size),
            country=sighting.country,
            alias=unit_text.enemy_name(state.scenario, sighting),
        )

    def counters(self) -> list[Counter]:
        """The units that the seat knows of. Headquarters and artillery come first, so that they lie underneath."""
        known = sorted(self.knowledge.known_units, key=lambda division: not division.kind.supports)
        return [*map(self._counter, known), *map(self._enemy_counter, self.knowledge.sightings)]

    def flags(self) -> list[Flag]:
        """The objectives, each with its value to the seat's side or, for the umpire, to its holder."""
        state = self._state
        flags = []
        for objective in state.objectives.values():
            holder = state.holder(objective)
            side = self.knowledge.own_side
            if side is None:
                side = 0 if holder == NEUTRAL else holder
            at = state.grid.hex(objective.cell)
            flags.append(Flag(objective.id, at, state.worth(objective, side), state.side_id(holder)))
        return flags

    def stakes(self) -> list[Flag]:
        state = self._state
        cities = [
            Flag(city.marker, state.grid.hex(city.cell), city.morale, state.side_id(state.owners[city.cell]))
            for city in state.cities
        ]
        return cities + self.flags()

    def sites(self) -> list[Site]:
        return overlays.sites(self._state) + overlays.minefields(self._state, self.knowledge)

    def map_changes(self) -> MapChanges:
        return MapChanges(mud=self._state.ground == "mud", snow=self._state.ground == "snow")

    def situation(self) -> Facts:
        return reports.situation(self._state, self.knowledge)

    def reports(self) -> list[Report]:
        return reports.all_reports(self._state, self.knowledge)

    def standings(self) -> Mapping[str, Sequence[int]]:
        return self._state.standings_by_side()

    @cached_property
    def _sighted_ids(self) -> set[str]:
        return {sighting.id for sighting in self.knowledge.sightings}

    def report(self, unit: str) -> Facts:
        if division := self.knowledge.friend(unit):
            return unit_text.unit_report(self._state, division)
        if unit in self._sighted_ids:
            return [("State", "Its strength is not known")]
        return []

    def formation_report(self, formation: str) -> Facts:
        if any(division.corps == formation for division in self.knowledge.known_units):
            return unit_text.corps_report(self._state, formation)
        return []

    def _owner_text(self, cell: int) -> str:
        owner = int(self._state.owners[cell])
        text = reports.side_title(self._state, owner)
        if owner != NEUTRAL and not self._state.supply_nets[owner, cell]:
            text += ", not supplied"
        return text

    def hex_report(self, at: Hex) -> Facts:
        state = self._state
        if at not in state.grid:
            return []
        cell = state.grid.cell(at)
        facts = []
        if state.terrain.land[cell]:
            facts.append(("Owner", self._owner_text(cell)))
        facts += unit_text.terrain_report(state.terrain, state.settings, state.going, cell)
        facts += [(site.kind, site.note or "Yes") for site in self.sites() if site.at == at]
        for flag in self.flags():
            if flag.at == at:
                facts.append(("Objective", reports.objective_text(state, flag)))
        for division in self.knowledge.known_units:
            if division.cell == cell:
                facts.append(("Unit", state.scenario.units[division.id].title))
        for sighting in self.knowledge.sightings:
            if sighting.cell == cell:
                facts.append(("Unit", unit_text.enemy_name(state.scenario, sighting)))
        return facts

    def shading(self, overlay: str, unit: str, country: str) -> Shading:
        return overlays.shading(self._state, self.knowledge, overlay, unit)

    def reach(self, unit: str) -> list[Hex]:
        division = self.knowledge.commanded(unit)
        return previews.reach(self.knowledge, division) if division else []

    def previews(self, unit: str, at: Hex) -> list[Preview]:
        division = self.knowledge.commanded(unit)
        if division is None or at not in self._state.grid:
            return []
        return previews.at_hex(self._state, self.knowledge, division, at)

    def aim(self, unit: str, at: Hex) -> str:
        division = self.knowledge.commanded(unit)
        if division is None or at not in self._state.grid:
            return ""
        return previews.obstacle(self._state, self.knowledge, division, at)

    def actions(self, unit: str) -> list[Preview]:
        division = self.knowledge.commanded(unit)
        return previews.actions(self._state, division) if division else []

    def toggles(self, unit: str) -> list[Toggle]:
        division = self.knowledge.friend(unit)
        if division is None:
            return []
        return previews.toggles(self._state, division, settable=self.knowledge.commanded(unit) is not None)

    def searches(self, country: str) -> Mapping[str, Sequence[str]]:
        return previews.searches(self._state, self.knowledge) if self.knowledge.is_deciding else {}

    def desks(self) -> list[Desk]:
        return desks.desks(self._state, self.knowledge.side) if self.knowledge.is_deciding else []
