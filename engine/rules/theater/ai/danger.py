"""What the enemy's attacks would cost a unit, wherever it might stand."""

from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.moves import Move
from engine.rules.theater.ai.positions import Positions
from engine.rules.theater.ai.wear import Wear
from engine.rules.theater.state.units import Division

_RETURNED_FIRE = 0.5
"""How much the harm that a defender does counts, against what he suffers."""
_NEXT_TURN = 0.25
"""How much a threat counts if it cannot fall until the next turn."""
_HAS_PLOTTED = 1.6
"""If the enemy has plotted, and so has aimed at where the unit stands."""
_YET_TO_PLOT = 0.65
"""And if the enemy has yet to plot. Whoever gives his orders first is threatened everywhere, and must still act."""
_LOST_WITH_RETREAT = 0.5
"""The chance that the enemy gets a hex from which a unit retreats."""


class Danger:
    """Weighs the threat to one lifted unit."""

    def __init__(self, assessment: Assessment, positions: Positions, wear: Wear) -> None:
        knowledge = assessment.knowledge
        self._assessment = assessment
        self._knowledge = knowledge
        self._positions = positions
        self._wear = wear
        self._rules = knowledge.settings.combat
        self._moves_last = knowledge.moves_last
        self._threat = assessment.threat.data
        self._cover = positions.cover.data
        self._marked = {division.cell for division in knowledge.forces if not knowledge.has_moved(division)}
        """The cells in which an enemy who has already plotted knew that he would find somebody."""

    def is_imminent(self, division: Division, move: Move) -> bool:
        """Whether the enemy could attack a unit in this turn. If he has plotted, he cannot follow one that travels."""
        if not self._moves_last:
            return bool(self._threat[move.end])
        cell = division.cell if move.is_plotted else move.end
        return cell in self._marked and self._assessment.enemy_distance(cell) <= 2

    def _where_struck(self, division: Division, move: Move) -> int:
        """Where a move leaves a unit in most danger. An attack that is already plotted may come before its maneuver."""
        if self._moves_last and move.is_plotted and self.is_imminent(division, move):
            return max(move.end, division.cell, key=self._threat.__getitem__)
        return move.end

    def cost(self, division: Division, move: Move, strength: float = 1, is_attacking: bool = False) -> float:
        """What the attacks that a move invites would cost, with some share of the unit's strength deployed."""
        assessment = self._assessment
        cell = self._where_struck(division, move)
        if not self._threat[cell]:
            return 0
        fighter = assessment.fighters[division]
        rules = self._rules
        usual = assessment.usual_lethality
        fire = self._threat[cell] * usual / (usual + abs(self._cover[cell]))
        chance = min(fire / (usual * assessment.enemy_condition), 1)
        survivability = fighter.survivability * strength
        lethality = fighter.lethality * strength
        if division.settled and not move.path and not is_attacking:
            survivability *= rules.static_survivability / 100
            lethality *= rules.static_lethality / 100
        survivability += self._positions.survivabilities.get(cell, 0)
        survivability *= assessment.shelter(fighter.light_share, cell)
        ratio = min(rules.ground_ratio * fire / max(survivability, 1), 100 * chance)
        returned = chance * rules.ground_ratio * lethality / usual
        losses = max(ratio * fighter.stake - _RETURNED_FIRE * returned, 0) * self._wear.of_ratio
        at_stake = assessment.hex_values.item(cell) if cell in assessment.key_cells else 0
        return assessment.skill.caution * losses + at_stake * _LOST_WITH_RETREAT * ratio / 100

    def weight(self, division: Division, move: Move, is_supplied: bool) -> float:
        """How many times that cost counts: less if the unit can still get away, and more if it never will."""
        if not is_supplied:
            return 1 + self._assessment.skill.trap * self._wear.future
        if not self.is_imminent(division, move):
            return _NEXT_TURN
        return _HAS_PLOTTED if self._moves_last else _YET_TO_PLOT
