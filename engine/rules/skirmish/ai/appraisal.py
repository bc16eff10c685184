"""How the war looks to the country in turn: what threatens its headquarters, and what each duel would be worth."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats
from engine.rules.skirmish.ai.exchanges import Exchange, exchanges
from engine.rules.skirmish.ai.opposition import Raider, opposition
from engine.rules.skirmish.ai.skills import Skill
from engine.rules.skirmish.mechanics.knowledge import Contact, SkirmishKnowledge
from engine.rules.skirmish.state.vehicles import Vehicle

_USUAL_DAYS = 60
"""The length that it reckons with, for a war that has no day limit."""
_MOST_CAREFUL = 1.2
"""The most by which being outnumbered multiplies its prudence."""
_FORESIGHT_TURNS = 2.5
"""The turns of driving beyond which an enemy is no threat to a gate."""


class Pairing(NamedTuple):
    """A duel that a unit could fight from where it stands."""

    worth: float
    firer: Vehicle
    target: Contact


class _Threat(NamedTuple):
    """The danger to a headquarters through one of its gates."""

    gate: int
    raider: Raider
    worth: float
    """What it is worth to close the gate."""


class Appraisal:
    """The computer's picture of the game, for one order."""

    def __init__(self, knowledge: SkirmishKnowledge, skill: Skill) -> None:
        self.knowledge = knowledge
        self.skill = skill
        settings = knowledge.settings
        morale = knowledge.morale(knowledge.country)
        self.opposition = opposition(
            tuple(knowledge.enemies.values()),
            knowledge.country,
            knowledge.countries_with_free_depot(),
            frozenset(knowledge.installation_at),
            knowledge.ground,
            settings.moves,
            knowledge.longest_range,
            exchanges(settings.duels, tuple(knowledge.types.items()), skill, knowledge.weather, morale),
        )
        own_units, enemy_units = knowledge.unit_counts()
        for_odds = min((enemy_units / max(own_units, 1)) ** skill.reckoning, _MOST_CAREFUL)
        lateness = min(knowledge.turn / (knowledge.day_limit or _USUAL_DAYS), 1)
        self._prudence: float = skill.prudence * for_odds * (1 - skill.urgency * lateness)
        self._usual_moves = settings.moves.base + (settings.moves.die + 1) / 2

    def _chance_to_arrive(self, moves: float) -> float:
        """Roughly the chance that the enemy has so many moves next turn, and a little if he would need two turns."""
        usual = self._usual_moves
        next_turn = 0.5 + (usual + 1 - moves) / (self.knowledge.settings.moves.die + 1)
        later = self.skill.foresight * min(1, (_FORESIGHT_TURNS * usual - moves) / usual)
        return max(min(next_turn, 1), later, 0)

    def _stake(self, country: str) -> float:
        """What it is worth to keep an enemy out of one of its side's headquarters, if he is sure to reach it."""
        skill = self.skill
        if len(self.knowledge.own_headquarters) == 1:
            return skill.vigilance * skill.last_stand
        if country == self.knowledge.country:
            return skill.vigilance
        return skill.vigilance * skill.loyalty

    def _threats_to(self, country: str) -> Iterator[_Threat]:
        knowledge = self.knowledge
        # An enemy who needs more moves than this has no chance to arrive.
        horizon = _FORESIGHT_TURNS * self._usual_moves + 1
        for gate in knowledge.ground.gates(knowledge.own_headquarters[country]):
            if raider := self.opposition.nearest_raider(gate, horizon):
                yield _Threat(gate, raider, self._stake(country) * self._chance_to_arrive(raider.moves))

    @cached_property
    def _threats(self) -> dict[str, list[_Threat]]:
        """The threats to each of its side's headquarters, by country."""
        return {country: list(self._threats_to(country)) for country in self.knowledge.own_headquarters}

    @cached_property
    def gate_worths(self) -> dict[int, float]:
        """What it is worth to stand in each threatened gate of its side's headquarters."""
        return {threat.gate: threat.worth for threats in self._threats.values() for threat in threats}

    @cached_property
    def _bounties(self) -> dict[str, float]:
        """What more it is worth to hit certain enemies: those that threaten its headquarters, or guard their own."""
        knowledge = self.knowledge
        bounties: dict[str, float] = {}
        for country, headquarters in knowledge.own_headquarters.items():
            for gate, raider, worth in self._threats[country]:
                is_guarded = gate in knowledge.occupied_cells and gate not in knowledge.enemies
                if not is_guarded:
                    bounties[raider.id] = max(bounties.get(raider.id, 0), worth / 2)
            if intruder := knowledge.enemies.get(headquarters):
                bounties[intruder.id] = 2 * self._stake(country)
        for headquarters in knowledge.enemy_headquarters.values():
            for gate in knowledge.ground.gates(headquarters):
                if guard := knowledge.enemies.get(gate):
                    bounties[guard.id] = bounties.get(guard.id, 0) + self.skill.siege
        return bounties

    def _worth(self, exchange: Exchange, bounty: Floats | float, answered: bool, stake: float = 0) -> Floats:
        """By range, what an attack is worth. `stake` is what more the loss of the attacker would cost."""
        gain = exchange.enemy_loss + exchange.enemy_hit * bounty
        if not answered:
            return gain
        return gain - (exchange.own_loss * self._prudence + exchange.own_hit * stake)

    def line_worths(self, own_type: str) -> Floats:
        """What it would be worth for a unit of some type to attack along each of the opposition's `firing_lines`."""
        lines = self.opposition.firing_lines
        attacks = self.opposition.attacks(own_type)
        bounties = np.zeros((len(self.opposition.targets), 1))
        for id, bounty in self._bounties.items():
            if id in self.opposition.places:
                bounties[self.opposition.places[id]] = bounty
        worths = self._worth(attacks, bounties, answered=True)[lines.targets, lines.ranges]
        if not self.knowledge.settings.fire_from_cover:
            return worths
        unanswered = self._worth(attacks, bounties, answered=False)[lines.targets, lines.ranges]
        return np.where(self.knowledge.ground.fire_range[lines.cells] < lines.ranges, unanswered, worths)

    def _pairing(self, firer: Vehicle, target: Contact) -> Pairing:
        knowledge = self.knowledge
        ground = knowledge.ground
        answered = not knowledge.settings.fire_from_cover or not ground.fire_refusal(target.cell, firer.cell)
        # A guard that is hit leaves its gate open.
        stake = self.gate_worths.get(firer.cell, 0)
        exchange = self.opposition.attack(firer.type, target)
        by_range = self._worth(exchange, self._bounties.get(target.id, 0), answered, stake)
        distance = ground.firing_positions(target.cell, knowledge.longest_range)[firer.cell]
        return Pairing(by_range.item(distance), firer, target)

    def pairings(self, firers: list[Vehicle]) -> list[Pairing]:
        """The duels worth fighting, best first, with each unit in just one unless fire may be concentrated."""
        possible = [self._pairing(firer, target) for firer in firers for target in self.knowledge.targets(firer)]
        possible.sort(key=lambda pairing: -pairing.worth)
        chosen = []
        busy: set[str] = set()
        for pairing in possible:
            if pairing.worth > 0 and pairing.firer.id not in busy and pairing.target.id not in busy:
                chosen.append(pairing)
                busy.add(pairing.firer.id)
                if not self.knowledge.settings.concentrated_fire:
                    busy.add(pairing.target.id)
        return chosen
