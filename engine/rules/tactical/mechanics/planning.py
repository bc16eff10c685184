"""Working out what an order would do, or why it cannot be given, from one seat's knowledge alone."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.grid.hexes import Hex
from engine.model.words import counted
from engine.play.orders import IllegalOrder
from engine.rules.tactical.mechanics.gunnery import Volley, is_swimming, may_fire
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.mechanics.missions import Mission, Screen, screen
from engine.rules.tactical.mechanics.routes import Route
from engine.rules.tactical.schema.orders import Write
from engine.rules.tactical.state.units import TacticalUnit, WrittenOrder


class AimedVolley(NamedTuple):
    """Direct fire at a contact."""

    target: TacticalUnit
    volley: Volley


FirePlan = AimedVolley | Mission | Screen


class Planner:
    """Plans orders for one seat. Each method raises `IllegalOrder` with the reason if the order is not allowed.

    Moves and fire are kept, since each is planned to be chosen, again to be checked and again to be carried out.
    """

    def __init__(self, knowledge: TacticalKnowledge) -> None:
        self.knowledge = knowledge
        self._field = knowledge.field
        self._routes: dict[tuple[TacticalUnit, Hex], Route] = {}
        self._fires: dict[tuple[TacticalUnit, Hex, str | None, bool], FirePlan] = {}

    def cell(self, at: Hex) -> int:
        """The cell of a hex that an order names."""
        if at not in self._field.grid:
            raise IllegalOrder("That hex is off the map.")
        return self._field.grid.cell(at)

    def move(self, unit: TacticalUnit, to: Hex, abandon: bool = True) -> Route:
        """Plan a move or an assault. `abandon` allows it to leave behind vehicles that cannot move."""
        route = self._routes.get((unit, to))
        if route is None:
            route = self.knowledge.router(unit).route(self.cell(to))
            self._routes[unit, to] = route
        if not abandon and unit.damage and unit.stranded:
            raise IllegalOrder(f"It would have to abandon {counted(len(unit.stranded), 'vehicle')}.")
        return route

    def fire(self, unit: TacticalUnit, at: Hex, chosen: str | None = None, smoke: bool = False) -> FirePlan:
        """Plan direct fire at the chosen or top unit if that can do damage, otherwise shelling, otherwise smoke."""
        key = unit, at, chosen, smoke
        plan = self._fires.get(key)
        if plan is None:
            plan = self._plan_fire(unit, self.cell(at), chosen, smoke)
            self._fires[key] = plan
        return plan

    def _target(self, stack: Sequence[TacticalUnit], chosen: str | None) -> TacticalUnit | None:
        """The chosen unit of a stack or, with no choice, the top one if there is any."""
        if chosen is None:
            return stack[-1] if stack else None
        for enemy in stack:
            if enemy.id == chosen:
                return enemy
        raise IllegalOrder("That unit is not known to be in that hex.")

    def _plan_fire(self, unit: TacticalUnit, cell: int, chosen: str | None, smoke: bool) -> FirePlan:
        field = self._field
        knowledge = self.knowledge
        stack = knowledge.stack(cell)
        if stack and stack[0].side == unit.side:
            raise IllegalOrder("Fire is never ordered at friends.")
        if not unit.points:
            raise IllegalOrder("The unit has no movement points left to fire with.")
        target = self._target(stack, chosen)
        if smoke and target:
            raise IllegalOrder("Smoke is fired only at a hex with no enemy in it.")
        volley = knowledge.volley(unit, target) if target else None
        if target and volley:
            return AimedVolley(target, volley)
        spotted = knowledge.is_spotted(cell)
        known_to_be_empty = spotted and not stack
        mission = None if smoke or known_to_be_empty else knowledge.mission(unit, cell)
        if mission and may_fire(field, unit, mission.rate):
            return mission
        smoke_screen = None if stack else screen(field, unit, cell, spotted)
        if smoke_screen and may_fire(field, unit, smoke_screen.rate):
            return smoke_screen
        raise IllegalOrder(self._why_no_fire(unit, cell, target))

    def _why_no_fire(self, unit: TacticalUnit, cell: int, target: TacticalUnit | None) -> str:
        field = self._field
        distance = field.distance(unit.cell, cell)
        if target is None and "smoke_shells" in unit.traits:
            return "No enemy is known to be there. The unit cannot put smoke on it."
        if target is None:
            return "No enemy is known to be there."
        if not unit.armed() and unit.direct_range:
            return "The unit is out of ammunition."
        if distance <= unit.indirect_range:
            if not self.knowledge.is_spotted(cell):
                return "Nobody has spotted that hex for the guns."
        elif distance > unit.direct_range:
            return "The enemy is out of range."
        elif not field.sighted_range(unit, cell, target.flying):
            return "The unit cannot see that hex."
        elif is_swimming(field, unit):
            return "The unit cannot fire while it is swimming."
        elif "facing_critical" in unit.traits and not unit.can_turn and not field.in_front(unit, cell):
            return "The unit cannot turn to bring its guns to bear."
        return "The unit can fire no more this turn." if unit.volleys else "None of its weapons can harm that enemy."

    def mount(self, unit: TacticalUnit, mounted: bool) -> None:
        """Check that a unit may mount or dismount."""
        if not (unit.carrier and unit.carriers and unit.pieces):
            raise IllegalOrder("The unit has no transport, or nobody to carry.")
        if unit.mounted == mounted:
            raise IllegalOrder(f"The unit is already {'mounted' if mounted else 'dismounted'}.")
        if not unit.fresh or unit.remounted:
            raise IllegalOrder("A unit mounts or dismounts once a turn, before it moves or fires.")
        if self._field.hex_effects(unit.cell).afloat:
            raise IllegalOrder("The unit is over water." if unit.flying else "The unit is in the water.")
        if unit.flying and not self.knowledge.turn:
            raise IllegalOrder("Helicopters land their passengers once the game has begun.")

    def leave(self, unit: TacticalUnit, by_exit: bool) -> None:
        """Check that a unit may leave the map: in flight, for one of its side's goals, or for points."""
        knowledge = self.knowledge
        grid = self._field.grid
        if why_fixed := knowledge.why_fixed(unit):
            raise IllegalOrder(why_fixed)
        if by_exit and knowledge.ways_out(unit):
            refusal = knowledge.goal_exit_refusal(unit)
            if refusal and knowledge.scoring_exit_refusal(unit):
                raise IllegalOrder(refusal)
            if unit.moved:
                raise IllegalOrder("Only a unit that has not moved this turn can leave.")
        elif unit.moved or not grid.on_edge(grid.hex(unit.cell)):
            raise IllegalOrder("Only a unit on the map's edge that has not moved this turn can leave.")
        elif by_exit and (refusal := knowledge.scoring_exit_refusal(unit)):
            raise IllegalOrder(refusal)
        if unit.is_stuck:
            raise IllegalOrder("None of its vehicles can move.")

    def redeploy(self, unit: TacticalUnit, to: Hex) -> None:
        """Check that a unit may be set up in a hex."""
        if to not in self.knowledge.setup_zone(unit):
            raise IllegalOrder("That hex is not in the unit's set-up zone.")
        cell = self.cell(to)
        if cell == unit.cell:
            raise IllegalOrder("The unit is already there.")
        if cell in self.knowledge.barred:
            raise IllegalOrder("That hex is full.")
        if self._field.hex_effects(cell).depth > unit.mover.mobility.wading:
            raise IllegalOrder("The unit cannot stand there.")

    def write(self, unit: TacticalUnit, order: Write) -> WrittenOrder:
        """The written order that a unit would have if it adopted a new one."""
        if not self.knowledge.may_write(unit):
            raise IllegalOrder("The side has already sent its new order for this turn.")
        if order.duty == "hold":
            return WrittenOrder()
        if order.duty == "follow":
            leader = self.knowledge.own(order.leader or "")
            if leader is None or leader is unit:
                raise IllegalOrder("Name another of your units for it to follow.")
            return WrittenOrder("follow", leader=leader.id)
        if order.duty == "move" and not order.hexes:
            raise IllegalOrder("Give it a waypoint.")
        if order.duty != "move" and len(order.hexes) != 1:
            raise IllegalOrder(f"Name one hex for it to {order.duty}.")
        return WrittenOrder(order.duty, tuple(map(self.cell, order.hexes)))
