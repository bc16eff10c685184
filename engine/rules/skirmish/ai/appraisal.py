"""How the fight looks to some units: what each duel would be worth, and what the enemy threatens."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.rules.skirmish.ai import headquarters
from engine.rules.skirmish.ai.exchanges import Exchange, Matchup, exchanges
from engine.rules.skirmish.ai.opposition import Opposition, distances, usual_moves
from engine.rules.skirmish.ai.skills import Skill
from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge
from engine.rules.skirmish.state.vehicles import Vehicle

_USUAL_DAYS = 60
"""The length that it reckons with, for a war that has no day limit."""
_USUALLY_DECIDING = 0.7
"""The share of hits that turn a country's day, which `Skill.morale` allows for already."""
_MIDFIELD = 9
"""The spaces from its headquarters at which a tank has its usual worth. It gains no more beyond twice that."""


class Duels(NamedTuple):
    """Some duels, with an entry in each array."""

    worth: Floats
    duty: Floats
    """The part of the worth that comes of the scenario's goals and variants."""
    enemy_hit: Floats
    own_hit: Floats


def lateness(knowledge: SkirmishKnowledge) -> float:
    """How much of the war has gone, from 0 to 1."""
    return min(knowledge.turn / (knowledge.day_limit or _USUAL_DAYS), 1)


class Appraisal:
    """The fight around some `units`, for one order. Units and enemies are given by their places in the lists."""

    def __init__(
        self,
        knowledge: SkirmishKnowledge,
        skill: Skill,
        units: Sequence[Vehicle],
        opposition: Opposition,
        caution: float,
    ) -> None:
        """`caution` is how much the side's goals make its losses matter."""
        self.knowledge = knowledge
        self.skill = skill
        self.units = units
        self.opposition = opposition
        self.perils = headquarters.perils(knowledge, skill, opposition)
        self._gate_stakes = headquarters.gate_stakes(self.perils)
        self._caution = caution
        self._prudence = skill.prudence * caution * (1 - skill.urgency * lateness(knowledge))
        morale = knowledge.morale(knowledge.country)
        self._exchanges = exchanges(
            knowledge.settings.duels, tuple(knowledge.types.items()), skill, knowledge.weather, morale
        )
        types = list(dict.fromkeys(vehicle.type for vehicle in units))
        self._type_of = np.array([types.index(vehicle.type) for vehicle in units])
        workshops = knowledge.free_workshops
        self._matchups = [
            Matchup(own_type, enemy.types, workshops[knowledge.country], workshops[enemy.country])
            for own_type in types
            for enemy in opposition.enemies
        ]
        self._shape = len(types), len(opposition.enemies)

    def gate_stakes(self, cells: Ints) -> Floats:
        """What hangs on each of some cells, as a gate of one of its side's headquarters."""
        stakes = np.zeros(len(cells))
        for gate, stake in self._gate_stakes.items():
            stakes[cells == gate] = stake
        return stakes

    # The turns to come

    @cached_property
    def _outlooks(self) -> Floats:
        """Each figure of an `Outlook`, by unit and enemy."""
        by_type = np.array([self._exchanges.outlook(matchup) for matchup in self._matchups]).reshape(*self._shape, 3)
        outlooks: Floats = by_type[self._type_of].transpose(2, 0, 1)
        return outlooks

    def threats(self, units: Ints, cells: Ints, likelihoods: Floats) -> Floats:
        """What each enemy threatens to some units in some cells, given how likely he is to come for each."""
        skill = self.skill
        _, dangers, chances_of_being_hit = self._outlooks
        next_country = self.knowledge.next_country
        timing = [1 if enemy.country == next_country else skill.later_reply for enemy in self.opposition.enemies]
        harm = dangers[units]
        stakes = self.gate_stakes(cells)
        guards = np.flatnonzero(stakes)
        harm[guards] += skill.guard_caution * stakes[guards, None] * chances_of_being_hit[units[guards]]
        threats: Floats = harm * likelihoods * timing
        return threats

    def nearness(self, spaces: Ints) -> Floats:
        """How near at hand a duel with each enemy is from so many spaces away, from 1 down."""
        knowledge = self.knowledge
        striking_distance = usual_moves(knowledge.settings.moves) + knowledge.longest_range
        nearness: Floats = 1 - np.maximum(spaces - self.opposition.firing_ranges, 0) / striking_distance
        return nearness

    def openings(self, units: Ints, nearness: Floats) -> Floats:
        """The best duel that some units would have at hand for their next turn."""
        openings: Floats = (self._outlooks[0][units] * nearness).max(axis=1, initial=0)
        return openings

    # Duels in this turn

    def _for_morale(self, country: str, change: int) -> float:
        """What more it matters than usual that a country's balance for the day changes by one."""
        is_deciding = self.knowledge.balances[country] in (0, -change)
        return self.skill.deciding_hit * (is_deciding - _USUALLY_DECIDING)

    def _morale_stakes(self, change: int) -> Floats:
        """What more than usual a hit on each enemy is worth or, for a `change` of -1, a hit by him costs."""
        own = self._for_morale(self.knowledge.country, change)
        return np.array([own + self._for_morale(enemy.country, -change) for enemy in self.opposition.enemies])

    def _for_distance_driven(self) -> Floats:
        """What more it is worth to hit each enemy, since a repaired tank comes out at home."""
        knowledge = self.knowledge
        if not knowledge.enemy_headquarters:
            return np.zeros(len(self.opposition.enemies))
        homes = np.array(list(knowledge.enemy_headquarters.values()))
        spaces = distances(knowledge.grid, homes, self.opposition.cells).min(axis=0)
        beyond_midfield = np.minimum(spaces - _MIDFIELD, _MIDFIELD)
        return np.where(self.opposition.are_tanks, self.skill.far_from_home * beyond_midfield, 0)

    def bounties(self, threats: Floats) -> Floats:
        """What more than his own worth it is worth to hit each enemy, given his threats to the units as they stand."""
        knowledge = self.knowledge
        skill = self.skill
        if not skill.looks_ahead:
            return np.zeros(len(self.opposition.enemies))
        bounties: Floats = (
            headquarters.raider_bounties(knowledge, skill, self.opposition, self.perils)
            + headquarters.guard_bounties(knowledge, skill, self.opposition)
            + skill.forestalling * threats.max(axis=0)
            + self._for_distance_driven()
            + self._morale_stakes(1)
        )
        return bounties

    def duels(self, units: Ints, cells: Ints, targets: Ints, ranges: Ints, bounties: Floats) -> Duels:
        """What would come of some units' firing from some cells, each at a target."""
        knowledge = self.knowledge
        attacks = np.array([self._exchanges.attack(matchup) for matchup in self._matchups])
        matchups = self._type_of[units] * self._shape[1] + targets
        exchange = Exchange(*attacks[matchups, :, ranges].T)
        # Fire from cover, where that is allowed, gets no reply.
        is_answered = knowledge.ground.fire_range[cells] >= ranges
        own_loss = exchange.own_loss + exchange.own_hit * self._morale_stakes(-1)[targets]
        # A guard that is hit leaves its gate open.
        risk = self._prudence * own_loss + exchange.own_hit * self.skill.gate_risk * self.gate_stakes(cells)
        gain = exchange.enemy_loss + exchange.enemy_hit * bounties[targets]
        for_intruders = headquarters.intruder_bounties(self.opposition, self.perils)[targets] * exchange.enemy_hit
        duty = for_intruders - (self._caution - 1) * exchange.own_loss * is_answered
        worth = gain + for_intruders - risk * is_answered
        return Duels(worth, duty, exchange.enemy_hit, exchange.own_hit * is_answered)
