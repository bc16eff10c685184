"""What sets the levels apart. None sees more than its side does, or rolls better dice."""

from dataclasses import dataclass, replace
from functools import cache

from engine.play.commander.doctrine import Doctrine

_MOST_DIVISIONS_EVALUATED = 4

# Whoever fires first has the better of a duel, and a division's moves bring up only a unit or two in a day.
# So waiting for the rest, or going round, loses more than it gains.
_DOCTRINE = Doctrine(
    steadiness=0.2,
    steepness=1,
    defenders_edge=0.9,
    even_losses=0.3,
    fight_turns=2,
    flank_bonus=1,
    horizon=30,
    group_size=1,
    guard=0.3,
    most_guards=0.2,
    attack_reserve=0,
    form_up_distance=8,
    together=0.2,
    longest_wait=0,
    walkover=0.5,
    patience=12,
    counterattack_distance=10,
    counterattack_odds=0.5,
)


@dataclass(frozen=True, slots=True)
class Skill:
    """How one level plays.

    Most of the weights are of its rules of thumb, which choose the options to weigh. They were found by play on
    generated maps, and a tank is worth about 9.
    """

    plays_at_random: bool = False
    """If so, it weighs nothing, and no other field counts."""
    doctrine: Doctrine = _DOCTRINE
    options_kept: int = 300
    """How many drives and duels it weighs for a division, shared evenly among its units."""
    fire_plans_kept: int = 30
    """How many ways of sharing out targets it weighs, once the moving is done."""
    plans_kept: int = 6
    """How many ways of spending each number of a division's moves it weighs."""
    longest_dash: int = 99
    """The most moves ahead that it looks for a duel."""
    looks_ahead: bool = True
    """Whether it weighs what either side could do next, beyond an enemy's driving into a headquarters."""
    evaluation: float = 15
    """What a point of the fitted evaluation is worth. At 0 it goes by rules of thumb alone."""
    defeat: float = 30
    """What more it costs to leave the enemy sure of taking its side's last headquarters."""
    rules_of_thumb: float = 0.25
    """How much the rest count beside the evaluation. They err in other ways, so the two do better together."""

    body: float = 5
    per_firepower: float = 1
    """What any unit is worth, and what each point of its firepower adds."""
    wheels: float = 4
    """What more a car is worth, since it can close a gate or enter one from far away."""
    mending: float = 0.56
    rebuilding: float = 0.5
    """The shares of its worth that a unit loses by going to a depot, and to the yard."""
    morale: float = 6
    """What any hit is worth for the sake of morale, which follows each day's fighting."""
    deciding_hit: float = 2
    """What more it is worth for each country whose day it would turn."""
    prudence: float = 1.05
    """How much it weighs its own losses in a duel against the enemy's."""
    urgency: float = 0.6
    """The share of its prudence that has gone by the last day."""
    far_from_home: float = 0.3
    """What more it is worth to hit a tank, for each space that it would have to drive again from its depot."""

    push: float = 0.37
    """What a medium tank's move towards its place is worth, on the first day. By the last it has doubled."""
    spearhead: float = 0.4
    """The share by which each point of firepower more, or less, changes that."""
    last_push: float = 2
    """How many times more it is worth once an enemy's headquarters has fallen."""
    free_push: float = 0.4
    """The share of the push that is left if no orders bind the unit, since the evaluation then leads it on too."""
    posting: float = 0.06
    """What a move towards its post is worth to a unit that is near enough to it."""
    closing: float = 0.06
    """What it is worth to a tank to be a space nearer the enemy."""
    cover: float = 0.2
    taking: float = 10
    keeping: float = 3
    """What it is worth to stand on an objective that the goals name, if its side lacks it and if its side holds it."""

    vigilance: float = 12
    last_stand: float = 45
    """What is at stake in a headquarters, and in one with which the war would be lost."""
    foresight: float = 0.1
    """How much an enemy who is two turns from a gate counts, beside one who is sure to reach it."""
    gate: float = 0.825
    """The share of the stake that closing a gate is worth."""
    gate_risk: float = 0.45
    """The share that it costs if a guard is hit in a duel of its own choosing."""
    homing: float = 0.08
    """What a move back towards its headquarters is worth, while enemy tanks are near that."""

    siege: float = 4.7
    """What more it is worth to hit a guard of the enemy's headquarters."""
    lurking: float = 4
    """What it is worth to have a car within a turn of the headquarters that it attacks."""
    opportunity: float = 0.12
    """The share of its worth that a duel has, if it is at hand for the next turn."""

    caution: float = 0.45
    """How much it weighs the worst duel that the enemy could force on a hex."""
    car_caution: float = 1.4
    """How many times more such a duel counts against a car."""
    guard_caution: float = 0.3
    """The share of a gate's stake that a hit on its guard costs."""
    forestalling: float = 0.9
    """The share of the harm that an enemy threatens, which hitting him first is worth."""
    later_reply: float = 0.7
    """How much a threat counts, if its country does not move next."""


_STRONG = Skill()
_MODERATE = replace(_STRONG, doctrine=replace(_DOCTRINE, plans_weighed=3), options_kept=100, plans_kept=2)
_WEAK = replace(
    _MODERATE,
    doctrine=replace(_DOCTRINE, plans_weighed=1, replans=False),
    plans_kept=1,
    longest_dash=1,
    looks_ahead=False,
    evaluation=0,
)
SKILLS = {"random": Skill(plays_at_random=True), "weak": _WEAK, "moderate": _MODERATE, "strong": _STRONG}


@cache
def for_divisions(skill: Skill, divisions: int) -> Skill:
    """A skill as it is for a turn of so many divisions.

    The evaluation was fitted to wars of a division a country. With many more it would be both wrong and slow.
    """
    if divisions <= _MOST_DIVISIONS_EVALUATED:
        return skill
    return replace(skill, evaluation=0, free_push=1, caution=0.3, opportunity=0.26)
