"""What one seat knows of a tactical game. Its view, its orders' refusals and its computer player all ask here."""

from collections.abc import Collection, Container, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from engine.grid.hexes import Hex
from engine.model.records import Orders
from engine.play.kernel.knowledge import SeatKnowledge
from engine.play.victory.exits import Way
from engine.rules.tactical.mechanics import command, gunnery, missions, written_orders
from engine.rules.tactical.mechanics.gunnery import Volley
from engine.rules.tactical.mechanics.missions import Mission
from engine.rules.tactical.mechanics.routes import Router
from engine.rules.tactical.mechanics.victory import scores_known_to
from engine.rules.tactical.state.activation import UnitTest
from engine.rules.tactical.state.contacts import KnownEnemies
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit


class FormationOrders(NamedTuple):
    """The designer's orders that a unit follows, and how far its formation has got with them."""

    orders: Orders
    waypoints: Sequence[int]
    reached: int
    """How many of the waypoints have been reached."""


class TacticalKnowledge(SeatKnowledge[TacticalState, TacticalUnit]):
    """A seat's knowledge, which holds good until the next order. Nothing that it gives may be changed.

    Allies share what they see. An enemy is known while he stands unhidden in a hex that has been seen this turn, and
    comes as a *contact*: a copy with only what can be told by looking. A parameter called `own` is a friendly unit.
    """

    def __init__(self, state: TacticalState, seat: str | None) -> None:
        super().__init__(state, seat)
        side = self.own_side
        self.field = state.field if seat is None else state.intelligence[side or 0].field
        """The ground, the settings, the weather and the smoke, with the works as the seat last saw them."""
        self.objectives = {cell: state.holders[id] == side for id, cell in state.objective_cells.items()}
        """The cell of each objective, and whether this side holds it."""
        self.friends: Sequence[TacticalUnit] = ()
        """The side's units on the map."""
        self.exits: Sequence[int] = ()
        """The cells of the objectives by which the side can leave for points."""
        if side is None:
            self._enemies = KnownEnemies(self.field.map_cache.ruler)
        else:
            self._enemies = state.trackers[side].update()
            self.friends = state.forces[side].units
            self.exits = state.exit_objectives[side]
        self.enemies: Sequence[TacticalUnit] = self._enemies.roster.units
        """The contacts. The umpire has none, since he sees the units themselves."""
        self.longest_enemy_range = self._enemies.longest_range
        """No contact fires further than this directly."""
        self.barred: Container[int] = self._enemies.barred
        """The cells known to be full or held by the enemy."""
        self.spotted: Collection[int] = self._enemies.spotted
        """The cells of the contacts that have been reported to the guns."""
        self._routers: dict[TacticalUnit, Router] = {}
        self._strongholds: list[int] | None = None

    # The side's own units

    def friend(self, unit: str) -> TacticalUnit | None:
        found = self._state.units.get(unit)
        return found if found and self.is_friend(found.side) else None

    def own(self, unit: str) -> TacticalUnit | None:
        """A unit on the map, if it takes this seat's orders, whether or not it can be given any now."""
        found = self._state.units.get(unit)
        return found if found and self._state.seat_of[found.formation] == self.seat else None

    def commanded(self, unit: str) -> TacticalUnit | None:
        found = self.own(unit)
        return found if found and self.is_active(found) else None

    def friends_near(self, cell: int, radius: int) -> dict[TacticalUnit, int]:
        """The side's units within a radius, each with its distance."""
        return {} if self.own_side is None else self._state.forces[self.own_side].near(cell, radius)

    def friends_under_fire(self, cell: int, radius: int) -> list[TacticalUnit]:
        """The side's units within a radius that have been shot at in this turn or the last."""
        if self.own_side is None:
            return []
        forces = self._state.forces[self.own_side]
        under_fire = [unit for unit in forces.around([cell], radius) if unit.shot_at or unit.shot_at_before]
        return sorted(self.field.map_cache.ruler.units_within(cell, radius, under_fire), key=forces.ranks.__getitem__)

    def control(self, own: TacticalUnit) -> int:
        """Its formation's control, with what an ace adds in directing its fire."""
        control = self._state.ratings[own.formation].control
        return control + own.leading.control if own.leading else control

    def is_held(self, own: TacticalUnit) -> bool:
        """Whether a unit is fixed, or must wait for a later turn."""
        return self.designers_orders(own.formation).is_held

    def morale(self, own: TacticalUnit) -> int:
        return self._state.morale[own.formation] + own.morale_bonus

    def why_fixed(self, own: TacticalUnit) -> str | None:
        """Why the scenario does not let a unit move, or None if it does."""
        return self._state.special.fixed.refusal(own.formation)

    def is_reorganising(self, own: TacticalUnit) -> bool:
        return own.formation in self._state.reorganising

    def start(self, own: TacticalUnit) -> int:
        """The cell in which a unit was set up or arrived."""
        return self._state.starts[own.id]

    def setup_zone(self, own: TacticalUnit) -> tuple[Hex, ...]:
        """The hexes in which a unit may be set up; empty if it must start where it is."""
        zone = self._state.scenario.setup_zone(own.formation)
        return zone.hexes if zone else ()

    def formation_orders(self, own: TacticalUnit) -> FormationOrders | None:
        """The standing orders that a unit follows, or None if it has none."""
        standing = self._state.standing
        commander, reached = standing.of(own.formation)
        if commander is None:
            return None
        return FormationOrders(commander.orders, standing.waypoints[commander.id], reached)

    # Who is to act

    def _is_activated(self) -> bool:
        waiting = self._state.waiting
        return bool(waiting) and waiting[0].seat == self.seat

    def active_units(self) -> Sequence[TacticalUnit]:
        """The units that the seat can give orders to now."""
        return command.active_units(self._state).units if self._is_activated() else ()

    def is_active(self, own: TacticalUnit) -> bool:
        """Whether a unit's formation is in an activation of this seat's, and can take orders."""
        state = self._state
        if not state.waiting:
            return False
        seat, formation = state.waiting[0]
        return seat == self.seat and formation in ("", own.formation) and own.formation not in state.reorganising

    def fastest_active(self, *tests: UnitTest) -> TacticalUnit | None:
        """The fastest active unit that is not resting and passes the first test that any does, or None.

        So that a big army costs no more for each order, a unit that fails is not given the same test again in this
        activation, unless its equipment changes. A test must therefore be a lasting function, and suit that.
        """
        if not self._is_activated():
            return None
        active = command.active_units(self._state)
        for test in tests:
            if unit := active.fastest(test):
                return unit
        return None

    @property
    def is_last_activation(self) -> bool:
        """Whether nobody acts after this in the turn."""
        return len(self._state.waiting) == 1

    @property
    def acts_last(self) -> bool:
        """Whether the enemy has had his last go of the turn."""
        sides = self._state.seat_sides
        waiting = self._state.waiting
        return len(waiting) == 1 or all(sides[seat] == self.own_side for seat, _ in waiting)

    @property
    def is_directing_air(self) -> bool:
        """Whether the game is waiting for this seat to aim an air strike."""
        state = self._state
        return bool(state.sorties) and state.seat_of_country[state.sorties[0].country] == self.seat

    # The enemy

    def enemies_near(self, cell: int, radius: int) -> dict[TacticalUnit, int]:
        """The contacts within a radius, each with its distance."""
        return self._enemies.roster.near(cell, radius)

    def nearest_enemy(self, cell: int) -> TacticalUnit | None:
        """The nearest contact, however far; or None if there is none."""
        if not self.enemies:
            return None
        radius = self.field.horizon
        gaps = self.enemies_near(cell, radius)
        while not gaps:
            radius *= 2
            gaps = self.enemies_near(cell, radius)
        return min(gaps, key=gaps.__getitem__)

    def lost_enemies_near(self, cell: int, radius: int, only_static: bool = False) -> dict[TacticalUnit, int]:
        """Where enemies were last seen in recent turns, in hexes that are out of sight now, each with its distance."""
        if self.own_side is None:
            return {}
        sees = self._state.intelligence[self.own_side].sees
        in_sight = self._enemies.by_id
        remembered = (self._enemies.dug_in if only_static else self._enemies.remembered).near(cell, radius)
        return {enemy: gap for enemy, gap in remembered.items() if enemy.id not in in_sight and not sees[enemy.cell]}

    def lost_enemies(self) -> list[TacticalUnit]:
        """All the enemies that `lost_enemies_near` could give."""
        sees = self._state.intelligence[self.own_side or 0].sees
        in_sight = self._enemies.by_id
        return [enemy for enemy in self._enemies.remembered.units if enemy.id not in in_sight and not sees[enemy.cell]]

    @property
    def volleys_seen(self) -> Mapping[str, int]:
        """How many volleys each enemy has been seen to fire in this turn, by his id."""
        return self._state.intelligence[self.own_side or 0].observations.volleys

    def notes(self, subject: Hashable) -> dict[Any, Any]:
        """A place to keep results about contacts for the rest of the turn. It is not saved, and only saves time."""
        return self._enemies.notes.setdefault((subject, self.field.map_cache), {})

    # The map

    def unseen(self, cells: Iterable[int]) -> tuple[int, ...]:
        """Those of some cells that the side has not seen in this turn."""
        sees = self._state.intelligence[self.own_side or 0].sees
        return tuple([cell for cell in cells if not sees[cell]])

    def is_seen_empty(self, cell: int) -> bool:
        """Whether a hex has been seen to hold nobody, and has no cover in which anybody could hide."""
        return not self.unseen([cell]) and not self.stack(cell) and not self.field.hex_effects(cell).conceals

    def occupied_beside(self, cell: int) -> list[int]:
        """The cells next to one that hold known units."""
        stacks = self._state.stacks
        return [beside for beside in self.field.terrain.beside(cell) if beside in stacks and self.stack(beside)]

    def stack(self, cell: int) -> Sequence[TacticalUnit]:
        """The known units in a hex, the top one last."""
        stack = self._state.stacks.get(cell, ())
        if not stack or stack[0].side == self.own_side or self.is_umpire:
            return stack
        return self._enemies.stacks.get(cell, ())

    def known_unit(self, unit: str) -> TacticalUnit | None:
        """A friend or a contact, or None if the seat knows of no such unit."""
        return self.friend(unit) or self._enemies.by_id.get(unit)

    def known_units(self) -> list[TacticalUnit]:
        """Every friend and contact, stack by stack."""
        return [unit for cell in sorted(self._state.stacks) for unit in self.stack(cell)]

    def is_spotted(self, cell: int) -> bool:
        """Whether a hex has been reported to the side's guns this turn."""
        return self.own_side is not None and bool(self._state.intelligence[self.own_side].spots[cell])

    def hidden_mines(self) -> list[int]:
        """The cells of the friendly minefields that the enemy has yet to find."""
        by_side = enumerate(self._state.hidden_mines.cells)
        return sorted(cell for side, cells in by_side if self.is_friend(side) for cell in cells)

    # Victory

    @property
    def full_value(self) -> int:
        """The value that the side started with, reinforcements included."""
        return self._state.totals[self.own_side or 0]

    @property
    def usual_value(self) -> float:
        """The mean value that its units started with."""
        return self._state.usual_values[self.own_side or 0]

    @property
    def kill_rate(self) -> float:
        """What the side scores for each point that it destroys."""
        side = self.own_side or 0
        return self._state.totals[1 - side] / self._state.totals[side]

    @property
    def enemy_value_left(self) -> int:
        """What the enemy started with, by which kills are scored, less all that he has been seen to lose."""
        state = self._state
        enemy = 1 - (self.own_side or 0)
        return state.totals[enemy] - state.lost[enemy] + state.lost_unseen[enemy]

    @cached_property
    def enemy_objectives(self) -> list[int]:
        """The cells of the objectives that the enemy holds."""
        state = self._state
        enemy = 1 - (self.own_side or 0)
        return [state.objective_cells[id] for id, holder in state.holders.items() if holder == enemy]

    def named_points(self) -> list[tuple[str, str, int]]:
        """The id, the name and the cell of each objective."""
        objectives = self._state.scenario.objectives
        return [(id, objectives[id].title, cell) for id, cell in self._state.objective_cells.items()]

    def still_to_leave(self, way: Way) -> float:
        """How much more value must go by one of the side's ways out. It is never nothing before the first has."""
        state = self._state
        to_go = self.value_to_exit(way, sum(state.at_start[id].value for id in way.units))
        return to_go if state.exits.value_gone(way.goal) else max(to_go, 1)

    def objective_value(self, cell: int) -> int:
        """What the objectives in a hex are worth to this side."""
        state = self._state
        return sum(state.worth(id, self.own_side or 0) for id in state.objectives_at.get(cell, ()))

    @cached_property
    def deadlines(self) -> dict[int, int]:
        """The turn by which a goal needs each of some objectives to be taken, if that comes before the end."""
        deadlines: dict[int, int] = {}
        for goal in self.open_goals:
            hold = goal.aim.hold
            if hold and hold.when in ("at_turn", "by_turn", "until_turn") and self.turn <= hold.turn < self.last_turn:
                cells = [cell for id, cell in self._state.objective_cells.items() if id in hold.objectives]
                deadlines |= {cell: min(deadlines.get(cell, hold.turn), hold.turn) for cell in cells}
        return deadlines

    def ways_out(self, own: TacticalUnit) -> list[Way]:
        """The ways off the map that the side's goals open to a unit, now or later."""
        return self._state.exits.ways_of(own.id)

    def goal_exit_refusal(self, own: TacticalUnit) -> str | None:
        """Why a unit may not leave for a goal from where it stands, or None if it may."""
        return self._state.exits.refusal(own.id, own.cell, self.turn)

    def scoring_exit_refusal(self, own: TacticalUnit) -> str | None:
        """Why a unit may not leave for points from where it stands, or None if it may."""
        field = self.field
        is_near = any(field.distance(own.cell, cell) <= field.settings.edges.exit_range for cell in self.exits)
        if not is_near or not field.grid.on_edge(field.grid.hex(own.cell)):
            return "The unit is not near an exit of its side's."
        if not all(self.objectives.values()):
            return "A side can use its exits only while it holds every objective."
        return None

    @property
    def strongholds(self) -> list[int]:
        """The cells of the objectives that the enemy started with, and holds now."""
        if self._strongholds is None:
            state = self._state
            self._strongholds = [
                state.objective_cells[id]
                for id, holder in state.holders.items()
                if holder == state.first_holders[id] and holder not in (None, self.own_side)
            ]
        return self._strongholds

    @property
    def lead(self) -> int:
        """By how many points this side is ahead, as far as it knows."""
        first, second = scores_known_to(self._state, self.own_side)
        return second - first if self.own_side else first - second

    # What a unit could do

    def router(self, own: TacticalUnit) -> Router:
        """What finds a unit's ways over the map as the seat knows it."""
        if own not in self._routers:
            goal = self.written_goal(own) if self.field.settings.written_orders else None
            self._routers[own] = Router(self.field, own, self._enemies, goal, self.why_fixed(own))
        return self._routers[own]

    def reach(self, own: TacticalUnit) -> dict[int, int]:
        """The cost of every cell that a unit can get to now, its own included."""
        return self.router(own).reach()

    def volley(self, own: TacticalUnit, enemy: TacticalUnit) -> Volley | None:
        """The direct fire that a unit could give a contact now, with its chances; or None."""
        return gunnery.direct_volley(self.field, own, enemy)

    def mission(self, own: TacticalUnit, cell: int) -> Mission | None:
        """The indirect fire that a unit's guns could put on a hex, if it has the points; or None."""
        return missions.mission(self.field, own, cell, self.control(own), self.is_spotted(cell))

    # Written orders

    def written_goal(self, own: TacticalUnit) -> int | None:
        """The cell that a unit's written order sends it to, or None if it holds. One whose leader is gone holds."""
        leader = self._state.units.get(own.written.leader)
        if leader:
            return leader.cell
        return own.written.cells[0] if own.written.cells else None

    def is_relayed(self, own: TacticalUnit) -> bool:
        """Whether a unit's leader may still pass it an order this turn."""
        return own.id in self._state.relays

    def _has_change_left(self, side: int) -> bool:
        return not self.turn or self._state.order_changes[side] < self.field.settings.order_tests.changes

    def may_write(self, own: TacticalUnit) -> bool:
        """Whether a unit may be sent a new written order now."""
        return self._has_change_left(own.side) or self.is_relayed(own)

    def writable_units(self) -> Sequence[TacticalUnit]:
        """The active units that may be sent a new written order now."""
        if self.own_side is None or self._has_change_left(self.own_side):
            return self.active_units()
        relayed = [unit for unit in map(self.commanded, self._state.relays) if unit]
        return sorted(relayed, key=self._state.forces[self.own_side].ranks.__getitem__)

    def adoption_chance(self, own: TacticalUnit) -> float:
        """The chance that a unit would adopt a new written order."""
        if not self.turn:
            return 1
        return written_orders.highest_pass(self._state, own) / self.field.settings.order_tests.die
