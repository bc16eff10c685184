"""What one seat knows of an operational game."""

from collections.abc import Container, Mapping, Sequence
from copy import copy
from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Ints
from engine.model.terrain import works_bit
from engine.play.aids import Advice, Asset, Engagement
from engine.play.overlays import Shading, Site
from engine.play.views import Counter, CounterFace, Facts, Flag, MapChanges, Preview, Report, View
from engine.rules.operational.mechanics import exposure, movement, victory
from engine.rules.operational.mechanics.knowledge import Intelligence
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment
from engine.rules.operational.view import engagements, inspection, overlays, previews, reports, unit_text


class OperationalView(View):
    def __init__(self, state: OperationalState, seat: str | None) -> None:
        self.state = state
        self._seat = seat
        self._company = tuple[str, ...]()
        self.turn = state.turn
        self.last_turn = state.last_turn

    @cached_property
    def _intel(self) -> Intelligence:
        return Intelligence(self.state, self._seat)

    @cached_property
    def scores(self) -> dict[str, int]:  # type: ignore[override]
        return dict(zip(self.state.sides, victory.scores(self.state), strict=True))

    def _counter(self, regiment: Regiment) -> Counter:
        state = self.state
        intel = self._intel
        own = self._intel.is_friend(regiment.side)
        return Counter(
            regiment.id,
            state.sides[regiment.side],
            regiment.formation if own else None,
            state.grid.hex(regiment.cell),
            unit_text.face_in_play(state, regiment, bonuses=own) if intel.knows(regiment) else CounterFace(),
            spent=own and regiment.side == state.now.side and (regiment.moved or regiment.skipped),
            country=regiment.country,
            alias="" if intel.knows(regiment) else intel.name(regiment),
            readiness=unit_text.readiness(regiment) if own else "",
        )

    def counters(self) -> list[Counter]:
        """Combat units go on top."""
        return [
            self._counter(regiment)
            for regiment in sorted(
                self._intel.levels, key=lambda regiment: regiment.fights or not self._intel.knows(regiment)
            )
        ]

    def flags(self) -> list[Flag]:
        state = self.state
        side = self._intel.side
        return [
            Flag(
                id,
                state.grid.hex(cell),
                victory.per_turn(state, id, side),
                [*state.sides, None][state.owners[cell]],
            )
            for id, (cell, _) in state.objectives.items()
        ]

    def sites(self) -> list[Site]:
        return overlays.sources(self.state) + overlays.interdiction(self.state)

    def map_changes(self) -> MapChanges:
        return MapChanges(works=self._works(), bridges=self._bridges(), mud=self.state.now.mud)

    def _works(self) -> Mapping[Hex, frozenset[str]]:
        """Painted mines and forts go from the map when they are cleared."""
        state = self.state
        board = self.state.scenario.board
        standing: dict[str, Container[int]] = {"mines": state.marks.mines, "fort": state.forts}
        cells = np.flatnonzero(board.flat("works") & sum(map(works_bit, standing))).tolist()
        return {
            state.grid.hex(cell): frozenset(
                one for one in board.works(state.grid.hex(cell)) if cell in standing.get(one, [cell])
            )
            for cell in cells
        }

    def _bridges(self) -> Mapping[tuple[Hex, int], bool]:
        state = self.state
        return {
            (state.grid.hex(one), state.terrain.around(one).index(other)): whole
            for (one, other), whole in state.bridges.items()
        }

    def scouted(self) -> Ints | None:
        state = self.state
        side = self._intel.side
        return exposure.scouted(state, side) if state.armies[1 - side].hidden else None

    def situation(self) -> Facts:
        return reports.status(self._intel)

    def reports(self) -> list[Report]:
        return reports.all_reports(self._intel)

    def standings(self) -> Mapping[str, Sequence[int]]:
        return {id: [turn[side] for turn in self.state.standings] for side, id in enumerate(self.state.sides)}

    def report(self, unit: str) -> Facts:
        regiment = self.state.regiments.get(unit)
        intel = self._intel
        if regiment is None or regiment not in intel.levels:
            return []
        if intel.is_friend(regiment.side):
            return unit_text.own_report(self.state, regiment)
        if not intel.knows(regiment):
            return [("State", "Only its nationality is known")]
        steps = f"{regiment.steps} of {regiment.full_steps} steps" + ", entrenched" * regiment.entrenched
        if regiment.isolated:
            steps += ", isolated"
        return [("State", steps), *unit_text.definition_report(regiment.kind, regiment)]

    def formation_report(self, formation: str) -> Facts:
        state = self.state
        known = self.state.scenario.formations.get(formation)
        own = known and any(known.country in state.countries[side] and self._intel.is_friend(side) for side in (0, 1))
        return unit_text.division_report(state, formation) if own else []

    def hex_report(self, at: Hex) -> Facts:
        return inspection.hex_report(self._intel, self.state.grid.cell(at)) if at in self.state.grid else []

    def shading(self, overlay: str, unit: str, country: str) -> Shading:
        return overlays.shading(self._intel, overlay, unit, country)

    def together(self, units: Sequence[str]) -> "OperationalView":
        view = copy(self)
        view._company = tuple(units)
        return view

    def _party(self, unit: str) -> list[Regiment]:
        if (first := self._intel.commanded(unit)) is None:
            return []
        others = (self._intel.commanded(id) for id in self._company if id != unit)
        kind = first.cell, first.afloat, first.kind.role == "ship"
        return [
            first,
            *(
                regiment
                for regiment in others
                if regiment and (regiment.cell, regiment.afloat, regiment.kind.role == "ship") == kind
            ),
        ]

    def reach(self, unit: str) -> list[Hex]:
        state = self.state
        party = self._party(unit)
        cells = list(movement.reach(state, party).costs)[1:] if party else []
        return [state.grid.hex(cell) for cell in cells if movement.has_room(state, party, cell)]

    def previews(self, unit: str, at: Hex) -> list[Preview]:
        party = self._party(unit)
        return previews.at_hex(self.state, party, at) if party and at in self.state.grid else []

    def aim(self, unit: str, at: Hex) -> str:
        party = self._party(unit)
        return previews.obstacle(self._intel, party, at) if party and at in self.state.grid else ""

    def actions(self, unit: str) -> list[Preview]:
        regiment = self._intel.commanded(unit)
        return previews.actions(self.state, regiment) if regiment else []

    def _plays(self, country: str) -> bool:
        return self._intel.deciding and self.state.commands(country)

    def searches(self, country: str) -> Mapping[str, Sequence[str]]:
        return previews.searches(self.state, self.state.now.side, country) if self._plays(country) else {}

    def assets(self, country: str) -> list[Asset]:
        return previews.placeable(self.state, country) if self._plays(country) else []

    def has_advisor(self) -> bool:
        return self.state.settings.advisor

    def advice(self, country: str) -> list[Advice]:
        return engagements.advice(self.state, country) if self._plays(country) and self.has_advisor() else []

    def engagement(self, at: Hex, country: str, chosen: frozenset[str]) -> Engagement | None:
        legal = self._plays(country) and at in self.state.grid
        return engagements.engagement(self.state, self.state.grid.cell(at), country, chosen) if legal else None
