"""What one seat is shown of a skirmish."""

from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Ints
from engine.model.words import counted
from engine.play.kernel.leaving import Leave
from engine.play.overlays import Site
from engine.play.views import Counter, Facts, Flag, Preview, Report, View
from engine.rules.skirmish.mechanics import duels, handlers, movement
from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge
from engine.rules.skirmish.schema.record_fields import HEADQUARTERS
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.state.territories import Installation
from engine.rules.skirmish.state.vehicles import Vehicle
from engine.rules.skirmish.view import previews, reports, unit_text

_STATUSES = {"active": "In the field", "repair": "Under repair", "rebuild": "Being rebuilt"}


class SkirmishView(View):
    """A seat's counters, reports and previews. A computer player asks its `knowledge` instead."""

    def __init__(self, state: SkirmishState, seat: str | None) -> None:
        self._state = state
        self.knowledge = SkirmishKnowledge(state, seat)
        self.turn = state.turn
        self.last_turn = state.day_limit or 0

    @cached_property
    def scores(self) -> dict[str, int]:  # type: ignore[override]
        return self._state.scores()

    def _is_spent(self, vehicle: Vehicle) -> bool:
        """Whether a unit is out of the field or, in the seat's own turn, is one of its own with nothing left to do."""
        state = self._state
        seat = self.knowledge.seat
        if vehicle.status != "active":
            return True
        if state.ending or state.country_seats[state.country] != seat:
            return False
        if vehicle.division not in state.slot.divisions:
            return state.country_seats[vehicle.country] == seat
        if state.now.phase == "fire":
            return vehicle.id not in state.now.announced or not self.knowledge.can_fire(vehicle)
        if state.now.phase == "move":
            can_act = self.knowledge.can_fire(vehicle) or self.knowledge.can_leave(vehicle)
            return not state.moves_left(vehicle) and not can_act
        return False

    def _counter(self, vehicle: Vehicle) -> Counter:
        state = self._state
        concealed = not self.knowledge.knows_type(vehicle)
        return Counter(
            id=vehicle.id,
            side=vehicle.side,
            formation=vehicle.formation if self.knowledge.knows_secrets_of(vehicle.side) else None,
            at=state.grid.hex(vehicle.cell),
            face=unit_text.face(state.type_of(vehicle), concealed, vehicle.leader),
            spent=self._is_spent(vehicle),
            country=vehicle.country,
            alias=unit_text.name(state, self.knowledge, vehicle) if concealed else "",
        )

    def counters(self) -> list[Counter]:
        return [self._counter(vehicle) for vehicle in self._state.vehicles.values() if self.knowledge.sees(vehicle)]

    def flags(self) -> list[Flag]:
        """The objectives, each with its value to the seat's side or, for the umpire, to its holder."""
        state = self._state
        flags = []
        for id, objective in state.scenario.objectives.items():
            holder = state.holders[id]
            value = state.worth_to(self.knowledge.side or holder or state.sides[0], objective)
            flags.append(Flag(id, objective.at, value, holder))
        return flags

    def stakes(self) -> list[Flag]:
        state = self._state
        at_war = state.territories.at_war
        flags = []
        for headquarters in state.territories.of_kind(HEADQUARTERS):
            owner = headquarters.owner or ""
            if owner in at_war:
                holder = state.captured.get(owner, owner)
                flags.append(Flag(headquarters.id, state.grid.hex(headquarters.cell), 0, at_war[holder]))
        return flags + self.flags()

    def _site_note(self, installation: Installation) -> str:
        if installation.kind == HEADQUARTERS:
            return "Captured" if installation.owner in self._state.captured else ""
        return "In use" if installation.cell in self._state.occupants else ""

    def sites(self) -> list[Site]:
        state = self._state
        sites = [
            unit_text.site(state.territories, installation, state.captured, self._site_note(installation))
            for installation in state.territories.installations.values()
        ]
        for side in state.sides:
            known_to_enemy = state.concealment.known_mines(side)
            for cell in sorted(self.knowledge.mines_of(side)):
                note = "" if cell in known_to_enemy else "Hidden from the enemy"
                sites.append(Site("", state.grid.hex(cell), "mines", "Minefield", side, note=note))
        return sites

    def actions(self, unit: str) -> list[Preview]:
        state = self._state
        order = Leave(unit=unit)
        is_moving = self.knowledge.commanded(unit) is not None and state.now.phase == "move" and not state.casualties
        if is_moving and not state.special.questions and handlers.refusal(state, order) is None:
            return [Preview(order, "Leave the map")]
        return []

    def formation_report(self, formation: str) -> Facts:
        return reports.constraints(self._state, self.knowledge, formation)

    def situation(self) -> Facts:
        return reports.situation(self._state, self.knowledge)

    def reports(self) -> list[Report]:
        return reports.all_reports(self._state, self.knowledge)

    def _enemy_knows(self, vehicle: Vehicle) -> str:
        if self._state.is_hidden(vehicle):
            return "Does not know where it is"
        return "Knows its type" if vehicle.revealed else "Does not know its type"

    def report(self, unit: str) -> Facts:
        state = self._state
        vehicle = state.vehicles.get(unit)
        if vehicle is None or not self.knowledge.sees(vehicle):
            return []
        facts = [("State", _STATUSES[vehicle.status]), ("Country", state.scenario.countries[vehicle.country].title)]
        if not self.knowledge.knows_type(vehicle):
            return [*facts, ("Type", "Concealed until it fights a duel")]
        facts += unit_text.type_report(state.type_of(vehicle))
        facts += unit_text.crew_report(state.settings, vehicle.leader, vehicle.experience)
        if self.knowledge.knows_secrets_of(vehicle.side):
            facts.append(("The enemy", self._enemy_knows(vehicle)))
            if reason := state.special.fixed.refusal(vehicle.formation):
                facts.append(("Fixed", reason))
        if self.knowledge.is_umpire and vehicle.status != "active":
            facts.append(("Ready on", f"Day {vehicle.day}"))
        return facts

    def reach(self, unit: str) -> list[Hex]:
        state = self._state
        vehicle = self.knowledge.commanded(unit)
        cells = []
        if vehicle and state.now.phase == "setup":
            legal = movement.setup_ground(state.territories, state.ground, vehicle.country)
            cells = [cell for cell in np.flatnonzero(legal).tolist() if cell not in state.occupants]
        elif vehicle and state.now.phase == "move":
            cells = self.knowledge.destinations(vehicle, state.moves_left(vehicle))
        return [state.grid.hex(cell) for cell in cells]

    def previews(self, unit: str, at: Hex) -> list[Preview]:
        if not self.knowledge.is_deciding or self._state.special.questions or at not in self._state.grid:
            return []
        return previews.at_hex(self._state, self.knowledge, self.knowledge.commanded(unit), at)

    def aim(self, unit: str, at: Hex) -> str:
        state = self._state
        vehicle = self.knowledge.friend(unit)
        target = self.knowledge.occupant(state.grid.cell(at)) if at in state.grid else None
        if vehicle is None or target is None or target.side == vehicle.side:
            return ""
        if reason := duels.line_refusal(state, vehicle, target):
            return reason
        return f"In range: {counted(duels.distance(state, vehicle, target), 'space')}."

    def field_of_view(self, unit: str) -> Ints | None:
        vehicle = self.knowledge.friend(unit)
        if vehicle is None:
            return None
        return np.array(self._state.ground.field_of_fire(vehicle.cell, self._state.type_of(vehicle).range))
