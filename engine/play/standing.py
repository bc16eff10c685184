"""The designer's orders to each formation, as they stand during a game."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from engine.grid.surroundings import Surroundings
from engine.model.fields import Data
from engine.model.records import Formation, Orders
from engine.model.scenario import Scenario
from engine.model.schema import STAY
from engine.model.triggers import Effect, NewOrders
from engine.play.kernel.saving import Saveable, Saved


class StandingOrders(Saveable):
    """It follows each formation along its waypoints, and takes in the changes that triggers make."""

    SAVED = (Saved("changed", dict[str, Data], "_changed"), Saved("legs", dict[str, int]))

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._changed: dict[str, Data] = {}
        self.legs: dict[str, int] = {}
        """How many of its waypoints each commanding formation has reached."""
        self._take_command()

    def _take_command(self) -> None:
        formations = self._scenario.formations
        grid = self._scenario.board.grid
        changed = {id: formations[id].but(orders=new) for id, new in self._changed.items()}
        for id, formation in (formations | changed).items():
            if formation.orders.stance == STAY:
                # Waypoints and a turn to wait for, left from an earlier task, mean nothing to it.
                changed[id] = formation.but(orders=Orders(stance=STAY))
        ordered = replace(self._scenario, formations=formations | changed)
        self.commanders = {id: ordered.commander(id) for id in formations}
        """For each formation, the one whose orders it follows."""
        self.waypoints = {
            id: list(map(grid.cell, formation.orders.waypoints)) for id, formation in ordered.formations.items()
        }
        """The cells named in each formation's own orders."""
        self._waits = {
            id: max(above.orders.hold_until for above in ordered.chain_of_command(id))
            for id, commander in self.commanders.items()
            if commander is None
        }

    @cached_property
    def blank(self) -> "StandingOrders":
        """The same formations, with no orders at all."""
        formations = {id: formation.but(orders=Orders()) for id, formation in self._scenario.formations.items()}
        return StandingOrders(replace(self._scenario, formations=formations))

    def of(self, formation: str) -> tuple[Formation | None, int]:
        """The formation whose orders one follows, and how many of its waypoints it has reached."""
        commander = self.commanders[formation]
        return commander, self.legs.get(commander.id, 0) if commander else 0

    def hold_until(self, formation: str) -> int:
        """The turn before which a formation that has no task is to stay where it is."""
        return self._waits.get(formation, 1)

    def _give(self, formation: str, orders: Orders) -> None:
        self._changed[formation] = orders.model_dump(mode="json")
        self._take_command()

    def change(self, new: NewOrders) -> None:
        """Give a formation new orders, which replace those of all its parts too."""
        for formation in self._scenario.formations_under(new.formation):
            self._give(formation.id, new.orders if formation.id == new.formation else Orders())
            self.legs.pop(formation.id, None)

    def release(self, id: str, turn: int) -> None:
        """Free a formation, and its parts, from being held until a later turn."""
        for formation in self._scenario.formations_under(id):
            commander = self.commanders[formation.id]
            if commander and commander.orders.hold_until > turn:
                self._give(formation.id, commander.orders.but(hold_until=1))
            elif commander is None and formation.orders.hold_until > turn:
                self._give(formation.id, formation.orders.but(hold_until=1))

    def obey(self, effect: Effect, turn: int) -> None:
        """Carry out whatever a trigger's effect means for the orders."""
        if effect.release:
            self.release(effect.release.formation, turn)
        elif effect.orders:
            self.change(effect.orders)

    def pass_by(self, formation: str, route: Sequence[int], ground: Surroundings) -> None:
        """Note a unit's route. If it comes next to its formation's waypoint, they have all reached that."""
        commander, leg = self.of(formation)
        while commander and leg < len(self.waypoints[commander.id]):
            goal = self.waypoints[commander.id][leg]
            if min(ground.distance(goal, cell) for cell in route) > 1:
                return
            leg += 1
            self.legs[commander.id] = leg

    def after_restore(self) -> None:
        self._take_command()
