"""Choosing a target for direct fire."""

from engine.rules.tactical.ai.appraisal import Appraisal, Proposal
from engine.rules.tactical.ai.duels import firepower
from engine.rules.tactical.mechanics.gunnery import Volley
from engine.rules.tactical.schema.orders import Fire
from engine.rules.tactical.state.units import TacticalUnit

_AMBUSH = 0.4
"""The chance of a kill for which a hidden unit gives itself away."""
_GREATEST_THREAT = 3
"""The most that an enemy's fire counts for in choosing him as a target, as a multiple of his value."""


def with_passengers(appraisal: Appraisal, enemy: TacticalUnit) -> float:
    """What a contact's losses are multiplied by, since transport with nobody on foot beside it is likely to be full."""
    return appraisal.skill.cargo if "transport" in enemy.unit_type.traits and not enemy.carrier else 1


def _priority(appraisal: Appraisal, enemy: TacticalUnit, volley: Volley) -> float:
    """What a volley should destroy, with more for a dangerous target, or one that is in the way."""
    score = volley.expected_loss(enemy) * with_passengers(appraisal, enemy)
    # Any kill may shake his formation, and cost it a turn.
    score += appraisal.skill.shaking * volley.chance * appraisal.knowledge.usual_value
    if appraisal.skill.threat_priority:
        threat = firepower(appraisal.field, enemy, appraisal.unit, front=True).turn.item(volley.distance) / enemy.value
        score *= 1 + appraisal.skill.threat_priority * min(threat, _GREATEST_THREAT)
    # Destroying the enemy in an objective opens the way into it.
    return score * (1 + appraisal.skill.clearing * appraisal.capture_worth(enemy.cell) / enemy.value)


def _least_chance(appraisal: Appraisal) -> float:
    """The chance of a kill that a volley must better. In the last turn there is nothing to save ammunition for."""
    if appraisal.knowledge.turn >= appraisal.knowledge.last_turn:
        return 0
    return _AMBUSH if appraisal.unit.hidden else appraisal.skill.least_kill_chance


def _reply(appraisal: Appraisal) -> float:
    """What the auto-fire that one volley draws would destroy."""
    field = appraisal.field
    unit = appraisal.unit
    in_range = [enemy for enemy in appraisal.in_view if appraisal.gaps[enemy] <= enemy.direct_range]
    reply = 0.0
    for enemy, left in zip(in_range, appraisal.volleys_left(in_range), strict=True):
        if "facing_critical" not in enemy.traits or field.in_front(enemy, unit.cell):
            reply += firepower(field, enemy, unit, front=True).points.item(appraisal.gaps[enemy]) * min(left, 1)
    return reply


def shoot(appraisal: Appraisal) -> Proposal | None:
    """A volley at the most rewarding enemy, unless it is not worth the reply that it would draw.

    A unit that keeps its points loses little, since it answers the enemy's next step or volley with all its friends.
    """
    unit = appraisal.unit
    skill = appraisal.skill
    least_chance = _least_chance(appraisal)
    shots = []
    for enemy in appraisal.in_view:
        if appraisal.gaps[enemy] <= unit.direct_range:
            volley = appraisal.knowledge.volley(unit, enemy)
            if volley and volley.chance > least_chance:
                shots.append((_priority(appraisal, enemy, volley), enemy, volley))
    if not shots:
        return None
    score, enemy, volley = max(shots, key=lambda shot: shot[0])
    if least_chance and score < skill.least_volley * unit.value:
        return None
    restraint = skill.holding_fire_last if appraisal.acts_last else skill.holding_fire_first
    if restraint and score < restraint * _reply(appraisal):
        return None
    flank = " on the flank" if enemy.unit_type.armour and not volley.front else ""
    reason = f"It has a {volley.chance:.0%} chance of a kill{flank}."
    return Proposal(score, Fire(unit=unit.id, at=appraisal.field.grid.hex(enemy.cell), target=enemy.id, reason=reason))
