"""Choosing where each unit ends its turn. They choose one after another, each knowing where the others will be.

Every cell in a unit's reach gets a worth, in an array whose first entry is for staying where it is. The figures that
shape those worths were tuned by self-play, with the weights in `Skill`.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from engine.grid.hexes import Floats, Ints, Mask
from engine.play.dice import Dice
from engine.rules.operational.ai.assessment import FAR, NEAR, Assessment
from engine.rules.operational.ai.skills import STEP_WORTH, Skill
from engine.rules.operational.mechanics import supply
from engine.rules.operational.schema.definitions import Truck
from engine.rules.operational.schema.orders import Leg, March
from engine.rules.operational.schema.results import RESISTANCES
from engine.rules.operational.state.routes import Reach
from engine.rules.operational.state.units import Regiment

_STAY = 0
"""The place of a unit's own cell in its reach."""
_SUPPORT = np.array([1.3, 1, 0.5], np.float32)
"""By distance, the share of a friend's defence that answers a threat."""
_AT_POST = 5
"""The OPs within which a defender is at its post."""
_OPS_PER_HEX = 2.7
"""What a hex usually costs a burst of supply."""
_TRACE_MARGIN = 2
"""The OPs that are allowed for penalties on a truck's trace."""
_LONGEST_OVERRUN = 99
"""A trace that is too long by more OPs than this is no worse."""
_FULL_HEX = 1e6
"""What it costs to stop in a hex that has no room."""
_WORST_COLUMN = 9
_HELD_OBJECTIVE = 0.4
"""The share of an objective's value that guarding it is worth."""
_IN_POSITION = 6
"""What it is worth for guns to have the enemy in range, or for another support unit to be just behind the front."""
_HASTE = 4
"""What an OP's march towards its exit is worth to a unit that must leave the map."""
_LONGEST_USEFUL_RANGE = 4
_FEWEST_SERVED = 3
"""How many units a truck follows if all are nearer to other trucks."""


def _clamp(values: Floats | Ints, most: int) -> Floats:
    """Values held between 0 and a limit, several times as fast as by `clip`."""
    held: Floats = np.minimum(np.maximum(values, 0.0), most)
    return held


class MovePlanner:
    """Plans the march with which the seat's units take their places for the enemy's turn."""

    def __init__(self, assessment: Assessment, skill: Skill, dice: Dice) -> None:
        self._assessment = assessment
        self._skill = skill
        self._dice = dice
        knowledge = assessment.knowledge
        self._knowledge = knowledge
        self._terrain = knowledge.terrain
        self._stacking = knowledge.settings.movement.stacking
        size = knowledge.grid.size

        self._positions = {regiment: regiment.cell for regiment in knowledge.friends()}
        """Where each unit of the side is, or will be once it has chosen."""
        self._stack_sizes = Counter(self._positions.values())
        self._garrison = np.zeros(size, np.float32)
        """The friendly defence in each cell."""
        self._support = np.zeros(size, np.float32)
        """The friendly defence that bears on each cell."""
        self._combat_units: dict[str, list[Regiment]] = {}
        """By formation."""
        for regiment in self._positions:
            self._add_defence(regiment, regiment.cell, 1)
            if regiment.fights:
                self._combat_units.setdefault(regiment.formation, []).append(regiment)

        self._is_ours = knowledge.owners == knowledge.side
        self._is_ours[list(knowledge.contested)] = True
        self._is_supplied = {country: self._mask(knowledge.supplied_cells(country)) for country in assessment.countries}
        self._envelops = self._mask(self._enveloping_cells())
        self._resistances = np.array([RESISTANCES[effect.table] for effect in self._terrain.effects], np.float32)
        self._crowding = np.zeros(size, np.float32)
        """What it costs any unit to stop in each cell."""
        if any(regiment.mode == "amphibious" for regiment in assessment.afloat):
            # The beaches are kept clear for those who have yet to land.
            self._crowding[self._terrain.beach & knowledge.sea_lanes[knowledge.side]] += STEP_WORTH / 2
        self._crowding[[cell for cell, units in self._stack_sizes.items() if units >= self._stacking]] += _FULL_HEX

    def _mask(self, cells: Iterable[int]) -> Mask:
        mask = np.zeros(self._knowledge.grid.size, bool)
        mask[list(cells)] = True
        return mask

    def _enveloping_cells(self) -> list[int]:
        """The cells around each enemy whom friends already touch or outweigh."""
        cells: list[int] = []
        for cell, strengths in self._assessment.enemies.items():
            ring = self._terrain.beside(cell)
            if self._support[cell] > strengths.attack or any(neighbour in self._stack_sizes for neighbour in ring):
                cells += ring
        return cells

    def _add_defence(self, regiment: Regiment, cell: int, sign: int) -> None:
        """Count a unit's defence in and around a cell or, with a sign of -1, stop counting it."""
        if regiment.fights:
            cells, distances = self._terrain.within(cell, len(_SUPPORT) - 1)
            defence = sign * regiment.defence
            self._support[cells] += _SUPPORT[distances] * defence
            self._garrison[cell] += defence

    def _lift(self, regiment: Regiment) -> None:
        """Take a unit out of the reckoning while it chooses."""
        cell = regiment.cell
        if self._stack_sizes[cell] == self._stacking:
            self._crowding[cell] -= _FULL_HEX
        self._stack_sizes[cell] -= 1
        self._add_defence(regiment, cell, -1)

    def _put(self, regiment: Regiment, cell: int) -> None:
        self._positions[regiment] = cell
        self._stack_sizes[cell] += 1
        if self._stack_sizes[cell] == self._stacking:
            self._crowding[cell] += _FULL_HEX
        self._add_defence(regiment, cell, 1)

    def _cells_of(self, regiments: Iterable[Regiment]) -> Ints:
        return np.array([self._positions[regiment] for regiment in regiments])

    def _progress(self, regiment: Regiment, cells: Ints) -> Floats:
        """The worth of being near its goal. A defender is in less of a hurry, and need not be on the very hex."""
        ops_to_go = self._assessment.costs_to_goal(regiment).at(cells)
        if not self._assessment.task(regiment).attacking:
            ops_to_go = np.maximum(ops_to_go, _AT_POST) / 2
        progress: Floats = -self._skill.progress * ops_to_go
        return progress

    def _weigh_the_front(self, regiment: Regiment, cells: Ints, worth: Floats) -> None:
        """Add the worth of holding the line and closing on the enemy, less the risk of being attacked."""
        threat = self._assessment.threat[cells]
        if not threat.any():
            return
        skill = self._skill
        defence = max(regiment.defence, 1)
        support = self._support[cells]
        garrison = self._garrison[cells]
        # Roughly the column on which the enemy would attack it there.
        resistance = self._resistances[self._terrain.effect_numbers[cells]]
        column = threat / (defence + garrison + 0.3 * support) - resistance
        if regiment.entrenched:
            column[_STAY] -= 1
        # A unit with few steps has more to fear.
        risk = _clamp(column + 1, _WORST_COLUMN) * (skill.caution * (1 + 1 / regiment.steps))
        worth -= np.where(self._assessment.depth[cells] <= NEAR, risk, 0)
        unanswered = _clamp((threat - support) / (defence + 1), 1)
        worth += unanswered * np.where(self._is_ours[cells], skill.line, 0)
        worth[self._envelops[cells] & (garrison == 0)] += skill.envelop

    def _supply_need(self, regiment: Regiment) -> float:
        """How much it matters that a combat unit is in supply: little in the rear, and most as its bullets run out."""
        if not regiment.supplied:
            return 1 + 2 / (regiment.bullets + 0.5)
        return 1 if self._assessment.distance_to_enemy[regiment] < FAR else 0.3

    def _weigh_cohesion(self, regiment: Regiment, cells: Ints, worth: Floats) -> None:
        """Take off the cost of being too far from its division, which matters most near the enemy."""
        mates = self._knowledge.division_mates(regiment)
        if not mates or not self._skill.cohesion:
            return
        farthest_mate = self._terrain.gaps(cells, self._cells_of(mates)).max(axis=1)
        too_far = _clamp(farthest_mate - self._knowledge.integrity_radius(regiment), 2)
        importance = np.where(self._assessment.depth[cells] <= NEAR, 1, 0.3)
        worth -= too_far * (self._skill.cohesion * importance)

    def _weigh_objectives(self, reach: Reach, worth: Floats) -> None:
        """Add the worth of taking an objective, or of guarding an empty one that is threatened."""
        for cell, value in self._assessment.objective_values.items():
            if cell not in reach.costs or self._garrison[cell]:
                continue
            if not self._is_ours[cell]:
                worth[reach.cells == cell] += self._skill.objectives * value
            elif self._assessment.threat[cell]:
                worth[reach.cells == cell] += self._skill.objectives * value * _HELD_OBJECTIVE

    def _combat_worth(self, regiment: Regiment, reach: Reach) -> Floats:
        cells = reach.cells
        worth = self._progress(regiment, cells)
        self._weigh_the_front(regiment, cells, worth)
        worth[~self._is_supplied[regiment.country][cells]] -= self._skill.out_of_supply * self._supply_need(regiment)
        self._weigh_cohesion(regiment, cells, worth)
        if regiment.entrenched:
            worth[_STAY] += self._skill.stay_entrenched
        self._weigh_objectives(reach, worth)
        return worth

    def _danger(self, cells: Ints) -> Floats:
        """What each cell risks for a unit that cannot fight: most next to the enemy, alone, or on his ground."""
        closeness = _clamp(NEAR - self._assessment.depth[cells], 2)
        unguarded = np.where(self._garrison[cells] == 0, 1, 0.25)
        trespass = np.where(self._is_ours[cells], 0, 0.7)
        danger: Floats = STEP_WORTH * (closeness * unguarded + trespass)
        return danger

    @cached_property
    def _trucks(self) -> list[Regiment]:
        return [regiment for regiment in self._positions if regiment.kind.truck and not regiment.afloat]

    def _units_served(self, regiment: Regiment) -> list[Regiment]:
        """The combat units that a truck or a support unit follows: those of its formation, or else of its country.

        A truck then leaves to other trucks the units that are nearer to them.
        """
        if regiment.formation in self._combat_units:
            return self._combat_units[regiment.formation]
        units = [other for other in self._positions if other.country == regiment.country and other.fights]
        if not units or not regiment.kind.truck:
            return units
        distances = self._terrain.gaps(self._cells_of(units), self._cells_of(self._trucks))
        to_this_truck = distances[:, self._trucks.index(regiment)]
        served = np.flatnonzero(to_this_truck <= distances.min(axis=1))
        if not len(served):
            served = np.argsort(to_this_truck, kind="stable")[:_FEWEST_SERVED]
        return [units[number] for number in served.tolist()]

    def _truck_worth(self, regiment: Regiment, truck: Truck, cells: Ints) -> Floats:
        """A truck keeps as near to its units as its trace allows."""
        knowledge = self._knowledge
        served = self._units_served(regiment)
        sources = [
            depot.cell
            for depot in knowledge.depots
            if regiment.country in depot.countries
            and knowledge.turn <= depot.rules.last
            and not knowledge.is_shut(depot)
        ]
        if not served or not sources:
            return self._progress(regiment, cells) / 4
        allowance = knowledge.trace_allowance(regiment, truck)
        costs = knowledge.travel_costs(truck.trace, *sources)
        traces = costs.at(cells, limit=allowance + _LONGEST_OVERRUN) + _TRACE_MARGIN

        levels = np.full(len(cells), supply.MINIMUM)
        levels[traces < truck.reduced_under] += 1
        levels[traces < truck.maximum_under] += 1
        levels[traces > allowance] = supply.NO_BURST
        sizes = [
            supply.burst_ops(truck, knowledge.next_weather, level)
            for level in (supply.MINIMUM, supply.REDUCED, supply.MAXIMUM)
        ]
        burst_hexes = np.array([0, *sizes])[levels] / _OPS_PER_HEX
        # A hex is kept in hand, as the units may yet be pushed about.
        hexes_short = np.maximum(self._terrain.gaps(cells, self._cells_of(served)) + 1 - burst_hexes[:, None], 0)

        worth: Floats = -3 * hexes_short.mean(axis=1) - _clamp(traces - allowance, _LONGEST_OVERRUN)
        worth[levels == supply.NO_BURST] -= STEP_WORTH
        # Between equals, the shorter trace is the safer.
        worth -= np.minimum(traces, _LONGEST_OVERRUN) / 50
        return worth

    def _is_at_blown_bridge(self, cells: Ints) -> Mask:
        bridges = self._knowledge.bridges
        changed = [cell for hexside in bridges for cell in hexside]
        blown_in_play = [cell for hexside, whole in bridges.items() if not whole for cell in hexside]
        blown_on_map = self._terrain.board.flat("blown_bridge")[cells] > 0
        is_blown: Mask = np.isin(cells, blown_in_play) | (blown_on_map & ~np.isin(cells, changed))
        return is_blown

    def _support_worth(self, regiment: Regiment, cells: Ints) -> Floats:
        """Guns keep within range of the enemy, engineers go to blown bridges, and all stay beside their units."""
        worth = self._progress(regiment, cells) / 2
        worth[~self._is_supplied[regiment.country][cells]] -= self._skill.out_of_supply
        if served := self._units_served(regiment):
            to_nearest = self._terrain.gaps(cells, self._cells_of(served)).min(axis=1)
            worth = worth - 2 * np.maximum(to_nearest - 1, 0)
        guns = regiment.kind.guns
        depth = self._assessment.depth[cells]
        in_position = depth <= min(guns.range, _LONGEST_USEFUL_RANGE) if guns else depth == 2
        worth[in_position] += _IN_POSITION
        if "repair" in regiment.kind.abilities:
            worth[self._is_at_blown_bridge(cells)] += STEP_WORTH
        return worth

    def _is_at_its_post(self, regiment: Regiment) -> bool:
        if self._assessment.task(regiment).attacking:
            return False
        return self._assessment.costs_to_goal(regiment).from_cell(regiment.cell) <= _AT_POST

    def _is_well_placed(self, regiment: Regiment) -> bool:
        """Whether a unit need not weigh a move: a garrison that is left in peace, or guns safely in range."""
        if not regiment.supplied or regiment in self._assessment.departures:
            return False
        distance = self._assessment.distance_to_enemy[regiment]
        if regiment.fights:
            return regiment.entrenched and distance >= FAR and self._is_at_its_post(regiment)
        guns = regiment.kind.guns
        safe_distance = 2 if self._garrison[regiment.cell] else 3
        return guns is not None and safe_distance <= distance <= guns.range

    def _misjudge(self, cells: Ints, worth: Floats) -> None:
        """Add noise to the worth of every move. Two draws scatter it over all the cells, however many they are."""
        stride = 0.618 + self._dice.share()
        offset = self._dice.share()
        noise = (cells[1:] * stride + offset) % 1
        # It mostly counts against moving, or the best of many noisy cells would always beat staying.
        worth[1:] += self._skill.hex_error * (noise - 0.8)

    def _best_cell(self, regiment: Regiment) -> int:
        reach = self._knowledge.reach(regiment)
        cells = reach.cells
        if regiment in self._assessment.departures:
            worth = -_HASTE * self._assessment.costs_to_goal(regiment).at(cells)
        elif regiment.fights:
            worth = self._combat_worth(regiment, reach)
        elif regiment.kind.truck:
            worth = self._truck_worth(regiment, regiment.kind.truck, cells) - self._danger(cells)
        else:
            worth = self._support_worth(regiment, cells) - self._danger(cells)
        worth -= self._crowding[cells]
        if self._skill.hex_error:
            self._misjudge(cells, worth)
        worth[_STAY] += self._skill.rest
        return int(cells[worth.argmax()])

    def march(self) -> March:
        """The order that moves them all. Combat units go first, the foremost leading, and trucks last."""
        assessment = self._assessment

        def place_in_column(regiment: Regiment) -> tuple[bool, bool, int]:
            return not regiment.fights, regiment.kind.truck is not None, assessment.distance_to_enemy[regiment]

        movers = [
            regiment
            for regiment in assessment.units
            if not regiment.skipped and not regiment.afloat and regiment.ops and assessment.may_move(regiment)
        ]
        legs = []
        for regiment in sorted(movers, key=place_in_column):
            if self._dice.chance(self._skill.lapse) or self._is_well_placed(regiment):
                continue
            self._lift(regiment)
            cell = self._best_cell(regiment)
            self._put(regiment, cell)
            if cell != regiment.cell:
                legs.append(Leg(unit=regiment.id, to=self._knowledge.grid.hex(cell)))
        return March(legs=tuple(legs), rest=True, reason="Each unit is taking its place for the enemy's turn.")
