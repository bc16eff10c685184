"""Behaviours that shoot: direct fire, shelling and smoke."""

from typing import NamedTuple

from engine.grid.hexes import DIRECTIONS
from engine.play.orders import IllegalOrder
from engine.rules.tactical.ai.appraisal import Appraisal, Proposal
from engine.rules.tactical.ai.exchanges import losses_by_range
from engine.rules.tactical.mechanics.gunnery import Volley, may_fire
from engine.rules.tactical.mechanics.missions import Mission, Screen, barrage_chance
from engine.rules.tactical.schema.orders import Fire
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.units import TacticalUnit

_AMBUSH = 0.4
"""The chance of a kill for which a hidden unit gives itself away."""
_GREATEST_THREAT = 3
"""The most that an enemy's fire counts for in choosing him as a target, as a multiple of his value."""
_IN_THE_GOAL = 1.5
"""How much more a direct shot is worth if its target stands in the unit's goal."""
_NEAR_THE_GOAL = 3
_NEAR_THE_GOAL_WEIGHT = 2
"""How much more shelling is worth within that many hexes of the goal."""
_FRIENDLY_FIRE = -2
"""What a friend's losses count for, beside an enemy's."""
_TENTHS_A_TURN = 2
"""About how much ammunition guns use in a turn."""
_SHORTLIST = 2
"""For how many of the best hexes to shell the scatter is weighed too."""
_OUTGUNNED = 2
"""A friend is outgunned if he would lose more than this many times what he would destroy."""


class _Shot(NamedTuple):
    """A volley that could be fired."""

    score: float
    enemy: TacticalUnit
    volley: Volley


class _Threat(NamedTuple):
    """An enemy who outguns a friend, and by how many points a turn."""

    danger: float
    enemy: TacticalUnit
    friend: TacticalUnit


def _volley_score(appraisal: Appraisal, enemy: TacticalUnit, volley: Volley) -> float:
    """A volley's worth as if the rest of the turn were spent the same way, to compare fairly with a whole move."""
    unit = appraisal.unit
    skill = appraisal.skill
    volleys_left = max(1, volley.rate * unit.points / unit.mover.speed)
    score = min(volley.expected_loss(enemy) * volleys_left, enemy.value)
    if skill.threat_priority:
        threat = losses_by_range(appraisal.field, enemy, unit, front=True).item(volley.distance) / enemy.value
        score *= 1 + skill.threat_priority * min(threat, _GREATEST_THREAT)
    if enemy.cell == appraisal.task.goal:
        score *= _IN_THE_GOAL
    return score


def _least_chance(appraisal: Appraisal) -> float:
    """The chance of a kill that a volley must better. In the last turn there is nothing to save ammunition for."""
    if appraisal.unit.hidden and appraisal.skill.caution and not appraisal.task.mobile:
        return _AMBUSH
    knowledge = appraisal.knowledge
    return appraisal.skill.least_kill_chance if knowledge.turn < knowledge.last_turn else 0


def shoot(appraisal: Appraisal) -> list[Proposal]:
    """Fire directly at the most rewarding enemy or, for a player with no caution, at the nearest."""
    unit = appraisal.unit
    least_chance = _least_chance(appraisal)
    options = []
    for enemy, gap in appraisal.gaps.items():
        if gap <= unit.direct_range:
            volley = appraisal.knowledge.volley(unit, enemy)
            if volley and volley.chance > least_chance:
                options.append(_Shot(_volley_score(appraisal, enemy, volley), enemy, volley))
    if not options:
        return []
    if appraisal.skill.caution:
        score, enemy, volley = max(options, key=lambda shot: shot.score)
    else:
        score, enemy, volley = min(options, key=lambda shot: shot.volley.distance)
    flank = " on the flank" if enemy.unit_type.armour and not volley.front else ""
    reason = f"It has a {volley.chance:.0%} chance of a kill{flank}."
    return [(score, Fire(unit=unit.id, at=appraisal.field.grid.hex(enemy.cell), target=enemy.id, reason=reason))]


def _barrage_worth(appraisal: Appraisal, mission: Mission, cell: int) -> float:
    """The points that a mission would destroy if it landed in a hex. Friends count against it."""
    field = appraisal.field
    unit = appraisal.unit
    exposure = field.hex_effects(cell).exposure
    total = 0.0
    for victim in appraisal.knowledge.stack(cell):
        key = _barrage_worth, unit.fighting, mission.racks, mission.shells, mission.effect, victim.fighting, exposure
        loss = field.map_cache.memo.get(key)
        if loss is None:
            loss = sum(
                barrage_chance(field, mission, unit_type, cell) * unit_type.value * count
                for unit_type, count in victim.fighting
            )
            field.map_cache.remember(key, loss)
        total += _FRIENDLY_FIRE * loss if victim.side == unit.side else loss
    return total


def _least_barrage(appraisal: Appraisal) -> float:
    """What a barrage must destroy. Guns that have enough ammunition for the rest of the game fire at anything."""
    unit = appraisal.unit
    turns_left = appraisal.knowledge.last_turn - appraisal.knowledge.turn
    has_plenty = unit.ammunition[unit.weapons[0].rack] > _TENTHS_A_TURN * turns_left
    return 0 if has_plenty else appraisal.skill.least_barrage * unit.value


def shell(appraisal: Appraisal) -> list[Proposal]:
    """Shell an enemy hex. Targets near the formation's goal are preferred, and those away from friends."""
    knowledge = appraisal.knowledge
    unit = appraisal.unit
    field = appraisal.field
    if appraisal.nearest_gap > unit.indirect_range:
        return []
    least = _least_barrage(appraisal)
    targets = []
    for cell in {enemy.cell for enemy, gap in appraisal.gaps.items() if gap <= unit.indirect_range}:
        mission = knowledge.mission(unit, cell)
        if mission is None or not may_fire(field, unit, mission.rate):
            continue
        worth = _barrage_worth(appraisal, mission, cell)
        if worth > least:
            weight = appraisal.skill.shelling * mission.rate
            if field.distance(cell, appraisal.task.goal) <= _NEAR_THE_GOAL:
                weight *= _NEAR_THE_GOAL_WEIGHT
            # The score is negated, so that the best sort first and ties go to the lowest cell.
            targets.append((-worth * (1 - mission.scatter) * weight, cell, mission, weight))
    proposals: list[Proposal] = []
    for negated_score, cell, mission, weight in sorted(targets)[:_SHORTLIST]:
        occupied = [beside for beside in field.terrain.beside(cell) if knowledge.stack(beside)]
        astray = sum([_barrage_worth(appraisal, mission, beside) for beside in occupied])
        score = astray * mission.scatter / len(DIRECTIONS) * weight - negated_score
        proposals.append(
            (score, Fire(unit=unit.id, at=field.grid.hex(cell), reason="It shells the most rewarding target."))
        )
    return proposals


def _outgunning(field: Battlefield, friend: TacticalUnit, enemy: TacticalUnit, gap: int) -> float:
    """What a friend stands to lose to an enemy whom it cannot answer, if they see each other."""
    loss = losses_by_range(field, enemy, friend, field.in_front(friend, enemy.cell)).item(gap)
    if not loss:
        return 0
    answer = losses_by_range(field, friend, enemy, field.in_front(enemy, friend.cell)).item(gap)
    return loss - _OUTGUNNED * answer


def _worst_threat(appraisal: Appraisal) -> _Threat | None:
    """Of the enemies whom smoke could blind, the one who most outguns a friend under fire.

    Guns look after any friend, and other units only after themselves.
    """
    unit = appraisal.unit
    field = appraisal.field
    if not unit.indirect_range and not unit.under_fire:
        return None
    smoke_range = max(unit.direct_range, unit.indirect_range)
    enemies = [
        enemy
        for enemy, gap in appraisal.gaps.items()
        if gap <= smoke_range and enemy.direct_range > 1 and "thermal" not in enemy.traits
    ]
    if not enemies:
        return None
    under_fire = [unit]
    if unit.indirect_range:
        furthest = max([appraisal.gaps[enemy] + enemy.direct_range for enemy in enemies])
        under_fire = appraisal.knowledge.friends_under_fire(unit.cell, furthest)
    friends = [friend for friend in under_fire if not friend.hidden]
    if not friends:
        return None
    worst = None
    worst_danger = 0.0
    for enemy, friend, gap in field.map_cache.ruler.in_direct_range(enemies, friends):
        line = enemy.cell, friend.cell, enemy.flying, friend.flying
        if gap <= 1 or not field.lines.clear_range(*line):
            continue
        danger = _outgunning(field, friend, enemy, gap)
        if danger > worst_danger and not field.lines.is_smoked(*line, field.smoke.around(enemy.cell, gap)):
            worst_danger = danger
            worst = _Threat(danger, enemy, friend)
    return worst


def screen(appraisal: Appraisal) -> list[Proposal]:
    """Blind an enemy who outguns a friend under fire, with smoke just in front of him."""
    unit = appraisal.unit
    field = appraisal.field
    if not appraisal.skill.screening or unit.volleys:
        return []
    threat = _worst_threat(appraisal)
    if threat is None:
        return []
    cell = field.terrain.neighbour(threat.enemy.cell, field.bearing(threat.enemy.cell, threat.friend.cell))
    if cell in field.smoke.cells:
        return []
    at = field.grid.hex(cell)
    try:
        plan = appraisal.planner.fire(unit, at, smoke=True)
    except IllegalOrder:
        return []
    assert isinstance(plan, Screen)
    order = Fire(unit=unit.id, at=at, smoke=True, reason="It blinds an enemy who outguns a friend.")
    return [(threat.danger * plan.chance * appraisal.skill.screening, order)]
