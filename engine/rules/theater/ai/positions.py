"""Where a side's units will stand once they have travelled, and what each hex is worth to the next that moves."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Ints
from engine.grid.regions import steps_from
from engine.play.dice import Dice
from engine.rules.theater.ai.assessment import Assessment, Task
from engine.rules.theater.ai.skills import Skill
from engine.rules.theater.mechanics.pathfinding import Pathfinder, Reach
from engine.rules.theater.mechanics.postures import NO_ENEMY
from engine.rules.theater.state.units import Division

AT_GOAL = 6
"""The MPs from its goal within which a defender is in place."""
ALARM = 4
"""The hexes within which an enemy is a worry, and beyond which supply is simply out of reach."""

# These figures, like those of `Skill`, are weights in the computer's judgement, and no part of the rules.
_COVERING = np.array([1.2, 0.8, 0.3], np.float32)
"""By distance, the share of a friend's lethality that answers a threat."""
_COVER_AS_SURVIVABILITY = 0.4
"""How much that cover adds to a unit's own survivability."""
_WORST_DANGER = 6
_STATIC = 1.5
"""What multiplies the survivability of a static unit that stays where it is."""
_SPREAD = 2
"""The hexes from the middle of its corps within which a line unit is with it."""
_MOST_GUARDED = 10
"""The most that it counts to stand in a threatened hex of its own."""
_CUT_OFF_DOUBLING = 3
"""The hexes from sure supply at which being out of it costs double."""

_FULL_VIGOUR = 25
"""How far above weariness a unit's readiness must be for it to march with a will."""
_LEAST_VIGOUR = 0.15
_VIGOUR_TO_MASS = 0.5

_MASSING_RANGE = 3
"""The hexes within which a unit counts towards an attack."""
_BEST_ODDS = 4
_MPS_PER_ODDS = 8
"""The MPs nearer to the goal that make a target as good as odds that are higher by one."""
_VALUE_PER_ODDS = 10
_RICHEST_TARGET = 15
_MASSING_LATE = 0.6
"""The share of the worth of massing that is left to a unit that arrives without the MPs to attack."""

_GOLDEN_RATIO = 0.618
_BLUR_BIAS = 0.7
"""The share of its misjudgements that make a move look worse than it is."""


class _Weights(NamedTuple):
    """How much one unit cares for each thing, as in `Skill`."""

    push: float
    greed: float
    fatigue: float
    hunger: float
    line: float
    cohesion: float
    caution: float
    spread: int


def _vigour(division: Division, skill: Skill) -> float:
    """How willing a unit is to exert itself, up to 1."""
    return min(max((division.readiness - skill.weary) / _FULL_VIGOUR, _LEAST_VIGOUR), 1)


def _weights(division: Division, task: Task, skill: Skill) -> _Weights:
    vigour = _vigour(division, skill)
    weights = _Weights(
        push=skill.push * vigour,
        greed=vigour,
        fatigue=skill.fatigue / vigour,
        hunger=skill.hunger if task.attacking else skill.hunger * skill.reserve,
        line=skill.line,
        cohesion=skill.cohesion,
        caution=skill.caution,
        spread=_SPREAD,
    )
    if not division.kind.supports:
        return weights
    # Headquarters and artillery hang back, keep close to their corps, and face nobody.
    return weights._replace(
        push=weights.push * 0.3, greed=0.2, line=0, cohesion=1.5, caution=3 * skill.caution, spread=_SPREAD - 1
    )


class Positions:
    """The side's units as they will stand after the travel planned so far. It keeps a pathfinder up to date."""

    def __init__(self, assessment: Assessment, skill: Skill, pathfinder: Pathfinder) -> None:
        knowledge = assessment.knowledge
        self._assessment = assessment
        self._knowledge = knowledge
        self._skill = skill
        self._pathfinder = pathfinder
        self._cells = {division: division.cell for division in knowledge.forces}
        self._friends = Counter(self._cells.values())
        self._cover = np.zeros(knowledge.grid.size, np.float32)
        """The friendly lethality that answers a threat to each cell."""
        self._line_units: dict[str, list[Division]] = {division.corps: [] for division in knowledge.forces}
        for division in knowledge.forces:
            self._change_cover(division, division.cell, 1)
            if not division.kind.supports:
                self._line_units[division.corps].append(division)
        self._gains = assessment.hex_values * np.float32(skill.greed)
        """What it is worth to take each cell, unless it is the side's or an earlier unit will take it."""
        self._gains[knowledge.owners == knowledge.side] = 0
        self._homeland = knowledge.first_owners != knowledge.enemy_side
        self._shelter = knowledge.terrain.figures("survivability")
        self._supply_distances = self._distances_from_supply()
        self._enemy_cells = np.array(list(assessment.enemies))
        self._enemy_survivabilities = np.array([max(enemy.survivability, 1) for enemy in assessment.enemies.values()])
        self._middles: dict[tuple[str, bool], int] = {}
        self._targets: dict[str, int | None] = {}

    def _distances_from_supply(self) -> Ints:
        """How far each cell is from those that supply can be sure to reach: the secure ones, and those beside them."""
        knowledge = self._knowledge
        secure = knowledge.supply_nets[knowledge.side].copy()
        secure[[cell for cell in self._pathfinder.beside_enemy if cell not in self._friends]] = False
        steps = steps_from(knowledge.grid, secure, ALARM).astype(np.int8)
        return np.maximum(steps - 1, 0)

    def _change_cover(self, division: Division, cell: int, change: int) -> None:
        if not division.kind.supports:
            cells, distances = self._knowledge.terrain.within(cell, len(_COVERING) - 1)
            self._cover[cells] += _COVERING[distances] * (change * self._assessment.strengths[division].lethality)

    def _change_friends(self, division: Division, cell: int, change: int) -> None:
        """Count a unit into a cell with 1, or out of it with -1."""
        self._friends[cell] += change
        self._pathfinder.set_friends(cell, self._friends[cell])
        self._change_cover(division, cell, change)

    def lift(self, division: Division) -> None:
        """Leave a unit out of account while it chooses where to go."""
        self._change_friends(division, division.cell, -1)

    def place(self, division: Division, cell: int, path: list[int]) -> None:
        """Note where a lifted unit will stand, and the cells that it will take on the way."""
        self._cells[division] = cell
        self._change_friends(division, cell, 1)
        if path:
            self._gains[path] = 0

    def _middle(self, division: Division) -> int:
        """The cell of the line unit of its corps that is nearest to all the others."""
        # It is found again for headquarters and artillery, which move last and so go by the new positions.
        key = division.corps, division.kind.supports
        if key not in self._middles:
            cells = np.array([self._cells[unit] for unit in self._line_units[division.corps] or [division]])
            total_distances = self._knowledge.terrain.gaps(cells, cells).sum(axis=1)
            self._middles[key] = int(cells[total_distances.argmin()])
        return self._middles[key]

    def _choose_target(self, corps: str, task: Task) -> int | None:
        """The enemy hex, if any, for a corps to mass on: weak, towards its goal, and near several of its units."""
        assessment = self._assessment
        distances = assessment.enemy_distances
        units = [unit for unit in self._line_units[corps] if distances.get(unit, NO_ENEMY) <= _MASSING_RANGE]
        if not units:
            return None
        cells = self._enemy_cells
        in_range = self._knowledge.terrain.gaps(cells, np.array([unit.cell for unit in units])) <= _MASSING_RANGE
        lethalities = np.array([round(assessment.strengths[unit].lethality) for unit in units])
        force = np.where(in_range, lethalities, 0).sum(axis=1)
        odds = np.minimum(force / self._enemy_survivabilities, _BEST_ODDS)
        odds_needed = self._skill.mass_odds if task.attacking else self._skill.mass_odds * self._skill.reserve
        good = odds >= odds_needed
        if not good.any():
            return None
        for_distance = self._knowledge.mps_to(task.goal)[cells] / _MPS_PER_ODDS
        for_value = np.minimum(assessment.hex_values[cells], _RICHEST_TARGET) / _VALUE_PER_ODDS
        worth = odds - for_distance + for_value
        return int(cells[good][worth[good].argmax()])

    def _massing_cells(self, division: Division, task: Task) -> Collection[int]:
        """The cells from which a unit could join its corps's attack. The first of a corps to ask picks the target."""
        if division.kind.supports or _vigour(division, self._skill) < _VIGOUR_TO_MASS:
            return ()
        if division.corps not in self._targets:
            self._targets[division.corps] = self._choose_target(division.corps, task)
        target = self._targets[division.corps]
        return () if target is None else self._knowledge.terrain.beside(target)

    def best_cell(self, division: Division, task: Task, reach: Reach, dice: Dice) -> int:
        """The cell within reach that is worth most to a unit."""
        # Much of a game's time is spent in the loop below, so it calls little, and indexes memoryviews.
        mps_to_goal = self._knowledge.mps_to(task.goal).data
        threats = self._assessment.threat.data
        values = self._assessment.hex_values.data
        cover = self._cover.data
        gains = self._gains.data
        homeland = self._homeland.data
        shelter = self._shelter.data
        supply_distances = self._supply_distances.data
        friends = self._friends
        beside_enemy = self._pathfinder.beside_enemy
        distance = self._knowledge.terrain.distance

        skill = self._skill
        push, greed, fatigue, hunger, line, cohesion, caution, spread = _weights(division, task, skill)
        middle = self._middle(division)
        massing_cells = self._massing_cells(division, task)
        mps_to_spare = division.mps - self._knowledge.settings.movement.maneuver
        near_enough = 0 if task.attacking else AT_GOAL
        strength = self._assessment.strengths[division]
        lethality = max(strength.lethality, 1)
        survivability_in_open = max(strength.survivability / (shelter[division.cell] / 100), 1)
        # Two rolls give every cell a misjudgement of its own.
        blur_start = dice.share()
        blur_step = _GOLDEN_RATIO + dice.share()

        gained_on_way = {division.cell: 0.0}
        supplied: set[int] = set()
        best_worth = -np.inf
        best = division.cell
        for cell, (spent, before) in reach.items():
            gained = gained_on_way[before]
            if task.attacking or homeland[cell]:
                gained += gains[cell]
            gained_on_way[cell] = gained
            still_to_go = mps_to_goal[cell]
            if still_to_go < near_enough:
                still_to_go = near_enough
            worth = gained * greed - push * still_to_go - fatigue * spent

            # Supply follows the unit's own way, unless that passes an empty hex next to the enemy.
            supply_follows = before in supplied and (before not in beside_enemy or friends.get(before))
            if supply_follows or not supply_distances[cell]:
                supplied.add(cell)
            else:
                worth -= hunger * (1 + supply_distances[cell] / _CUT_OFF_DOUBLING)
            if spent:
                worth += skill.blur * ((cell * blur_step + blur_start) % 1 - _BLUR_BIAS)

            if threat := threats[cell]:
                unanswered = (threat - cover[cell]) / lethality
                if unanswered > 0:
                    worth += line * (unanswered if unanswered < 1 else 1)
                if cell in massing_cells:
                    worth += skill.massing if spent <= mps_to_spare else skill.massing * _MASSING_LATE
                if not gains[cell] and not friends.get(cell):
                    worth += skill.guard * min(values[cell] - 1, _MOST_GUARDED)
                survivability = survivability_in_open * (shelter[cell] / 100)
                if not spent and division.static:
                    survivability *= _STATIC
                danger = threat / (survivability + _COVER_AS_SURVIVABILITY * cover[cell])
                worth -= caution * (danger if danger < _WORST_DANGER else _WORST_DANGER)

            # Straying can only lower the worth, so the distance is needed only for a cell that might be the best.
            if worth > best_worth:
                worth -= cohesion * max(distance(cell, middle) - spread, 0)
                if worth > best_worth:
                    best_worth = worth
                    best = cell
        return best
