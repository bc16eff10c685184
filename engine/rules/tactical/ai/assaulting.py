"""Choosing whether to go in with the bayonet."""

from engine.play.orders import IllegalOrder
from engine.rules.tactical.ai.appraisal import Appraisal, Proposal
from engine.rules.tactical.mechanics.gunnery import volley
from engine.rules.tactical.schema.orders import Move

_LOW_AMMUNITION = 2


def _prize(appraisal: Appraisal, cell: int) -> float:
    """What taking a hex is worth now. A unit that is running out of ammunition will have no later chance."""
    unit = appraisal.unit
    worth = appraisal.capture_worth(cell)
    is_last_chance = any(unit.ammunition[mounting.rack] <= _LOW_AMMUNITION for mounting in unit.weapons)
    return max(worth, appraisal.objective_worth(cell)) if worth and is_last_chance else worth


def _assault_score(appraisal: Appraisal, cell: int) -> float:
    """What the first round of an assault should win less what it should lose, and the chance of any objective."""
    unit = appraisal.unit
    field = appraisal.field
    rules = field.settings.assault
    defenders = [enemy for enemy in appraisal.knowledge.stack(cell) if not enemy.flying]
    if not defenders:
        return appraisal.capture_worth(cell)
    defenders_value = sum(enemy.value for enemy in defenders)
    # The enemy's morale is not known, so he is taken to be as likely to break.
    breaking = max(0, 1 - (appraisal.knowledge.morale(unit) + rules.morale_bonus) / rules.morale_die)
    both_stand = (1 - breaking) * (1 - breaking)
    own_fire = max(volley(field, unit, enemy, 1, assault=True).expected_loss(enemy) for enemy in defenders)
    return_fire = sum(volley(field, enemy, unit, 1, assault=True).expected_loss(unit) for enemy in defenders)
    won = breaking * defenders_value + both_stand * own_fire
    lost = breaking * unit.value + both_stand * min(return_fire, unit.value)
    share_won = won / defenders_value
    victory_chance = share_won / (share_won + lost / unit.value + 1e-9) * (1 - lost / unit.value / 2)
    balance = won * appraisal.skill.daring * appraisal.knowledge.kill_rate - lost * appraisal.plan.caution
    return balance + victory_chance * _prize(appraisal, cell)


def assault(appraisal: Appraisal, least: float) -> Proposal | None:
    """The best assault that is worth more than `least`. An objective makes up for poorer odds."""
    unit = appraisal.unit
    if not appraisal.task.mobile or unit.mounted or (unit.weapons and not unit.armed()):
        return None
    if len(appraisal.knowledge.stack(unit.cell)) == 1:
        least += appraisal.guarding_worth(unit.cell)
    best = None
    for cell in dict.fromkeys(enemy.cell for enemy, gap in appraisal.gaps.items() if gap == 1):
        score = _assault_score(appraisal, cell)
        at = appraisal.field.grid.hex(cell)
        if score <= least:
            continue
        try:
            appraisal.planner.move(unit, at)
        except IllegalOrder:
            continue
        reason = "It storms the objective." if appraisal.capture_worth(cell) else "The odds favour an assault."
        best = Proposal(score, Move(unit=unit.id, to=at, abandon=bool(unit.damage), reason=reason))
        least = score
    return best
