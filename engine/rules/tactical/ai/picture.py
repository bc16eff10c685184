"""What the commander is told of a tactical game."""

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.play.commander.ground import MapSurvey
from engine.play.commander.picture import Holder, KeyPoint, KnownUnit, Picture, Role
from engine.rules.tactical.ai.leaving import exits_now
from engine.rules.tactical.ai.skills import Skill
from engine.rules.tactical.ai.tasks import is_gun
from engine.rules.tactical.ai.ways import TRACKED, WALKING_PACE, Gait, gait
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.state.battlefield import MapCache
from engine.rules.tactical.state.units import TacticalUnit

_GUNS = 0.4
"""What guns count for in a fight for one place, as a share of their value."""
_UNARMED = 0.1
_RIDING = 0.6
"""The share of its transport's speed that a unit makes good, since it must walk the last of the way."""


class TacticalSurvey(MapSurvey):
    """A map, with each kind of unit known by its `Gait`."""

    def __init__(self, map_cache: MapCache) -> None:
        super().__init__(map_cache.terrain.grid, Gait(TRACKED))
        self._map_cache = map_cache

    def step_costs(self, kind: Gait, cells: Ints) -> Ints:
        costs: Ints = self._map_cache.terrain.network(kind.mobility).costs[cells]
        return np.minimum(costs, kind.dearest) if kind.dearest else costs

    def cover(self, cells: Ints) -> Floats:
        misses = self._map_cache.terrain.columns["cover"][cells] / 100
        return 1 / np.maximum(1 - misses, _UNARMED)

    def seen_from(self, cell: int) -> Ints:
        return self._map_cache.lines.outlook(cell, False, False).cells


def _survey_of(map_cache: MapCache) -> TacticalSurvey:
    """The one survey of a map."""
    return map_cache.memo.get(TacticalSurvey) or map_cache.remember(TacticalSurvey, TacticalSurvey(map_cache))


def _known(unit: TacticalUnit, exit: int | None = None) -> KnownUnit:
    """A unit in the commander's figures. Its value in points is the measure of its strength."""
    role: Role = "line"
    strength: float = unit.value
    if is_gun(unit):
        role = "guns"
        strength *= _GUNS
    elif not unit.weapons and not (unit.pieces and unit.unit_type.weapons):
        # It can still take an objective.
        strength *= _UNARMED
    mover = unit.carrier if unit.carrier and unit.carriers else unit.mover
    pace = max(mover.speed * _RIDING if unit.carriers and unit.pieces else mover.speed, WALKING_PACE)
    kind = gait(mover.mobility, mover.speed)
    return KnownUnit(unit.id, unit.cell, strength, strength, unit.value, pace, kind, unit.formation, role, exit)


def _key_points(knowledge: TacticalKnowledge) -> list[KeyPoint]:
    points = []
    for id, name, cell in knowledge.named_points():
        holder: Holder = "enemy" if cell in knowledge.enemy_objectives else "nobody"
        if knowledge.objectives[cell]:
            holder = "own"
        # What one side gains by it, the other loses.
        points.append(KeyPoint(cell, name, 2 * knowledge.objective_value(cell), holder, id))
    return points


def picture(knowledge: TacticalKnowledge, skill: Skill) -> Picture:
    """The game as a seat knows it."""
    exits = exits_now(knowledge)
    units = []
    allies = []
    for unit in knowledge.friends:
        if knowledge.own(unit.id):
            units.append(_known(unit, exits.get(unit.id)))
        else:
            allies.append(_known(unit))
    enemies = [_known(enemy) for enemy in knowledge.enemies]
    if skill.remembers:
        enemies += map(_known, knowledge.lost_enemies())
    unseen = knowledge.enemy_value_left - sum(enemy.value for enemy in enemies)
    own_value = sum(unit.value for unit in units)
    return Picture(
        knowledge,
        _survey_of(knowledge.field.map_cache),
        skill.doctrine,
        units,
        enemies,
        _key_points(knowledge),
        lead=knowledge.lead,
        unseen=max(unseen, 0) / max(own_value, 1),
        allies=allies,
    )
