"""What sets the levels apart: how far each looks. None sees more than its side does, or rolls better dice."""

from dataclasses import dataclass, replace

from engine.play.commander.doctrine import Doctrine

_DOCTRINE = Doctrine(
    group_size=3,
    # Flanks are found unit by unit. A march round one costs much of a short game, and adds little.
    flank_bonus=1.05,
    guard=0.8,
    attack_reserve=0,
    defence_reserve=0.15,
    together=0.85,
    walkover=1,
    forward_distance=2,
)


@dataclass(frozen=True, slots=True)
class Skill:
    """How a computer player weighs its choices. The weights were chosen by play on generated maps.

    Of a pair, the first is for a side whose enemy has yet to act in the turn, and the second for one that acts last.
    """

    at_random: bool = False
    """Whether it weighs nothing, and gives any legal order."""
    doctrine: Doctrine = _DOCTRINE

    haste: float = 0.18
    """What a turn's march is worth, as a share of the unit's value."""
    assault_haste: float = 0.13
    defence_haste: float = 0.11
    """Likewise in an assault, and on the way to a position."""
    opening_haste: float = 0.15
    """Likewise in the first turns, whatever its task."""
    impatience: float = 0.2
    """By what share those rise for each turn that it has stood idle."""
    deadline_haste: float = 0.5
    """What they rise by when the unit has no time to spare."""
    spare_turns: float = 3.3
    """The turns to spare below which it starts to hurry."""
    haste_when_ahead: float = 0.36
    """What the haste of an assault is multiplied by if its side is winning."""
    bounds_first: float = 0.042
    bounds_last: float = 0.017
    """What spending a whole turn's points costs with the enemy near, as a share of the unit's value."""
    least_gain: float = 0.0091
    """Likewise the gain for which it bothers to move."""
    staying_static: float = 0.02
    staying_in_position: float = 0.12
    """Likewise what it gives up by moving, if it is static, and if it is also hidden or holding a position."""
    position_slack: int = 2
    """How many hexes from its place a unit may take up a position."""
    cover: float = 0.037
    """What ordinary cover is worth with no enemy about, as a share of the unit's value."""
    crowding: float = 0.043
    """Likewise what each friend in the same hex costs."""

    caution_first: float = 0.49
    caution_last: float = 0.86
    """How much it weighs a turn of the fire that a hex draws."""
    route_caution_first: float = 1.4
    route_caution_last: float = 0.6
    """Likewise the auto-fire that is drawn on the way there."""
    assault_caution: float = 0.85
    """What those are multiplied by in an assault."""
    defence_caution: float = 1.3
    """Likewise while it holds a position."""
    mounted_caution: float = 3
    """Likewise while its passengers are aboard."""
    left_after_moving: float = 0.41
    """The share of his volleys that an enemy who has moved is taken to have left."""
    fire_sharing: float = 0.93
    """How far it counts on the enemy's fire being shared with friends."""
    memory: float = 0.53
    """How much it weighs enemies that it no longer sees."""
    suspicion: float = 0.44
    """Likewise whoever may be in the enemy's objectives."""
    outranging: float = 1.9
    """How many more volleys it counts on from a hex where they cannot be answered."""
    cost_of_being_seen: float = 1
    """What it costs to stand in the enemy's sight, in turns of one battery's shelling."""
    silent_guns: float = 0.3
    """What that is multiplied by while the enemy's guns are silent."""
    spotting: float = 0.65
    """Likewise what it gains to see an enemy whom no friend does."""
    shots_now_first: float = 1.6
    shots_now_last: float = 1.6
    """How much it weighs the volleys that a hex offers in this turn."""
    shots_later_first: float = 0.7
    shots_later_last: float = 1.1
    """How many volleys it counts on from there in the next."""
    watching: float = 0.58
    """What covering the place that it holds is worth, beside having an enemy in its sights."""
    early_capture: float = 0.036
    """The share of an objective's points that standing in it is worth early in the game."""
    late_capture: float = 1.7
    """What that rises by at the end."""
    garrison: float = 0.7
    """The share of that which is earned by guarding one that the side holds already."""
    storming: float = 0.9
    """Likewise by getting next to the enemy in one, with points to assault."""

    restraint_first: float = 0.34
    restraint_last: float = 0.28
    """How much it weighs the auto-fire that its volleys would draw, in choosing a hex."""
    holding_fire_first: float = 0.26
    holding_fire_last: float = 0.14
    """Likewise in choosing whether to fire."""
    clearing: float = 1.4
    """How much it prefers targets that stand in an objective."""
    shelling: float = 2.2
    """How much it weighs its guns' fire against moving them."""
    unseen_targets: float = 0.3
    """The chance that an enemy is still where he was last seen, or that there is one in an objective of his."""
    least_kill_chance: float = 0.042
    """The least chance of a kill that is worth ammunition."""
    least_volley: float = 0.0092
    """The least that a volley must destroy while there is time to run short, as a share of the unit's value."""
    threat_priority: float = 0.16
    """How much it prefers targets that are dangerous to it."""
    daring: float = 1
    """How much it weighs the kills of an assault against its losses."""
    least_barrage: float = 0.04
    """The least that a barrage must destroy while there is time to run short, as a share of the guns' value."""
    screening: float = 0.41
    """How much it weighs the fire that smoke would stop."""
    last_dash: int = 4
    """In how many last turns its guns may limber up and make for an objective that lies open."""
    dismounting: int = 3
    """How near to the enemy infantry may ride in armour. In trucks they get out sooner."""


_STRONG = Skill()
_MODERATE = replace(_STRONG, doctrine=replace(_DOCTRINE, plans_weighed=3), fire_sharing=0, spotting=0)
_WEAK = replace(
    _MODERATE,
    doctrine=replace(_DOCTRINE, plans_weighed=1, replans=False),
    caution_first=0,
    caution_last=0,
    memory=0,
    suspicion=0,
    restraint_first=0,
    restraint_last=0,
    holding_fire_first=0,
    holding_fire_last=0,
    threat_priority=0,
    screening=0,
)
SKILLS = {"random": Skill(at_random=True), "weak": _WEAK, "moderate": _MODERATE, "strong": _STRONG}
