"""What each of a unit's moves is worth, given where the others will be."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.rules.theater.ai.assessment import ALARM, Assessment
from engine.rules.theater.ai.danger import Danger
from engine.rules.theater.ai.moves import Move
from engine.rules.theater.ai.positions import Positions
from engine.rules.theater.ai.supply_lines import SECURE, Supply
from engine.rules.theater.ai.tasks import Task
from engine.rules.theater.ai.ways import Ways
from engine.rules.theater.ai.wear import Wear
from engine.rules.theater.state.terrain import FAR
from engine.rules.theater.state.units import Division

_SPREAD = 2
"""The hexes from another line unit of its corps within which a unit is with it."""
_STRAYING = 5
"""What each MP costs a unit that goes beyond its leash."""
_ABROAD = 0.2
"""How much a unit that has a post to hold cares for ground that was never its side's."""
_WEARY_GREED = 0.35
"""How much one that needs a rest cares for any."""
_SUPPORT_GREED = 0.5
_SUPPORT_SHYNESS = 4
"""Headquarters and artillery care little for ground, and pay this for each hex too near the enemy."""
_SUPPORT_DEPTH = 0.25
"""The share of that which they pay for each hex from the rear."""
_SAFE_DEPTH = 2
"""The hexes from the rear within which a supply line is hard to cut."""
_DEPTH_DOUBLING = 4
"""The hexes from the rear at which being out of supply costs double."""
_INSECURE = 0.4
"""The share of its hunger that a unit feels if the enemy could cut it off with one step."""
_HAS_LAST_WORD = 0.1
"""How much of that the side feels that gives its orders second, and so can usually mend its supply in time."""
_FRAILTY = 2
"""How much more a unit feels, for each line unit's worth by which its loss would cost more than its size."""
_RELIEF = 2.5
"""How many times its own hunger it is worth to open a friend's supply, since he then regains readiness too."""
_STAND_OFF = 5
"""What it costs to wait beside a garrison, which is thereby warned."""
_OUT_OF_THE_LINE = 13
"""What it is worth to a weary unit to be out of contact."""
_FULL_VIGOUR = 25
"""How far above weariness a unit's readiness must be for it to march with a will."""


class Prospect(NamedTuple):
    """A move, with its worth apart from the effort and the danger."""

    move: Move
    worth: float
    is_supplied: bool


class Prospects:
    """Weighs the moves of one lifted unit at a time."""

    def __init__(self, assessment: Assessment, positions: Positions) -> None:
        knowledge = assessment.knowledge
        self._assessment = assessment
        self._knowledge = knowledge
        self._skill = assessment.skill
        self._positions = positions
        self.wear = Wear(assessment)
        self.ways = Ways(knowledge)
        self.danger = Danger(assessment, positions, self.wear)
        garrisons = [cell for cell in assessment.key_cells if cell in assessment.enemies]
        self._beside_garrisons = {near for cell in garrisons for near in knowledge.terrain.beside(cell)}

    def pull(self, division: Division, task: Task) -> float:
        """What an MP towards its place is worth to a unit. A tired one would rather rest, if there is time."""
        if task.is_urgent:
            return task.pull
        if self.wear.future < 1:
            return task.pull * (self.wear.future if task.slack else 1)
        vigour = (self._assessment.fighters[division].readiness - self._skill.weary) / _FULL_VIGOUR
        return task.pull * min(max(vigour, 0), 1)

    def _needs_rest(self, division: Division) -> bool:
        """Whether a unit is weary, and has the supply and the time to recover."""
        return division.readiness < self._skill.weary and division.supplied and self.wear.future == 1

    def _greed(self, division: Division, task: Task) -> float:
        """How much a unit weighs the hexes that it takes. One that is cut off thinks first of its way out."""
        if self._needs_rest(division):
            return self._skill.greed * _WEARY_GREED
        if task.has_sector and (division.supplied or not self.wear.future):
            return self._skill.sector_greed
        return self._skill.greed * (_SUPPORT_GREED if division.kind.supports else 1)

    def _for_ground(self, division: Division, task: Task, moves: Sequence[Move]) -> list[float]:
        """What each move does for the unit's task, and takes of the enemy's ground."""
        gains = self._positions.gains.data
        pull = self.pull(division, task)
        greed = self._greed(division, task)
        has_post = task.leash < FAR and not task.has_sector
        abroad = greed * _ABROAD if has_post else greed
        first_owners = self._knowledge.first_owners.data
        side = self._knowledge.side
        worths = []
        for move, to_go in zip(moves, self.ways.mps_to(task.place, [move.end for move in moves]), strict=True):
            worth = sum([(greed if first_owners[cell] == side else abroad) * gains[cell] for cell in move.path])
            if to_go > task.slack:
                worth -= pull * (to_go - task.slack)
            if to_go > task.leash:
                worth -= _STRAYING * (to_go - task.leash)
            worths.append(worth)
        return worths

    def _for_cohesion(self, division: Division, task: Task, moves: Sequence[Move]) -> list[float]:
        corps = self._positions.corps_cells(division)
        if not corps or (task.has_sector and not division.kind.supports):
            return [0.0] * len(moves)
        gaps = self._knowledge.terrain.gaps(np.array([move.end for move in moves]), np.array(corps)).min(axis=1)
        worths: list[float] = (np.maximum(gaps - _SPREAD, 0) * -self._skill.cohesion).tolist()
        return worths

    def _is_in_the_rear(self, division: Division) -> bool:
        return division.supplied and self._assessment.steps_from_enemy_ground.item(division.cell) > ALARM

    def supply(self, division: Division, moves: Sequence[Move]) -> list[Supply]:
        """How each move leaves the unit's supply, and its friends'."""
        if self._is_in_the_rear(division):
            return [SECURE] * len(moves)
        return self._positions.supply_lines(division).own_supply(moves)

    def _for_front(self, division: Division, task: Task, moves: Sequence[Move]) -> list[float]:
        """What each move does to hold the front and to cut the enemy's supply, or else to keep out of his way."""
        assessment = self._assessment
        if division.kind.supports:
            depths = assessment.steps_from_rear.data
            nearness = [
                ALARM + 1 - assessment.enemy_distance(move.end) + depths[move.end] * _SUPPORT_DEPTH for move in moves
            ]
            return [-_SUPPORT_SHYNESS * hexes for hexes in nearness]
        worths = [0.0] * len(moves)
        if self._is_in_the_rear(division):
            return worths
        lines = self._positions.supply_lines(division)
        if self._skill.encircles:
            pocket = self._skill.pocket * self.wear.future
            worths = [pocket * size for size in lines.enemies_cut_off(moves)]
        if task.has_sector and division.supplied and self.wear.future and not self._needs_rest(division):
            ahead = self._skill.foresight
            worths = [worth + ahead * cells for worth, cells in zip(worths, lines.ground_ahead(moves), strict=True)]
        if task.holds_line:
            line = self._skill.line * self.wear.future
            worths = [worth + line * cells for worth, cells in zip(worths, lines.frontier_covered(moves), strict=True)]
        return worths

    def _worry(self, division: Division) -> float:
        """How much a unit minds a supply line that could be cut. A weak one that is cut off is soon destroyed."""
        fighter = self._assessment.fighters[division]
        return (_HAS_LAST_WORD if self._knowledge.moves_last else 1) + _FRAILTY * (fighter.stake - fighter.size)

    def of(self, division: Division, task: Task, moves: Sequence[Move]) -> list[Prospect]:
        """The prospects of some of a unit's moves."""
        hunger = self._skill.hunger * self.wear.future
        worry = self._worry(division)
        exposure = self._skill.exposure * self.wear.future * worry
        depths = self._assessment.steps_from_rear.data
        parts = self._for_ground(division, task, moves), self._for_front(division, task, moves)
        worths = map(sum, zip(*parts, self._for_cohesion(division, task, moves), strict=True))
        prospects = []
        for move, worth, supply in zip(moves, worths, self.supply(division, moves), strict=True):
            depth = depths[move.end]
            if not supply.is_open:
                worth -= hunger * (1 + depth / _DEPTH_DOUBLING)
            elif not supply.is_secure:
                worth -= hunger * _INSECURE * worry
            if depth > _SAFE_DEPTH:
                worth -= exposure * (depth - _SAFE_DEPTH)
            prospects.append(Prospect(move, worth + _RELIEF * hunger * supply.relieved, supply.is_open))
        return prospects

    def _recovery(self, division: Division, prospect: Prospect, recovery: int, fatigue: int = 0) -> float:
        """What the turn's change of readiness is worth, given what the unit's deployment gives back."""
        fighter = self._assessment.fighters[division]
        fatigue += prospect.move.mps * self._knowledge.settings.movement.fatigue
        return fighter.size * self.wear.of_readiness(fighter.readiness, recovery * prospect.is_supplied - fatigue)

    def _if_standing(self, division: Division, prospect: Prospect, resting: float) -> float:
        """A prospect's whole worth in the better of two deployments, given that of `resting` with no danger."""
        move = prospect.move
        postures = self._knowledge.postures
        if move.end in self._beside_garrisons:
            resting -= _STAND_OFF * self.wear.future
        if self._assessment.fighters[division].readiness < self._skill.weary:
            resting -= _OUT_OF_THE_LINE * self.wear.future * (self._assessment.enemy_distance(move.end) == 1)
        cost = self.danger.cost(division, move)
        if not cost or not prospect.is_supplied or not self.danger.is_imminent(division, move):
            return resting - cost * self.danger.weight(division, move, prospect.is_supplied)
        forgone = self._recovery(division, prospect, postures["rest"].recovery)
        forgone -= self._recovery(division, prospect, postures["forward"].recovery)
        return resting - min(cost + forgone, self.danger.cost(division, move, postures["rest"].strength / 100))

    def best(self, division: Division, prospects: Sequence[Prospect]) -> tuple[Move, float]:
        """The best move for a unit that does not attack, with its whole worth."""
        recovery = self._knowledge.postures["rest"].recovery
        at_most = [prospect.worth + self._recovery(division, prospect, recovery) for prospect in prospects]
        best = prospects[0].move, -np.inf
        # Danger only lowers a worth, so it need be worked out only for the moves that might be the best.
        for number in sorted(range(len(prospects)), key=at_most.__getitem__, reverse=True):
            if at_most[number] <= best[1]:
                break
            worth = self._if_standing(division, prospects[number], at_most[number])
            if worth > best[1]:
                best = prospects[number].move, worth
        return best

    def if_attacking(self, division: Division, prospect: Prospect) -> float:
        """A prospect's whole worth if the unit goes on to attack, apart from the losses of that combat."""
        rules = self._knowledge.settings
        fatigue = rules.movement.maneuver * rules.movement.fatigue + rules.combat.fatigue
        recovery = self._recovery(division, prospect, self._knowledge.postures["forward"].recovery, fatigue)
        cost = self.danger.cost(division, prospect.move, is_attacking=True)
        return prospect.worth + recovery - cost * self.danger.weight(division, prospect.move, prospect.is_supplied)
