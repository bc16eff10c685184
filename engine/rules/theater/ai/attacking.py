"""Choosing attacks: which hexes, and with which units."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush
from math import inf
from typing import NamedTuple

from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.moves import Move
from engine.rules.theater.ai.prospects import Prospect, Prospects
from engine.rules.theater.ai.tasks import Task
from engine.rules.theater.state.units import FULL_READINESS, Division

_FORWARD = 0.85
"""The share of its strength that a unit has with one sub-unit in reserve, once the attack has tired it."""
_MOST_ATTACKERS = 8
_STANDS = 0.5
"""The chance that an enemy who has yet to travel is still there when the attack goes in."""
_ADVANCE = 0.8
"""The share of a unit's readiness that is left when it rolls to advance."""
_GATHERING = 5
"""The hexes from a key point within which an attacker is waited for."""
_ENOUGH_TO_STORM = 5
_WALKOVER = 0.5
"""The chance of clearing it at which nobody is waited for."""
_HOPELESS = 2
"""No corps attacks if it expects to suffer this many times the ratio that it inflicts."""
_HEXES_OPENED = 2
"""How many steps' progress it is worth to clear a hex that lies in a unit's way."""


class Approach(NamedTuple):
    """The best way for one unit to join an attack on one hex."""

    division: Division
    move: Move
    lethality: float
    survivability: float
    stake: float
    cost: float
    """What the unit gives up by it, against the best that it could do otherwise."""
    progress: float
    """What clearing the hex would do for its task."""


class Attack(NamedTuple):
    target: int
    approaches: list[Approach]
    worth: float


class Attacks:
    """Weighs the attacks that a seat could make."""

    def __init__(self, assessment: Assessment, prospects: Prospects, tasks: Mapping[Division, Task]) -> None:
        knowledge = assessment.knowledge
        self._assessment = assessment
        self._knowledge = knowledge
        self._prospects = prospects
        self._wear = prospects.wear
        self._targets_beside: dict[int, list[int]] = {}
        for target in assessment.enemies:
            for cell in knowledge.terrain.beside(target):
                self._targets_beside.setdefault(cell, []).append(target)
        self._trapped = {cell for cell in assessment.enemies if not knowledge.retreats_from(cell, knowledge.enemy_side)}
        """The enemies who have nowhere to retreat to."""
        seen = [unit for unit in knowledge.forces if not (knowledge.moves_last and knowledge.has_moved(unit))]
        self._alert = {target for unit in seen for target in self._targets_beside.get(unit.cell, ())}
        """The enemies who see a unit beside them as they deploy, and so expect an attack."""

        self._gathering = Counter(
            task.place
            for division, task in tasks.items()
            if task.place in assessment.enemies and self._is_gathering(division, task.place)
        )
        """How many units are at hand for the assault on each place."""

    def _is_gathering(self, division: Division, place: int) -> bool:
        is_fit = not division.kind.supports and division.readiness >= self._assessment.skill.weary
        return is_fit and self._knowledge.terrain.distance(division.cell, place) <= _GATHERING

    def can_follow(self, division: Division, move: Move) -> bool:
        """Whether a move ends beside an enemy, and leaves the unit enough to attack him."""
        rules = self._knowledge.settings.movement
        if move.end not in self._targets_beside or move.mps + rules.maneuver > division.mps:
            return False
        return not move.is_plotted or len(move.path) < rules.longest_plot

    def _approach(self, division: Division, move: Move, cost: float) -> Approach:
        knowledge = self._knowledge
        fighter = self._assessment.fighters[division]
        share = _FORWARD * max(1 - move.mps / max(fighter.readiness, 1), 0)
        lethality = fighter.lethality * share * knowledge.going.attack / 100
        if knowledge.rivers[move.end]:
            lethality *= knowledge.settings.combat.river / 100
        survivability = fighter.survivability * share * self._assessment.shelter(fighter.light_share, move.end)
        return Approach(division, move, lethality, survivability, fighter.stake, cost, 0)

    def approaches(
        self, division: Division, task: Task, prospects: Sequence[Prospect], otherwise: float
    ) -> dict[int, Approach]:
        """The best of a lifted unit's moves for attacking each hex that it can, given what else it could gain."""
        best: dict[int, tuple[float, Approach]] = {}
        for prospect in prospects:
            move = prospect.move
            if self.can_follow(division, move):
                approach = self._approach(division, move, otherwise - self._prospects.if_attacking(division, prospect))
                for target in self._targets_beside[move.end]:
                    merit = self._combat_worth(target, [approach]) - approach.cost
                    if target not in best or merit > best[target][0]:
                        best[target] = merit, approach
        found = {}
        for target, (_, approach) in best.items():
            before, after = self._prospects.ways.mps_to(task.place, [approach.move.end, target])
            gain = max(before - max(after, task.slack), 0) * self._prospects.pull(division, task)
            found[target] = approach._replace(progress=_HEXES_OPENED * gain)
        return found

    def _deployed(self, target: int, approaches: Sequence[Approach]) -> float:
        """The share of his strength that an enemy is likely to have ready for an attack."""
        is_seen_coming = not self._knowledge.moves_last and any(
            approach.move.path and not approach.move.is_plotted for approach in approaches
        )
        return 1 if is_seen_coming or target in self._alert else self._assessment.skill.unready

    def _exchange(self, target: int, approaches: Sequence[Approach]) -> tuple[float, float]:
        """The harm that some units would do less what they would suffer, and the chance that a defender retreats.

        Each corps fights a combat of its own, if the enemy is still there. None may fight a hopeless one.
        """
        assessment = self._assessment
        skill = assessment.skill
        wear = self._wear
        scale = self._knowledge.settings.combat.ground_ratio
        enemy = assessment.enemies[target]
        deployed = self._deployed(target, approaches)
        keenness = skill.keenness * (skill.finishing if assessment.is_pinned(target) else 1)
        is_last_chance = target in assessment.key_cells and not wear.future
        parties: dict[tuple[str, bool], list[Approach]] = {}
        for approach in approaches:
            parties.setdefault((approach.division.corps, approach.move.is_plotted), []).append(approach)
        worth = 0.0
        holds = 1.0
        for party in parties.values():
            lethality = sum([approach.lethality for approach in party])
            survivability = sum([approach.survivability for approach in party])
            stake = sum([approach.stake for approach in party])
            inflicted = min(scale * lethality / (enemy.survivability * deployed), 100)
            suffered = min(scale * enemy.lethality * deployed / max(survivability, 1), 100)
            if suffered > _HOPELESS * skill.keenness * inflicted and not is_last_chance:
                return -inf, 0
            harm = enemy.size * (wear.of_combat + wear.of_ratio * inflicted)
            worth += holds * (keenness * harm - stake * wear.of_ratio * suffered)
            if target not in self._trapped:
                holds *= 1 - inflicted / 100
        return worth, 1 - holds

    def _combat_worth(self, target: int, approaches: Sequence[Approach]) -> float:
        """What an attack would do to both sides, with its chance of taking the hex."""
        assessment = self._assessment
        worth, cleared = self._exchange(target, approaches)
        if assessment.enemies[target].units > 1:
            # Both must retreat, but driving out one is half way there.
            cleared *= (1 + cleared) / 2
        gain = assessment.hex_values.item(target)
        if target in assessment.key_cells:
            cleared = max(cleared - assessment.skill.least_chance * self._wear.future, 0)
            gain *= assessment.skill.prize
        stays_out = 1.0
        for approach in approaches:
            stays_out *= 1 - _ADVANCE * assessment.fighters[approach.division].readiness / FULL_READINESS
            gain += approach.progress
        worth += cleared * (1 - stays_out) * gain
        if self._knowledge.moves_last or assessment.is_pinned(target):
            return worth
        # If he leaves, the attackers walk in.
        return _STANDS * worth + (1 - _STANDS) * gain

    def _is_too_soon(self, target: int, approaches: Sequence[Approach]) -> bool:
        """Whether an assault on a key point should wait, since too few of those who are gathering could join it."""
        skill = self._assessment.skill
        if target not in self._assessment.key_cells or self._wear.future < 1 or not skill.masses:
            return False
        if len(approaches) >= min(skill.together * self._gathering[target], _ENOUGH_TO_STORM):
            return False
        _, cleared = self._exchange(target, approaches)
        return cleared < _WALKOVER

    def _best_on(self, target: int, candidates: Sequence[Approach]) -> Attack:
        """The best attack on a hex by any of some units, which may be by none.

        Units are added even while they lose by it, since two may gain where one would not.
        """
        best = Attack(target, [], 0)
        chosen: list[Approach] = []
        left = list(candidates)
        cost = 0.0
        while left and len(chosen) < _MOST_ATTACKERS:
            worths = [self._combat_worth(target, [*chosen, approach]) - cost - approach.cost for approach in left]
            worth = max(worths)
            # While every attack is hopeless, the strongest unit does most to change that.
            joining = left[worths.index(worth)] if worth > -inf else max(left, key=lambda approach: approach.lethality)
            left.remove(joining)
            chosen.append(joining)
            cost += chosen[-1].cost
            if worth > best.worth and not self._is_too_soon(target, chosen):
                best = Attack(target, list(chosen), worth)
        return best

    def choose(self, approaches: Mapping[Division, Mapping[int, Approach]]) -> Iterator[Attack]:
        """The attacks to make, best first. Each is judged by the units that the better ones leave."""
        candidates: dict[int, list[Approach]] = {}
        for by_target in approaches.values():
            for target, approach in by_target.items():
                candidates.setdefault(target, []).append(approach)
        possible = {target: self._best_on(target, units) for target, units in candidates.items()}
        queue = [(-attack.worth, target) for target, attack in possible.items()]
        heapify(queue)
        used: set[Division] = set()
        while queue:
            _, target = heappop(queue)
            attack = possible[target]
            if any(approach.division in used for approach in attack.approaches):
                left = [approach for approach in candidates[target] if approach.division not in used]
                possible[target] = self._best_on(target, left)
                heappush(queue, (-possible[target].worth, target))
            elif attack.approaches:
                used.update(approach.division for approach in attack.approaches)
                yield attack
