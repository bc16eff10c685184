"""What sets the levels apart. None sees more than its side does, or rolls better dice."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Skill:
    """The weights were found by self-play on generated maps."""

    error: float = 0
    """How far it misjudges each score."""
    lapse: float = 0
    """The chance that it thinks no further about a unit."""
    haste: float = 0.1
    """What a turn's march is worth at first, as a share of the unit's value."""
    deadline: float = 0.7
    """What that rises by when the unit has no time to spare."""
    spare: float = 1.5
    """The turns to spare below which it starts to hurry."""
    bound: float = 8
    """The movement points that an attack covers in a turn while it has time, or 0 for as many as it can."""
    caution: float = 0.28
    """How much it weighs the fire that a hex draws."""
    wariness: float = 0.22
    """Likewise the fire drawn on the way there."""
    company: float = 0.7
    """How far it counts on the enemy's fire being shared with friends."""
    memory: float = 0.2
    """How much it weighs enemies that it no longer sees."""
    shyness: float = 0.1
    """What it costs unarmoured equipment to stand in the enemy's sight, for his guns, as a share of its value."""
    crowding: float = 0.03
    """Likewise what each friend in the same hex costs."""
    reckoning: float = 0.6
    """How much faster it presses on when it is losing, and how much slower when it is winning."""
    outlook: float = 0.28
    """How much it weighs the shots that a hex offers next turn."""
    snap: float = 0.2
    """How much it weighs those that it could still take on arriving."""
    cover: float = 0.01
    """What cover is worth with no enemy about, as a share of the unit's value."""
    greed: float = 0.14
    """The share of an objective's points that taking it early is worth."""
    last_grab: float = 0.85
    """What that rises by at the end."""
    vigilance: float = 14
    """How near the enemy must be, in hexes, for a unit to stay on guard in an objective."""
    dismounting: float = 1.6
    """How many hexes short of fighting range troops leave unarmoured transport."""
    gunnery: float = 5
    """How much it weighs shelling against moving or shooting."""
    thrift: float = 0.09
    """The least chance of a kill that is worth ammunition."""
    husbandry: float = 0.04
    """The least that a barrage must destroy while there is time to run short, as a share of the guns' value."""
    focus: float = 0.08
    """How much it prefers targets that are dangerous to it."""
    daring: float = 0.8
    """How much it weighs the kills of an assault against its losses."""
    screening: float = 0.35
    """How much it weighs the fire that smoke would stop."""


_STRONG = Skill()
SKILLS = {
    "weak": Skill(
        error=0.9,
        lapse=0.12,
        haste=0.5,
        reckoning=0,
        husbandry=0,
        gunnery=1,
        bound=0,
        caution=0,
        wariness=0,
        memory=0,
        outlook=0,
        snap=0,
        cover=0,
        thrift=0,
        focus=0,
        screening=0,
    ),
    "moderate": replace(
        _STRONG, error=0.35, lapse=0.03, company=0, memory=0, focus=0, shyness=0, reckoning=0, husbandry=0
    ),
    "strong": _STRONG,
}
