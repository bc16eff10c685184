"""Which of the known enemy could attack from each hex in his next turn.

A set of enemy units is a whole number with a bit for each, since a march weighs thousands of them.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Ints
from engine.rules.operational.mechanics.advisor import GUESSED_STRENGTH
from engine.rules.operational.mechanics.entry_penalties import GUESSED_STEPS
from engine.rules.operational.mechanics.knowledge import KnownEnemy, OperationalKnowledge
from engine.rules.operational.schema.definitions import Definition
from engine.rules.operational.state.routes import BARRED

GUESSED_KIND = Definition()
"""For a unit that shows only its nationality."""
_INTEGRITY = 1.2
"""What the enemy's divisions are taken to add to his strength."""
_GUN_MOVE = 1
"""How many hexes his guns are expected to come forward for an attack."""


class Attacker(NamedTuple):
    """An enemy combat unit, as seen or guessed."""

    cell: int
    kind: Definition
    attack: float
    steps: int


class Force(NamedTuple):
    """Some enemy combat units together."""

    units: int
    attack: float
    steps: int
    shock: int
    elite: bool


def _attacker(enemy: KnownEnemy) -> Attacker:
    if enemy.details is None:
        return Attacker(enemy.cell, GUESSED_KIND, GUESSED_STRENGTH, GUESSED_STEPS)
    return Attacker(enemy.cell, enemy.details.kind, _INTEGRITY * enemy.details.attack, enemy.details.steps)


def _bits(units: int) -> Iterator[int]:
    """The number of each unit in a set."""
    while units:
        number = units.bit_length() - 1
        yield number
        units ^= 1 << number


class Threats:
    """Where the enemy's combat units could go, if only the ground and a `screen` of friendly steps hindered them."""

    def __init__(
        self, knowledge: OperationalKnowledge, enemies: Sequence[KnownEnemy], screen: dict[int, int] | None = None
    ) -> None:
        self._knowledge = knowledge
        self._terrain = knowledge.terrain
        self._cap = knowledge.settings.movement.penalty_cap
        self.attackers = [
            _attacker(enemy)
            for enemy in enemies
            if self._terrain.land[enemy.cell] and (enemy.details is None or enemy.details.attack)
        ]
        self._guns = [
            (enemy.cell, enemy.details.kind.guns) for enemy in enemies if enemy.details and enemy.details.kind.guns
        ]
        self._ground = knowledge.ground_against_enemy()
        self._in_contact = {cell for enemy in enemies for cell in self._terrain.beside(enemy.cell)}
        self._spare_ops: dict[int, list[tuple[int, int]]] = {}
        """By cell, the bit of each unit that could enter it, and the half OPs that it would have for the penalty."""
        self._able: dict[tuple[int, int], int] = {}
        self._forces: dict[int, Force] = {}
        self._fire: dict[int, int] = {}
        self._search(self._penalties(screen or {}))
        self.exposed = {cell for origin in self._spare_ops for cell in self._terrain.beside(origin)}
        """The cells that might be attacked at all."""

    def _penalties(self, screen: dict[int, int]) -> Ints:
        penalties = self._ground.copy()
        zone = self._knowledge.settings.movement.zone
        for cell, steps in screen.items():
            penalties[list(self._terrain.beside(cell))] += zone + steps
        half_ops: Ints = 2 * np.minimum(penalties, self._cap)
        forts = [cell for cell, fort in self._knowledge.forts.items() if fort.side == self._knowledge.side]
        half_ops[[*screen, *forts]] = BARRED
        return half_ops

    def _search(self, penalties: Ints) -> None:
        penalty_of = penalties.data
        for number, attacker in enumerate(self.attackers):
            kind = attacker.kind
            budget = 2 * (kind.basic + kind.capacity)
            reach = self._terrain.reach_cache.reach(
                self._knowledge.steps(kind.movement), penalties, attacker.cell, budget
            )
            bit = 1 << number
            for cell, cost in reach.costs.items():
                spare = budget - cost + penalty_of[cell] if cost else BARRED
                self._spare_ops.setdefault(cell, []).append((bit, spare))

    def able_to_enter(self, cell: int, zones: int) -> int:
        """The units that could stand in a cell, if it lay in zones of control that cost some OPs."""
        key = cell, zones
        if key not in self._able:
            ground = self._ground.item(cell)
            if cell not in self._in_contact:
                # The hex will change hands as the turn ends, since a friend is beside it.
                ground = max(ground, self._terrain.enemy_hex_penalties.item(cell))
            penalty = 2 * min(ground + zones, self._cap)
            self._able[key] = sum(bit for bit, spare in self._spare_ops.get(cell, ()) if spare >= penalty)
        return self._able[key]

    def can_reach(self, cell: int) -> bool:
        return cell in self._spare_ops

    def units_in(self, cell: int) -> int:
        """The units that stand in a cell now."""
        return sum(bit for bit, spare in self._spare_ops.get(cell, ()) if spare == BARRED)

    def force(self, units: int) -> Force:
        if units not in self._forces:
            members = [self.attackers[number] for number in _bits(units)]
            self._forces[units] = Force(
                units=len(members),
                attack=sum(attacker.attack for attacker in members),
                steps=sum(attacker.steps for attacker in members),
                shock=max((attacker.kind.shock for attacker in members), default=0),
                elite=any(attacker.kind.quality == "elite" for attacker in members),
            )
        return self._forces[units]

    def fire_on(self, cell: int) -> int:
        """The shifts that the guns in sight could give an attack on a cell."""
        if cell not in self._fire:
            distance = self._terrain.distance
            shifts = [guns.attack for at, guns in self._guns if distance(at, cell) <= guns.range + _GUN_MOVE]
            self._fire[cell] = sum(sorted(shifts, reverse=True)[: self._knowledge.settings.combat.most_artillery])
        return self._fire[cell]
