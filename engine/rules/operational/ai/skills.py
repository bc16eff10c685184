"""What sets the levels apart. None sees more than its side does, or rolls better dice."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Skill:
    """Worth is counted in victory points. The weights were found by self-play on generated maps."""

    error: float = 0
    """How far it misjudges the worth of an attack, as a share."""
    blur: float = 0
    """How far it misjudges the worth of a hex, in points."""
    lapse: float = 0
    """The chance that it makes no more attacks this turn, or leaves a unit where it is."""
    gather: int = 3
    """From how many hexes away it brings units to an attack."""
    breadth: int = 6
    """How many of the most promising targets it works out attacks on."""
    fire_plan: float = 1
    """The chance that it remembers its artillery and assets in an attack."""
    thrift: float = 1
    """How much it weighs its own losses in an attack."""
    effort: float = 1.2
    """What it costs to use a unit in an attack."""
    ground: float = 4
    """What it is worth to drive the enemy back."""
    prize: float = 1
    """How much it weighs the points of an objective."""
    push: float = 0.8
    """What an OP's march towards its goal is worth."""
    caution: float = 1
    """How much it weighs the attacks that a hex invites."""
    line: float = 5
    """What it is worth to face an enemy whom no friend faces."""
    envelop: float = 4
    """What it is worth to close one more hex beside an enemy whom its friends touch or outweigh."""
    hunger: float = 5
    """What it costs to stand out of supply."""
    cohesion: float = 1.5
    """What it costs to stand a hex too far from its division."""
    rest: float = 2
    """What it is worth not to move."""
    inertia: float = 2
    """What it is worth to stay entrenched."""


_STRONG = Skill()
_MODERATE = replace(_STRONG, error=0.3, blur=1.2, lapse=0.03, gather=2, breadth=3, cohesion=1)
_WEAK = replace(_MODERATE, error=0.8, blur=5, lapse=0.2, gather=2, fire_plan=0.4, thrift=0.5, caution=0.4, cohesion=0)
_RANDOM = replace(_WEAK, error=2, blur=30, lapse=0.45, gather=1, fire_plan=0.15, thrift=0.2, caution=0, push=0.3)
SKILLS = {"random": _RANDOM, "weak": _WEAK, "moderate": _MODERATE, "strong": _STRONG}
