"""What a duel between two types can be expected to do."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats
from engine.rules.skirmish.ai.skills import Skill
from engine.rules.skirmish.mechanics import duels
from engine.rules.skirmish.mechanics.knowledge import Workshops
from engine.rules.skirmish.schema.settings import LONGEST_RANGE, Band, Duels, UnitType, Weather

_OPPOSITE: dict[Band, Band] = {"low": "high", "steady": "steady", "high": "low"}
_USUAL_RANGE = 2


class Matchup(NamedTuple):
    """All that a duel depends on, but for its range, the weather and morale."""

    own_type: str
    enemy_types: tuple[str, ...]
    """Those that the enemy may be."""
    own_workshops: Workshops
    enemy_workshops: Workshops


class Exchange(NamedTuple):
    """By range, what a duel does: the chance that each unit is hit, and the worth that each can expect to lose."""

    enemy_hit: Floats
    enemy_loss: Floats
    own_hit: Floats
    own_loss: Floats


class Outlook(NamedTuple):
    """What could come of a matchup in a later turn."""

    opening: float
    """What the unit stands to gain on balance, by attacking at the range that suits it."""
    danger: float
    """What it stands to lose on balance, if the enemy attacks at the range that suits him."""
    chance_of_being_hit: float


class Exchanges:
    """The exchanges for one day's weather and one country's morale.

    The enemy's morale is secret. It is taken to be the opposite, since one side's good day is the other's bad one.
    """

    def __init__(
        self, rules: Duels, types: tuple[tuple[str, UnitType], ...], skill: Skill, weather: Weather, morale: Band
    ) -> None:
        self._rules = rules
        self._types = dict(types)
        self._skill = skill
        self._weather = weather
        self._morale = morale
        self.attack = lru_cache(maxsize=None)(self._attack)
        self.outlook = lru_cache(maxsize=None)(self._outlook)
        self._shots = lru_cache(maxsize=None)(self._find_shots)

    def _find_shots(self, firer: str, target: str, aggressor: bool, morale: Band) -> tuple[Floats, float]:
        """By range, the chance that one type hits another. With it comes the chance that a hit destroys."""
        hits = np.zeros(LONGEST_RANGE + 1)
        advantage = self._types[firer].firepower - self._types[target].firepower
        for distance in range(1, self._types[firer].range + 1):
            shot = duels.chances(self._rules, distance, advantage, aggressor, self._weather, morale)
            hits[distance] = shot.hit / 100
        return hits, shot.destroy / 100

    def _cost_of_hit(self, target: str, destroy: float, workshops: Workshops, attacking: bool) -> float:
        """What a hit costs a unit's side. It loses all the unit's worth, unless a depot or the yard will take it."""
        skill = self._skill
        unit_type = self._types[target]
        worth = skill.body + skill.per_firepower * unit_type.firepower + (skill.wheels if unit_type.car else 0)
        if_damaged = skill.mending if workshops.depot else 1
        if_destroyed = skill.rebuilding if attacking and workshops.yard else 1
        return worth * (destroy * if_destroyed + (1 - destroy) * if_damaged) + skill.morale

    def _against_type(self, matchup: Matchup, enemy: str, attacking: bool) -> Exchange:
        own = matchup.own_type
        enemy_hit, enemy_destroyed = self._shots(own, enemy, attacking, self._morale)
        own_hit, own_destroyed = self._shots(enemy, own, not attacking, _OPPOSITE[self._morale])
        enemy_cost = self._cost_of_hit(enemy, enemy_destroyed, matchup.enemy_workshops, not attacking)
        own_cost = self._cost_of_hit(own, own_destroyed, matchup.own_workshops, attacking)
        return Exchange(enemy_hit, enemy_hit * enemy_cost, own_hit, own_hit * own_cost)

    def _mean(self, matchup: Matchup, attacking: bool) -> Floats:
        """The mean exchange with the types that the enemy may be, with a row for each figure."""
        by_type = np.array([self._against_type(matchup, enemy, attacking) for enemy in matchup.enemy_types])
        mean: Floats = by_type.sum(axis=0) / len(by_type)
        return mean

    def _attack(self, matchup: Matchup) -> Floats:
        """What comes of attacking the enemy, as the rows of an `Exchange`."""
        return self._mean(matchup, attacking=True)

    def _outlook(self, matchup: Matchup) -> Outlook:
        attack = Exchange(*self.attack(matchup))
        defence = Exchange(*self._mean(matchup, attacking=False))
        danger = float((defence.own_loss - defence.enemy_loss).max())
        if self._types[matchup.own_type].car:
            danger *= self._skill.car_caution
        return Outlook(float((attack.enemy_loss - attack.own_loss).max()), danger, defence.own_hit.item(_USUAL_RANGE))


exchanges = lru_cache(maxsize=64)(Exchanges)
