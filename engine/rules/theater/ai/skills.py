"""What sets the levels apart. None sees more than its side does, rolls better dice, or blunders on purpose."""

from dataclasses import dataclass, replace

from engine.play.commander.doctrine import Doctrine
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.schema.settings import COMPETENCES

_DOCTRINE = Doctrine(
    # Fights are long and kill little. A hex has no flank, but going round one threatens its supply.
    defenders_edge=1.2,
    even_losses=0.1,
    fight_turns=3,
    flank_bonus=1.15,
    patience=12,
    steadiness=0.2,
    # An attack gathers beside its target, where its units wait until they are enough.
    walkover=0,
    form_up_distance=3,
    longest_approach=4,
    # Each threatened key point gets a garrison whatever the plan, so few more guards are needed.
    guard=0.2,
    most_guards=0.2,
    attack_reserve=0.12,
    holds_a_front=True,
    attack_share=0.8,
    most_attackers=10,
    frontage=3,
    group_size=1,
)
_PLANS_PER_RANK = 4
"""How many more plans the computer weighs at the end of the scale of competence."""


@dataclass(frozen=True, slots=True)
class Skill:
    """How one level plays. Worth is counted in hexes of open country."""

    doctrine: Doctrine = _DOCTRINE
    masses: bool = True
    """Whether it brings units up for an attack, or attacks only with those that find themselves next to the enemy."""
    encircles: bool = True
    """Whether it works out whose supply each move would cut or open."""
    reinforces: bool = True
    """Whether it looks ahead to the siege of a key point, and sends a second unit."""
    deploys: bool = True
    """Whether it weighs each unit's deployment and each aircraft's mission, or leaves them to its staff."""

    push: float = 0.8
    """What an MP's march towards an attack's goal is worth."""
    tether: float = 0.3
    """Likewise towards a place that is to be held."""
    greed: float = 5
    """How much it weighs the hexes that a move takes."""
    sector_greed: float = 13
    """Likewise for a defender that has a whole sector, and nothing to do but keep as much ground as it can."""
    foresight: float = 1.8
    """What each hex that such a unit could take in the next turn is worth."""
    freshness: float = 0.55
    """What a point of a line unit's readiness is worth, when it has half left."""
    equipment: float = 200
    """What the equipment of an average line unit is worth."""
    mourning: float = 0.11
    """The share of a line unit that a weak one counts for, for each point of score that its loss would cost."""
    caution: float = 1
    """How much it weighs the attacks that a hex invites."""
    trap: float = 8
    """How many more of those it expects if it is out of supply, and too slow to break away."""
    keenness: float = 1
    """How much it weighs the harm that its own attacks do."""
    finishing: float = 1.9
    """How much more that harm counts if the enemy is out of supply, or holds a key point."""
    prize: float = 1.7
    """How many times its chance of taking a key point an assault counts for, since it makes the next one easier."""
    together: float = 0.7
    """The share of the units that are gathering for an assault that must be able to join it."""
    least_chance: float = 0.06
    """The chance of clearing a key point that is not worth the readiness that a better attack will need."""
    hunger: float = 18
    """What it costs a line unit to be out of supply, apart from the readiness that it does not regain."""
    exposure: float = 1
    """What each hex of a supply line that could easily be cut costs."""
    pocket: float = 30
    """What it is worth to cut an enemy line unit's supply."""
    line: float = 0.7
    """What it is worth to cover a hex of the frontier that no friend covers."""
    cohesion: float = 0.3
    """What it costs to stand a hex too far from its corps."""
    weary: float = 40
    """The readiness at which a unit stops to rest."""
    attrition: float = 0.3
    """How much more worn than its own units an enemy is taken to be, once the war is well under way."""
    starved: float = 0.7
    """The share of his strength that he keeps out of supply."""
    unready: float = 0.6
    """And the share that he has deployed, if he does not expect an attack."""
    siege: float = 25
    """The ratio that the enemy near a key point could inflict on its garrison, at which a second unit is sent."""


_STRONG = Skill()
_MODERATE = replace(_STRONG, doctrine=replace(_DOCTRINE, plans_weighed=4), encircles=False)
_WEAK = replace(
    _MODERATE,
    doctrine=replace(_DOCTRINE, plans_weighed=1, replans=False),
    masses=False,
    reinforces=False,
    deploys=False,
)
SKILLS = {"weak": _WEAK, "moderate": _MODERATE, "strong": _STRONG}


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
    sharpness = own - enemy
    care = 1 - rank / 4
    plans = max(skill.doctrine.plans_weighed + int(sharpness * _PLANS_PER_RANK), 1)
    return replace(
        skill,
        doctrine=replace(skill.doctrine, plans_weighed=plans),
        encircles=sharpness > 0 if abs(sharpness) >= 1 else skill.encircles,
        caution=skill.caution * care,
        keenness=skill.keenness / care,
    )
