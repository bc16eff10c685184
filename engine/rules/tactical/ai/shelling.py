"""Choosing a target for the guns."""

from math import sqrt

from engine.grid.hexes import DIRECTIONS
from engine.rules.tactical.ai.appraisal import Appraisal, Proposal
from engine.rules.tactical.ai.duels import shelling_loss
from engine.rules.tactical.ai.firing import with_passengers
from engine.rules.tactical.mechanics.gunnery import may_fire
from engine.rules.tactical.mechanics.missions import Mission, barrage_chance
from engine.rules.tactical.schema.orders import Fire

_NEAR_THE_GOAL = 3
_NEAR_THE_GOAL_WEIGHT = 1.3
"""How much more shelling is worth within that many hexes of the goal."""
_FRIENDLY_FIRE = -1.5
"""What a friend's losses count for, beside an enemy's."""
_MISSIONS_A_LEVEL = 2
"""About how many missions a level of ammunition lasts for."""
_SHORTLIST = 2
"""For how many of the likeliest hexes the chances and the scatter are worked out."""
_USUAL_GARRISON = 0.1
"""What a battery would destroy of an unknown enemy, as a share of its own value."""


def _barrage_worth(appraisal: Appraisal, mission: Mission, cell: int) -> float:
    """The points that a mission would destroy if it landed in a hex. Friends count against it."""
    field = appraisal.field
    unit = appraisal.unit
    total = 0.0
    for victim in appraisal.knowledge.stack(cell):
        exposure = field.hex_effects(cell).exposure
        key = _barrage_worth, unit.fighting, mission.racks, mission.shells, mission.effect, victim.fighting, exposure
        loss = field.map_cache.memo.get(key)
        if loss is None:
            loss = sum(
                barrage_chance(field, mission, unit_type, cell) * unit_type.value * count
                for unit_type, count in victim.fighting
            )
            field.map_cache.remember(key, loss)
        total += loss * (_FRIENDLY_FIRE if victim.side == unit.side else with_passengers(appraisal, victim))
    return total


def _least_barrage(appraisal: Appraisal) -> float:
    """What a barrage must destroy. Guns that have enough ammunition for the rest of the game fire at anything."""
    unit = appraisal.unit
    main_gun = max(unit.weapons, key=lambda mounting: mounting.weapon.indirect)
    turns_left = appraisal.knowledge.last_turn - appraisal.knowledge.turn
    ammunition = unit.ammunition[main_gun.rack]
    if ammunition * _MISSIONS_A_LEVEL > turns_left * main_gun.weapon.rate:
        return 0
    least = appraisal.skill.least_barrage * unit.value / sqrt(max(ammunition, 1))
    # Its first mission of a turn also costs it the chance of being resupplied.
    return least * appraisal.skill.first_barrage if unit.fresh and unit.static else least


def _seen_targets(appraisal: Appraisal) -> dict[int, float]:
    """Roughly what shelling each hex would destroy, for those that hold contacts and can be shelled."""
    knowledge = appraisal.knowledge
    field = appraisal.field
    targets: dict[int, float] = {}
    for enemy in knowledge.enemies_near(appraisal.unit.cell, appraisal.unit.indirect_range):
        cell = enemy.cell
        if cell in knowledge.spotted:
            targets[cell] = targets.get(cell, 0) + shelling_loss(enemy.fighting)
        elif field.hex_effects(cell).landmark:
            blind = field.settings.indirect_fire.blind / 100
            targets[cell] = targets.get(cell, 0) + shelling_loss(enemy.fighting) * blind
    return targets


def _unseen_targets(appraisal: Appraisal) -> dict[int, float]:
    """Likewise for the towns and junctions where the enemy was last seen, or that are objectives of his."""
    knowledge = appraisal.knowledge
    field = appraisal.field
    unit = appraisal.unit
    targets = dict.fromkeys(knowledge.unseen(knowledge.enemy_objectives), _USUAL_GARRISON * unit.value)
    for enemy in knowledge.lost_enemies_near(unit.cell, unit.indirect_range):
        targets[enemy.cell] = targets.get(enemy.cell, 0) + shelling_loss(enemy.fighting)
    share = appraisal.skill.unseen_targets * field.settings.indirect_fire.blind / 100
    return {cell: worth * share for cell, worth in targets.items() if field.hex_effects(cell).landmark}


def _best_mission(appraisal: Appraisal, targets: dict[int, float], reason: str) -> Proposal | None:
    knowledge = appraisal.knowledge
    field = appraisal.field
    unit = appraisal.unit
    for cell in targets:
        if field.distance(cell, appraisal.task.goal) <= _NEAR_THE_GOAL:
            targets[cell] *= _NEAR_THE_GOAL_WEIGHT
    best_score = _least_barrage(appraisal)
    best_cell = None
    for cell in sorted(targets, key=targets.__getitem__, reverse=True)[:_SHORTLIST]:
        mission = knowledge.mission(unit, cell)
        if mission is None or not may_fire(field, unit, mission.rate):
            continue
        on_target = _barrage_worth(appraisal, mission, cell) if knowledge.stack(cell) else targets[cell]
        astray = sum([_barrage_worth(appraisal, mission, beside) for beside in knowledge.occupied_beside(cell)])
        score = on_target * (1 - mission.scatter) + astray * mission.scatter / len(DIRECTIONS)
        if field.distance(cell, appraisal.task.goal) <= _NEAR_THE_GOAL:
            score *= _NEAR_THE_GOAL_WEIGHT
        if score > best_score:
            best_score = score
            best_cell = cell
    if best_cell is None:
        return None
    return Proposal(best_score, Fire(unit=unit.id, at=field.grid.hex(best_cell), reason=reason))


def shell(appraisal: Appraisal) -> Proposal | None:
    """Shell the most rewarding enemy, the more so near the goal, and away from friends. With none, fire by the map."""
    if targets := _seen_targets(appraisal):
        return _best_mission(appraisal, targets, "It shells the most rewarding target.")
    if appraisal.skill.remembers and not appraisal.unit.hidden and (targets := _unseen_targets(appraisal)):
        return _best_mission(appraisal, targets, "It shells a place where the enemy should be.")
    return None
