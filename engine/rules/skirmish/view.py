"""What one seat knows of a skirmish: everything but the enemy's concealed types and morale, and days to repair."""

from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Ints
from engine.model.words import counted
from engine.play.overlays import Site
from engine.play.views import Counter, Facts, Flag, Preview, Report, View
from engine.rules.skirmish import describing, duels, movement, previews, reports
from engine.rules.skirmish.decisions import can_fire, pending
from engine.rules.skirmish.declared import HEADQUARTERS
from engine.rules.skirmish.intelligence import Intelligence
from engine.rules.skirmish.war import Vehicle, War

_STATES = {"active": "In the field", "repair": "Under repair", "rebuild": "Being rebuilt"}


class SkirmishView(View):
    def __init__(self, war: War, seat: str | None) -> None:
        self.war, self._seat, self.intel = war, seat, Intelligence(war, seat)
        self.turn, self.last_turn = war.turn, war.scenario.about.turns or 0

    @cached_property
    def scores(self) -> dict[str, int]:  # type: ignore[override]
        return self.war.scores()

    @cached_property
    def _deciding(self) -> bool:
        return not self.war.ending and pending(self.war).seat == self._seat

    def _own(self, unit: str) -> Vehicle | None:
        vehicle = self.war.vehicles.get(unit)
        return vehicle if vehicle and vehicle.status == "active" and self.intel.is_friend(vehicle.side) else None

    def _acting(self, unit: str) -> Vehicle | None:
        """One that the seat can give orders to now."""
        war = self.war
        return next((one for one in war.acting() if one.id == unit), None) if self._deciding else None

    def _is_spent(self, vehicle: Vehicle) -> bool:
        war, turn = self.war, self.war.now
        if vehicle.status != "active" or war.ending or war.country_seats[war.country] != self._seat:
            return vehicle.status != "active"
        if vehicle.division not in war.slots[turn.slot].divisions:
            return war.country_seats[vehicle.country] == self._seat
        if turn.phase == "fire":
            return vehicle.id not in turn.announced or not can_fire(war, vehicle)
        return turn.phase == "move" and not turn.moves.get(vehicle.division) and not can_fire(war, vehicle)

    def counters(self) -> list[Counter]:
        war, intel = self.war, self.intel
        return [
            Counter(
                one.id,
                one.side,
                one.formation if intel.is_friend(one.side) else None,
                war.grid.hex(one.cell),
                describing.face(war.types[one.type], not intel.knows(one)),
                spent=self._is_spent(one),
                country=one.country,
                alias="" if intel.knows(one) else intel.name(one),
            )
            for one in war.vehicles.values()
            if one.status != "lost"
        ]

    def stakes(self) -> list[Flag]:
        war, sides = self.war, self.war.realm.at_war
        posts = (post for post in war.realm.of_kind(HEADQUARTERS) if post.owner in sides)
        return [
            Flag(one.id, war.grid.hex(one.cell), 0, sides[war.captured.get(own := one.owner or "", own)])
            for one in posts
        ]

    def sites(self) -> list[Site]:
        war = self.war
        notes = {post.id: "Captured" * (post.owner in war.captured) for post in war.realm.of_kind(HEADQUARTERS)}
        return [
            describing.site(
                war.realm, post, war.captured, notes.get(id, "In use" if post.cell in war.occupants else "")
            )
            for id, post in war.realm.posts.items()
        ]

    def situation(self) -> Facts:
        return reports.status(self.war, self.intel)

    def reports(self) -> list[Report]:
        return reports.all_reports(self.war, self.intel)

    def report(self, unit: str) -> Facts:
        war, vehicle = self.war, self.war.vehicles.get(unit)
        if vehicle is None or vehicle.status == "lost":
            return []
        facts = [("State", _STATES[vehicle.status]), ("Country", war.scenario.countries[vehicle.country].title)]
        if not self.intel.knows(vehicle):
            return [*facts, ("Type", "Concealed until it fights a duel")]
        facts += describing.type_report(war.types[vehicle.type])
        if self.intel.is_friend(vehicle.side):
            facts.append(("The enemy", "Knows its type" if vehicle.revealed else "Does not know its type"))
        if self._seat is None and vehicle.status != "active":
            facts.append(("Ready on", f"Day {vehicle.day}"))
        return facts

    def reach(self, unit: str) -> list[Hex]:
        war, vehicle = self.war, self._acting(unit)
        if vehicle and war.now.phase == "setup":
            legal = np.flatnonzero(war.realm.land(vehicle.country) & ~war.realm.dmz & war.ground.passable).tolist()
            return [war.grid.hex(cell) for cell in legal if cell not in war.occupants and cell not in war.realm.post_at]
        if vehicle is None or war.now.phase != "move":
            return []
        ways = movement.ways(war, vehicle, war.now.moves.get(vehicle.division, 0))
        return [war.grid.hex(cell) for cell, way in ways.items() if not movement.end_refusal(war, vehicle, cell, way)]

    def previews(self, unit: str, at: Hex) -> list[Preview]:
        return previews.at_hex(self.war, self.intel, self._acting(unit), at) if self._deciding else []

    def aim(self, unit: str, at: Hex) -> str:
        war, vehicle = self.war, self._own(unit)
        target = war.occupants.get(war.grid.cell(at)) if at in war.grid else None
        if vehicle is None or target is None or target.side == vehicle.side:
            return ""
        return (
            duels.line_refusal(war, vehicle, target)
            or f"In range: {counted(duels.distance(war, vehicle, target), 'space')}."
        )

    def field_of_view(self, unit: str) -> Ints | None:
        war, vehicle = self.war, self._own(unit)
        return np.array(war.ground.field_of_fire(vehicle.cell, war.types[vehicle.type].range)) if vehicle else None
