"""What each cell is worth to a truck, a battery or another unit that does not attack."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from engine.grid.hexes import Floats, Ints, Mask
from engine.rules.operational.ai.assessment import NEAR, Assessment
from engine.rules.operational.ai.layout import Layout
from engine.rules.operational.ai.skills import STEP_WORTH, Skill
from engine.rules.operational.mechanics import supply
from engine.rules.operational.schema.definitions import Truck
from engine.rules.operational.state.units import Regiment

_OPS_PER_HEX = 2.7
"""What a hex usually costs a burst of supply."""
_TRACE_MARGIN = 2
"""The OPs that are allowed for penalties on a truck's trace."""
_LONGEST_OVERRUN = 99
"""A trace that is too long by more OPs than this is no worse."""
_IN_POSITION = 6
"""What it is worth for guns to have the enemy in range, or for another support unit to be just behind the front."""
_LONGEST_USEFUL_RANGE = 4
_FEWEST_SERVED = 3
"""How many units a truck follows if all are nearer to other trucks."""


def clamp(values: Floats | Ints, most: int) -> Floats:
    """Values held between 0 and a limit, several times as fast as by `clip`."""
    held: Floats = np.minimum(np.maximum(values, 0.0), most)
    return held


class SupportPlanner:
    """Keeps trucks, guns and engineers with the combat units, wherever a layout has put those."""

    def __init__(self, assessment: Assessment, skill: Skill, layout: Layout) -> None:
        self._assessment = assessment
        self._skill = skill
        self._knowledge = assessment.knowledge
        self._terrain = assessment.knowledge.terrain
        self._positions = layout.positions
        self._layout = layout
        self._combat_units: dict[str, list[Regiment]] = {}
        """By formation."""
        for regiment in self._knowledge.friends():
            if regiment.fights:
                self._combat_units.setdefault(regiment.formation, []).append(regiment)

    def _cells_of(self, regiments: Iterable[Regiment]) -> Ints:
        return np.array([self._positions.get(regiment, regiment.cell) for regiment in regiments])

    def _danger(self, cells: Ints) -> Floats:
        """What each cell risks from the unforeseen: most next to the enemy, alone, or on his ground."""
        closeness = clamp(NEAR - self._assessment.depth[cells], 2)
        unguarded = np.array([0.25 if self._layout.steps[cell] else 1 for cell in cells.tolist()])
        trespass = np.where(self._assessment.is_ours[cells], 0, 0.7)
        danger: Floats = self._skill.support_danger * (closeness * unguarded + trespass)
        return danger

    def worth(self, regiment: Regiment, cells: Ints, progress: Floats) -> Floats:
        """What some cells are worth to a unit, given what their nearness to its goal would be to a combat unit."""
        if regiment.kind.truck:
            return self._truck_worth(regiment, regiment.kind.truck, cells, progress) - self._danger(cells)
        return self._support_worth(regiment, cells, progress) - self._danger(cells)

    @cached_property
    def _trucks(self) -> list[Regiment]:
        return [regiment for regiment in self._knowledge.friends() if regiment.kind.truck and not regiment.afloat]

    def _units_served(self, regiment: Regiment) -> list[Regiment]:
        """The combat units that a truck or a support unit follows: those of its formation, or else of its country.

        A truck then leaves to other trucks the units that are nearer to them.
        """
        if regiment.formation in self._combat_units:
            return self._combat_units[regiment.formation]
        units = [other for other in self._knowledge.friends() if other.country == regiment.country and other.fights]
        if not units or not regiment.kind.truck:
            return units
        distances = self._terrain.gaps(self._cells_of(units), self._cells_of(self._trucks))
        to_this_truck = distances[:, self._trucks.index(regiment)]
        served = np.flatnonzero(to_this_truck <= distances.min(axis=1))
        if not len(served):
            served = np.argsort(to_this_truck, kind="stable")[:_FEWEST_SERVED]
        return [units[number] for number in served.tolist()]

    def _truck_worth(self, regiment: Regiment, truck: Truck, cells: Ints, progress: Floats) -> Floats:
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
            return progress / 4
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

        worth: Floats = -self._skill.truck_pull * hexes_short.mean(axis=1) - clamp(traces - allowance, _LONGEST_OVERRUN)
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

    def _support_worth(self, regiment: Regiment, cells: Ints, progress: Floats) -> Floats:
        """Guns keep within range of the enemy, engineers go to blown bridges, and all stay beside their units."""
        worth = progress / 2
        worth[~self._assessment.is_supplied[regiment.country][cells]] -= self._skill.out_of_supply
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
