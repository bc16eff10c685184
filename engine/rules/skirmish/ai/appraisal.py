"""How the war looks to the country in turn: what threatens its headquarters, and what each duel would be worth."""

from functools import cached_property

from engine.grid.hexes import Floats
from engine.rules.skirmish.ai.exchanges import Exchange, exchanges
from engine.rules.skirmish.ai.skills import Skill
from engine.rules.skirmish.mechanics import duels
from engine.rules.skirmish.mechanics.knowledge import Intelligence
from engine.rules.skirmish.state.game_state import SkirmishState, Vehicle

_USUAL_DAYS = 60


def standing_posts(state: SkirmishState, own: bool) -> dict[str, int]:
    """The cells of the headquarters that still stand, on the side in turn or else against it."""
    return {
        country: state.territories.headquarters[country].cell
        for country, side in state.territories.at_war.items()
        if (side == state.side) == own and country not in state.captured
    }


class Appraisal:
    def __init__(self, state: SkirmishState, intel: Intelligence, skill: Skill) -> None:
        self.state = state
        self._intel = intel
        self.skill = skill
        self.enemies = state.enemies(state.side)
        self.targets = [vehicle for vehicle in self.enemies if not duels.is_sheltered(state, vehicle)]
        self._exchanges = exchanges(
            state.settings.duels, tuple(state.types.items()), skill, state.weather, intel.morale(state.country)
        )
        self._duels: dict[tuple[object, ...], Floats] = {}
        friends = sum(vehicle.side == state.side for vehicle in state.occupants.values())
        odds = (len(state.occupants) - friends) / friends
        lateness = min(state.turn / (state.scenario.about.turns or _USUAL_DAYS), 1)
        self.prudence: float = skill.prudence * min(odds**skill.reckoning, 1.2) * (1 - skill.urgency * lateness)

    def _arrival(self, moves: float) -> float:
        """Roughly the chance that the enemy has so many moves next turn, and a little if he would need two turns."""
        rules = self.state.settings.moves
        usual = rules.base + (rules.die + 1) / 2
        now = 0.5 + (usual + 1 - moves) / (rules.die + 1)
        return max(min(now, 1), self.skill.foresight * min(1, (2.5 * usual - moves) / usual), 0)

    @cached_property
    def _threats(self) -> tuple[dict[int, float], dict[str, float]]:
        state = self.state
        gates = dict[int, float]()
        raiders = dict[str, float]()
        free = [
            (vehicle, state.ground.going(state.types[vehicle.type]))
            for vehicle in self.enemies
            if vehicle.cell not in state.territories.post_at
        ]
        posts = standing_posts(state, own=True)
        skill = self.skill
        for country, cell in posts.items():
            stake = skill.vigilance * (
                skill.last_stand if len(posts) == 1 else 1 if country == state.country else skill.loyalty
            )
            for gate in state.ground.gates(cell) if free else ():
                marches = [going.moves_to(gate).item(vehicle.cell) + 1 / going.spaces for vehicle, going in free]
                gates[gate] = stake * self._arrival(min(marches))
                if gate not in state.occupants or state.occupants[gate].side != state.side:
                    nearest = free[marches.index(min(marches))][0]
                    raiders[nearest.id] = max(raiders.get(nearest.id, 0), gates[gate] / 2)
            if cell in state.occupants:
                raiders[state.occupants[cell].id] = 2 * stake
        for cell in standing_posts(state, own=False).values():
            for gate in state.ground.gates(cell):
                if gate in state.occupants:
                    raiders[state.occupants[gate].id] = raiders.get(state.occupants[gate].id, 0) + self.skill.siege
        return gates, raiders

    @property
    def gates(self) -> dict[int, float]:
        """What it is worth to stand in each gate of the side's headquarters."""
        return self._threats[0]

    @cached_property
    def _guises(self) -> dict[Vehicle, tuple[str | bool, tuple[bool, bool]]]:
        """For each enemy: what it is known to be, and whether we and it have a depot free."""
        state = self.state
        knows = self._intel.knows
        free = {
            country: country not in state.captured
            and any(post.cell not in state.occupants for post in state.depots[country])
            for country in state.territories.at_war
        }
        return {
            vehicle: (
                vehicle.type if knows(vehicle) else state.types[vehicle.type].car,
                (free[state.country], free[vehicle.country]),
            )
            for vehicle in self.targets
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
        state = self.state
        answered = not state.settings.fire_from_cover or not state.ground.fire_refusal(target.cell, firer.cell)
        by_range = self.duel(firer.type, target, answered, self.gates.get(firer.cell, 0))
        return by_range.item(state.ground.ranges(target.cell, state.longest_range)[firer.cell])

    def pairings(self, firers: list[Vehicle]) -> list[tuple[float, Vehicle, Vehicle]]:
        """The duels worth fighting, best first, with each unit in just one."""
        state = self.state
        chosen = []
        taken = set[Vehicle]()
        shots = [
            (self.shot(vehicle, target), vehicle, target)
            for vehicle in firers
            for target in duels.targets(state, vehicle)
        ]
        for worth, firer, target in sorted(shots, key=lambda shot: -shot[0]):
            if worth > 0 and taken.isdisjoint((firer, target)):
                taken.update((firer,) if state.settings.concentrated_fire else (firer, target))
                chosen.append((worth, firer, target))
        return chosen
