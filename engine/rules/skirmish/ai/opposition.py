"""What follows from where the enemy stands: how near he is, where he can be fired on, and what ground he threatens."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints, axial_length
from engine.rules.skirmish.ai.exchanges import Exchange, Exchanges, Matchup, stacked
from engine.rules.skirmish.mechanics.knowledge import Contact
from engine.rules.skirmish.schema.settings import MovementOrders
from engine.rules.skirmish.state.ground import Ground


class Raider(NamedTuple):
    """An enemy, and the moves that he needs to enter a headquarters by one of its gates."""

    id: str
    moves: float


class FiringLines(NamedTuple):
    """Every line of fire at the enemy, with an entry in each array."""

    cells: Ints
    """Where it is fired from."""
    targets: Ints
    """The place in `Opposition.targets` of the enemy that it is fired at."""
    ranges: Ints


class Opposition:
    """The enemy's units in the field, as one country knows them.

    None of this changes as the country moves its own units, so `opposition` keeps it from one order to the next.
    It depends on nothing but what it is made with.
    """

    def __init__(
        self,
        enemies: tuple[Contact, ...],
        country: str,
        free_depots: frozenset[str],
        installation_cells: frozenset[int],
        ground: Ground,
        move_rules: MovementOrders,
        longest_range: int,
        exchanges: Exchanges,
    ) -> None:
        """`free_depots` are the countries that have one."""
        self.targets = [enemy for enemy in enemies if not enemy.sheltered]
        """The enemies with which a duel could be fought."""
        self._roaming = [enemy for enemy in enemies if enemy.cell not in installation_cells]
        self._country = country
        self._free_depots = free_depots
        self._ground = ground
        self._move_rules = move_rules
        self._longest_range = longest_range
        self._exchanges = exchanges
        self._raiders: dict[tuple[int, float], Raider | None] = {}
        self._attacks: dict[str, Exchange] = {}
        self._dangers: dict[str, dict[int, float]] = {}

    @cached_property
    def places(self) -> dict[str, int]:
        """The place of each enemy in `targets`, by id."""
        return {target.id: place for place, target in enumerate(self.targets)}

    def nearest_raider(self, gate: int, most_moves: float) -> Raider | None:
        """The enemy who could soonest drive through a gate. It may be None if that would take over `most_moves`."""
        if (gate, most_moves) not in self._raiders:
            grid = self._ground.grid
            at = grid.hex(gate)
            raiders = []
            for enemy in self._roaming:
                # This spares a search across the whole map for one who is too far even in a straight line.
                if grid.distance(at, grid.hex(enemy.cell)) <= most_moves * enemy.spaces:
                    to_gate = self._ground.mobility(enemy.car, enemy.spaces).moves_to(gate).from_cell(enemy.cell)
                    raiders.append(Raider(enemy.id, to_gate + 1 / enemy.spaces))
            self._raiders[gate, most_moves] = min(raiders, key=lambda raider: raider.moves, default=None)
        return self._raiders[gate, most_moves]

    def _matchup(self, own_type: str, enemy: Contact) -> Matchup:
        return Matchup(own_type, enemy.types, self._country in self._free_depots, enemy.country in self._free_depots)

    def attack(self, own_type: str, enemy: Contact) -> Exchange:
        """What comes of attacking an enemy with a unit of some type."""
        return self._exchanges.attack(self._matchup(own_type, enemy))

    def attacks(self, own_type: str) -> Exchange:
        """The same, with a row for each of the `targets`."""
        if own_type not in self._attacks:
            self._attacks[own_type] = stacked([self.attack(own_type, target) for target in self.targets])
        return self._attacks[own_type]

    @cached_property
    def firing_lines(self) -> FiringLines:
        cells: list[int] = []
        ranges: list[int] = []
        counts = []
        for target in self.targets:
            positions = self._ground.firing_positions(target.cell, self._longest_range)
            cells += positions.keys()
            ranges += positions.values()
            counts.append(len(positions))
        targets = np.repeat(np.arange(len(counts)), counts)
        return FiringLines(np.array(cells, np.int64), targets, np.array(ranges, np.int64))

    @cached_property
    def _target_coordinates(self) -> tuple[Ints, Ints]:
        grid = self._ground.grid
        return grid.axial(*grid.split(np.array([target.cell for target in self.targets])))

    def _find_dangers(self, own_type: str, cells: Ints) -> Floats:
        grid = self._ground.grid
        q, r = grid.axial(*grid.split(cells))
        target_q, target_r = self._target_coordinates
        distances = axial_length(q[:, None] - target_q, r[:, None] - target_r)
        firing_ranges = np.minimum(self._ground.fire_range[cells], self._longest_range)
        drives = distances - firing_ranges[:, None]
        most_moves = self._move_rules.base + self._move_rules.die
        longest_drives = np.array([target.spaces for target in self.targets]) * most_moves
        likelihoods = np.clip(1 - drives / longest_drives, 0, 1)
        losses = np.array([self._exchanges.danger(self._matchup(own_type, target)) for target in self.targets])
        worst: Floats = (likelihoods * losses).max(axis=1)
        return worst

    def dangers(self, own_type: str, cells: Ints) -> Floats:
        """The worst duel that the enemy could force on a type in each of some cells, less as he must drive for it."""
        known = self._dangers.setdefault(own_type, {})
        wanted = cells.tolist()
        if missing := list(set(wanted).difference(known)):
            known.update(zip(missing, self._find_dangers(own_type, np.array(missing)).tolist(), strict=True))
        return np.fromiter(map(known.__getitem__, wanted), np.float64)


opposition = lru_cache(maxsize=1)(Opposition)
