"""Plotting attacks, and deploying sub-units to suit."""

from engine.play.dice import Dice
from engine.rules.theater import postures
from engine.rules.theater.computer.outlook import Outlook
from engine.rules.theater.computer.skills import Skill
from engine.rules.theater.divisions import Division
from engine.rules.theater.orders import Course, Directive, Stance

_ENOUGH = 80
"""The loss ratio beyond which more attackers are wasted."""
_DUG_IN = 1.25
"""An enemy may or may not be static."""
_FORWARD = 0.9
"""The share of its strength that a unit has with one sub-unit in reserve."""


def _appraise(
    outlook: Outlook, skill: Skill, cell: int, units: list[Division], misjudged: float
) -> tuple[float, list[Division]]:
    """By how much an attack passes its standard, and who should make it."""
    war, enemy, party = outlook.war, outlook.enemies[cell], list[Division]()
    rules, firing, body, inflicted = war.settings.combat, 0.0, 0.0, 0.0
    for one in sorted(units, key=lambda one: -outlook.strengths[one].lethality):
        if inflicted < _ENOUGH:
            party.append(one)
            firing += (
                outlook.strengths[one].lethality * _FORWARD * (rules.river / 100 if war.terrain.river[one.cell] else 1)
            )
            body += outlook.strengths[one].survivability * _FORWARD
            inflicted = rules.ground_ratio * firing / max(enemy.survivability * _DUG_IN * misjudged, 1)
    suffered, task = rules.ground_ratio * enemy.lethality * misjudged / max(body, 1), outlook.task(party[0])
    keenness = (1 + min(outlook.prizes.item(cell), 20) / 20) / (1 if task.attacking else skill.reserve)
    return inflicted * keenness - max(skill.least_ratio, skill.thrift * suffered), party


def _exploit(outlook: Outlook, skill: Skill, division: Division, cell: int) -> list[int]:
    """A fresh unit that has the MPs goes on to the most valuable empty hex beyond."""
    war, task = outlook.war, outlook.task(division)
    rules = war.settings.movement
    if (
        not task.attacking
        or division.readiness < skill.weary + 35
        or division.mps < 2 * rules.maneuver
        or rules.longest_plot < 2
    ):
        return []
    marches = outlook.marches(task.goal)
    onward = (
        one for one in war.terrain.beside(cell) if war.owners[one] == 1 - outlook.side and one not in outlook.enemies
    )
    return sorted((one for one in onward if marches[one] < marches[cell]), key=lambda one: -outlook.prizes.item(one))[
        :1
    ]


def plan(outlook: Outlook, skill: Skill, dice: Dice) -> Directive:
    """Units of one corps attack together, so each corps is planned by itself."""
    war, fronts = outlook.war, dict[tuple[str, int], list[Division]]()
    for one in (
        one for one in outlook.units if outlook.gaps[one] == 1 and not one.kind.supports and outlook.is_free(one)
    ):
        guarding = outlook.task(one).garrison
        if (
            one.mps >= war.settings.movement.maneuver
            and one.readiness >= skill.weary
            and not guarding
            and not dice.chance(skill.lapse)
        ):
            for cell in (cell for cell in war.terrain.beside(one.cell) if cell in outlook.enemies):
                fronts.setdefault((one.corps, cell), []).append(one)
    errors, plots = {key: 1 + skill.error * (2 * dice.share() - 1) for key in fronts}, dict[Division, list[int]]()
    for key in sorted(fronts, key=lambda key: -_appraise(outlook, skill, key[1], fronts[key], errors[key])[0]):
        if free := [one for one in fronts[key] if one not in plots]:
            margin, party = _appraise(outlook, skill, key[1], free, errors[key])
            plots |= {one: [key[1], *_exploit(outlook, skill, one, key[1])] for one in party if margin >= 0}
    stances = [
        Stance(unit=one.id, deployments=wanted)
        for one in (outlook.units if war.settings.deployments else ())
        if (wanted := postures.suitable(one, one in plots, outlook.gaps[one], skill.safe))
        != tuple(part.deployment for part in one.parts)
    ]
    courses = tuple(Course(unit=one.id, path=tuple(map(war.grid.hex, cells))) for one, cells in plots.items())
    return Directive(
        plots=courses, stances=tuple(stances), reason="It attacks where the odds are good, and rests the tired."
    )
