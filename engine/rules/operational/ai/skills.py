"""What sets the levels apart: how far each looks, and how much it weighs. None sees more than its side does."""

from dataclasses import dataclass, replace

from engine.play.commander.doctrine import Doctrine

STEP_WORTH = 10
"""Roughly what a step is worth."""

_DOCTRINE = Doctrine(
    defenders_edge=1.1,
    even_losses=0.3,
    # Each attack finds its own flanks, so a march round one gains little.
    flank_bonus=1.15,
    group_size=3,
    # A divided force is beaten in detail, so an attack leaves only a garrison behind it.
    guard=0.1,
    most_guards=0.1,
    attack_reserve=0.2,
    form_up_distance=3,
    longest_wait=1,
    walkover=2,
    spare_turns=3,
    forward_distance=2,
    counterattack_distance=2,
    counterattack_odds=1.5,
    longest_approach=3,
    holds_a_front=True,
    attack_share=1,
    frontage=2,
)


@dataclass(frozen=True, slots=True)
class Skill:
    """A level's reach and weights. Worth is in victory points."""

    doctrine: Doctrine = _DOCTRINE

    # How far it looks
    gather_range: int = 8
    """From how many hexes away it brings units to an attack."""
    targets_weighed: int = 6
    """How many of the most promising targets it works out attacks on."""
    moves_guns: bool = True
    """Whether it brings guns forward for an attack, as well as using those that are in range."""
    rounds: tuple[float, ...] = (0.3, 1)
    """For each time that it goes over its combat units' places, the share of its `caution` that it uses."""
    footholds: float = 0.25
    """The share of an objective's value that starting the next turn beside it is worth."""

    # Attacks
    own_losses: float = 1
    """How much it weighs its own losses in an attack."""
    effort: float = 1.5
    """What it costs to use a unit's action in an attack."""
    op_cost: float = 0.2
    """What it costs to spend an OP on getting there."""
    exposure: float = 0.3
    """How much it weighs the counterattack that a unit invites by getting there."""
    ground: float = 4
    """What it is worth to drive the enemy back."""
    pursuit: float = 0.5
    """How much more it expects of an overrun, after which its units can attack again."""
    objectives: float = 1.2
    """How much it weighs the points of an objective that it could take."""
    counterattack: float = 0.35
    """The share of its own objective's value that driving the enemy from beside it is worth."""

    # The enemy's attacks
    caution: float = 0.5
    """How much it weighs the attacks that a combat unit's hex invites."""
    last_turn_caution: float = 0.1
    """The share of it that is left to an attacker by the last turn, if his side is not yet winning."""
    support_caution: float = 0.5
    """The same for any other unit."""
    overrun_fear: float = 0.7
    """How much more it expects to lose by being overrun."""
    lost_objective: float = 0.3
    """The share of an objective's value that being driven out of it costs."""

    # Places
    progress: float = 0.8
    """What an OP's march towards its goal is worth."""
    impatience: float = 4
    """How many times that is added by the last turn, for an attacker whose side is not yet winning."""
    held_objective: float = 1.5
    """The share of an objective's value that the strongest guard is worth."""
    outworks: float = 0.25
    """The share of it that standing in a hex between the objective and the enemy is worth."""
    front: float = 3
    """What it is worth to cover one more hex of the front with a zone of control."""
    approaches: float = 10
    """The same for a hex in front of a threatened objective."""
    supply_line: float = 0.5
    """The same for a hex of a supply line that the enemy could get to."""
    encirclement: float = 3
    """The same for a hex beside an enemy who is outweighed."""
    reserve: float = 4
    """What it costs a reserve to stand a hex too near the enemy."""
    refit: float = 8
    """What it is worth to a tired unit to be out of the line, and again to be where it can take replacements."""
    out_of_supply: float = 5
    """What it costs to stand out of supply."""
    cohesion: float = 1.5
    """What it costs to stand a hex too far from its division."""
    rest: float = 2
    """What it is worth not to move."""
    stay_entrenched: float = 2
    """What it is worth to stay entrenched."""
    support_danger: float = 4
    """What it costs a unit that cannot fight to stand alone and a hex too near the enemy."""
    truck_pull: float = 4
    """What it costs a truck to leave its units a hex beyond its burst."""


_STRONG = Skill()
_MODERATE = replace(
    _STRONG, doctrine=replace(_DOCTRINE, plans_weighed=4), gather_range=4, targets_weighed=3, rounds=(0.7,)
)
_WEAK = replace(
    _MODERATE,
    doctrine=replace(_DOCTRINE, plans_weighed=1, replans=False),
    gather_range=2,
    targets_weighed=1,
    moves_guns=False,
    footholds=0,
)
SKILLS = {"weak": _WEAK, "moderate": _MODERATE, "strong": _STRONG}
