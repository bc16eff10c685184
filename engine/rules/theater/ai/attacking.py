"""Plotting attacks, and deploying sub-units to suit."""

from typing import NamedTuple

from engine.play.dice import Dice
from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.skills import Skill
from engine.rules.theater.mechanics import postures
from engine.rules.theater.schema.orders import Course, Directive, Stance
from engine.rules.theater.state.units import Division

_ENOUGH = 80
"""The loss ratio beyond which more attackers are wasted."""
_DUG_IN = 1.25
"""What an enemy's survivability is multiplied by, since he may or may not be static."""
_FORWARD = 0.9
"""The share of its strength that a unit has with one sub-unit in reserve."""
_RICHEST_HEX = 20
"""The value of a hex that doubles the wish to attack it. No greater value counts for more."""
_FRESH = 35
"""How far above weariness a unit's readiness must be for it to go on beyond its attack."""


class _Opening(NamedTuple):
    """An enemy hex, and the units of one corps that could attack it."""

    cell: int
    units: list[Division]
    misjudgement: float
    """What the enemy's estimated strength is multiplied by."""


class _Appraisal(NamedTuple):
    margin: float
    """By how much the attack passes the level's standard."""
    attackers: list[Division]


def _appraise(assessment: Assessment, skill: Skill, opening: _Opening) -> _Appraisal:
    """Judge an attack by the strongest of the units, as many as it needs."""
    knowledge = assessment.knowledge
    rules = knowledge.settings.combat
    enemy = assessment.enemies[opening.cell]
    enemy_survivability = max(enemy.survivability * _DUG_IN * opening.misjudgement, 1)
    attackers = []
    lethality = 0.0
    survivability = 0.0
    inflicted = 0.0
    for division in sorted(opening.units, key=lambda division: -assessment.strengths[division].lethality):
        attackers.append(division)
        strength = assessment.strengths[division]
        river_factor = rules.river / 100 if knowledge.rivers[division.cell] else 1
        lethality += strength.lethality * _FORWARD * river_factor * (knowledge.going.attack / 100)
        survivability += strength.survivability * _FORWARD
        inflicted = rules.ground_ratio * lethality / enemy_survivability
        if inflicted >= _ENOUGH:
            break
    suffered = rules.ground_ratio * enemy.lethality * opening.misjudgement / max(survivability, 1)
    keenness = 1 + min(assessment.hex_values.item(opening.cell), _RICHEST_HEX) / _RICHEST_HEX
    if not assessment.task(attackers[0]).attacking:
        keenness /= skill.reserve
    standard = max(skill.least_ratio, skill.thrift * suffered)
    return _Appraisal(inflicted * keenness - standard, attackers)


def _attack_plot(assessment: Assessment, skill: Skill, division: Division, target: int) -> list[int]:
    """A unit's plot for an attack. A fresh one that has the MPs goes on to the most valuable empty hex beyond."""
    knowledge = assessment.knowledge
    rules = knowledge.settings.movement
    task = assessment.task(division)
    can_plot_two = rules.longest_plot >= 2 and division.mps >= 2 * rules.maneuver
    if not task.attacking or not can_plot_two or division.readiness < skill.weary + _FRESH:
        return [target]
    mps = knowledge.mps_to(task.goal)
    beyond = [
        cell
        for cell in knowledge.terrain.beside(target)
        if knowledge.owners[cell] == knowledge.enemy_side and cell not in assessment.enemies and mps[cell] < mps[target]
    ]
    if not beyond:
        return [target]
    return [target, max(beyond, key=assessment.hex_values.item)]


def _can_attack(assessment: Assessment, skill: Skill, division: Division) -> bool:
    if assessment.enemy_distances[division] != 1 or division.kind.supports or not assessment.is_free(division):
        return False
    if assessment.task(division).garrison:
        return False
    return division.mps >= assessment.knowledge.settings.movement.maneuver and division.readiness >= skill.weary


def _openings(assessment: Assessment, skill: Skill, dice: Dice) -> list[_Opening]:
    """Every attack that could be made. Only units of one corps attack together, so each corps has its own."""
    knowledge = assessment.knowledge
    neighbours: dict[tuple[str, int], list[Division]] = {}
    for division in knowledge.commanded_units:
        if not _can_attack(assessment, skill, division) or dice.chance(skill.lapse):
            continue
        for cell in knowledge.terrain.beside(division.cell):
            if cell in assessment.enemies:
                neighbours.setdefault((division.corps, cell), []).append(division)
    openings = []
    for (_corps, cell), units in neighbours.items():
        misjudgement = 1 + skill.error * (2 * dice.share() - 1)
        openings.append(_Opening(cell, units, misjudgement))
    return openings


def _choose_plots(assessment: Assessment, skill: Skill, dice: Dice) -> dict[Division, list[int]]:
    """Take the best attacks first, and judge each of the rest by the units that are left for it."""
    openings = _openings(assessment, skill, dice)
    openings.sort(key=lambda opening: -_appraise(assessment, skill, opening).margin)
    plots: dict[Division, list[int]] = {}
    for opening in openings:
        unused = [division for division in opening.units if division not in plots]
        if not unused:
            continue
        appraisal = _appraise(assessment, skill, opening._replace(units=unused))
        if appraisal.margin >= 0:
            for division in appraisal.attackers:
                plots[division] = _attack_plot(assessment, skill, division, opening.cell)
    return plots


def _steps_to_exits(assessment: Assessment) -> dict[Division, list[int]]:
    """A hex of maneuver for each unit that is making for an exit, and could not afford to travel any further."""
    knowledge = assessment.knowledge
    plots = {}
    for division, departure in assessment.departures.items():
        if division.cell in departure.way.cells or division.mps < knowledge.settings.movement.maneuver:
            continue
        mps = knowledge.mps_to(departure.cell)
        empty = [cell for cell in knowledge.terrain.beside(division.cell) if cell not in assessment.enemies]
        best = min(empty, key=mps.item, default=division.cell)
        if mps[best] < mps[division.cell]:
            plots[division] = [best]
    return plots


def plan(assessment: Assessment, skill: Skill, dice: Dice) -> Directive:
    """The seat's attacks for this turn, with any deployments that should change."""
    knowledge = assessment.knowledge
    attacks = _choose_plots(assessment, skill, dice)
    plots = _steps_to_exits(assessment) | attacks
    courses = [
        Course(unit=division.id, path=tuple(map(knowledge.grid.hex, cells))) for division, cells in plots.items()
    ]
    stances = []
    if knowledge.settings.deployments:
        for division, distance in assessment.enemy_distances.items():
            wanted = postures.suitable(division, division in attacks, distance, skill.safe)
            if wanted != division.deployments:
                stances.append(Stance(unit=division.id, deployments=wanted))
    reason = "It attacks where the odds are good, and rests the tired."
    return Directive(plots=tuple(courses), stances=tuple(stances), reason=reason)
