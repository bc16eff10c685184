"""Working out the best attack on a hex, moves included. The combat advisor and the computer both use it.

All of it is for the side in turn, and uses only what that side knows.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Grid
from engine.rules.operational.mechanics import movement, odds
from engine.rules.operational.mechanics.entry_penalties import GUESSED_STEPS
from engine.rules.operational.mechanics.odds import Defence, Odds, Wing
from engine.rules.operational.schema.orders import Leg, March
from engine.rules.operational.schema.results import LAST_COLUMN
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.sightings import FULL
from engine.rules.operational.state.units import Regiment

GUESSED_STRENGTH = 7
"""For a unit that shows only its nationality."""
_STAYING_PUT = 0.1
"""The columns that it is worth for a unit to attack from where it is."""
_PART_OF_A_SHIFT = 0.3
"""The share of a hex's shift that is put down to a unit that cannot earn it alone."""
_MOST_STEPS_TO_GATHER = 6
"""A hex that lacks more steps than this for its shift is not expected to get them."""

Candidates = dict[Regiment, list[int]]
"""Each unit that could join an attack, with the cells that it could attack from."""
Positions = dict[Regiment, int]
"""The cell from which each combat unit attacks."""
Judge = Callable[[Odds, Positions, int], float]
"""What an attack is worth, given its odds, its units' positions and how many guns and assets it uses."""


class AttackPlan(NamedTuple):
    """An attack that could be made once its units are in position."""

    worth: float
    odds: Odds
    positions: Positions
    guns: Sequence[Regiment]
    support: Sequence[str]

    def approach(self, grid: Grid, reason: str = "") -> March | None:
        """The order that brings the units into position, or None if they all are."""
        legs = tuple(
            Leg(unit=regiment.id, to=grid.hex(cell))
            for regiment, cell in self.positions.items()
            if cell != regiment.cell
        )
        return March(legs=legs, aim=grid.hex(self.odds.defence.cell), reason=reason) if legs else None


def _sees_all_in(state: OperationalState, cell: int) -> bool:
    """Whether any enemy unit in a hex would show fully, combat unit or not."""
    side = state.now.side
    if not state.is_hidden(1 - side):
        return True
    # An adjacent unit always sees everything, and that is the usual case and the quickest to tell.
    for neighbour in state.terrain.beside(cell):
        if neighbour in state.stacks and state.holder(neighbour) == side:
            return True
    levels = state.sightings(side).levels_at(np.array([cell, cell]), is_combat=np.array([False, True]))
    return bool((levels == FULL).all())


def known_defence(state: OperationalState, cell: int) -> Defence:
    """The defence of a hex as far as the side can tell. Where it cannot see all that may be there, this is a guess."""
    if _sees_all_in(state, cell):
        return odds.defence(state, cell, as_known=True)
    exposed = state.sightings(state.now.side).exposed
    units_seen = sum(regiment in exposed for regiment in state.stacks.at(cell))
    fort = state.forts.get(cell)
    effect = state.terrain.effect(cell)
    return Defence(
        cell=cell,
        strength=100 * max(GUESSED_STRENGTH * units_seen, fort.strength if fort else 0),
        steps=fort.steps if fort else GUESSED_STEPS * units_seen,
        table=fort.kind.table if fort else effect.table,
        anti_shock=effect.anti_shock,
        two_dice=0,
        shifts=[],
        isolated=False,
    )


def targets(state: OperationalState) -> list[int]:
    """The cells on land that are known to hold enemy units or strongpoints."""
    side = state.now.side
    cells = [enemy.cell for enemy in state.sightings(side).exposed]
    cells += [cell for cell, fort in state.forts.items() if fort.side != side]
    return [cell for cell in dict.fromkeys(cells) if state.terrain.land[cell]]


def candidates(
    state: OperationalState, cells: Iterable[int], mobile: Sequence[Regiment], static: Sequence[Regiment]
) -> dict[int, Candidates]:
    """By target, who could attack it. The `static` units may do so only from where they are."""
    targets_beside: dict[int, list[int]] = {}
    for target in cells:
        for neighbour in state.terrain.beside(target):
            targets_beside.setdefault(neighbour, []).append(target)
    found: dict[int, Candidates] = {}

    def add(regiment: Regiment, reachable: Collection[int]) -> None:
        for position in sorted(targets_beside.keys() & reachable):
            for target in targets_beside[position]:
                found.setdefault(target, {}).setdefault(regiment, []).append(position)

    for regiment in mobile:
        add(regiment, movement.reach(state, [regiment]).costs.keys())
    for regiment in static:
        add(regiment, [regiment.cell])
    return found


def batteries(units: Iterable[Regiment], country: str) -> list[Regiment]:
    """Those of some units that are a country's artillery and could support an attack, strongest first."""
    ready = [
        regiment
        for regiment in units
        if regiment.has_action
        and regiment.country == country
        and regiment.kind.role != "combat"
        and odds.gun_shifts(regiment)
        and regiment.mode != "amphibious"
        and not regiment.isolated
    ]
    return sorted(ready, key=odds.gun_shifts, reverse=True)


def supports(state: OperationalState, country: str) -> list[str]:
    """The assets that a country has left to give an attack a shift."""
    return [asset for asset in odds.SUPPORTS if state.now.stocks[country][asset]]


def _in_range(state: OperationalState, guns: Sequence[Regiment], cell: int) -> list[Regiment]:
    """The first of some batteries that can fire on a hex, as many as may join one attack."""
    in_range = [
        regiment
        for regiment in guns
        if regiment.kind.guns and state.terrain.distance(regiment.cell, cell) <= regiment.kind.guns.range
    ]
    return in_range[: state.settings.combat.most_artillery]


class _GrowingAttack:
    """An attack that is built up a unit at a time, each time with the unit and hex that do most for the odds."""

    def __init__(self, state: OperationalState, target: Defence, able: Candidates) -> None:
        self._state = state
        self._able = able
        side = state.now.side
        seen = state.sightings(side).fully_exposed
        cells = {cell for positions in able.values() for cell in positions}
        self._flanks = {cell: odds.flank(state, side, cell, target.cell, seen) for cell in cells}
        self._room = {
            cell: state.settings.movement.stacking - sum(unit.side == side for unit in state.stacks.at(cell))
            for cell in cells
        }
        self._steps_lacking = {
            cell: odds.steps_for_shift(state, flank)
            for cell, flank in self._flanks.items()
            if not flank.river and not flank.obstacle
        }
        """For each hex that could give a tactical shift and does not yet, the steps that it still needs."""
        self._shifts_earned = 0
        self._unused = {regiment: state.attack(regiment) / max(target.strength, 1) for regiment in able}
        """The units that have yet to join, each with the columns that one percent of its strength is worth."""
        self._attackers: dict[int, list[Regiment]] = {}
        self.positions: Positions = {}

    def wings(self) -> list[Wing]:
        return [(self._flanks[cell], list(attackers)) for cell, attackers in self._attackers.items()]

    def _best_addition(self) -> tuple[Regiment, int] | None:
        hex_shifts = self._state.settings.combat.hex_shifts
        next_shift = hex_shifts[self._shifts_earned] if self._shifts_earned < len(hex_shifts) else 0
        best = None
        best_gain = -1.0
        for regiment, columns_per_percent in self._unused.items():
            earns_shifts = regiment.kind.quality != "substandard"
            for cell in self._able[regiment]:
                gain = columns_per_percent * self._flanks[cell].strength
                if cell == regiment.cell:
                    gain += _STAYING_PUT
                elif self._room[cell] <= 0:
                    continue
                if earns_shifts and cell in self._steps_lacking:
                    if regiment.steps >= self._steps_lacking[cell]:
                        gain += next_shift
                    elif self._steps_lacking[cell] <= _MOST_STEPS_TO_GATHER:
                        gain += next_shift * _PART_OF_A_SHIFT
                if gain > best_gain:
                    best = regiment, cell
                    best_gain = gain
        return best

    def grow(self) -> bool:
        """Add a unit, and say whether there was one to add."""
        addition = self._best_addition()
        if addition is None:
            return False
        regiment, cell = addition
        del self._unused[regiment]
        self.positions[regiment] = cell
        self._attackers.setdefault(cell, []).append(regiment)
        if cell != regiment.cell:
            self._room[cell] -= 1
        if cell in self._steps_lacking:
            self._steps_lacking[cell] -= regiment.steps
            if odds.gives_shift(self._state, self._flanks[cell], self._attackers[cell]):
                del self._steps_lacking[cell]
                self._shifts_earned += 1
        return True


def _without_spare_fire(state: OperationalState, plan: AttackPlan, wings: list[Wing], judge: Judge) -> AttackPlan:
    """A plan at the best odds, less the assets and then the guns that a judge would rather keep."""
    while (plan.guns or plan.support) and plan.odds.column == LAST_COLUMN:
        guns = plan.guns
        support = plan.support
        if support:
            support = support[:-1]
        else:
            guns = guns[:-1]
        leaner = odds.attack_odds(state, plan.odds.defence, wings, guns, support)
        if leaner.column < 0:
            break
        worth = judge(leaner, plan.positions, len(guns) + len(support))
        if worth <= plan.worth:
            break
        plan = AttackPlan(worth, leaner, plan.positions, guns, support)
    return plan


def plan_attack(
    state: OperationalState, cell: int, able: Candidates, guns: Sequence[Regiment], support: Sequence[str], judge: Judge
) -> AttackPlan | None:
    """The attack on a hex that a judge likes best, or None if all are too weak. Guns out of range are left out."""
    target = known_defence(state, cell)
    guns = _in_range(state, guns, cell)
    attack = _GrowingAttack(state, target, able)
    best = None
    best_wings: list[Wing] = []
    while attack.grow():
        wings = attack.wings()
        attack_odds = odds.attack_odds(state, target, wings, guns, support)
        if attack_odds.column < 0:
            continue
        worth = judge(attack_odds, attack.positions, len(guns) + len(support))
        if best is None or worth > best.worth:
            best = AttackPlan(worth, attack_odds, dict(attack.positions), guns, support)
            best_wings = wings
        if attack_odds.column == LAST_COLUMN:
            break
    return _without_spare_fire(state, best, best_wings, judge) if best else None


def _by_odds(attack_odds: Odds, positions: Positions, extras: int) -> float:
    """The advisor's judge. The column decides, and between equals the smaller attack."""
    return attack_odds.column - (len(positions) + extras) / 100


def best_odds(state: OperationalState, country: str) -> list[AttackPlan]:
    """For each hex that a country could attack, the best odds that it could get with the fewest units."""
    able = [
        regiment for regiment in state.forces[state.now.side] if regiment.country == country and regiment.can_attack
    ]
    guns = batteries(state.forces[state.now.side], country)
    support = supports(state, country)
    plans = (
        plan_attack(state, cell, units, guns, support, _by_odds)
        for cell, units in candidates(state, targets(state), mobile=able, static=()).items()
    )
    return [plan for plan in plans if plan]
