"""What the fighting would bring a unit in each hex within its reach."""

from functools import lru_cache

import numpy as np

from engine.grid.hexes import Floats
from engine.rules.tactical.ai import duels
from engine.rules.tactical.ai.appraisal import Appraisal
from engine.rules.tactical.ai.exchanges import Exchanges, Viewpoint, viewpoint_of_place
from engine.rules.tactical.ai.reach import Reach
from engine.rules.tactical.ai.ways import approach
from engine.rules.tactical.state.units import TacticalUnit

HERE = 0
"""The place of a unit's own hex in its reach."""
_SHARING_RANGE = 7
"""The distance within which friends are taken to share the enemy's fire."""
_CLOSE = 10
_LONGEST_BOUND = 8
"""Few moves go further than this many hexes."""
_SUSPICION_RANGE = 8
_FADING = 0.7
"""What each further volley is worth beside the last, as the target or the firer is shot away."""
_HIDING = 2
"""How much more a unit that is mounted, or is to keep out of sight, minds being seen."""
_MOST_ENEMIES = 8
"""It weighs no more than this many of those in sight, the nearest, and as many of those remembered."""
_WITHOUT_MAIN_GUN = 0.2
_LULL = 2
"""After this many turns without shelling, the enemy's guns are taken to be silent."""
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


def _that_matter(gaps: dict[TacticalUnit, int], own_range: int, radius: int) -> list[TacticalUnit]:
    """The nearest of those enemies who are close, or with whom a move could bring the unit to exchange fire."""
    closing = min(radius, _LONGEST_BOUND)
    near = max(own_range + closing, _CLOSE)
    enemies = [enemy for enemy, gap in gaps.items() if gap <= near or gap <= enemy.direct_range + closing]
    return sorted(enemies, key=gaps.__getitem__)[:_MOST_ENEMIES] if len(enemies) > _MOST_ENEMIES else enemies


def _ammunition(unit: TacticalUnit) -> float:
    """The share of its usual fire that a unit has the ammunition for. The first weapon is taken to be most of it."""
    if not unit.weapons:
        return 0
    if unit.ammunition[unit.weapons[0].rack]:
        return 1
    return _WITHOUT_MAIN_GUN if unit.armed() else 0


def _suspected(appraisal: Appraisal, radius: int) -> list[tuple[Viewpoint, bytes]]:
    """The enemy's objectives nearby, for a unit that can move so far, if he could be in or beside them unseen."""
    knowledge = appraisal.knowledge
    field = appraisal.field
    unit = appraisal.unit
    places = []
    for cell in knowledge.enemy_objectives:
        if field.distance(unit.cell, cell) <= _SUSPICION_RANGE + min(radius, _LONGEST_BOUND):
            unseen = knowledge.unseen((cell, *field.terrain.beside(cell)))
            if unseen:
                table = duels.duel_with_unknown(unit.value, unit.mounted, field.unaided_radius)
                places.append((viewpoint_of_place(field.map_cache, cell, unseen), table))
    return places


def _watched(appraisal: Appraisal) -> list[tuple[Viewpoint, bytes]]:
    """The unit's goal with the enemy's way to it, if it is to cover them."""
    field = appraisal.field
    unit = appraisal.unit
    task = appraisal.task
    if not task.watches or unit.mounted or field.distance(unit.cell, task.goal) > field.horizon:
        return []
    viewpoint = viewpoint_of_place(field.map_cache, task.goal, approach(field.map_cache, task.threat, task.goal))
    return [(viewpoint, duels.watching(unit.fighting, field.halted_radius(unit)))]


class Prospects:
    """The fire that each hex draws and offers. Every array has a figure for each hex.

    Reverse slopes, flanks and smoke come into it by themselves, through the lines of sight and the armour.
    """

    def __init__(self, appraisal: Appraisal, reach: Reach) -> None:
        knowledge = appraisal.knowledge
        unit = appraisal.unit
        skill = appraisal.skill
        self._appraisal = appraisal
        self._reach = reach
        self._exposure = reach.exposure(unit)
        self._ammunition = _ammunition(unit)
        self._contacts = _that_matter(appraisal.gaps, unit.direct_range, reach.radius)
        lost = knowledge.lost_enemies_near(unit.cell, appraisal.field.horizon) if skill.memory else {}
        remembered = _that_matter(lost, 0, reach.radius) if lost else []
        self._enemies = self._contacts + remembered
        suspected = _suspected(appraisal, reach.radius) if skill.suspicion else []
        self._places = suspected + _watched(appraisal)
        self._weights = [1.0] * len(self._contacts) + [1.0 if enemy.static else skill.memory for enemy in remembered]
        if suspected:
            self._weights += [skill.suspicion * self._share_unaccounted_for()] * len(suspected)
        self.has_enemies = bool(self._weights)
        self._weights += [skill.watching] * (len(self._places) - len(suspected))
        self.is_quiet = not self._weights
        self.danger: Floats | None = None
        """The points that a turn there would cost, once the `worth` is known."""
        self.volley: Floats | None = None
        """Likewise what its best volley from there would destroy."""
        self.on_the_way: Floats | None = None
        """Likewise what it would lose in getting there."""
        self.shots_here = 0.0
        """Likewise what staying there to fire is worth."""

    def _share_unaccounted_for(self) -> float:
        """How much of an enemy like the unit itself each of his objectives could hold, given all that is known."""
        knowledge = self._appraisal.knowledge
        unknown = knowledge.enemy_value_left - sum([enemy.value for enemy in self._enemies])
        return min(max(unknown, 0) / (len(knowledge.enemy_objectives) + 1) / self._appraisal.unit.value, 1)

    def _friends(self) -> list[TacticalUnit]:
        appraisal = self._appraisal
        if not self._contacts or not appraisal.skill.fire_sharing:
            return []
        near = appraisal.knowledge.friends_near(appraisal.unit.cell, _SHARING_RANGE)
        return [friend for friend in near if friend is not appraisal.unit and not friend.hidden]

    def _caution(self) -> float:
        """What its task, its load and the side's goals multiply every danger by."""
        appraisal = self._appraisal
        caution = appraisal.plan.caution
        if appraisal.task.assaults:
            caution *= appraisal.skill.assault_caution
        elif appraisal.task.watches:
            caution *= appraisal.skill.defence_caution
        if appraisal.unit.mounted:
            caution *= appraisal.skill.mounted_caution
        return caution

    def worth(self) -> Floats:
        """The shots that each hex offers, less the fire that it and the way to it draw."""
        appraisal = self._appraisal
        knowledge = appraisal.knowledge
        skill = appraisal.skill
        count = len(self._reach.cells)
        marks = self._reach.marks
        if friends := self._friends():
            friends_marks = appraisal.field.map_cache.ruler.marks
            marks = np.concatenate((marks, [friends_marks[friend.cell] for friend in friends]))
        exchanges = Exchanges(knowledge, appraisal.unit, self._enemies, self._places, marks)
        weights = np.array(self._weights)[:, None]
        volleys = exchanges.figures(duels.VOLLEY)[:, :count]
        is_over = appraisal.acts_last and knowledge.turn >= knowledge.last_turn
        later = skill.shots_later_last if appraisal.acts_last else skill.shots_later_first
        if is_over or appraisal.task.hides:
            later = 0
        rate = min(max(knowledge.kill_rate, _LEAST_RATE), _MOST_RATE) * self._ammunition
        lasting = volleys + exchanges.figures(duels.FREE_VOLLEY)[:, :count] * skill.outranging
        worth: Floats = np.maximum.reduce(lasting * weights) * (later * rate)
        if not self.has_enemies:
            return worth

        caution = self._caution()
        replies = exchanges.figures(duels.REPLY)[:, :count] * weights
        left = np.array(
            appraisal.volleys_left(self._contacts) + [_USUAL_VOLLEYS] * (len(weights) - len(self._contacts))
        )
        route_caution = skill.route_caution_last if appraisal.acts_last else skill.route_caution_first
        self.on_the_way = self._fire_on_the_way(replies, left)
        worth -= self.on_the_way * (route_caution * caution)
        if self._contacts and self._ammunition:
            self.volley = np.maximum.reduce(volleys[: len(self._contacts)]) * rate
            worth += self._shots_now(self.volley, np.add.reduce(replies * np.minimum(left, 1)[:, None]))
        if not is_over:
            self.danger = self._danger(exchanges.figures(duels.TURNS_LOSS), weights)
            standing = self.danger * ((skill.caution_last if appraisal.acts_last else skill.caution_first) * caution)
            standing += self._observation(exchanges.figures(duels.SEEN), weights)
            if appraisal.unit.hidden:
                standing[HERE] = 0
            worth -= standing
        return worth

    def _fire_on_the_way(self, replies: Floats, volleys_left: Floats) -> Floats:
        """What the way to each hex would cost. Each step draws a volley from each enemy, until he has none left."""
        drawn = self._reach.along_the_way(replies * self._exposure.to_shots)
        most = np.maximum.reduce(replies, axis=1) * volleys_left
        lost: Floats = np.minimum(np.add.reduce(np.minimum(drawn, most[:, None])), self._appraisal.unit.value)
        return lost

    def _shots_now(self, volley: Floats, replies: Floats) -> Floats:
        """What the rest of this turn's fire is worth: from there on arriving, or from here before it goes."""
        appraisal = self._appraisal
        unit = appraisal.unit
        skill = appraisal.skill
        restraint = skill.restraint_last if appraisal.acts_last else skill.restraint_first
        by_points = _volleys_by_points(unit.mover.speed, unit.weapons[0].weapon.rate)
        volleys = by_points.take(unit.points - self._reach.costs, mode="clip")
        from_here = volley.item(HERE) * (_moved_share(appraisal) if unit.moved else 1)
        from_here = max(from_here - restraint * replies.item(HERE), 0)
        net = np.maximum(volley * _moved_share(appraisal) - restraint * replies, from_here * _FADING)
        net[HERE] = from_here
        self.shots_here = from_here * volleys.item(HERE)
        return net * volleys * (skill.shots_now_last if appraisal.acts_last else skill.shots_now_first)

    def _danger(self, losses: Floats, weights: Floats) -> Floats:
        count = len(self._reach.cells)
        own = losses[:, :count] * weights
        if losses.shape[1] > count:
            friends = np.add.reduce(losses[:, count:], axis=1, keepdims=True)
            # Each enemy divides his fire by what it would destroy. The last term avoids dividing 0 by 0.
            own *= own / (own + (self._appraisal.skill.fire_sharing * friends * weights + 1e-9))
        capped: Floats = np.minimum(np.add.reduce(own), self._appraisal.unit.value)
        return capped * self._exposure.to_shots

    def _observation(self, seen: Floats, weights: Floats) -> Floats:
        """What being seen by the enemy's guns costs, less what seeing him for its own gains."""
        appraisal = self._appraisal
        unit = appraisal.unit
        skill = appraisal.skill
        count = len(self._reach.cells)
        in_view = seen[:, :count] * weights
        shelled = duels.shelling_loss(unit.fighting) * skill.cost_of_being_seen
        if appraisal.task.hides or unit.mounted:
            shelled *= _HIDING
        if appraisal.knowledge.turns_unshelled > _LULL:
            shelled *= skill.silent_guns
        cost: Floats = np.maximum.reduce(in_view) * self._exposure.to_shells * shelled
        if skill.spotting and self._enemies and not unit.mounted and appraisal.knowledge.could_spot(unit):
            known = len(self._enemies)
            worths = np.array([duels.shelling_loss(enemy.fighting) for enemy in self._enemies])
            if seen.shape[1] > count:
                worths *= 1 - np.maximum.reduce(seen[:known, count:], axis=1)
            cost -= np.maximum.reduce(in_view[:known] * worths[:, None]) * skill.spotting
        return cost


def _moved_share(appraisal: Appraisal) -> float:
    """The share of a unit's hits that it keeps once it has moved."""
    if "stabilised" in appraisal.unit.traits:
        return 1
    return 1 - appraisal.field.settings.direct_fire.firer_moved / 100
