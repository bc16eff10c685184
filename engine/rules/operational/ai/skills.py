"""What sets the levels apart. None sees more than its side does, or rolls better dice."""

from dataclasses import dataclass, replace

STEP_WORTH = 10
"""What a step of either side is worth."""


@dataclass(frozen=True, slots=True)
class Skill:
    """A level's weights and failings. Worth is in victory points, and was found by self-play on generated maps."""

    attack_error: float = 0
    """How far it misjudges the worth of an attack, as a share."""
    hex_error: float = 0
    """How far it misjudges the worth of a hex, in points."""
    lapse: float = 0
    """The chance that it makes no more attacks this turn, or leaves a unit where it is."""
    gather_range: int = 3
    """From how many hexes away it brings units to an attack."""
    targets_weighed: int = 6
    """How many of the most promising targets it works out attacks on."""
    fire_support: float = 1
    """The chance that it remembers its artillery and assets in an attack."""
    own_losses: float = 1
    """How much it weighs its own losses in an attack."""
    effort: float = 1.2
    """What it costs to use a unit in an attack."""
    ground: float = 4
    """What it is worth to drive the enemy back."""
    objectives: float = 1
    """How much it weighs the points of an objective."""
    progress: float = 0.8
    """What an OP's march towards its goal is worth."""
    caution: float = 1
    """How much it weighs the attacks that a hex invites."""
    line: float = 5
    """What it is worth to face an enemy whom no friend faces."""
    envelop: float = 4
    """What it is worth to close one more hex beside an enemy whom its friends touch or outweigh."""
    out_of_supply: float = 5
    """What it costs to stand out of supply."""
    cohesion: float = 1.5
    """What it costs to stand a hex too far from its division."""
    rest: float = 2
    """What it is worth not to move."""
    stay_entrenched: float = 2
    """What it is worth to stay entrenched."""


_STRONG = Skill()
_MODERATE = replace(_STRONG, attack_error=0.3, hex_error=1.2, lapse=0.03, gather_range=2, targets_weighed=3, cohesion=1)
_WEAK = replace(
    _MODERATE, attack_error=0.8, hex_error=5, lapse=0.2, fire_support=0.4, own_losses=0.5, caution=0.4, cohesion=0
)
_RANDOM = replace(
    _WEAK,
    attack_error=2,
    hex_error=30,
    lapse=0.45,
    gather_range=1,
    fire_support=0.15,
    own_losses=0.2,
    caution=0,
    progress=0.3,
)
SKILLS = {"random": _RANDOM, "weak": _WEAK, "moderate": _MODERATE, "strong": _STRONG}
