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
    forward_distance=3,
    defenders_edge=1.5,
    review_interval=3,
)


@dataclass(frozen=True, slots=True)
class Skill:
    """How a computer player weighs its choices. The weights were chosen by play on generated maps.

    Of a pair, the first is for a side whose enemy has yet to act in the turn, and the second for one that acts last.
    """

    at_random: bool = False
    """Whether it weighs nothing, and gives any legal order."""
    doctrine: Doctrine = _DOCTRINE

    haste: float = 0.2
    """What a turn's march is worth, as a share of the unit's value."""
    assault_haste: float = 0.19
    defence_haste: float = 0.11
    """Likewise in an assault, and on the way to a position."""
    opening_haste: float = 0.1
    """Likewise in the first turns, whatever its task."""
    impatience: float = 0.4
    """By what share those rise for each turn that it has stood idle."""
    deadline_haste: float = 0.7
    """What they rise by when the unit has no time to spare."""
    spare_turns: float = 4
    """The turns to spare below which it starts to hurry."""
    bounds_first: float = 0.02
    bounds_last: float = 0.011
    """What spending a whole turn's points costs with the enemy near, as a share of the unit's value."""
    bounds_unseen: float = 0.09
    """Likewise with none known to be near, while he has yet to act."""
    least_gain: float = 0.025
    """Likewise the gain for which it bothers to move."""
    staying_static: float = 0.01
    staying_in_position: float = 0.04
    """Likewise what it gives up by moving, if it is static, and if it is also hidden or holding a position."""
    position_slack: int = 1
    """How many hexes from its place a unit may take up a position."""
    cover: float = 0.05
    """What ordinary cover is worth with no enemy about, as a share of the unit's value."""
    crowding: float = 0.1
    """What each friend in the same hex costs, as a share of their two values."""

    caution_first: float = 0.45
    caution_last: float = 0.55
    """How much it weighs a turn of the fire that a hex draws."""
    route_caution_first: float = 2.3
    route_caution_last: float = 0.65
    """Likewise the auto-fire that is drawn on the way there."""
    assault_caution: float = 1.1
    defence_caution: float = 1.4
    """What those are multiplied by in an assault, and while it holds a position."""
    mounted_caution: float = 4.5
    """Likewise while its passengers are aboard."""
    last_chance_caution: float = 0.4
    """What stands for all those, when a goal will be lost unless it goes in now."""
    left_after_moving: float = 0.35
    """The share of his volleys that an enemy who has moved is taken to have left."""
    fire_sharing: float = 0.4
    """How far it counts on the enemy's fire being shared with friends."""
    remembers: bool = True
    """Whether it reckons with enemies that it no longer sees."""
    suspicion: float = 0.45
    """How much it weighs whoever may be in the objectives that the enemy has held from the start."""
    cost_of_being_seen: float = 0.45
    """What standing in sight costs a unit that is to hide, in turns of one battery's shelling."""
    shots_now_first: float = 1.35
    shots_now_last: float = 1.8
    """How much it weighs the volleys that a hex offers in this turn."""
    shots_later_first: float = 0.25
    shots_later_last: float = 1
    """How many volleys it counts on from there in the next."""
    early_capture: float = 0.015
    """The share of an objective's points that standing in it is worth early in the game."""
    late_capture: float = 2.8
    """What that rises by at the end."""
    garrison: float = 0.5
    """The share of that which is earned by guarding one that the side holds already."""
    storming: float = 0.88
    """Likewise by getting next to the enemy in one, with points to assault."""

    restraint_first: float = 0.42
    restraint_last: float = 0.42
    """How much it weighs the auto-fire that its volleys would draw, in choosing a hex."""
    holding_fire_first: float = 0.27
    holding_fire_last: float = 0.12
    """Likewise in choosing whether to fire."""
    good_shot: float = 0.04
    """The volley for which it does not look for a better hex, as a share of its value."""
    clearing: float = 0.75
    """How much it prefers targets that stand in an objective."""
    cargo: float = 2.1
    """What the enemy's transport is taken to be worth with its passengers, beside itself alone."""
    shaking: float = 0.04
    """What a kill is worth for the enemy's morale, as a share of the value of the side's usual unit."""
    shelling: float = 1.9
    """How much it weighs its guns' fire against moving them."""
    unseen_targets: float = 0.3
    """The chance that an enemy is still where he was last seen, or that there is one in an objective of his."""
    least_kill_chance: float = 0.07
    """The least chance of a kill that is worth ammunition."""
    least_volley: float = 0.0092
    """The least that a volley must destroy while there is time to run short, as a share of the unit's value."""
    threat_priority: float = 0.08
    """How much it prefers targets that are dangerous to it."""
    daring: float = 0.65
    """How much it weighs the kills of an assault against its losses."""
    least_barrage: float = 0.028
    """The least that a barrage must destroy while there is time to run short, as a share of the guns' value."""
    first_barrage: float = 2
    """What that is multiplied by for guns that might be resupplied if they stayed silent."""
    screening: float = 0.41
    """How much it weighs the fire that smoke would stop."""
    last_dash: int = 5
    """In how many last turns its guns may limber up and make for an objective that lies open."""
    dismounting: int = 5
    """How near to the enemy infantry may ride in armour. In trucks they get out sooner."""


_STRONG = Skill()
_MODERATE = replace(_STRONG, doctrine=replace(_DOCTRINE, plans_weighed=3), fire_sharing=0)
_WEAK = replace(
    _MODERATE,
    doctrine=replace(_DOCTRINE, plans_weighed=1, replans=False),
    # It does not look as far as the enemy's next go,
    caution_first=0,
    caution_last=0,
    restraint_first=0,
    restraint_last=0,
    holding_fire_first=0,
    holding_fire_last=0,
    bounds_first=0,
    bounds_last=0,
    bounds_unseen=0,
    crowding=0,
    cost_of_being_seen=0,
    threat_priority=0,
    screening=0,
    # nor at what is out of its sight,
    remembers=False,
    suspicion=0,
    cargo=1,
    # nor at the turns to come.
    shots_later_first=0,
    shots_later_last=0,
    least_barrage=0,
    deadline_haste=0,
    early_capture=0.04,
    late_capture=0,
    last_dash=0,
)
SKILLS = {"random": Skill(at_random=True), "weak": _WEAK, "moderate": _MODERATE, "strong": _STRONG}
