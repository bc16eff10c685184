"""How the war looks to the country in turn: what threatens its headquarters, and what each duel would be worth."""

from functools import cached_property, lru_cache

import numpy as np

from engine.grid.hexes import Floats
from engine.rules.skirmish import duels
from engine.rules.skirmish.computer.skills import Skill
from engine.rules.skirmish.intelligence import Intelligence
from engine.rules.skirmish.settings import LONGEST_RANGE, Band, Duels, UnitType, Weather
from engine.rules.skirmish.war import Vehicle, War

_USUAL_DAYS = 60
_REBUILDING = 0.8
"""The share of its worth that a unit loses by going to the yard."""


@lru_cache(maxsize=4096)
def _chances(rules: Duels, edge: int, reach: int, aggressor: bool, weather: Weather, morale: Band) -> Floats:
    """By range, the chances to destroy and to damage."""
    chances = np.zeros((2, LONGEST_RANGE + 1))
    for distance in range(1, reach + 1):
        shot = duels.shot(rules, distance, edge, aggressor, weather, morale)
        chances[:, distance] = shot.hit * shot.destroy / 10_000, shot.hit * (100 - shot.destroy) / 10_000
    return chances


def standing_posts(war: War, own: bool) -> dict[str, int]:
    """The cells of the headquarters that still stand, on the side in turn or else against it."""
    return {
        country: war.realm.headquarters[country].cell
        for country, side in war.realm.at_war.items()
        if (side == war.side) == own and country not in war.captured
    }


class Appraisal:
    def __init__(self, war: War, intel: Intelligence, skill: Skill) -> None:
        self.war, self._intel, self.skill = war, intel, skill
        self.enemies = war.enemies(war.side)
        self.targets = [one for one in self.enemies if not duels.is_sheltered(war, one)]
        self._exchanges: dict[tuple[object, ...], tuple[Floats, Floats, Floats, Floats]] = {}
        friends = sum(one.side == war.side for one in war.occupants.values())
        odds = (len(war.occupants) - friends) / friends
        lateness = min(war.day / (war.scenario.about.turns or _USUAL_DAYS), 1)
        self.prudence: float = skill.prudence * min(odds**skill.reckoning, 1.2) * (1 - skill.urgency * lateness)

    def _arrival(self, moves: float) -> float:
        """Roughly the chance that the enemy has so many moves next turn, and a little if he would need two turns."""
        rules = self.war.settings.moves
        usual = rules.base + (rules.die + 1) / 2
        now = 0.5 + (usual + 1 - moves) / (rules.die + 1)
        return max(min(now, 1), self.skill.foresight * min(1, (2.5 * usual - moves) / usual), 0)

    @cached_property
    def _threats(self) -> tuple[dict[int, float], dict[str, float]]:
        war, gates, raiders = self.war, dict[int, float](), dict[str, float]()
        free = [
            (one, war.ground.going(war.types[one.type])) for one in self.enemies if one.cell not in war.realm.post_at
        ]
        for country, cell in standing_posts(war, own=True).items():
            stake = self.skill.vigilance * (1 if country == war.country else self.skill.loyalty)
            for gate in war.ground.gates(cell) if free else ():
                marches = [going.moves_to(gate).item(one.cell) + 1 / going.spaces for one, going in free]
                gates[gate] = stake * self._arrival(min(marches))
                if gate not in war.occupants or war.occupants[gate].side != war.side:
                    nearest = free[marches.index(min(marches))][0]
                    raiders[nearest.id] = max(raiders.get(nearest.id, 0), gates[gate] / 2)
            if cell in war.occupants:
                raiders[war.occupants[cell].id] = 2 * stake
        for cell in standing_posts(war, own=False).values():
            for gate in war.ground.gates(cell):
                if gate in war.occupants:
                    raiders[war.occupants[gate].id] = raiders.get(war.occupants[gate].id, 0) + self.skill.siege
        return gates, raiders

    @property
    def gates(self) -> dict[int, float]:
        """What it is worth to stand in each gate of the side's headquarters."""
        return self._threats[0]

    def worth(self, kind: UnitType) -> float:
        return kind.firepower + self.skill.body

    @cached_property
    def _mending(self) -> dict[str, float]:
        """For each country, the share of a damaged unit's worth that it loses."""
        war = self.war
        return {
            country: self.skill.mending
            if country not in war.captured and any(one.cell not in war.occupants for one in war.realm.depots(country))
            else 1
            for country in war.realm.at_war
        }

    def _exchange(self, own: str, enemy: Vehicle, aggressor: bool) -> tuple[Floats, Floats, Floats, Floats]:
        """By range: the chance to hit, the harm done, the chance of being hit and the harm suffered."""
        war, known = self.war, self._intel.knows(enemy)
        mending = self._mending[enemy.country]
        key = own, enemy.type if known else war.types[enemy.type].car, mending, aggressor
        if key not in self._exchanges:
            rules, ours, kinds, sums = war.settings.duels, war.types[own], self._intel.types(enemy), []
            for theirs in kinds:
                edge = ours.firepower - theirs.firepower
                out = _chances(rules, edge, ours.range, aggressor, war.weather, self._intel.morale(war.country))
                back = _chances(rules, -edge, theirs.range, not aggressor, war.weather, "steady")
                done = (out[0] + out[1] * mending) * self.worth(theirs)
                suffered = back[0] * (_REBUILDING if aggressor else 1) + back[1] * self._mending[war.country]
                sums.append((out[0] + out[1], done, back[0] + back[1], suffered * self.worth(ours)))
            hit, done, struck, suffered = sums[0] if known else np.mean(sums, axis=0)
            self._exchanges[key] = hit, done, struck, suffered
        return self._exchanges[key]

    def duel(self, own: str, enemy: Vehicle, answered: bool = True, stake: float = 0) -> Floats:
        """By range, what it is worth for a type to attack an enemy. `stake` is what more its own loss would cost."""
        hit, done, struck, suffered = self._exchange(own, enemy, True)
        gain: Floats = done + hit * self._threats[1].get(enemy.id, 0)
        return np.where(hit > 0, gain - (suffered * self.prudence + struck * stake), 0) if answered else gain

    def peril(self, own: str, enemy: Vehicle) -> float:
        """What a type stands to lose if an enemy attacks it at the range that suits him."""
        _, done, _, suffered = self._exchange(own, enemy, False)
        return float((suffered - done).max())

    def shot(self, firer: Vehicle, target: Vehicle) -> float:
        """From where they stand. A guard that is hit leaves its gate open."""
        war = self.war
        answered = not war.settings.fire_from_cover or not war.ground.fire_refusal(target.cell, firer.cell)
        by_range = self.duel(firer.type, target, answered, self.gates.get(firer.cell, 0))
        return by_range.item(war.ground.ranges(target.cell, war.longest_range)[firer.cell])

    def pairings(self, firers: list[Vehicle]) -> list[tuple[float, Vehicle, Vehicle]]:
        """The duels worth fighting, best first, with each unit in just one."""
        war, chosen, taken = self.war, [], set[Vehicle]()
        shots = [(self.shot(one, target), one, target) for one in firers for target in duels.targets(war, one)]
        for worth, firer, target in sorted(shots, key=lambda shot: -shot[0]):
            if worth > 0 and taken.isdisjoint((firer, target)):
                taken.update((firer,) if war.settings.concentrated_fire else (firer, target))
                chosen.append((worth, firer, target))
        return chosen
