"""What the fighting would bring a unit in each hex within its reach."""

from functools import lru_cache

import numpy as np

from engine.grid.hexes import Floats
from engine.rules.tactical.ai import duels
from engine.rules.tactical.ai.appraisal import Appraisal
from engine.rules.tactical.ai.exchanges import Exchanges, Viewpoint, viewpoint_of_place
from engine.rules.tactical.ai.reach import Reach
from engine.rules.tactical.ai.ways import WALKING_PACE
from engine.rules.tactical.state.units import TacticalUnit

HERE = 0
"""The place of a unit's own hex in its reach."""
_SHARING_RANGE = 4
"""The distance within which friends are taken to share the enemy's fire."""
_LEAST_SHARE = 0.3
"""However many they are, it expects this share of it."""
_WATCHED_FROM = 10
"""A unit that is to keep out of sight minds the enemies within this many hexes, whatever their weapons."""
_SUSPICION_RANGE = 8
_FADING = 0.7
"""What each further volley is worth beside the last, as the target or the firer is shot away."""
_MOST_ENEMIES = 8
"""It weighs no more than this many of those in sight, the nearest, and as many of those remembered."""
_WITHOUT_MAIN_GUN = 0.2
_USUAL_VOLLEYS = 3.0
"""What an enemy who is out of sight is taken to have left."""
_LEAST_RATE = 0.6
_MOST_RATE = 1.4
"""The bounds on what the enemy's losses count for, beside its own."""


@lru_cache(maxsize=1024)
def _volleys_by_points(speed: int, rate: int) -> Floats:
    """For each number of points up to a unit's speed, what the volleys that they buy are worth, in first volleys."""
    worths = [0.0]
    next_worth = 1.0
    for _ in range(rate):
        worths.append(worths[-1] + next_worth)
        next_worth *= _FADING
    return np.array([worths[-(-points * rate // speed)] for points in range(speed + 1)])


def _that_matter(gaps: dict[TacticalUnit, int], near: int, bound: int) -> list[TacticalUnit]:
    """The nearest of those enemies who are `near`, or into whose range a move of so many hexes could bring a unit."""
    enemies = [enemy for enemy, gap in gaps.items() if gap <= near or gap <= enemy.direct_range + bound]
    return sorted(enemies, key=gaps.__getitem__)[:_MOST_ENEMIES] if len(enemies) > _MOST_ENEMIES else enemies


def _ammunition(unit: TacticalUnit) -> float:
    """The share of its usual fire that a unit has the ammunition for. The first weapon is taken to be most of it."""
    if not unit.weapons:
        return 0
    if unit.ammunition[unit.weapons[0].rack]:
        return 1
    return _WITHOUT_MAIN_GUN if unit.armed() else 0


def _suspected(appraisal: Appraisal, bound: int) -> list[tuple[Viewpoint, bytes]]:
    """The objectives nearby that the enemy has always held, if he could be in or beside them unseen."""
    knowledge = appraisal.knowledge
    field = appraisal.field
    unit = appraisal.unit
    places = []
    for cell in knowledge.strongholds:
        if field.distance(unit.cell, cell) <= _SUSPICION_RANGE + bound:
            unseen = knowledge.unseen((cell, *field.terrain.beside(cell)))
            if unseen:
                table = duels.duel_with_unknown(unit.value, unit.mounted, field.unaided_radius)
                places.append((viewpoint_of_place(field.map_cache, cell, unseen), table))
    return places


def _dug_in(appraisal: Appraisal) -> dict[TacticalUnit, int]:
    """The enemies out of sight who were static when last seen. Any others will have moved by now."""
    knowledge = appraisal.knowledge
    return knowledge.lost_enemies_near(appraisal.unit.cell, appraisal.field.horizon, only_static=True)


def _is_unconcerned(appraisal: Appraisal) -> bool:
    """Whether a unit is on foot and not yet in the fight. One short step would change little for it."""
    unit = appraisal.unit
    is_on_foot = unit.mover.speed <= WALKING_PACE
    return (
        is_on_foot and not unit.under_fire and appraisal.nearest_gap > max(unit.direct_range, duels.CLOSE_QUARTERS) + 1
    )


class Prospects:
    """The fire that each hex draws and offers. Every array has a figure for each hex.

    Reverse slopes, flanks and smoke come into it by themselves, through the lines of sight and the armour.
    """

    on_the_way: Floats
    """The points that it would lose in getting there, once the `worth` is known."""
    danger: Floats | None = None
    """Likewise what a turn there would cost."""
    volley: Floats | None = None
    """Likewise what its best volley from there would destroy."""
    shots_here = 0.0
    """Likewise what staying there to fire is worth."""

    def __init__(self, appraisal: Appraisal, reach: Reach, bound: int) -> None:
        """`bound` is how many hexes the unit is likely to move."""
        unit = appraisal.unit
        skill = appraisal.skill
        self._appraisal = appraisal
        self._reach = reach
        self.has_enemies = False
        if _is_unconcerned(appraisal):
            return
        near = _WATCHED_FROM if appraisal.task.hides else max(unit.direct_range, duels.CLOSE_QUARTERS) + bound
        self._contacts = _that_matter(appraisal.gaps, near, bound) if appraisal.gaps else []
        dug_in = _dug_in(appraisal) if skill.remembers else {}
        self._remembered = _that_matter(dug_in, 0, bound) if dug_in else []
        self._places = _suspected(appraisal, bound) if skill.suspicion else []
        self.has_enemies = bool(self._contacts or self._remembered or self._places)

    def _share_unaccounted_for(self) -> float:
        """How much of an enemy like the unit itself each of his objectives could hold, given all that is known."""
        knowledge = self._appraisal.knowledge
        unknown = knowledge.enemy_value_left - sum([enemy.value for enemy in self._contacts + self._remembered])
        return min(max(unknown, 0) / (len(knowledge.enemy_objectives) + 1) / self._appraisal.unit.value, 1)

    def _caution(self) -> float:
        """What its task, its load and the side's goals multiply every danger by."""
        appraisal = self._appraisal
        skill = appraisal.skill
        unit = appraisal.unit
        caution = appraisal.plan.caution
        if appraisal.task.assaults:
            caution *= skill.assault_caution
        elif appraisal.task.watches:
            caution *= skill.defence_caution
        if unit.mounted:
            caution *= skill.mounted_caution
        return caution

    def worth(self, must_press_on: bool) -> Floats:
        """The shots that each hex offers, less the fire that it and the way to it draw. It needs `has_enemies`."""
        appraisal = self._appraisal
        knowledge = appraisal.knowledge
        skill = appraisal.skill
        unit = appraisal.unit
        acts_last = appraisal.acts_last
        enemies = self._contacts + self._remembered
        suspicion = skill.suspicion * self._share_unaccounted_for() if self._places else 0
        exchanges = Exchanges(knowledge, unit, enemies, self._places, suspicion, self._reach.marks)
        caution = skill.last_chance_caution if must_press_on and not unit.mounted else self._caution()
        replies = self._weigh_replies(exchanges)
        worth = self.on_the_way * (-caution * (skill.route_caution_last if acts_last else skill.route_caution_first))
        is_over = acts_last and knowledge.turn >= knowledge.last_turn
        if self._contacts and (ammunition := _ammunition(unit)):
            rate = min(max(knowledge.kill_rate, _LEAST_RATE), _MOST_RATE) * ammunition
            self.volley = np.maximum.reduce(exchanges.figures(duels.VOLLEY)[: len(self._contacts)])
            # Only those who get there can fire.
            self.volley *= rate - self.on_the_way * (rate / unit.value)
            worth += self._shots_now(self.volley, replies)
            if not is_over and not appraisal.task.hides:
                worth += self.volley * (skill.shots_later_last if acts_last else skill.shots_later_first)
        if not is_over:
            self.danger = self._danger(exchanges)
            standing = self.danger * (caution * (skill.caution_last if acts_last else skill.caution_first))
            if appraisal.task.hides:
                standing += self._shelling(exchanges)
            if unit.hidden:
                standing[HERE] = 0
            worth -= standing
        return worth

    def _weigh_replies(self, exchanges: Exchanges) -> Floats:
        """What one step or volley in each hex would draw. It also works out `on_the_way`.

        Each step draws a volley from each enemy, until he has none left.
        """
        unit = self._appraisal.unit
        left = self._appraisal.volleys_left(self._contacts)
        left += [_USUAL_VOLLEYS] * (len(self._remembered) + len(self._places))
        replies = exchanges.figures(duels.REPLY)
        drawn = self._reach.along_the_way(replies * self._reach.exposure(unit).to_shots)
        volleys = np.array(left)[:, None]
        most = np.maximum.reduce(replies, axis=1, keepdims=True) * volleys
        self.on_the_way = np.minimum(np.add.reduce(np.minimum(drawn, most)), unit.value)
        if min(left) < 1:
            replies *= np.minimum(volleys, 1)
        all_replies: Floats = np.add.reduce(replies)
        return all_replies

    def _shots_now(self, volley: Floats, replies: Floats) -> Floats:
        """What the rest of this turn's fire is worth: from there on arriving, or from here before it goes."""
        appraisal = self._appraisal
        unit = appraisal.unit
        skill = appraisal.skill
        restraint = skill.restraint_last if appraisal.acts_last else skill.restraint_first
        by_points = _volleys_by_points(unit.mover.speed, unit.weapons[0].weapon.rate)
        volleys = by_points.take(unit.points - self._reach.costs, mode="clip")
        moved_share = _moved_share(appraisal)
        from_here = volley.item(HERE) * (moved_share if unit.moved else 1)
        from_here = max(from_here - restraint * replies.item(HERE), 0)
        net = np.maximum(volley * moved_share - restraint * replies, from_here * _FADING)
        net[HERE] = from_here
        self.shots_here = from_here * volleys.item(HERE)
        return net * volleys * (skill.shots_now_last if appraisal.acts_last else skill.shots_now_first)

    def _share_of_fire(self) -> float:
        """How much of the enemy's fire it should draw, with its friends close by."""
        appraisal = self._appraisal
        unit = appraisal.unit
        if not appraisal.skill.fire_sharing:
            return 1
        near = appraisal.knowledge.friends_near(unit.cell, _SHARING_RANGE)
        others = sum([friend.value for friend in near if friend is not unit and not friend.hidden])
        return max(unit.value / (unit.value + appraisal.skill.fire_sharing * others), _LEAST_SHARE)

    def _danger(self, exchanges: Exchanges) -> Floats:
        unit = self._appraisal.unit
        losses = np.add.reduce(exchanges.figures(duels.TURNS_LOSS)) * self._share_of_fire()
        danger: Floats = np.minimum(losses, unit.value) * self._reach.exposure(unit).to_shots
        return danger

    def _shelling(self, exchanges: Exchanges) -> Floats:
        """What being seen, and so reported to the enemy's guns, costs."""
        unit = self._appraisal.unit
        shelled = duels.shelling_loss(unit.fighting) * self._appraisal.skill.cost_of_being_seen
        cost: Floats = np.maximum.reduce(exchanges.figures(duels.SEEN)) * self._reach.exposure(unit).to_shells
        return cost * shelled


def _moved_share(appraisal: Appraisal) -> float:
    """The share of a unit's hits that it keeps once it has moved."""
    if "stabilised" in appraisal.unit.traits:
        return 1
    return 1 - appraisal.field.settings.direct_fire.firer_moved / 100
