"""What sets the levels apart. None sees more than its side does, or rolls better dice."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Skill:
    """The weights were found by self-play on generated maps."""

    error: float = 0
    """How far it misjudges each score."""
    lapse: float = 0
    """The chance that it thinks no further about a unit."""
    haste: float = 0.15
    """What a turn's march is worth at first, as a share of the unit's value."""
    deadline: float = 0.4
    """What that rises by when the unit has no time to spare."""
    spare: float = 4
    """The turns to spare below which it starts to hurry."""
    caution: float = 0.4
    """How much it weighs the fire that a hex draws."""
    wariness: float = 0.1
    """Likewise the fire drawn on the way there."""
    company: float = 0.5
    """How far it counts on the enemy's fire being shared with friends."""
    memory: float = 0.5
    """How much it weighs enemies that it no longer sees."""
    outlook: float = 0.3
    """How much it weighs the shots that a hex offers next turn."""
    snap: float = 0.5
    """How much it weighs those that it could still take on arriving."""
    cover: float = 0.01
    """What cover is worth with no enemy about, as a share of the unit's value."""
    greed: float = 0.15
    """The share of an objective's points that taking it early is worth."""
    last_grab: float = 1.5
    """What that rises by at the end."""
    vigilance: float = 8
    """How near the enemy must be, in hexes, for a unit to stay on guard in an objective."""
    dismounting: float = 2
    """How many hexes short of fighting range troops leave unarmoured transport."""
    gunnery: float = 1
    """How much it weighs shelling against moving or shooting."""
    thrift: float = 0.05
    """The least chance of a kill that is worth ammunition."""
    focus: float = 0.3
    """How much it prefers targets that are dangerous to it."""
    daring: float = 1.0
    """How much it weighs the kills of an assault against its losses."""
    screening: float = 0.3
    """How much it weighs the fire that smoke would stop."""


_STRONG = Skill()
SKILLS = {
    "weak": Skill(
        error=0.9,
        lapse=0.12,
        haste=0.5,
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
    "moderate": replace(_STRONG, error=0.35, lapse=0.03, company=0, memory=0, wariness=0, focus=0),
    "strong": _STRONG,
}
