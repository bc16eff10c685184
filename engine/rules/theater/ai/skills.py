"""What sets the levels apart. None sees more than its side does, or rolls better dice."""

from dataclasses import dataclass, replace

from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.schema.settings import COMPETENCES


@dataclass(frozen=True, slots=True)
class Skill:
    """How one level plays. Worth is counted in hexes of open country.

    The weights were found by self-play on generated maps.
    """

    blur: float = 0
    """How far it misjudges the worth of a hex."""
    error: float = 0
    """How far it misjudges an enemy's strength, as a share."""
    lapse: float = 0
    """The chance that it forgets a unit, or its aircraft, for a turn."""
    least_ratio: float = 6
    """The loss ratio that an attack must inflict."""
    thrift: float = 0.6
    """How many times the ratio that it suffers an attack must inflict."""
    weary: int = 32
    """The readiness at which a unit stops to rest."""
    safe: int = 1
    """Beyond how many hexes from the enemy its sub-units rest."""
    push: float = 0.11
    """What an MP's march towards its goal is worth."""
    greed: float = 2.4
    """How much it weighs the hexes that a move takes."""
    fatigue: float = 0.2
    """What an MP costs."""
    caution: float = 0.75
    """How much it weighs the attacks that a hex invites."""
    line: float = 4
    """What it is worth to face an enemy whom no friend faces."""
    suspicion: float = 0.45
    """How many unseen units it fears beyond each hex of the frontier."""
    watch: int = 13
    """How near the enemy's ground must be for a key city to get a garrison."""
    relief: int = 4
    """How many units it sends to retake a key city."""
    hunger: float = 8
    """What it costs to stand where supply may not reach."""
    guard: float = 0.5
    """How much it weighs a threatened city of its own."""
    massing: float = 4.5
    """What it is worth to reach its corps's chosen target with the MPs to attack."""
    mass_odds: float = 1.2
    """The odds at which a corps masses on a target."""
    reserve: float = 2.1
    """How many times more a defender minds his odds and his supply."""
    cohesion: float = 0.7
    """What it costs to stand a hex too far from its corps."""
    starved: float = 0.5
    """The share of its strength that an enemy out of supply is taken to keep."""
    special: bool = True
    """Whether it uses its reserves, teams and missiles."""


_STRONG = Skill()
_MODERATE = replace(
    _STRONG, blur=2, error=0.3, lapse=0.08, least_ratio=11, thrift=0.75, safe=2, watch=8, relief=3, hunger=4, starved=1
)
_WEAK = replace(
    _MODERATE,
    blur=9,
    error=0.6,
    lapse=0.4,
    least_ratio=20,
    weary=15,
    safe=3,
    watch=1,
    relief=1,
    hunger=0,
    greed=1.2,
    cohesion=0.3,
)
_RANDOM = replace(
    _WEAK,
    blur=12,
    lapse=0.5,
    weary=0,
    thrift=0,
    special=False,
    watch=0,
    greed=0.1,
    push=0,
    line=0,
    guard=0,
    massing=0,
    caution=0,
    cohesion=0,
)
SKILLS = {"random": _RANDOM, "weak": _WEAK, "moderate": _MODERATE, "strong": _STRONG}


def with_competence(knowledge: TheaterKnowledge, skill: Skill) -> Skill:
    """A level's skill, as the game's competence changes it.

    Competence makes its own side sharper and bolder. Its lack makes the other side sharper and more careful.
    """
    # From -1 for a pushover to 1 for hideous.
    rank = COMPETENCES.index(knowledge.competence) / 2 - 1
    own = rank if knowledge.competence_applies(knowledge.side) else 0
    enemy = rank if knowledge.competence_applies(knowledge.enemy_side) else 0
    if not own and not enemy:
        return skill
    # At the ends of the scale, its mistakes change by a third, and its care by a quarter.
    mistakes = 1 - (own - enemy) / 3
    care = 1 - rank / 4
    return replace(
        skill,
        blur=skill.blur * mistakes,
        error=skill.error * mistakes,
        lapse=skill.lapse * mistakes,
        least_ratio=skill.least_ratio * care,
        thrift=skill.thrift * care,
        caution=skill.caution * care,
    )
