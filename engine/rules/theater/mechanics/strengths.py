"""What a unit is worth in combat."""

from typing import NamedTuple

from engine.rules.theater.schema.settings import COMPETENCES, TerrainEffect
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import NEUTRAL, Division

_IN_THE_OPEN = TerrainEffect()


class Strength(NamedTuple):
    lethality: float
    survivability: float
    artillery: float


def competence(state: TheaterState, side: int) -> int:
    """As a percentage."""
    applies = side != NEUTRAL and state.alliances[side].competence and state.now.competence in COMPETENCES
    return state.settings.combat.competences[COMPETENCES.index(state.now.competence)] if applies else 100


def strength(state: TheaterState, division: Division, static: bool | None = None, deployed: bool = True) -> Strength:
    """With its hex's terrain, and as it stands unless `static` says. Unless `deployed`, as if it were all forward."""
    rules = state.settings.combat
    lethality = 0
    artillery = 0
    light = 0
    other = 0
    for part in division.living:
        share = part.readiness * (state.postures[part.deployment].strength if deployed else 100)
        sums = part.sums
        lethality += share * sums[0]
        artillery += share * sums[1]
        light += share * sums[2]
        other += share * sums[3]
    row = state.terrain.row(division.cell) if division.state == "active" else _IN_THE_OPEN
    skill = competence(state, division.side)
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
