"""Working out what an order would do, or why it cannot be given, from one seat's knowledge alone."""

from typing import TYPE_CHECKING

from engine.grid.hexes import Hex
from engine.model.words import counted
from engine.play.orders import IllegalOrder
from engine.rules.tactical.mechanics.gunnery import Volley, direct_volley, is_swimming, may_fire
from engine.rules.tactical.mechanics.missions import Mission, Screen, mission, screen
from engine.rules.tactical.mechanics.routes import Route, Router
from engine.rules.tactical.schema.orders import Write
from engine.rules.tactical.state.units import TacticalUnit, Written

if TYPE_CHECKING:
    from engine.rules.tactical.view.view import TacticalView

FirePlan = tuple[TacticalUnit, Volley] | Mission | Screen


class Planner:
    """Each plan raises `IllegalOrder` with the reason if the order is not allowed."""

    def __init__(self, known: "TacticalView") -> None:
        self.known = known
        self.field = known.field
        self._routers: dict[TacticalUnit, Router] = {}
        self._routes: dict[tuple[TacticalUnit, Hex], Route] = {}
        self._fires: dict[tuple[TacticalUnit, Hex, str | None, bool], FirePlan] = {}

    def cell(self, at: Hex) -> int:
        if at not in self.field.grid:
            raise IllegalOrder("That hex is off the map.")
        return self.field.grid.cell(at)

    def router(self, unit: TacticalUnit) -> Router:
        return self._routers.get(unit) or self._routers.setdefault(unit, Router(self.known, unit))

    def reach(self, unit: TacticalUnit) -> dict[int, int]:
        return self.router(unit).reach()

    def move(self, unit: TacticalUnit, to: Hex, abandon: bool = True) -> Route:
        if (route := self._routes.get((unit, to))) is None:
            route = self._routes[unit, to] = self.router(unit).route(self.cell(to))
        if not abandon and unit.damage and unit.stranded:
            raise IllegalOrder(f"It would have to abandon {counted(len(unit.stranded), 'vehicle')}.")
        return route

    def fire(self, unit: TacticalUnit, at: Hex, chosen: str | None = None, smoke: bool = False) -> FirePlan:
        """Direct fire at the chosen or top unit if that can do damage, otherwise indirect fire, otherwise smoke."""
        key = unit, at, chosen, smoke
        if (plan := self._fires.get(key)) is None:
            plan = self._fires[key] = self._fire(unit, self.cell(at), chosen, smoke)
        return plan

    def _fire(self, unit: TacticalUnit, cell: int, chosen: str | None, smoke: bool) -> FirePlan:
        field = self.field
        stack = self.known.stack(cell)
        if stack and stack[0].side == unit.side:
            raise IllegalOrder("Fire is never ordered at friends.")
        if not unit.points:
            raise IllegalOrder("The unit has no movement points left to fire with.")
        target = next((enemy for enemy in reversed(stack) if chosen in (None, enemy.id)), None)
        if chosen is not None and target is None:
            raise IllegalOrder("That unit is not known to be in that hex.")
        if smoke and target:
            raise IllegalOrder("Smoke is fired only at a hex with no enemy in it.")
        if target and (volley := direct_volley(field, unit, target)):
            return target, volley
        spotted = self.known.is_spotted(cell)
        shelling = None if smoke else mission(field, unit, cell, self.known.control(unit), spotted)
        if shelling and (stack or not spotted) and may_fire(field, unit, shelling.rate):
            return shelling
        if not stack and (cloud := screen(field, unit, cell, spotted)) and may_fire(field, unit, cloud.rate):
            return cloud
        raise IllegalOrder(self._why_no_fire(unit, cell, target))

    def _why_no_fire(self, unit: TacticalUnit, cell: int, target: TacticalUnit | None) -> str:
        field = self.field
        distance = field.distance(unit.cell, cell)
        shells = unit.indirect_range >= distance
        if target is None:
            return "No enemy is known to be there." + " The unit cannot put smoke on it." * (
                "smoke_shells" in unit.traits
            )
        if not unit.armed() and unit.direct_range:
            return "The unit is out of ammunition."
        if shells and not self.known.is_spotted(cell):
            return "Nobody has spotted that hex for the guns."
        if distance > unit.direct_range and not shells:
            return "The enemy is out of range."
        if not shells and not field.sighted_range(unit, cell, target.flying):
            return "The unit cannot see that hex."
        if not shells and is_swimming(field, unit):
            return "The unit cannot fire while it is swimming."
        return "The unit can fire no more this turn." if unit.volleys else "None of its weapons can harm that enemy."

    def mount(self, unit: TacticalUnit, mounted: bool) -> None:
        if not (unit.carrier and unit.carriers and unit.pieces):
            raise IllegalOrder("The unit has no transport, or nobody to carry.")
        if unit.mounted == mounted:
            raise IllegalOrder(f"The unit is already {'mounted' if mounted else 'dismounted'}.")
        if not unit.fresh or unit.remounted:
            raise IllegalOrder("A unit mounts or dismounts once a turn, before it moves or fires.")
        if self.field.footing(unit.cell).afloat:
            raise IllegalOrder("The unit is over water." if unit.flying else "The unit is in the water.")
        if unit.flying and not self.known.turn:
            raise IllegalOrder("Helicopters land their passengers once the game has begun.")

    def leave(self, unit: TacticalUnit, by_exit: bool) -> None:
        field = self.field
        known = self.known
        if unit.moved or not field.grid.on_edge(field.grid.hex(unit.cell)):
            raise IllegalOrder("Only a unit on the map's edge that has not moved this turn can leave.")
        if unit.is_stuck:
            raise IllegalOrder("None of its vehicles can move.")
        if by_exit and not any(
            field.distance(unit.cell, cell) <= field.settings.edges.exit_range for cell in known.exits
        ):
            raise IllegalOrder("The unit is not near an exit of its side's.")
        if by_exit and not all(known.objectives.values()):
            raise IllegalOrder("A side can use its exits only while it holds every objective.")

    def redeploy(self, unit: TacticalUnit, to: Hex) -> None:
        if to not in self.known.zone(unit):
            raise IllegalOrder("That hex is not in the unit's set-up zone.")
        cell = self.cell(to)
        if cell == unit.cell or cell in self.known.barred:
            raise IllegalOrder("The unit is already there." if cell == unit.cell else "That hex is full.")
        if self.field.footing(cell).depth > unit.mover.mobility.wading:
            raise IllegalOrder("The unit cannot stand there.")

    def write(self, unit: TacticalUnit, order: Write) -> Written:
        if not self.known.may_write(unit):
            raise IllegalOrder("The side has already sent its new order for this turn.")
        if order.duty == "hold":
            return Written()
        if order.duty == "follow":
            if order.leader == unit.id or self.known.own(order.leader or "") is None:
                raise IllegalOrder("Name another of your units for it to follow.")
            return Written("follow", (), order.leader or "")
        if not order.hexes or (order.duty != "move" and len(order.hexes) > 1):
            raise IllegalOrder(
                "Give it a waypoint." if order.duty == "move" else f"Name one hex for it to {order.duty}."
            )
        return Written(order.duty, tuple(map(self.cell, order.hexes)))
