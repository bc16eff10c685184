"""What sets the levels apart. None sees more than its side does, or rolls better dice."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Skill:
    """How one level plays. Worth is counted in points of firepower.

    The weights were found by self-play on generated maps.
    """

    plays_at_random: bool = False
    """If so, it weighs nothing, and no other field counts."""
    error: float = 0
    """How far it misjudges each score."""
    lapse: float = 0
    """The chance, before any move but one that closes a gate, that it gives up the rest of its moves."""
    body: float = 5.5
    """What any unit is worth, beside its firepower."""
    mending: float = 0.45
    """The share of its worth that a unit loses by going to a depot."""
    prudence: float = 0.55
    """How much it weighs its own losses in a duel against the enemy's."""
    urgency: float = 0.9
    """The share of its prudence that has gone by the last day."""
    reckoning: float = 0.8
    """How much more readily it trades units when it has more of them."""
    push: float = 0.1
    """What a move towards the enemy's headquarters is worth."""
    stride: float = 0.8
    """The moves that it adds to the cost of any order, which makes it prefer long ones."""
    spearhead: float = 0.9
    """How far it prefers to push with its strongest units."""
    vigilance: float = 4
    """What closing a gate of its headquarters is worth, if the enemy is sure to reach it."""
    last_stand: float = 2.5
    """How many times more a gate is worth if the war would be lost with its headquarters."""
    foresight: float = 0.08
    """The share of its vigilance that it has for an enemy who is two turns away."""
    loyalty: float = 1
    """The share of its vigilance that it has for an ally's headquarters."""
    siege: float = 1
    """What more it is worth to knock out a guard of the enemy's headquarters."""
    caution: float = 0.25
    """How much it weighs the duels that the enemy could force on a hex."""


_STRONG = Skill()
_MODERATE = replace(
    _STRONG, error=0.5, lapse=0.15, body=2, prudence=1, urgency=0.5, caution=0, reckoning=0, loyalty=0.3
)
_WEAK = replace(
    _MODERATE,
    error=0.9,
    lapse=0.5,
    prudence=0.2,
    spearhead=0,
    loyalty=0,
    vigilance=2,
    foresight=0,
    siege=0,
    last_stand=1,
)
SKILLS = {"random": Skill(plays_at_random=True), "weak": _WEAK, "moderate": _MODERATE, "strong": _STRONG}
