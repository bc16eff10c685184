"""What one seat is shown of a tactical game."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Ints, Mask
from engine.play.views import Counter, Facts, Flag, MapChanges, Preview, Report, View
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.mechanics.planning import Planner
from engine.rules.tactical.mechanics.spotting import can_report
from engine.rules.tactical.mechanics.victory import scores, scores_known_to
from engine.rules.tactical.state.game_state import SIDES, TacticalState
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.view import previews, reports
from engine.rules.tactical.view.unit_text import face, with_leader


class TacticalView(View):
    """A seat's `knowledge` in the forms that the studio shows, and a `planner` for the seat's orders."""

    def __init__(self, state: TacticalState, seat: str | None) -> None:
        self._state = state
        self.knowledge = TacticalKnowledge(state, seat)
        self.planner = Planner(self.knowledge)
        self.turn = state.turn
        self.last_turn = state.last_turn

    @cached_property
    def scores(self) -> Mapping[str, int]:  # type: ignore[override]
        state = self._state
        points = scores(state) if self.knowledge.is_umpire else scores_known_to(state, self.knowledge.own_side)
        return dict(zip(state.sides, points, strict=True))

    def counters(self) -> list[Counter]:
        numbers = reports.formation_numbers(self._state)
        is_acting = self.turn > 0 and bool(self.knowledge.active_units())
        return [
            self._counter(unit, numbers.get(unit.formation, ""), is_acting) for unit in self.knowledge.known_units()
        ]

    def _counter(self, unit: TacticalUnit, number: str, is_acting: bool) -> Counter:
        """A unit's counter. `is_acting` says that the seat is giving its orders for a turn."""
        state = self._state
        knowledge = self.knowledge
        record = state.scenario.units[unit.id]
        shown = face(unit)
        spent = False
        lamps: tuple[bool, ...] = ()
        if knowledge.is_friend(unit.side):
            shown = with_leader(shown, record.leader)
            in_communication = knowledge.is_active(unit) if is_acting else not knowledge.is_reorganising(unit)
            can_fire = bool(unit.armed()) and (unit.points > 0 or not self.turn)
            spent = is_acting and (unit.resting or not unit.points or not in_communication)
            lamps = can_fire, in_communication, can_report(state, unit)
        return Counter(
            id=unit.id,
            side=state.sides[unit.side],
            formation=unit.formation or None,
            at=state.grid.hex(unit.cell),
            face=shown,
            facing=unit.facing,
            spent=spent,
            country=state.scenario.country_of(record),
            number=number,
            lamps=lamps,
        )

    def flags(self) -> list[Flag]:
        state = self._state
        exits = [cell for side in SIDES if self.knowledge.is_friend(side) for cell in state.exit_objectives[side]]
        flags = []
        for id, cell in state.objective_cells.items():
            side = state.holders[id]
            holder = None if side is None else state.sides[side]
            valued_by = (side or 0) if self.knowledge.own_side is None else self.knowledge.own_side
            flags.append(Flag(id, state.grid.hex(cell), state.worth(id, valued_by), holder, cell in exits))
        return flags

    def in_sight(self) -> Mask | None:
        side = self.knowledge.own_side
        return None if side is None else self._state.intelligence[side].seen.copy()

    def scouted(self) -> Ints | None:
        """How closely each hex has been looked at: 1 if it is seen, and 1 more if helicopters would be.

        Cover in which units could hide gets 1 more when a friend is in it or beside it. If the designer has hidden
        units or mines, they could be anywhere, so every hex gets 1 more for each friend in it.
        """
        state = self._state
        side = self.knowledge.own_side
        field = self.knowledge.field
        has_ambushes = bool(state.hidden_formations) or any(army.minefields for army in state.scenario.sides.values())
        if side is None or (field.settings.simple_spotting and not has_ambushes):
            return None
        intelligence = state.intelligence[side]
        closeness: Ints = intelligence.seen.astype(np.int64) + intelligence.airspace
        searched = {cell for unit in self.knowledge.friends for cell in (unit.cell, *field.terrain.beside(unit.cell))}
        closeness[[cell for cell in searched if field.hex_effects(cell).conceals]] += 1
        if has_ambushes:
            for unit in self.knowledge.friends:
                closeness[unit.cell] += 1
        return closeness

    def map_changes(self) -> MapChanges:
        field = self.knowledge.field
        hex_of = field.grid.hex
        changed = dict(field.works)
        for cell in self.knowledge.hidden_mines():
            changed[cell] = field.hex_effects(cell).works | {"mines"}
        return MapChanges(
            smoke=[hex_of(cell) for cell in sorted(field.smoke.cells)],
            fires=[hex_of(cell) for cell in sorted(self._state.fires)],
            works={hex_of(cell): works for cell, works in changed.items()},
        )

    def situation(self) -> Facts:
        return reports.situation(self._state, self.knowledge)

    def report(self, unit: str) -> Facts:
        known = self.knowledge.known_unit(unit)
        return reports.unit_report(self._state, self.knowledge, known) if known else []

    def formation_report(self, formation: str) -> Facts:
        whole = reports.formation_report(self._state, self.knowledge, formation)
        return [(heading, text) for heading, text in whole if heading not in ("Place", "Value")]

    def reports(self) -> list[Report]:
        return reports.all_reports(self._state, self.knowledge)

    def field_of_view(self, unit: str) -> Ints | None:
        friend = self.knowledge.friend(unit)
        return self.knowledge.field.in_view(friend) if friend else None

    def route(self, unit: str) -> tuple[Hex, ...]:
        friend = self.knowledge.friend(unit)
        goal = self.knowledge.written_goal(friend) if friend else None
        if friend is None or goal is None:
            return ()
        cells = friend.written.cells or (goal,)
        return tuple(map(self.knowledge.grid.hex, cells))

    def reach(self, unit: str) -> list[Hex]:
        knowledge = self.knowledge
        own = knowledge.commanded(unit)
        if own is None:
            return []
        if not self.turn:
            return [at for at in knowledge.setup_zone(own) if previews.placing(self.planner, own, at)]
        return [knowledge.grid.hex(cell) for cell in knowledge.reach(own) if cell != own.cell]

    def previews(self, unit: str, at: Hex) -> list[Preview]:
        knowledge = self.knowledge
        if at not in knowledge.grid:
            return []
        if knowledge.is_directing_air:
            return previews.strike(knowledge, at)
        own = knowledge.commanded(unit)
        return previews.for_unit(self.planner, own, at) if own else []

    def aim(self, unit: str, at: Hex) -> str:
        own = self.knowledge.own(unit)
        if own is None or not self.turn or at not in self.knowledge.grid:
            return ""
        return previews.aim(self.knowledge, own, at)
