"""What one seat knows of an operational game."""

from collections.abc import Container, Mapping, Sequence
from copy import copy
from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Ints
from engine.model.terrain import works_bit
from engine.play.aids import Advice, Asset, Engagement
from engine.play.overlays import Shading, Site
from engine.play.views import Counter, CounterFace, Facts, Flag, Preview, Report, View
from engine.rules.operational import (
    describing,
    engagements,
    exposure,
    inspection,
    movement,
    overlays,
    previews,
    reports,
    victory,
)
from engine.rules.operational.battle import Battle
from engine.rules.operational.intelligence import Intelligence
from engine.rules.operational.regiments import Regiment


class OperationalView(View):
    def __init__(self, battle: Battle, seat: str | None) -> None:
        self.battle, self._seat, self._company = battle, seat, tuple[str, ...]()
        self.turn, self.last_turn = battle.turn, battle.last_turn

    @cached_property
    def _intel(self) -> Intelligence:
        return Intelligence(self.battle, self._seat)

    @cached_property
    def scores(self) -> dict[str, int]:  # type: ignore[override]
        return dict(zip(self.battle.sides, victory.scores(self.battle), strict=True))

    def _counter(self, one: Regiment) -> Counter:
        battle, intel, own = self.battle, self._intel, self._intel.is_friend(one.side)
        return Counter(
            one.id,
            battle.sides[one.side],
            one.formation if own else None,
            battle.grid.hex(one.cell),
            describing.face_in_play(battle, one, bonuses=own) if intel.knows(one) else CounterFace(),
            spent=own and one.side == battle.now.side and (one.moved or one.skipped),
            country=one.country,
            alias="" if intel.knows(one) else intel.name(one),
            readiness=describing.readiness(one) if own else "",
        )

    def counters(self) -> list[Counter]:
        """Combat units go on top."""
        return [
            self._counter(one)
            for one in sorted(self._intel.levels, key=lambda one: one.fights or not self._intel.knows(one))
        ]

    def flags(self) -> list[Flag]:
        battle, side = self.battle, self._intel.side
        return [
            Flag(
                id,
                battle.grid.hex(cell),
                victory.per_turn(battle, id, side),
                [*battle.sides, None][battle.owners[cell]],
            )
            for id, (cell, _) in battle.objectives.items()
        ]

    def sites(self) -> list[Site]:
        return overlays.sources(self.battle) + overlays.interdiction(self.battle)

    def works(self) -> Mapping[Hex, frozenset[str]]:
        """Painted mines and forts go from the map when they are cleared."""
        battle, board = self.battle, self.battle.scenario.board
        standing: dict[str, Container[int]] = {"mines": battle.marks.mines, "fort": battle.forts}
        cells = np.flatnonzero(board.flat("works") & sum(map(works_bit, standing))).tolist()
        return {
            battle.grid.hex(cell): frozenset(
                one for one in board.works(battle.grid.hex(cell)) if cell in standing.get(one, [cell])
            )
            for cell in cells
        }

    def bridges(self) -> Mapping[tuple[Hex, int], bool]:
        battle = self.battle
        return {
            (battle.grid.hex(one), battle.terrain.around(one).index(other)): whole
            for (one, other), whole in battle.bridges.items()
        }

    def is_muddy(self) -> bool:
        return self.battle.now.mud

    def scouted(self) -> Ints | None:
        battle, side = self.battle, self._intel.side
        return exposure.scouted(battle, side) if battle.armies[1 - side].hidden else None

    def situation(self) -> Facts:
        return reports.status(self._intel)

    def reports(self) -> list[Report]:
        return reports.all_reports(self._intel)

    def standings(self) -> Mapping[str, Sequence[int]]:
        return {id: [turn[side] for turn in self.battle.standings] for side, id in enumerate(self.battle.sides)}

    def report(self, unit: str) -> Facts:
        regiment, intel = self.battle.regiments.get(unit), self._intel
        if regiment is None or regiment not in intel.levels:
            return []
        if intel.is_friend(regiment.side):
            return describing.own_report(self.battle, regiment)
        if not intel.knows(regiment):
            return [("State", "Only its nationality is known")]
        steps = f"{regiment.steps} of {regiment.full_steps} steps" + ", entrenched" * regiment.entrenched
        if regiment.isolated:
            steps += ", isolated"
        return [("State", steps), *describing.definition_report(regiment.kind, regiment)]

    def formation_report(self, formation: str) -> Facts:
        battle, known = self.battle, self.battle.scenario.formations.get(formation)
        own = known and any(known.country in battle.countries[side] and self._intel.is_friend(side) for side in (0, 1))
        return describing.division_report(battle, formation) if own else []

    def hex_report(self, at: Hex) -> Facts:
        return inspection.hex_report(self._intel, self.battle.grid.cell(at)) if at in self.battle.grid else []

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
        return [first, *(one for one in others if one and (one.cell, one.afloat, one.kind.role == "ship") == kind)]

    def reach(self, unit: str) -> list[Hex]:
        battle, party = self.battle, self._party(unit)
        cells = list(movement.reach(battle, party).costs)[1:] if party else []
        return [battle.grid.hex(cell) for cell in cells if movement.has_room(battle, party, cell)]

    def previews(self, unit: str, at: Hex) -> list[Preview]:
        party = self._party(unit)
        return previews.at_hex(self.battle, party, at) if party and at in self.battle.grid else []

    def aim(self, unit: str, at: Hex) -> str:
        party = self._party(unit)
        return previews.obstacle(self._intel, party, at) if party and at in self.battle.grid else ""

    def actions(self, unit: str) -> list[Preview]:
        regiment = self._intel.commanded(unit)
        return previews.actions(self.battle, regiment) if regiment else []

    def _plays(self, country: str) -> bool:
        return self._intel.deciding and self.battle.commands(country)

    def searches(self, country: str) -> Mapping[str, Sequence[str]]:
        return previews.searches(self.battle, self.battle.now.side, country) if self._plays(country) else {}

    def assets(self, country: str) -> list[Asset]:
        return previews.placeable(self.battle, country) if self._plays(country) else []

    def has_advisor(self) -> bool:
        return self.battle.settings.advisor

    def advice(self, country: str) -> list[Advice]:
        return engagements.advice(self.battle, country) if self._plays(country) and self.has_advisor() else []

    def engagement(self, at: Hex, country: str, chosen: frozenset[str]) -> Engagement | None:
        legal = self._plays(country) and at in self.battle.grid
        return engagements.engagement(self.battle, self.battle.grid.cell(at), country, chosen) if legal else None
