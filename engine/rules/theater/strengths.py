"""What a unit is worth in combat."""

from typing import NamedTuple

from engine.rules.theater.divisions import NEUTRAL, Division
from engine.rules.theater.settings import COMPETENCES, TerrainEffect
from engine.rules.theater.war import War

_IN_THE_OPEN = TerrainEffect()


class Strength(NamedTuple):
    lethality: float
    survivability: float
    artillery: float


def competence(war: War, side: int) -> int:
    """As a percentage."""
    applies = side != NEUTRAL and war.alliances[side].competence and war.now.competence in COMPETENCES
    return war.settings.combat.competences[COMPETENCES.index(war.now.competence)] if applies else 100


def strength(war: War, division: Division, static: bool | None = None, deployed: bool = True) -> Strength:
    """With its hex's terrain, and as it stands unless `static` says. Unless `deployed`, as if it were all forward."""
    rules, lethality, artillery, light, other = war.settings.combat, 0, 0, 0, 0
    for part in division.living:
        share, sums = part.readiness * (war.postures[part.deployment].strength if deployed else 100), part.sums
        lethality += share * sums[0]
        artillery += share * sums[1]
        light += share * sums[2]
        other += share * sums[3]
    row, skill = (
        war.terrain.row(division.cell) if division.state == "active" else _IN_THE_OPEN,
        competence(war, division.side),
    )
    dug_in = division.static if static is None else static
    keen, tough = (rules.static_lethality, rules.static_survivability) if dug_in else (100, 100)
    return Strength(
        lethality * skill * keen * row.lethality / 10**11,
        (light * row.light + other * 100) * skill * tough * row.survivability / 10**13,
        artillery * skill / 10**7,
    )


def on_paper(division: Division) -> Strength:
    """Mobile, in the open and all forward, outside any game."""
    lethality, artillery, light, other = (
        sum(part.sums[place] * part.readiness for part in division.parts) / 1000 for place in range(4)
    )
    return Strength(lethality, light + other, artillery)
