"""What a duel between two types can be expected to do."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats
from engine.rules.skirmish.ai.skills import Skill
from engine.rules.skirmish.mechanics import duels
from engine.rules.skirmish.schema.settings import LONGEST_RANGE, Band, Duels, UnitType, Weather

_REBUILDING = 0.8
"""The share of its worth that a unit loses by going to the yard."""


class Matchup(NamedTuple):
    """All that a duel depends on, but for its range, the weather and morale."""

    own_type: str
    enemy_types: tuple[str, ...]
    """Those that the enemy may be."""
    own_depot_free: bool
    enemy_depot_free: bool


class Exchange(NamedTuple):
    """By range, what a duel does: the chance that each unit is hit, and the worth that each can expect to lose."""

    enemy_hit: Floats
    enemy_loss: Floats
    own_hit: Floats
    own_loss: Floats


def stacked(exchanges: Sequence[Exchange]) -> Exchange:
    """Several exchanges as one, whose figures have a row for each."""
    return Exchange(*(np.array(figures) for figures in zip(*exchanges, strict=True)))


class Exchanges:
    """The exchanges for one day's weather and one country's morale. The enemy's is taken to be steady."""

    def __init__(
        self, rules: Duels, types: tuple[tuple[str, UnitType], ...], skill: Skill, weather: Weather, morale: Band
    ) -> None:
        self._rules = rules
        self._types = dict(types)
        self._skill = skill
        self._weather = weather
        self._morale = morale
        self.attack = lru_cache(maxsize=None)(self._attack)
        self.danger = lru_cache(maxsize=None)(self._danger)

    def _chances(self, firer: UnitType, target: UnitType, aggressor: bool, morale: Band) -> tuple[Floats, Floats]:
        """By range, the chances that a shot destroys, and that it damages."""
        destroys = np.zeros(LONGEST_RANGE + 1)
        damages = np.zeros(LONGEST_RANGE + 1)
        advantage = firer.firepower - target.firepower
        for distance in range(1, firer.range + 1):
            shot = duels.chances(self._rules, distance, advantage, aggressor, self._weather, morale)
            destroys[distance] = shot.hit * shot.destroy / 100**2
            damages[distance] = shot.hit * (100 - shot.destroy) / 100**2
        return destroys, damages

    def _against_type(self, matchup: Matchup, enemy: UnitType, attacking: bool) -> Exchange:
        skill = self._skill
        own = self._types[matchup.own_type]
        enemy_destroyed, enemy_damaged = self._chances(own, enemy, attacking, self._morale)
        own_destroyed, own_damaged = self._chances(enemy, own, not attacking, "steady")
        # The shares of its worth that a unit loses. It loses all unless a depot or the yard will take it.
        enemy_if_damaged = skill.mending if matchup.enemy_depot_free else 1
        own_if_damaged = skill.mending if matchup.own_depot_free else 1
        own_if_destroyed = _REBUILDING if attacking else 1
        return Exchange(
            enemy_hit=enemy_destroyed + enemy_damaged,
            enemy_loss=(enemy_destroyed + enemy_damaged * enemy_if_damaged) * (enemy.firepower + skill.body),
            own_hit=own_destroyed + own_damaged,
            own_loss=(own_destroyed * own_if_destroyed + own_damaged * own_if_damaged) * (own.firepower + skill.body),
        )

    def _mean(self, matchup: Matchup, attacking: bool) -> Exchange:
        """The mean exchange with the types that the enemy may be."""
        by_type = [self._against_type(matchup, self._types[id], attacking) for id in matchup.enemy_types]
        return Exchange(*np.mean(by_type, axis=0))

    def _attack(self, matchup: Matchup) -> Exchange:
        """What comes of attacking the enemy."""
        return self._mean(matchup, attacking=True)

    def _danger(self, matchup: Matchup) -> float:
        """What the unit stands to lose on balance, if the enemy attacks it at the range that suits him."""
        exchange = self._mean(matchup, attacking=False)
        return float((exchange.own_loss - exchange.enemy_loss).max())


exchanges = lru_cache(maxsize=64)(Exchanges)
