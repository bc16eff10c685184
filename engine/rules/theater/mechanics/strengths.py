"""What a unit is worth in combat."""

from typing import NamedTuple

from engine.rules.theater.mechanics import leaders
from engine.rules.theater.schema.settings import COMPETENCES, Settings, TerrainEffect
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import (
    FULL_READINESS,
    NEUTRAL,
    RATINGS_PER_POINT,
    Division,
)

_IN_THE_OPEN = TerrainEffect()

# Whole percentages are multiplied, and divided just once, so that every machine gets the same strengths.
_ARTILLERY_DIVISOR = RATINGS_PER_POINT * 100**3
"""For readiness, deployment and competence."""
_LETHALITY_DIVISOR = _ARTILLERY_DIVISOR * 100**3
"""For being static, terrain and quality too."""
_SURVIVABILITY_DIVISOR = _LETHALITY_DIVISOR * 100
"""For the terrain's effect on light equipment too."""


class Strength(NamedTuple):
    lethality: float
    survivability: float
    artillery: float


def competence(state: TheaterState, side: int) -> int:
    """The percentage by which a side's strengths and recovery are multiplied."""
    if side == NEUTRAL or not state.alliances[side].competence or state.now.competence not in COMPETENCES:
        return 100
    return state.settings.combat.competences[COMPETENCES.index(state.now.competence)]


def experience_bonus(settings: Settings, division: Division) -> int:
    """The percentage that a unit's experience adds to its lethality and survivability."""
    return division.kind.experience * settings.carry_over.experience


def _quality(state: TheaterState, division: Division) -> int:
    """The percentage by which experience, leaders and aces multiply a unit's lethality and survivability."""
    percent = 100 + experience_bonus(state.settings, division)
    if state.led_units:
        percent += sum(leaders.helping(state, division).values())
    return percent


def strength(state: TheaterState, division: Division, static: bool | None = None, deployed: bool = True) -> Strength:
    """A unit's strengths, with its hex's terrain.

    It is static or mobile as it stands, unless `static` says which. Unless `deployed`, it counts as all forward.
    """
    rules = state.settings.combat
    lethality = 0
    artillery = 0
    light = 0
    heavy = 0
    for sub_unit in division.living:
        posture = state.postures[sub_unit.deployment].strength if deployed else 100
        share = sub_unit.readiness * posture
        ratings = sub_unit.ratings
        lethality += share * ratings.lethality
        artillery += share * ratings.artillery
        light += share * ratings.light_survivability
        heavy += share * ratings.heavy_survivability
    terrain = state.terrain.effect(division.cell) if division.status == "active" else _IN_THE_OPEN
    if static is None:
        static = division.static
    lethality *= terrain.lethality * (rules.static_lethality if static else 100)
    survivability = light * terrain.light + heavy * 100
    survivability *= terrain.survivability * (rules.static_survivability if static else 100)
    skill = competence(state, division.side)
    quality = _quality(state, division)
    return Strength(
        lethality * skill * quality / _LETHALITY_DIVISOR,
        survivability * skill * quality / _SURVIVABILITY_DIVISOR,
        artillery * skill / _ARTILLERY_DIVISOR,
    )


def attack_strength(state: TheaterState, division: Division) -> Strength:
    """A unit's strengths if it were mobile, with every sub-unit forward."""
    return strength(state, division, static=False, deployed=False)


def outside_game(settings: Settings, division: Division) -> Strength:
    """A unit's strengths as the designer sees them: mobile, in the open and all forward."""
    lethality = 0
    artillery = 0
    light = 0
    heavy = 0
    for sub_unit in division.sub_units:
        lethality += sub_unit.readiness * sub_unit.ratings.lethality
        artillery += sub_unit.readiness * sub_unit.ratings.artillery
        light += sub_unit.readiness * sub_unit.ratings.light_survivability
        heavy += sub_unit.readiness * sub_unit.ratings.heavy_survivability
    divisor = RATINGS_PER_POINT * FULL_READINESS
    quality = 1 + experience_bonus(settings, division) / 100
    return Strength(lethality / divisor * quality, (light / divisor + heavy / divisor) * quality, artillery / divisor)
