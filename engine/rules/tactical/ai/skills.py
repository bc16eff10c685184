"""What sets the levels apart. None sees more than its side does, or rolls better dice."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Skill:
    """How a computer player weighs its choices. The weights were found by self-play on generated maps."""

    at_random: bool = False
    """Whether it weighs nothing, and gives any legal order."""
    error: float = 0
    """How far it misjudges each score."""
    hesitation: float = 0
    """The chance, before each order with the enemy in sight, that it gives that unit no more."""
    haste: float = 0.11
    """What a turn's march is worth at first, as a share of the unit's value."""
    deadline_haste: float = 0.45
    """What that rises by when the unit has no time to spare."""
    spare_turns: float = 2
    """The turns to spare below which it starts to hurry."""
    bound_points: int = 11
    """The movement points that an attack covers in a turn while it has time, or 0 for as many as it can."""
    patience: float = 1.5
    """How much more it weighs danger at the start of an attack, falling to nothing by the time it must be there."""
    caution: float = 0.1
    """How much it weighs the fire that a hex draws."""
    route_caution: float = 0.35
    """Likewise the fire drawn on the way there."""
    fire_sharing: float = 0.3
    """How far it counts on the enemy's fire being shared with friends."""
    memory: float = 0.4
    """How much it weighs enemies that it no longer sees."""
    cost_of_being_seen: float = 0.06
    """What it costs unarmoured equipment to stand in the enemy's sight, for his guns, as a share of its value."""
    crowding: float = 0.035
    """Likewise what each friend in the same hex costs."""
    score_pressure: float = 0.55
    """How much faster it presses on when it is losing, and how much slower when it is winning."""
    later_shots: float = 0.25
    """How much it weighs the shots that a hex offers next turn."""
    snap_shots: float = 0.13
    """How much it weighs those that it could still take on arriving."""
    cover: float = 0.04
    """What ordinary cover is worth with no enemy about, as a share of the unit's value."""
    early_capture: float = 0.04
    """The share of an objective's points that taking it early is worth."""
    late_capture: float = 1.7
    """What that rises by at the end."""
    guard_range: int = 13
    """How near the enemy must be, in hexes, for a unit to stay on guard in an objective."""
    dismounting: int = 1
    """How many hexes short of fighting range infantry leave unarmoured transport."""
    shelling: float = 4.5
    """How much it weighs shelling against moving or shooting."""
    least_kill_chance: float = 0.08
    """The least chance of a kill that is worth ammunition."""
    least_barrage: float = 0.01
    """The least that a barrage must destroy while there is time to run short, as a share of the guns' value."""
    threat_priority: float = 0.11
    """How much it prefers targets that are dangerous to it."""
    daring: float = 1.2
    """How much it weighs the kills of an assault against its losses."""
    screening: float = 0.15
    """How much it weighs the fire that smoke would stop."""
    second_thoughts: bool = True
    """Whether it thinks of moving on after a move that nothing disturbed, or of moving guns that have a target."""


_STRONG = Skill()
_MODERATE = replace(
    _STRONG,
    error=0.5,
    hesitation=0.18,
    fire_sharing=0,
    memory=0,
    cost_of_being_seen=0,
    score_pressure=0,
    threat_priority=0,
    least_barrage=0,
    second_thoughts=False,
)
_WEAK = replace(
    _MODERATE,
    error=0.9,
    hesitation=0.5,
    haste=0.5,
    bound_points=0,
    caution=0,
    cover=0,
    late_capture=0.1,
    guard_range=3,
    shelling=1,
    least_kill_chance=0,
    daring=3,
    screening=0,
)
SKILLS = {"random": Skill(at_random=True), "weak": _WEAK, "moderate": _MODERATE, "strong": _STRONG}
