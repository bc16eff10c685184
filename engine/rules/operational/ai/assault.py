"""Working out the attack on one hex that is worth most: who goes in, from where, and behind what fire."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.rules.operational.ai import worth
from engine.rules.operational.ai.assessment import Assessment
from engine.rules.operational.ai.skills import Skill
from engine.rules.operational.mechanics.odds import Odds, Wing
from engine.rules.operational.schema.results import LAST_COLUMN
from engine.rules.operational.state.units import Regiment

_COLUMN_WORTH = 5
"""Roughly what one more column is worth, for choosing which unit joins next."""
_PART_OF_A_SHIFT = 0.4
"""The share of a hex's shift that is put down to a unit that cannot earn it alone."""
_CLOSING_A_WAY_OUT = 0.7
"""What it is worth to put one more of the defender's ways back in a zone of control."""
_OPS_TO_WALK_IN = 20
"""The half OPs that it usually takes to enter a hex that the enemy has just been driven from."""
_LEFT_EMPTY = 0.25
"""The share of an objective's value that driving the enemy out is worth, if nobody can follow."""
_RETREAT_LOSS = 0.5
"""The chance that a unit loses a step when it cannot get clear."""


class Option(NamedTuple):
    """A way in which a unit could join an attack."""

    unit: Regiment
    cell: int
    move_cost: float
    """What it costs to bring the unit there."""
    action_cost: float
    """What it costs to spend its action, which an overrun does not."""
    ops_left: int
    """The half OPs that it would still have there."""


class Fire(NamedTuple):
    """A battery, with the cell that it would fire from, or else an asset."""

    shifts: int
    cost: float
    battery: Regiment | None = None
    cell: int = -1
    asset: str = ""


class Assault(NamedTuple):
    """An attack that could be made once its units are in position."""

    worth: float
    target: int
    column: int
    attackers: tuple[Option, ...]
    fire: tuple[Fire, ...]


class AssaultPlanner:
    """Builds up the attack on one hex a unit at a time, and keeps the best that it meets on the way."""

    def __init__(
        self, assessment: Assessment, skill: Skill, target: int, options: Sequence[Option], fire: Sequence[Fire]
    ) -> None:
        self._assessment = assessment
        self._skill = skill
        self._knowledge = knowledge = assessment.knowledge
        self._terrain = terrain = knowledge.terrain
        self._target = target
        self._options = list(options)
        self._fire = sorted(fire, key=lambda fire: fire.cost / fire.shifts)
        self._defence = knowledge.defence_of(target)
        self._losses = assessment.enemy_losses(target)
        self._ground = self._ground_worth()
        cells = dict.fromkeys(option.cell for option in options)
        self._flanks = {cell: knowledge.flank(cell, target) for cell in cells}
        self._room = {cell: knowledge.settings.movement.stacking - len(knowledge.friends_at(cell)) for cell in cells}
        self._steps_lacking = {
            cell: knowledge.steps_for_shift(flank)
            for cell, flank in self._flanks.items()
            if not flank.river and not flank.obstacle
        }
        """For each hex that could give a tactical shift and does not yet, the steps that it still needs."""
        self._shifts_earned = 0
        self._ways_out = {cell for cell in terrain.beside(target) if terrain.land[cell]}
        """Where the defender could retreat to and be out of contact."""
        for cell in terrain.two_rings(target):
            if any(unit.fights for unit in knowledge.friends_at(cell)):
                self._close_ways_out(cell)
        self._is_alone = not any(cell in assessment.enemies for cell in terrain.beside(target))
        self._attackers: list[Option] = []

    def _ground_worth(self) -> float:
        """What emptying the hex is worth. An objective counts for little unless some unit could then walk in."""
        assessment = self._assessment
        skill = self._skill
        objective = skill.objectives * assessment.objective_values.get(self._target, 0)
        if all(option.ops_left < _OPS_TO_WALK_IN for option in self._options):
            objective *= _LEFT_EMPTY
        return skill.ground + objective + skill.counterattack * assessment.outwork_values.get(self._target, 0)

    def _close_ways_out(self, cell: int) -> None:
        self._ways_out.difference_update((cell, *self._terrain.beside(cell)))

    def _gain(self, option: Option) -> float:
        """Roughly what a unit would add to the attack as it stands."""
        unit = option.unit
        columns = unit.attack * self._flanks[option.cell].strength / max(self._defence.strength, 1)
        hex_shifts = self._knowledge.settings.combat.hex_shifts
        lacking = self._steps_lacking.get(option.cell)
        if lacking and self._shifts_earned < len(hex_shifts) and unit.kind.quality != "substandard":
            share = 1 if unit.steps >= lacking else _PART_OF_A_SHIFT * unit.steps / lacking
            columns += share * hex_shifts[self._shifts_earned]
        gain = _COLUMN_WORTH * min(columns, LAST_COLUMN) - option.move_cost - option.action_cost
        if self._is_alone and self._attackers:
            gain += _CLOSING_A_WAY_OUT * len(self._ways_out.intersection(self._terrain.beside(option.cell)))
        return gain

    def _join(self, option: Option) -> None:
        unit = option.unit
        cell = option.cell
        self._attackers.append(option)
        self._close_ways_out(cell)
        if cell != unit.cell:
            self._room[cell] -= 1
        if cell in self._steps_lacking:
            self._steps_lacking[cell] -= unit.steps
            if self._steps_lacking[cell] <= 0:
                del self._steps_lacking[cell]
                self._shifts_earned += 1
        self._options = [other for other in self._options if other.unit is not unit]

    def _wings(self) -> list[Wing]:
        by_cell: dict[int, list[Regiment]] = {}
        for option in self._attackers:
            by_cell.setdefault(option.cell, []).append(option.unit)
        return [(self._flanks[cell], units) for cell, units in by_cell.items()]

    def _worth_at(self, odds: Odds, column: int) -> float:
        """What the attack would gain on a column, less what it would cost its combat units."""
        assessment = self._assessment
        defence = self._defence
        overrun = odds.table.overrun is not None and column >= odds.table.overrun
        results = assessment.results(defence.table, column, odds.modifier)
        expected = worth.forecast(results, overrun, defence.isolated, defence.two_dice)
        if self._target in self._knowledge.forts:
            # Nobody retreats from a strongpoint, so its hex is won only with its last step.
            gain = worth.harm(expected, [*self._losses[:-1], self._losses[-1] + self._ground], 0)
        else:
            caught = _RETREAT_LOSS if self._is_alone and not self._ways_out else 0
            gain = worth.harm(expected, self._losses, self._ground, caught)
        if overrun:
            gain += self._skill.pursuit * min(gain, max(self._losses[-1] - gain, 0))
        else:
            gain -= sum(option.action_cost for option in self._attackers)
        first_to_suffer = max((option.unit for option in self._attackers), key=lambda unit: unit.steps)
        own_losses = expected.own_losses * assessment.step_worths(first_to_suffer)[0] * self._skill.own_losses
        return gain - own_losses - sum(option.move_cost for option in self._attackers)

    def _with_best_fire(self, odds: Odds) -> Assault | None:
        """The attack as it stands, with as much fire as pays."""
        best = None
        column = odds.column
        cost = 0.0
        for used in range(len(self._fire) + 1):
            if column >= 0:
                value = self._worth_at(odds, column) - cost
                if best is None or value > best.worth:
                    best = Assault(value, self._target, column, tuple(self._attackers), tuple(self._fire[:used]))
            if column == LAST_COLUMN or used == len(self._fire):
                break
            column = min(column + self._fire[used].shifts, LAST_COLUMN)
            cost += self._fire[used].cost
        return best

    def best(self) -> Assault | None:
        """The best attack, whatever it is worth, or None if all are too weak to be made."""
        best = None
        while open_options := [
            option for option in self._options if option.cell == option.unit.cell or self._room[option.cell] > 0
        ]:
            self._join(max(open_options, key=self._gain))
            odds = self._knowledge.odds_of(self._defence, self._wings())
            assault = self._with_best_fire(odds)
            if assault and (best is None or assault.worth > best.worth):
                best = assault
            if odds.column == LAST_COLUMN:
                break
        return best
