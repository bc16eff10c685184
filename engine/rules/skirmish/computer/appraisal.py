"""How the war looks to the country in turn: what threatens its headquarters, and what each duel would be worth."""

from functools import cached_property

from engine.grid.hexes import Floats
from engine.rules.skirmish import duels
from engine.rules.skirmish.computer.exchanges import Exchange, exchanges
from engine.rules.skirmish.computer.skills import Skill
from engine.rules.skirmish.intelligence import Intelligence
from engine.rules.skirmish.war import Vehicle, War

_USUAL_DAYS = 60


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
        self._exchanges = exchanges(
            war.settings.duels, tuple(war.types.items()), skill, war.weather, intel.morale(war.country)
        )
        self._duels: dict[tuple[object, ...], Floats] = {}
        friends = sum(one.side == war.side for one in war.occupants.values())
        odds = (len(war.occupants) - friends) / friends
        lateness = min(war.turn / (war.scenario.about.turns or _USUAL_DAYS), 1)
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
        posts, skill = standing_posts(war, own=True), self.skill
        for country, cell in posts.items():
            stake = skill.vigilance * (
                skill.last_stand if len(posts) == 1 else 1 if country == war.country else skill.loyalty
            )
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

    @cached_property
    def _guises(self) -> dict[Vehicle, tuple[str | bool, tuple[bool, bool]]]:
        """For each enemy: what it is known to be, and whether we and it have a depot free."""
        war, knows = self.war, self._intel.knows
        free = {
            country: country not in war.captured and any(one.cell not in war.occupants for one in war.depots[country])
            for country in war.realm.at_war
        }
        return {
            one: (one.type if knows(one) else war.types[one.type].car, (free[war.country], free[one.country]))
            for one in self.targets
        }

    def exchange(self, own: str, enemy: Vehicle) -> Exchange:
        return self._exchanges.between(own, *self._guises[enemy])

    def duel(self, own: str, enemy: Vehicle, answered: bool = True, stake: float = 0) -> Floats:
        """By range, what it is worth for a type to attack an enemy. `stake` is what more its own loss would cost."""
        bounty = self._threats[1].get(enemy.id, 0)
        if (key := (own, self._guises[enemy], answered, stake, bounty)) not in self._duels:
            hit, done, struck, suffered, _ = self.exchange(own, enemy)
            self._duels[key] = done + hit * bounty - (suffered * self.prudence + struck * stake) * answered
        return self._duels[key]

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
