"""What one seat knows of a skirmish: everything but the enemy's concealed types and morale, and days to repair."""

from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Ints
from engine.model.words import counted
from engine.play.overlays import Site
from engine.play.views import Counter, Facts, Flag, Preview, Report, View
from engine.rules.skirmish.mechanics import duels, movement
from engine.rules.skirmish.mechanics.decisions import can_fire, pending
from engine.rules.skirmish.mechanics.knowledge import Intelligence
from engine.rules.skirmish.schema.record_fields import HEADQUARTERS
from engine.rules.skirmish.state.game_state import SkirmishState, Vehicle
from engine.rules.skirmish.view import previews, reports, unit_text

_STATES = {"active": "In the field", "repair": "Under repair", "rebuild": "Being rebuilt"}


class SkirmishView(View):
    def __init__(self, state: SkirmishState, seat: str | None) -> None:
        self.state = state
        self._seat = seat
        self.intel = Intelligence(state, seat)
        self.turn = state.turn
        self.last_turn = state.scenario.about.turns or 0

    @cached_property
    def scores(self) -> dict[str, int]:  # type: ignore[override]
        return self.state.scores()

    @cached_property
    def _deciding(self) -> bool:
        return not self.state.ending and pending(self.state).seat == self._seat

    def _own(self, unit: str) -> Vehicle | None:
        vehicle = self.state.vehicles.get(unit)
        return vehicle if vehicle and vehicle.status == "active" and self.intel.is_friend(vehicle.side) else None

    def _acting(self, unit: str) -> Vehicle | None:
        """One that the seat can give orders to now."""
        state = self.state
        return next((vehicle for vehicle in state.acting() if vehicle.id == unit), None) if self._deciding else None

    def _is_spent(self, vehicle: Vehicle) -> bool:
        state = self.state
        turn = self.state.now
        if vehicle.status != "active" or state.ending or state.country_seats[state.country] != self._seat:
            return vehicle.status != "active"
        if vehicle.division not in state.slots[turn.slot].divisions:
            return state.country_seats[vehicle.country] == self._seat
        if turn.phase == "fire":
            return vehicle.id not in turn.announced or not can_fire(state, vehicle)
        return turn.phase == "move" and not turn.moves.get(vehicle.division) and not can_fire(state, vehicle)

    def counters(self) -> list[Counter]:
        state = self.state
        intel = self.intel
        return [
            Counter(
                vehicle.id,
                vehicle.side,
                vehicle.formation if intel.is_friend(vehicle.side) else None,
                state.grid.hex(vehicle.cell),
                unit_text.face(state.types[vehicle.type], not intel.knows(vehicle)),
                spent=self._is_spent(vehicle),
                country=vehicle.country,
                alias="" if intel.knows(vehicle) else intel.name(vehicle),
            )
            for vehicle in state.vehicles.values()
            if vehicle.status != "lost"
        ]

    def stakes(self) -> list[Flag]:
        state = self.state
        sides = self.state.territories.at_war
        posts = (post for post in state.territories.of_kind(HEADQUARTERS) if post.owner in sides)
        return [
            Flag(post.id, state.grid.hex(post.cell), 0, sides[state.captured.get(own := post.owner or "", own)])
            for post in posts
        ]

    def sites(self) -> list[Site]:
        state = self.state
        notes = {
            post.id: "Captured" * (post.owner in state.captured) for post in state.territories.of_kind(HEADQUARTERS)
        }
        return [
            unit_text.site(
                state.territories, post, state.captured, notes.get(id, "In use" if post.cell in state.occupants else "")
            )
            for id, post in state.territories.posts.items()
        ]

    def situation(self) -> Facts:
        return reports.status(self.state, self.intel)

    def reports(self) -> list[Report]:
        return reports.all_reports(self.state, self.intel)

    def report(self, unit: str) -> Facts:
        state = self.state
        vehicle = self.state.vehicles.get(unit)
        if vehicle is None or vehicle.status == "lost":
            return []
        facts = [("State", _STATES[vehicle.status]), ("Country", state.scenario.countries[vehicle.country].title)]
        if not self.intel.knows(vehicle):
            return [*facts, ("Type", "Concealed until it fights a duel")]
        facts += unit_text.type_report(state.types[vehicle.type])
        if self.intel.is_friend(vehicle.side):
            facts.append(("The enemy", "Knows its type" if vehicle.revealed else "Does not know its type"))
        if self._seat is None and vehicle.status != "active":
            facts.append(("Ready on", f"Day {vehicle.day}"))
        return facts

    def reach(self, unit: str) -> list[Hex]:
        state = self.state
        vehicle = self._acting(unit)
        if vehicle and state.now.phase == "setup":
            legal = np.flatnonzero(
                state.territories.land(vehicle.country) & ~state.territories.dmz & state.ground.passable
            ).tolist()
            return [
                state.grid.hex(cell)
                for cell in legal
                if cell not in state.occupants and cell not in state.territories.post_at
            ]
        if vehicle is None or state.now.phase != "move":
            return []
        ways = movement.ways(state, vehicle, state.now.moves.get(vehicle.division, 0))
        return [
            state.grid.hex(cell) for cell, way in ways.items() if not movement.end_refusal(state, vehicle, cell, way)
        ]

    def previews(self, unit: str, at: Hex) -> list[Preview]:
        return previews.at_hex(self.state, self.intel, self._acting(unit), at) if self._deciding else []

    def aim(self, unit: str, at: Hex) -> str:
        state = self.state
        vehicle = self._own(unit)
        target = state.occupants.get(state.grid.cell(at)) if at in state.grid else None
        if vehicle is None or target is None or target.side == vehicle.side:
            return ""
        return (
            duels.line_refusal(state, vehicle, target)
            or f"In range: {counted(duels.distance(state, vehicle, target), 'space')}."
        )

    def field_of_view(self, unit: str) -> Ints | None:
        state = self.state
        vehicle = self._own(unit)
        return np.array(state.ground.field_of_fire(vehicle.cell, state.types[vehicle.type].range)) if vehicle else None
