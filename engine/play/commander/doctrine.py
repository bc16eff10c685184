"""The commander's weights, and his coarse model of combat. Each ruleset keeps its own in its table of skills."""

from dataclasses import dataclass
from math import prod
from typing import NamedTuple

_NOTHING = 1e-9
"""It keeps a fight between two empty forces from dividing by zero."""


class Fight(NamedTuple):
    """What is expected of one fight. Losses are shares of the forces in it."""

    chance: float
    """That the attacker wins."""
    attackers_loss: float
    defenders_loss: float


@dataclass(frozen=True, slots=True)
class Doctrine:
    """Distances are in hexes, times in turns, and shares are of the strength of the seat's fighting units."""

    plans_weighed: int = 99
    """How many plans he weighs. With 1 he takes the first that is sound."""
    replans: bool = True
    """Whether he thinks again when things change, rather than only when his plan is spent."""
    review_interval: int = 1
    """Every how many turns he thinks again for a lasting reason, such as an open flank."""
    steadiness: float = 0.04
    """By how much a new plan's prospects must better those of the plan in force."""

    steepness: int = 2
    """How surely the stronger side wins. At odds of 2 to 1 its chance is 2 to this power, to 1."""
    defenders_edge: float = 1.3
    """What being there first multiplies a force's strength by, on top of the ground's cover."""
    even_losses: float = 0.35
    """The share that each side loses in an even fight."""
    fight_turns: float = 1.5
    flank_bonus: float = 1.2
    """What an attack from two sides multiplies its strength by. With 1, he makes no flank attacks."""
    enemy_reaction: float = 0.35
    """The share of the enemy elsewhere that comes to meet an attack, if it has time."""
    enemy_initiative: float = 0.2
    """The share of the enemy elsewhere that may join an attack on any one place."""
    horizon: int = 12
    """How far he looks ahead in a game with no last turn."""

    group_size: int = 2
    """The most units that get one assignment. Larger forces have larger groups."""
    guard: float = 0.6
    """How much of the expected threat to a place its guard should match, during an attack elsewhere."""
    most_guards: float = 0.4
    """The most that guards take from an attack."""
    attack_reserve: float = 0.15
    defence_reserve: float = 0.2
    mobile_reserve: float = 0.5
    """The shares that are kept back in an attack, a defence and a mobile defence."""
    pinning_share: float = 0.33
    """The share of a flanking attack that holds the enemy from the front."""

    longest_approach: float = 99
    """How much longer than the nearest group another may need to get to a target, and still join the attack."""
    form_up_distance: int = 5
    together: float = 0.7
    """The share of an attack that must be in place before it goes in."""
    longest_wait: int = 3
    """How long it waits for that, once the first could have been there."""
    walkover: float = 4
    """The odds at which it does not stop to form up."""
    spare_turns: float = 2
    """How long before its deadline an attack means to arrive."""
    patience: int = 4
    """How long an attack may go on without success before it counts as stopped."""
    forward_distance: int = 4
    """How far ahead of what it guards a forward position is."""
    contact_turns: float = 1.2
    """An enemy who could arrive this soon is pressing."""
    screen_odds: float = 1.5
    """The odds against which a screen falls back."""
    counterattack_distance: int = 6
    """How far from its position a formation that is ordered to defend goes to retake a place."""
    counterattack_odds: float = 0.8
    """The least odds at which it tries."""

    holds_a_front: bool = False
    """Whether the units that are not attacking spread along a line."""
    attack_share: float = 0.65
    """The share that attacks, if the rest must hold a front."""
    most_attackers: int = 999
    """The most groups that have room to attack one place."""
    frontage: int = 2
    """How far apart the posts of a front are."""

    def fight(self, attack: float, defence: float) -> Fight:
        """The coarse model of combat, given the two strengths with all their bonuses."""
        attackers_part = attack / (attack + defence + _NOTHING)
        defenders_part = 1 - attackers_part
        # Multiplying gives the same on every machine, where a power might not.
        for_attacker = prod([attackers_part] * self.steepness)
        for_defender = prod([defenders_part] * self.steepness)
        chance = for_attacker / (for_attacker + for_defender)
        most_lost = min(2 * self.even_losses, 1)
        return Fight(chance, most_lost * (1 - chance), most_lost * chance)
