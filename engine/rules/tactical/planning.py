"""Working out what an order would do, or why it cannot be given, from one seat's knowledge alone."""

from typing import TYPE_CHECKING

from engine.grid.hexes import Hex
from engine.model.words import counted
from engine.play.orders import IllegalOrder
from engine.rules.tactical.gunnery import Volley, direct_volley, is_swimming, may_fire
from engine.rules.tactical.missions import Mission, Screen, mission, screen
from engine.rules.tactical.orders import Write
from engine.rules.tactical.routes import Route, Router
from engine.rules.tactical.troops import Troop, Written

if TYPE_CHECKING:
    from engine.rules.tactical.view import TacticalView

FirePlan = tuple[Troop, Volley] | Mission | Screen


class Planner:
    """Each plan raises `IllegalOrder` with the reason if the order is not allowed."""

    def __init__(self, known: "TacticalView") -> None:
        self.known, self.field = known, known.field
        self._routers: dict[Troop, Router] = {}
        self._routes: dict[tuple[Troop, Hex], Route] = {}
        self._fires: dict[tuple[Troop, Hex, str | None, bool], FirePlan] = {}

    def cell(self, at: Hex) -> int:
        if at not in self.field.grid:
            raise IllegalOrder("That hex is off the map.")
        return self.field.grid.cell(at)

    def router(self, troop: Troop) -> Router:
        return self._routers.get(troop) or self._routers.setdefault(troop, Router(self.known, troop))

    def reach(self, troop: Troop) -> dict[int, int]:
        return self.router(troop).reach()

    def move(self, troop: Troop, to: Hex, abandon: bool = True) -> Route:
        if (route := self._routes.get((troop, to))) is None:
            route = self._routes[troop, to] = self.router(troop).route(self.cell(to))
        if not abandon and troop.damage and troop.stranded:
            raise IllegalOrder(f"It would have to abandon {counted(len(troop.stranded), 'vehicle')}.")
        return route

    def fire(self, troop: Troop, at: Hex, chosen: str | None = None, smoke: bool = False) -> FirePlan:
        """Direct fire at the chosen or top unit if that can do damage, otherwise indirect fire, otherwise smoke."""
        key = troop, at, chosen, smoke
        if (plan := self._fires.get(key)) is None:
            plan = self._fires[key] = self._fire(troop, self.cell(at), chosen, smoke)
        return plan

    def _fire(self, troop: Troop, cell: int, chosen: str | None, smoke: bool) -> FirePlan:
        field, stack = self.field, self.known.stack(cell)
        if stack and stack[0].side == troop.side:
            raise IllegalOrder("Fire is never ordered at friends.")
        if not troop.points:
            raise IllegalOrder("The unit has no movement points left to fire with.")
        target = next((enemy for enemy in reversed(stack) if chosen in (None, enemy.id)), None)
        if chosen is not None and target is None:
            raise IllegalOrder("That unit is not known to be in that hex.")
        if smoke and target:
            raise IllegalOrder("Smoke is fired only at a hex with no enemy in it.")
        if target and (volley := direct_volley(field, troop, target)):
            return target, volley
        spotted = self.known.is_spotted(cell)
        shelling = None if smoke else mission(field, troop, cell, self.known.control(troop), spotted)
        if shelling and (stack or not spotted) and may_fire(field, troop, shelling.rate):
            return shelling
        if not stack and (cloud := screen(field, troop, cell, spotted)) and may_fire(field, troop, cloud.rate):
            return cloud
        raise IllegalOrder(self._why_no_fire(troop, cell, target))

    def _why_no_fire(self, troop: Troop, cell: int, target: Troop | None) -> str:
        field = self.field
        distance = field.distance(troop.cell, cell)
        shells = troop.indirect_range >= distance
        if target is None:
            return "No enemy is known to be there." + " The unit cannot put smoke on it." * (
                "smoke_shells" in troop.traits
            )
        if not troop.armed() and troop.direct_range:
            return "The unit is out of ammunition."
        if shells and not self.known.is_spotted(cell):
            return "Nobody has spotted that hex for the guns."
        if distance > troop.direct_range and not shells:
            return "The enemy is out of range."
        if not shells and not field.sighted_range(troop, cell, target.flying):
            return "The unit cannot see that hex."
        if not shells and is_swimming(field, troop):
            return "The unit cannot fire while it is swimming."
        return "The unit can fire no more this turn." if troop.volleys else "None of its weapons can harm that enemy."

    def mount(self, troop: Troop, mounted: bool) -> None:
        if not (troop.carrier and troop.carriers and troop.pieces):
            raise IllegalOrder("The unit has no transport, or nobody to carry.")
        if troop.mounted == mounted:
            raise IllegalOrder(f"The unit is already {'mounted' if mounted else 'dismounted'}.")
        if not troop.fresh or troop.remounted:
            raise IllegalOrder("A unit mounts or dismounts once a turn, before it moves or fires.")
        if self.field.footing(troop.cell).afloat:
            raise IllegalOrder("The unit is over water." if troop.flying else "The unit is in the water.")
        if troop.flying and not self.known.turn:
            raise IllegalOrder("Helicopters land their passengers once the game has begun.")

    def leave(self, troop: Troop, by_exit: bool) -> None:
        field, known = self.field, self.known
        if troop.moved or not field.grid.on_edge(field.grid.hex(troop.cell)):
            raise IllegalOrder("Only a unit on the map's edge that has not moved this turn can leave.")
        if troop.is_stuck:
            raise IllegalOrder("None of its vehicles can move.")
        if by_exit and not any(
            field.distance(troop.cell, cell) <= field.settings.edges.exit_range for cell in known.exits
        ):
            raise IllegalOrder("The unit is not near an exit of its side's.")
        if by_exit and not all(known.objectives.values()):
            raise IllegalOrder("A side can use its exits only while it holds every objective.")

    def redeploy(self, troop: Troop, to: Hex) -> None:
        if to not in self.known.zone(troop):
            raise IllegalOrder("That hex is not in the unit's set-up zone.")
        cell = self.cell(to)
        if cell == troop.cell or cell in self.known.barred:
            raise IllegalOrder("The unit is already there." if cell == troop.cell else "That hex is full.")
        if self.field.footing(cell).depth > troop.mover.mobility.wading:
            raise IllegalOrder("The unit cannot stand there.")

    def write(self, troop: Troop, order: Write) -> Written:
        if not self.known.may_write(troop):
            raise IllegalOrder("The side has already sent its new order for this turn.")
        if order.duty == "hold":
            return Written()
        if order.duty == "follow":
            if order.leader == troop.id or self.known.own(order.leader or "") is None:
                raise IllegalOrder("Name another of your units for it to follow.")
            return Written("follow", (), order.leader or "")
        if not order.hexes or (order.duty != "move" and len(order.hexes) > 1):
            raise IllegalOrder(
                "Give it a waypoint." if order.duty == "move" else f"Name one hex for it to {order.duty}."
            )
        return Written(order.duty, tuple(map(self.cell, order.hexes)))
