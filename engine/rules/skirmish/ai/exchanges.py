"""What a duel between two types can be expected to do."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats
from engine.rules.skirmish.ai.skills import Skill
from engine.rules.skirmish.mechanics import duels
from engine.rules.skirmish.schema.settings import LONGEST_RANGE, Band, Duels, UnitType, Weather

_REBUILDING = 0.8
"""The share of its worth that a unit loses by going to the yard."""

Guise = str | bool
"""An enemy's type or, while that is concealed, whether it is a car."""


class Exchange(NamedTuple):
    """By range, when the unit attacks: the chance that each is hit, and the worth that each loses."""

    hit: Floats
    done: Floats
    struck: Floats
    suffered: Floats
    peril: float
    """What the unit stands to lose on balance, if the enemy attacks at the range that suits him."""


class Exchanges:
    """For one day's weather and one country's morale. The enemy's is taken to be steady."""

    def __init__(
        self, rules: Duels, types: tuple[tuple[str, UnitType], ...], skill: Skill, weather: Weather, morale: Band
    ) -> None:
        self._rules = rules
        self._types = dict(types)
        self._skill = skill
        self._weather = weather
        self._morale = morale
        self.between = lru_cache(maxsize=None)(self._between)

    def _shot(self, firer: UnitType, target: UnitType, aggressor: bool, morale: Band) -> Floats:
        """By range, the chances to destroy and to damage."""
        chances = np.zeros((2, LONGEST_RANGE + 1))
        edge = firer.firepower - target.firepower
        for distance in range(1, firer.range + 1):
            shot = duels.shot(self._rules, distance, edge, aggressor, self._weather, morale)
            chances[:, distance] = shot.hit * shot.destroy / 10_000, shot.hit * (100 - shot.destroy) / 10_000
        return chances

    def _figures(self, ours: UnitType, theirs: UnitType, attacking: bool, depots: tuple[bool, bool]) -> list[Floats]:
        skill = self._skill
        out = self._shot(ours, theirs, attacking, self._morale)
        back = self._shot(theirs, ours, not attacking, "steady")
        own_damage, their_damage = (skill.mending if free else 1 for free in depots)
        done = (out[0] + out[1] * their_damage) * (theirs.firepower + skill.body)
        suffered = (back[0] * (_REBUILDING if attacking else 1) + back[1] * own_damage) * (ours.firepower + skill.body)
        return [out.sum(axis=0), done, back.sum(axis=0), suffered]

    def _between(self, own: str, guise: Guise, depots: tuple[bool, bool]) -> Exchange:
        """`depots` says whether each has one free. A concealed enemy is the mean of the types that it may be."""
        kinds = [kind for id, kind in self._types.items() if guise in (id, kind.car)]
        (hit, done, struck, suffered), (_, returned, _, received) = (
            np.mean([self._figures(self._types[own], kind, attacking, depots) for kind in kinds], axis=0)
            for attacking in (True, False)
        )
        return Exchange(hit, done, struck, suffered, float((received - returned).max()))


exchanges = lru_cache(maxsize=64)(Exchanges)
