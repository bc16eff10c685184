"""Working out what an order would do, or why it cannot be given, from one seat's knowledge alone."""

from dataclasses import dataclass
from typing import Protocol

from engine.grid.hexes import Hex
from engine.play.orders import IllegalOrder
from engine.rules.tactical.battlefield import Battlefield
from engine.rules.tactical.gunnery import Mission, Volley, direct_volley, may_fire, mission
from engine.rules.tactical.troops import Troop


class Knowledge(Protocol):
    field: Battlefield

    @property
    def barred(self) -> set[int]: ...

    def stack(self, cell: int) -> list[Troop]: ...

    def is_spotted(self, cell: int) -> bool: ...

    def control(self, own: Troop) -> int: ...

    def zone(self, own: Troop) -> tuple[Hex, ...]: ...

    @property
    def exits(self) -> list[int]: ...

    @property
    def objectives(self) -> dict[int, bool]: ...


@dataclass(frozen=True, slots=True)
class Route:
    steps: list[tuple[int, int]]
    """The cells that can be entered this turn, each with its cost."""
    assault: bool = False


class Planner:
    """Each plan raises `IllegalOrder` with the reason if the order is not allowed."""

    def __init__(self, known: Knowledge) -> None:
        self.known, self.field = known, known.field

    def _cell(self, at: Hex) -> int:
        if at not in self.field.grid:
            raise IllegalOrder("That hex is off the map.")
        return self.field.grid.cell(at)

    def reach(self, troop: Troop) -> dict[int, int]:
        """The cost of every hex that a unit can get to now. One that has spent nothing can always take one step."""
        network, barred = self.field.terrain.network(troop.mover.mobility), self.known.barred
        reach = network.reach(troop.cell, troop.points, barred)
        for cell, _ in network.steps(troop.cell) if troop.fresh else ():
            if cell not in barred:
                reach.setdefault(cell, troop.points)
        return reach

    def move(self, troop: Troop, to: Hex) -> Route:
        goal, field, barred = self._cell(to), self.field, self.known.barred
        network = field.terrain.network(troop.mover.mobility)
        if goal == troop.cell:
            raise IllegalOrder("The unit is already there.")
        if not troop.points:
            raise IllegalOrder("The unit has no movement points left.")
        direct = network.step_cost(troop.cell, goal)
        held = any(other.side != troop.side for other in self.known.stack(goal))
        if held and field.distance(troop.cell, goal) == 1:
            if direct is None:
                raise IllegalOrder("The unit cannot enter that hex from here, so it cannot assault it.")
            if direct > troop.points and not troop.fresh:
                raise IllegalOrder(f"An assault needs {direct} movement points, and the unit has {troop.points}.")
            return Route([(goal, direct)], assault=True)
        if goal in barred and not held:
            raise IllegalOrder("That hex is full.")
        cells = network.route(troop.cell, goal, lambda cell: field.distance(cell, goal), barred)
        if not cells:
            raise IllegalOrder("The unit has no way to that hex.")
        steps, points, here = [], troop.points, troop.cell
        for cell in cells[:-1] if held else cells:
            cost = network.step_cost(here, cell) or 0
            if cost > points:
                break
            steps.append((cell, cost))
            points, here = points - cost, cell
        if troop.fresh and (not steps or (direct and here != goal)):
            return Route([(goal if direct else cells[0], troop.points)])
        if not steps:
            raise IllegalOrder(f"The first step costs more than the {troop.points} left to the unit.")
        return Route(steps)

    def fire(self, troop: Troop, at: Hex, chosen: str | None = None) -> tuple[Troop, Volley] | Mission:
        """Direct fire at the chosen or top unit if that can do damage, otherwise indirect fire at the hex."""
        cell, field = self._cell(at), self.field
        stack = self.known.stack(cell)
        if stack and stack[0].side == troop.side:
            raise IllegalOrder("Fire is never ordered at friends.")
        if not troop.points:
            raise IllegalOrder("The unit has no movement points left to fire with.")
        target = next((enemy for enemy in reversed(stack) if chosen in (None, enemy.id)), None)
        if chosen is not None and target is None:
            raise IllegalOrder("That unit is not known to be in that hex.")
        if target and (volley := direct_volley(field, troop, target)):
            return target, volley
        spotted = self.known.is_spotted(cell)
        shelling = mission(field, troop, cell, self.known.control(troop), spotted)
        if shelling and (stack or not spotted) and may_fire(field, troop, shelling.rate):
            return shelling
        raise IllegalOrder(self._why_no_fire(troop, cell, target))

    def _why_no_fire(self, troop: Troop, cell: int, target: Troop | None) -> str:
        field = self.field
        distance = field.distance(troop.cell, cell)
        shells = any(kit.indirect_range >= distance for kit, _ in troop.fighting())
        if target is None:
            return "No enemy is known to be there."
        if not troop.armed() and troop.direct_range:
            return "The unit is out of ammunition."
        if shells and not self.known.is_spotted(cell):
            return "Nobody has spotted that hex for the guns."
        if distance > troop.direct_range and not shells:
            return "The enemy is out of range."
        if not shells and not field.sighted_range(troop, cell):
            return "The unit cannot see that hex."
        if not shells and field.terrain.footing(troop.cell).afloat:
            return "The unit cannot fire while it is swimming."
        return "The unit can fire no more this turn." if troop.volleys else "None of its weapons can harm that enemy."

    def mount(self, troop: Troop, mounted: bool) -> None:
        if not (troop.carrier and troop.carriers and troop.pieces):
            raise IllegalOrder("The unit has no transport, or nobody to carry.")
        if troop.mounted == mounted:
            raise IllegalOrder(f"The unit is already {'mounted' if mounted else 'dismounted'}.")
        if not troop.fresh or troop.remounted:
            raise IllegalOrder("A unit mounts or dismounts once a turn, before it moves or fires.")
        if self.field.terrain.footing(troop.cell).afloat:
            raise IllegalOrder("The unit is in the water.")

    def leave(self, troop: Troop, by_exit: bool) -> None:
        field, known = self.field, self.known
        if troop.moved or not field.grid.on_edge(field.grid.hex(troop.cell)):
            raise IllegalOrder("Only a unit on the map's edge that has not moved this turn can leave.")
        if by_exit and not any(
            field.distance(troop.cell, cell) <= field.settings.edges.exit_range for cell in known.exits
        ):
            raise IllegalOrder("The unit is not near an exit of its side's.")
        if by_exit and not all(known.objectives.values()):
            raise IllegalOrder("A side can use its exits only while it holds every objective.")

    def redeploy(self, troop: Troop, to: Hex) -> None:
        if to not in self.known.zone(troop):
            raise IllegalOrder("That hex is not in the unit's set-up zone.")
        cell = self._cell(to)
        if cell == troop.cell or cell in self.known.barred:
            raise IllegalOrder("The unit is already there." if cell == troop.cell else "That hex is full.")
        if self.field.terrain.footing(cell).depth > troop.mover.mobility.wading:
            raise IllegalOrder("The unit cannot stand there.")
