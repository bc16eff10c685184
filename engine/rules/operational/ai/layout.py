"""Where a side's units would stand for the enemy's turn, and what his attacks would cost them there."""

from collections import Counter
from typing import NamedTuple

from engine.rules.operational.ai import worth
from engine.rules.operational.ai.assessment import Assessment
from engine.rules.operational.ai.skills import Skill
from engine.rules.operational.ai.threats import Force, Threats
from engine.rules.operational.mechanics.odds import raw_column
from engine.rules.operational.schema.results import LAST_COLUMN
from engine.rules.operational.state.units import Regiment

_INTEGRITY = 1.2
"""What its divisions are taken to add to its defence."""
_ENEMY_ASSETS = 1
"""The shifts that the enemy is expected to have from leaders, aircraft and barrages."""
_ENEMY_STEP = 14
"""What a step is taken to be worth to him, when he weighs an attack."""
_ATTACKS_ON_A_FORT = 2
"""How many attacks he is expected to make on a strongpoint in one turn."""
_RETREAT_LOSS = 0.25
"""The chance that a unit with no friend beside it is caught as it retreats."""


class _Defenders(NamedTuple):
    """What a stack brings to a combat, wherever it is."""

    defence: float
    steps: int
    anti_shock: int
    elite: bool
    fights: bool
    losses: list[float]


class _Assault(NamedTuple):
    """The most that the enemy could bring against a hex."""

    force: Force
    strength: float
    shifting_hexes: int


class Layout:
    """A side's units as they might be placed. It starts from where they are, and is changed by `lift` and `put`."""

    def __init__(self, assessment: Assessment, skill: Skill) -> None:
        self._assessment = assessment
        self._skill = skill
        self._knowledge = knowledge = assessment.knowledge
        self._terrain = knowledge.terrain
        self._rules = knowledge.settings.combat
        self._zone = knowledge.settings.movement.zone
        self.threats: Threats = assessment.threats
        self.positions: dict[Regiment, int] = {}
        self.stacks: dict[int, tuple[Regiment, ...]] = {}
        self.steps = Counter[int]()
        """The steps of the combat units in each cell."""
        self._steps_beside = Counter[int]()
        self._zones = Counter[int]()
        """What the zones of control would cost the enemy in each cell."""
        self._forts = {cell: fort for cell, fort in knowledge.forts.items() if fort.side == knowledge.side}
        self._defenders: dict[tuple[Regiment, ...], _Defenders] = {}
        self._costs: dict[tuple[object, ...], float] = {}
        for cell, fort in self._forts.items():
            for neighbour in self._terrain.beside(cell):
                self._steps_beside[neighbour] += fort.steps
                self._zones[neighbour] += knowledge.settings.movement.strongpoint_zone
        for regiment in assessment.friends:
            self.put(regiment, regiment.cell)

    def _add_steps(self, cell: int, steps: int) -> None:
        before = self.steps[cell]
        self.steps[cell] = before + steps
        zone = steps + self._zone * (bool(before + steps) - bool(before))
        for neighbour in self._terrain.beside(cell):
            self._steps_beside[neighbour] += steps
            self._zones[neighbour] += zone

    def put(self, regiment: Regiment, cell: int) -> None:
        self.positions[regiment] = cell
        self.stacks[cell] = (*self.stacks.get(cell, ()), regiment)
        if regiment.fights:
            self._add_steps(cell, regiment.steps)

    def lift(self, regiment: Regiment) -> None:
        cell = self.positions.pop(regiment)
        self.stacks[cell] = tuple(other for other in self.stacks[cell] if other is not regiment)
        if not self.stacks[cell]:
            del self.stacks[cell]
        if regiment.fights:
            self._add_steps(cell, -regiment.steps)

    def has_room(self, cell: int) -> bool:
        return len(self.stacks.get(cell, ())) < self._knowledge.settings.movement.stacking

    def covers(self, cell: int) -> bool:
        """Whether a cell holds a combat unit, or lies in a zone of control."""
        return bool(self.steps[cell] or self._zones[cell])

    def screen(self) -> None:
        """From now on, count on the combat units to hinder the enemy's march, where they are placed."""
        screen = {cell: steps for cell, steps in self.steps.items() if steps}
        self.threats = Threats(self._knowledge, self._assessment.enemies_near, screen)

    def _defenders_of(self, stack: tuple[Regiment, ...]) -> _Defenders:
        if stack not in self._defenders:
            self._defenders[stack] = _Defenders(
                defence=sum(
                    unit.defence * (_INTEGRITY if unit.division else 1) / (1 + unit.isolated) for unit in stack
                ),
                steps=sum(unit.steps for unit in stack),
                anti_shock=max(unit.kind.anti_shock for unit in stack),
                elite=any(unit.kind.quality == "elite" for unit in stack),
                fights=any(unit.fights for unit in stack),
                losses=worth.stack_losses(self._assessment.step_worths(unit) for unit in stack),
            )
        return self._defenders[stack]

    def _assault(self, cell: int, ignored: int) -> _Assault | None:
        """The enemy who could reach a cell, and how many of the hexes around it would give him a shift."""
        threats = self.threats
        own_steps = self.steps[cell]
        overland = 0
        everybody = 0
        steps_needed = []
        for neighbour, across_river in self._terrain.approaches(cell):
            if neighbour in self.stacks:
                continue
            able = threats.able_to_enter(neighbour, self._zones[neighbour]) & ~ignored
            everybody |= able
            if able and not across_river:
                overland |= able
                other_steps = self._steps_beside[neighbour] - own_steps
                if not other_steps or threats.force(able).steps > other_steps:
                    steps_needed.append(other_steps + 1)
        if not everybody:
            return None
        force = threats.force(everybody)
        near_bank = threats.force(overland)
        units_left = near_bank.units
        shifting_hexes = 0
        for steps in sorted(steps_needed):
            # Rounded up, since a unit cannot be in two hexes.
            units_left -= -(-steps * near_bank.units // near_bank.steps)
            shifting_hexes += units_left >= 0
        strength = near_bank.attack + (force.attack - near_bank.attack) * self._rules.river / 100
        return _Assault(force, strength, shifting_hexes)

    def _is_dug_in(self, cell: int, stack: tuple[Regiment, ...]) -> bool:
        """Whether any of a stack would be entrenched in a cell by the end of the turn."""
        may_dig = self._knowledge.owners.item(cell) == self._knowledge.side
        for unit in stack:
            if unit.entrenched and unit.cell == cell:
                return True
            if may_dig and unit.has_action and "entrench" in unit.kind.abilities and unit.fights:
                return True
        return False

    def _column(self, cell: int, defenders: _Defenders, assault: _Assault, dug_in: bool) -> int:
        rules = self._rules
        defence = defenders.defence * (1.2 if dug_in else 1)
        if cell in self._forts:
            defence = max(defence, self._forts[cell].strength)
        column = raw_column(round(100 * assault.strength), round(100 * defence))
        column += rules.baseline + sum(rules.hex_shifts[: assault.shifting_hexes])
        column += rules.elite * (assault.force.elite - defenders.elite)
        column += self.threats.fire_on(cell) + _ENEMY_ASSETS - self._assessment.gun_cover.item(cell) - dug_in
        return min(column, LAST_COLUMN)

    def _cost_of_attack(self, cell: int, stack: tuple[Regiment, ...], assault: _Assault, alone: bool) -> float:
        """What an attack would cost a stack, less what it would cost the enemy. He makes none that does not pay."""
        defenders = self._defenders_of(stack)
        column = self._column(cell, defenders, assault, self._is_dug_in(cell, stack))
        if column < 0:
            return 0
        effect = self._terrain.effect(cell)
        fort = self._forts.get(cell)
        table_name = fort.kind.table if fort else effect.table if defenders.fights else "non_combat"
        table = self._knowledge.settings.table(table_name)
        shock = min(max(assault.force.shock - defenders.anti_shock - effect.anti_shock, 0), self._rules.most_shock)
        overrun = table.overrun is not None and column >= table.overrun
        two_dice = min(max(100 - self._rules.two_dice_step * (effect.two_dice - defenders.steps), 0), 100)
        expected = worth.forecast(self._assessment.results(table_name, column, shock), overrun, False, two_dice)
        ground = self._skill.ground + self._assessment.objective_values.get(cell, 0) * self._skill.lost_objective
        cost = worth.harm(expected, defenders.losses, ground, _RETREAT_LOSS * alone)
        if overrun:
            # He keeps his actions, and can attack again.
            cost += self._skill.overrun_fear * min(cost, max(defenders.losses[-1] - cost, 0))
        if fort:
            # The strongpoint takes the losses, so the units suffer only from another attack, once it has fallen.
            cost *= sum(chance for chance, steps, _ in expected.results if _ATTACKS_ON_A_FORT * steps >= fort.steps) / 2
        return max(cost - _ENEMY_STEP * expected.own_losses, 0)

    def risk(self, cell: int, ignored: int = 0) -> float:
        """What the stack in a cell stands to lose in the enemy's turn, leaving some of his units out of account."""
        stack = self.stacks.get(cell)
        if not stack or cell not in self.threats.exposed:
            return 0
        assault = self._assault(cell, ignored)
        if assault is None:
            return 0
        alone = len(stack) == 1 and not self._steps_beside[cell]
        key = cell, stack, assault, alone
        if key not in self._costs:
            self._costs[key] = self._cost_of_attack(cell, stack, assault, alone) * self._assessment.boldness(cell)
        return self._costs[key]

    def neighbouring_stacks(self, cell: int) -> list[int]:
        """The other cells with units whose risk depends on what stands in a cell."""
        return [near for near in self._terrain.two_rings(cell) if near in self.stacks]
