"""The smaller behaviours, and the list of all. Each proposes orders, with a reason and a score."""

from engine.play.orders import IllegalOrder
from engine.rules.tactical.ai.advancing import advance
from engine.rules.tactical.ai.appraisal import AT_ONCE, MOUNTING_MARGIN, Appraisal, Behaviour, Proposal
from engine.rules.tactical.ai.firing import screen, shell, shoot
from engine.rules.tactical.mechanics.gunnery import volley
from engine.rules.tactical.schema.orders import Discipline, Face, Leave, Mount, Move

_LEAST_RIDE = 3
"""The fewest hexes for which it is worth mounting."""
_LAST_RESORT = 1e-6
"""The score of an order that is better only than doing nothing."""
_REAR_DIRECTIONS = (2, 3, 4)
"""Counted clockwise from a unit's facing."""


def _assault_score(appraisal: Appraisal, cell: int) -> float:
    """What the first round of an assault should win less what it should lose, and the chance of any objective."""
    unit = appraisal.unit
    field = appraisal.field
    rules = field.settings.assault
    defenders = [enemy for enemy in appraisal.knowledge.stack(cell) if not enemy.flying]
    if not defenders:
        return appraisal.capture_worth(cell)
    defenders_value = sum(enemy.value for enemy in defenders)
    won = max(volley(field, unit, enemy, 1, assault=True).expected_loss(enemy) for enemy in defenders)
    return_fire = sum(volley(field, enemy, unit, 1, assault=True).expected_loss(unit) for enemy in defenders)
    lost = min(return_fire, unit.value)
    # The enemy's morale is not known, so he is taken to be as likely to break.
    break_chance = max(0, 1 - (appraisal.knowledge.morale(unit) + rules.morale_bonus) / rules.morale_die)
    won += break_chance * defenders_value
    share_won = won / defenders_value
    victory_chance = share_won / (share_won + lost / unit.value + break_chance + 1e-9)
    balance = won * appraisal.skill.daring - lost - break_chance * unit.value
    return balance + victory_chance * appraisal.capture_worth(cell)


def assault(appraisal: Appraisal) -> list[Proposal]:
    """Go in when the first round should favour the attacker, or at poorer odds for an objective."""
    unit = appraisal.unit
    if not appraisal.task.mobile or not unit.armed():
        return []
    proposals: list[Proposal] = []
    for cell in dict.fromkeys(enemy.cell for enemy, gap in appraisal.gaps.items() if gap == 1):
        at = appraisal.field.grid.hex(cell)
        try:
            appraisal.planner.move(unit, at)
        except IllegalOrder:
            continue
        reason = "It storms the objective." if appraisal.capture_worth(cell) else "The odds favour an assault."
        order = Move(unit=unit.id, to=at, abandon=bool(unit.damage), reason=reason)
        proposals.append((_assault_score(appraisal, cell), order))
    return proposals


def _should_ride(appraisal: Appraisal) -> bool:
    unit = appraisal.unit
    task = appraisal.task
    distance = appraisal.field.distance
    to_go = distance(unit.cell, task.goal) - task.slack if task.mobile else 0
    gap = appraisal.nearest_gap
    if appraisal.skill.caution:
        for cell in appraisal.knowledge.strongholds:
            gap = min(gap, distance(unit.cell, cell))
    if unit.mounted:
        return to_go > 0 and gap > appraisal.fighting_range and not unit.is_stuck
    return to_go >= _LEAST_RIDE and gap > appraisal.fighting_range + MOUNTING_MARGIN and not unit.stranded


def ride(appraisal: Appraisal) -> list[Proposal]:
    """Dismount on arrival or when the enemy is near, or likely to be; mount for a long, safe march."""
    unit = appraisal.unit
    if not unit.fresh or unit.remounted or appraisal.knowledge.turn < appraisal.task.waits_until:
        return []
    mounted = _should_ride(appraisal)
    if mounted == unit.mounted:
        return []
    try:
        appraisal.planner.mount(unit, mounted)
    except IllegalOrder:
        return []
    reason = "It has far to go, and no enemy is near." if mounted else "It is time to fight on foot."
    return [(AT_ONCE, Mount(unit=unit.id, mounted=mounted, reason=reason))]


def stand_ready(appraisal: Appraisal) -> list[Proposal]:
    """When there is nothing better to do, face the nearest enemy. A unit on hold fire lifts it once it has fired."""
    unit = appraisal.unit
    field = appraisal.field
    proposals: list[Proposal] = []
    if appraisal.skill.caution and appraisal.nearest_gap <= field.horizon:
        nearest = min(appraisal.gaps, key=appraisal.gaps.__getitem__)
        direction = field.bearing(unit.cell, nearest.cell)
        if (direction - unit.facing) % 6 in _REAR_DIRECTIONS and unit.can_turn:
            turning = Face(unit=unit.id, direction=direction, reason="It turns its front to the enemy.")
            proposals.append((_LAST_RESORT, turning))
    if unit.hold_fire and unit.volleys:
        proposals.append((AT_ONCE, Discipline(unit=unit.id, hold_fire=False, reason="Its ambush is sprung.")))
    return proposals


def exit_map(appraisal: Appraisal) -> list[Proposal]:
    """Leave by an exit. While the enemy is in sight, the last unit stays to keep the objectives."""
    knowledge = appraisal.knowledge
    must_stay = len(knowledge.friends) == 1 and knowledge.turn < knowledge.last_turn and bool(knowledge.enemies)
    if must_stay or not appraisal.task.mobile:
        return []
    try:
        appraisal.planner.leave(appraisal.unit, by_exit=True)
    except IllegalOrder:
        return []
    return [(AT_ONCE, Leave(unit=appraisal.unit.id, by_exit=True, reason="It scores for leaving by the exit."))]


def leave_for_goal(appraisal: Appraisal) -> list[Proposal]:
    """Leave by the way out that a goal opens, as soon as that is allowed."""
    unit = appraisal.unit
    if appraisal.knowledge.goal_exit_refusal(unit) or unit.moved or unit.is_stuck:
        return []
    return [(AT_ONCE, Leave(unit=unit.id, by_exit=True, reason="A goal takes it off the map."))]


def behaviours(appraisal: Appraisal) -> list[Behaviour]:
    """The behaviours that could have anything to propose for a unit, in the order in which they are weighed."""
    unit = appraisal.unit
    gap = appraisal.nearest_gap
    found: list[Behaviour] = [leave_for_goal] if appraisal.task.leaves else []
    if not unit.points:
        return [*found, stand_ready]
    if appraisal.knowledge.exits:
        found.append(exit_map)
    if unit.carrier:
        found.append(ride)
    if (gap <= unit.direct_range or gap <= unit.indirect_range) and not appraisal.task.hurries:
        found.append(shoot)
        if "smoke_shells" in unit.traits:
            found.append(screen)
        found.append(shell)
    if gap == 1:
        found.append(assault)
    found += advance, stand_ready
    return found
