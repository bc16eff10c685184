"""The handful of schemes that are worth weighing, the likeliest first."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import get_args

from engine.play.commander.appreciation import Appreciation
from engine.play.commander.groups import Group
from engine.play.commander.plan import DefenceManner, Scheme

_MOST_TARGETS = 4
_MOST_FLANKED = 2
_MOST_PAIRED = 3
"""Of the most promising targets, so many are attacked alone, from a flank, and in pairs."""
_WELL_BEHIND = 4
"""The hexes by which one target must be farther off than another, to lie behind it."""
_MINOR = 0.2
"""A place with less than this share of a target's importance is passed by on the way there."""


def _foremost(appreciation: Appreciation, targets: Sequence[int], fighters: Sequence[Group]) -> list[int]:
    """Those of some targets that do not lie well behind another. Against a front, those in the way must fall first."""
    stakes = appreciation.stakes
    distance = appreciation.ground.distance
    depths = {cell: min(distance(group.cell, cell) for group in fighters) for cell in targets}

    def shields(other: int, target: int) -> bool:
        matters = stakes.points[other].holder == "enemy" and stakes.importance(other) >= _MINOR * stakes.importance(
            target
        )
        return matters and depths[other] + _WELL_BEHIND <= depths[target] and distance(other, target) < depths[target]

    return [target for target in targets if not any(shields(other, target) for other in targets)]


def _targets(appreciation: Appreciation, fighters: Sequence[Group]) -> list[int]:
    """The key points that could be taken in time, the most promising first."""
    stakes = appreciation.stakes
    promise = {}
    for cell in stakes.wanted:
        turns = [group.turns_to(appreciation.picture, cell) for group in fighters]
        if turns and min(turns) <= appreciation.latest_arrival(cell):
            promise[cell] = stakes.importance(cell) / (2 + min(turns))
    targets = sorted(promise, key=promise.__getitem__, reverse=True)
    return _foremost(appreciation, targets, fighters) if appreciation.doctrine.holds_a_front else targets


def _may_be_flanked(appreciation: Appreciation, target: int, fighters: Sequence[Group]) -> bool:
    """Whether the enemy is in a place, the rules reward going round him, and there is time to."""
    doctrine = appreciation.doctrine
    if appreciation.stakes.points[target].holder != "enemy" or doctrine.flank_bonus <= 1:
        return False
    soonest = min(group.turns_to(appreciation.picture, target) for group in fighters)
    return soonest + doctrine.fight_turns + doctrine.spare_turns < appreciation.stakes.turns_left(target)


def _attacks(appreciation: Appreciation, fighters: Sequence[Group]) -> Iterator[Scheme]:
    targets = _targets(appreciation, fighters)
    if len(targets) > 1:
        yield Scheme("broad", tuple(targets[: max(len(fighters) // 2, 2)]))
    for target in targets[:_MOST_TARGETS]:
        yield Scheme("direct", (target,))
    for pair in combinations(targets[:_MOST_PAIRED], 2):
        yield Scheme("two_prongs", pair)
    for target in targets[:_MOST_FLANKED]:
        if _may_be_flanked(appreciation, target, fighters):
            yield Scheme("left_flank", (target,))
            yield Scheme("right_flank", (target,))
    if targets and appreciation.picture.knowledge.reinforcements_due():
        yield Scheme("wait", (targets[0],))


def candidates(appreciation: Appreciation, groups: Sequence[Group]) -> list[Scheme]:
    """Attacks come first unless the side is winning. There is always at least one scheme."""
    stakes = appreciation.stakes
    fighters = [group for group in groups if group.role == "line" and group.duty.job in (None, "march")]
    attacks = list(_attacks(appreciation, fighters))
    if any(group.duty.job == "exit" for group in groups):
        # With no target, these are ways of getting past the enemy.
        attacks += Scheme("direct"), Scheme("left_flank"), Scheme("right_flank")
    defences = [Scheme(manner) for manner in get_args(DefenceManner)]
    if not stakes.held:
        return attacks or defences[:1]
    if stakes.is_winning:
        return [defences[0], *attacks[:2], *defences[1:], *attacks[2:]]
    if attacks and any(group.duty.attacks for group in fighters):
        return attacks
    return [*attacks[:3], defences[0], *attacks[3:], *defences[1:]]
