"""Plotting attacks, and deploying sub-units to suit."""

from engine.play.dice import Dice
from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.skills import Skill
from engine.rules.theater.mechanics import postures
from engine.rules.theater.schema.orders import Course, Directive, Stance
from engine.rules.theater.state.units import Division

_ENOUGH = 80
"""The loss ratio beyond which more attackers are wasted."""
_DUG_IN = 1.25
"""An enemy may or may not be static."""
_FORWARD = 0.9
"""The share of its strength that a unit has with one sub-unit in reserve."""


def _appraise(
    outlook: Assessment, skill: Skill, cell: int, units: list[Division], misjudged: float
) -> tuple[float, list[Division]]:
    """By how much an attack passes its standard, and who should make it."""
    state = outlook.state
    enemy = outlook.enemies[cell]
    party = list[Division]()
    rules = state.settings.combat
    firing = 0.0
    body = 0.0
    inflicted = 0.0
    for division in sorted(units, key=lambda division: -outlook.strengths[division].lethality):
        if inflicted < _ENOUGH:
            party.append(division)
            firing += (
                outlook.strengths[division].lethality
                * _FORWARD
                * (rules.river / 100 if state.terrain.river[division.cell] else 1)
            )
            body += outlook.strengths[division].survivability * _FORWARD
            inflicted = rules.ground_ratio * firing / max(enemy.survivability * _DUG_IN * misjudged, 1)
    suffered = rules.ground_ratio * enemy.lethality * misjudged / max(body, 1)
    task = outlook.task(party[0])
    keenness = (1 + min(outlook.prizes.item(cell), 20) / 20) / (1 if task.attacking else skill.reserve)
    return inflicted * keenness - max(skill.least_ratio, skill.thrift * suffered), party


def _exploit(outlook: Assessment, skill: Skill, division: Division, cell: int) -> list[int]:
    """A fresh unit that has the MPs goes on to the most valuable empty hex beyond."""
    state = outlook.state
    task = outlook.task(division)
    rules = state.settings.movement
    if (
        not task.attacking
        or division.readiness < skill.weary + 35
        or division.mps < 2 * rules.maneuver
        or rules.longest_plot < 2
    ):
        return []
    marches = outlook.marches(task.goal)
    onward = (
        one
        for one in state.terrain.beside(cell)
        if state.owners[one] == 1 - outlook.side and one not in outlook.enemies
    )
    return sorted((one for one in onward if marches[one] < marches[cell]), key=lambda one: -outlook.prizes.item(one))[
        :1
    ]


def plan(outlook: Assessment, skill: Skill, dice: Dice) -> Directive:
    """Units of one corps attack together, so each corps is planned by itself."""
    state = outlook.state
    fronts = dict[tuple[str, int], list[Division]]()
    for division in (
        division
        for division in outlook.units
        if outlook.gaps[division] == 1 and not division.kind.supports and outlook.is_free(division)
    ):
        guarding = outlook.task(division).garrison
        if (
            division.mps >= state.settings.movement.maneuver
            and division.readiness >= skill.weary
            and not guarding
            and not dice.chance(skill.lapse)
        ):
            for cell in (cell for cell in state.terrain.beside(division.cell) if cell in outlook.enemies):
                fronts.setdefault((division.corps, cell), []).append(division)
    errors = {key: 1 + skill.error * (2 * dice.share() - 1) for key in fronts}
    plots = dict[Division, list[int]]()
    for key in sorted(fronts, key=lambda key: -_appraise(outlook, skill, key[1], fronts[key], errors[key])[0]):
        if free := [division for division in fronts[key] if division not in plots]:
            margin, party = _appraise(outlook, skill, key[1], free, errors[key])
            plots |= {
                division: [key[1], *_exploit(outlook, skill, division, key[1])] for division in party if margin >= 0
            }
    stances = [
        Stance(unit=division.id, deployments=wanted)
        for division in (outlook.units if state.settings.deployments else ())
        if (wanted := postures.suitable(division, division in plots, outlook.gaps[division], skill.safe))
        != tuple(part.deployment for part in division.parts)
    ]
    courses = tuple(
        Course(unit=division.id, path=tuple(map(state.grid.hex, cells))) for division, cells in plots.items()
    )
    return Directive(
        plots=courses, stances=tuple(stances), reason="It attacks where the odds are good, and rests the tired."
    )
