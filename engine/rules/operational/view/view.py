"""What one seat is shown of an operational game."""

from collections.abc import Container, Mapping, Sequence
from copy import copy
from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Ints
from engine.model.terrain import works_bit
from engine.play.aids import Advice, Asset, Engagement
from engine.play.kernel.ownership import NOBODY
from engine.play.overlays import Shading, Site
from engine.play.views import Counter, CounterFace, Facts, Flag, MapChanges, Preview, Report, View
from engine.rules.operational.mechanics import exposure, movement, victory
from engine.rules.operational.mechanics.knowledge import OperationalKnowledge
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.sightings import HIDDEN, NATIONALITY
from engine.rules.operational.state.units import Regiment
from engine.rules.operational.view import (
    engagements,
    inspection,
    overlays,
    previews,
    reports,
    searches,
    sites,
    unit_text,
)


class OperationalView(View):
    """A seat's counters, reports and previews. The computer plays from its `knowledge`."""

    def __init__(self, state: OperationalState, seat: str | None) -> None:
        self._state = state
        self._company: tuple[str, ...] = ()
        """The units that are selected to move together."""
        self.knowledge = OperationalKnowledge(state, seat)
        self.turn = state.turn
        self.last_turn = state.last_turn

    @cached_property
    def scores(self) -> dict[str, int]:  # type: ignore[override]
        return dict(zip(self._state.sides, victory.scores(self._state), strict=True))

    def _counter(self, regiment: Regiment) -> Counter:
        state = self._state
        is_friend = self.knowledge.is_friend(regiment.side)
        is_known = self.knowledge.sees_fully(regiment)
        is_done = regiment.moved or regiment.skipped or state.is_fixed(regiment)
        return Counter(
            id=regiment.id,
            side=state.sides[regiment.side],
            formation=regiment.formation if is_friend else None,
            at=state.grid.hex(regiment.cell),
            face=unit_text.face_in_play(state, regiment, bonuses=is_friend) if is_known else CounterFace(),
            spent=is_friend and regiment.side == state.now.side and is_done,
            country=regiment.country,
            alias="" if is_known else unit_text.name(state, self.knowledge, regiment),
            readiness=unit_text.readiness(regiment) if is_friend else "",
        )

    def counters(self) -> list[Counter]:
        """The units that the seat sees. Those that are, or may be, combat units come last, and so go on top."""
        knowledge = self.knowledge
        seen = [
            regiment for force in self._state.forces for regiment in force if knowledge.exposure(regiment) != HIDDEN
        ]
        seen.sort(key=lambda regiment: regiment.fights or not knowledge.sees_fully(regiment))
        return [self._counter(regiment) for regiment in seen]

    def flags(self) -> list[Flag]:
        knowledge = self.knowledge
        return [
            Flag(
                id=objective.id,
                at=knowledge.grid.hex(objective.cell),
                value=knowledge.points_for_holding(objective.id, knowledge.side),
                holder=None if objective.holder == NOBODY else self._state.sides[objective.holder],
            )
            for objective in knowledge.objectives()
        ]

    def sites(self) -> list[Site]:
        return sites.sources(self._state, self.knowledge) + sites.interdiction(self._state)

    def map_changes(self) -> MapChanges:
        now = self._state.now
        return MapChanges(works=self._works(), bridges=self._bridges(), mud=now.mud, snow=now.snow)

    def _works(self) -> Mapping[Hex, frozenset[str]]:
        """The works that are left in each hex that was painted with mines or a fort, which can be cleared."""
        state = self._state
        board = state.board
        remaining: dict[str, Container[int]] = {"mines": state.marks.mines, "fort": state.forts}
        works = {}
        for cell in np.flatnonzero(board.flat("works") & (works_bit("mines") | works_bit("fort"))).tolist():
            at = state.grid.hex(cell)
            cleared = {name for name, cells in remaining.items() if cell not in cells}
            works[at] = frozenset(board.works(at)) - cleared
        return works

    def _bridges(self) -> Mapping[tuple[Hex, int], bool]:
        state = self._state
        return {
            (state.grid.hex(cell), state.terrain.around(cell).index(across)): whole
            for (cell, across), whole in state.bridges.items()
        }

    def scouted(self) -> Ints | None:
        side = self.knowledge.side
        return exposure.scouted(self._state, side) if self._state.is_hidden(1 - side) else None

    def situation(self) -> Facts:
        return reports.situation(self._state, self.knowledge)

    def reports(self) -> list[Report]:
        return reports.all_reports(self._state, self.knowledge)

    def standings(self) -> Mapping[str, Sequence[int]]:
        return self._state.standings_by_side()

    def report(self, unit: str) -> Facts:
        regiment = self._state.regiments.get(unit)
        if regiment is None or self.knowledge.exposure(regiment) == HIDDEN:
            return []
        if self.knowledge.is_friend(regiment.side):
            return unit_text.own_report(self._state, regiment)
        if self.knowledge.exposure(regiment) == NATIONALITY:
            return [("State", "Only its nationality is known")]
        return unit_text.enemy_report(self._state, regiment)

    def formation_report(self, formation: str) -> Facts:
        record = self._state.scenario.formations.get(formation)
        if record is None or record.country not in self.knowledge.friendly_countries():
            return []
        return unit_text.division_report(self._state, formation)

    def hex_report(self, at: Hex) -> Facts:
        grid = self._state.grid
        return inspection.hex_report(self._state, self.knowledge, grid.cell(at)) if at in grid else []

    def shading(self, overlay: str, unit: str, country: str) -> Shading:
        return overlays.shading(self._state, self.knowledge, overlay, unit, country)

    def together(self, units: Sequence[str]) -> "OperationalView":
        view = copy(self)
        view._company = tuple(units)
        return view

    def _party(self, unit: str) -> list[Regiment]:
        """A unit, and those of the company that can move with it. It is empty unless the seat commands the unit."""
        leader = self.knowledge.commanded(unit)
        if leader is None:
            return []
        party = [leader]
        for id in self._company:
            regiment = self.knowledge.commanded(id)
            if regiment and regiment is not leader and movement.can_go_together(leader, regiment):
                party.append(regiment)
        return party

    def reach(self, unit: str) -> list[Hex]:
        state = self._state
        party = self._party(unit)
        if not party:
            return []
        return [
            state.grid.hex(cell)
            for cell in movement.reach(state, party).costs
            if cell != party[0].cell and movement.has_room(state, party, cell)
        ]

    def previews(self, unit: str, at: Hex) -> list[Preview]:
        party = self._party(unit)
        return previews.at_hex(self._state, party, at) if party and at in self._state.grid else []

    def aim(self, unit: str, at: Hex) -> str:
        party = self._party(unit)
        return previews.why_not(self._state, party, at) if party and at in self._state.grid else ""

    def actions(self, unit: str) -> list[Preview]:
        regiment = self.knowledge.commanded(unit)
        return previews.actions(self._state, regiment) if regiment else []

    def _plays(self, country: str) -> bool:
        return country in self.knowledge.commanded_countries()

    def searches(self, country: str) -> Mapping[str, Sequence[str]]:
        return searches.searches(self._state, country) if self._plays(country) else {}

    def assets(self, country: str) -> list[Asset]:
        return previews.placeable(self._state, country) if self._plays(country) else []

    def has_advisor(self) -> bool:
        return self._state.settings.advisor

    def advice(self, country: str) -> list[Advice]:
        return engagements.advice(self._state, country) if self._plays(country) and self.has_advisor() else []

    def engagement(self, at: Hex, country: str, chosen: frozenset[str]) -> Engagement | None:
        grid = self._state.grid
        if not self._plays(country) or at not in grid:
            return None
        return engagements.engagement(self._state, grid.cell(at), country, chosen)
