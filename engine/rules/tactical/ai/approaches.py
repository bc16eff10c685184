"""The covered ways to a place that a dug-in enemy overlooks."""

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.play.commander.ground import Ground, Window
from engine.rules.tactical.ai import duels
from engine.rules.tactical.ai.appraisal import Appraisal
from engine.rules.tactical.ai.exchanges import Exchanges
from engine.rules.tactical.ai.picture import survey_of
from engine.rules.tactical.ai.reach import March, Reach
from engine.rules.tactical.ai.ways import gait
from engine.rules.tactical.state.battlefield import MapCache
from engine.rules.tactical.state.units import TacticalUnit

_WINDOW = 22
"""How many hexes around a place the ways to it are looked for."""
_APPROACH = 18
"""How near to it a unit starts to follow them."""
_OVERLOOKING = 9
"""How near to it an enemy must be to matter."""


def _ground_around(map_cache: MapCache, place: int) -> Ground:
    grid = map_cache.terrain.grid
    col, row = grid.hex(place)
    right = min(col + _WINDOW + 1, grid.columns)
    bottom = min(row + _WINDOW + 1, grid.rows)
    return survey_of(map_cache).ground_near(Window(max(col - _WINDOW, 0), max(row - _WINDOW, 0), right, bottom))


def _detours(appraisal: Appraisal, ground: Ground, enemies: list[TacticalUnit]) -> Ints:
    """The movement points that it is worth spending to keep out of each hex."""
    unit = appraisal.unit
    marks = appraisal.field.map_cache.ruler.mark_array.take(ground.cells).astype(np.intp)
    replies: Floats = Exchanges(appraisal.knowledge, unit, enemies, (), marks).figures(duels.REPLY)
    shares_lost = np.minimum(np.add.reduce(replies) / unit.value, 1)
    detours: Ints = (shares_lost * (appraisal.skill.detour * unit.mover.speed)).astype(np.intp)
    return detours


def _costs_under_fire(appraisal: Appraisal, ground: Ground, enemies: list[TacticalUnit]) -> Floats:
    """What it costs to get to the unit's place from each hex, with its detours."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    mover = appraisal.unit.mover
    starts, ends, costs = ground.steps(gait(mover.mobility, mover.speed))
    dearer = costs + _detours(appraisal, ground, enemies).take(ends)
    backwards = csr_array((dearer.astype(float), (ends, starts)), (ground.size, ground.size))
    totals: Floats = dijkstra(backwards, indices=ground.place(appraisal.task.place))
    return totals


def covered_march(appraisal: Appraisal, reach: Reach) -> March:
    """A unit's way to its place. An assault on an enemy who is dug in goes by the way that draws least fire."""
    unit = appraisal.unit
    task = appraisal.task
    field = appraisal.field
    plain = reach.march(task.place, task.slack)
    if not appraisal.skill.detour or not task.assaults or unit.flying or field.settings.written_orders:
        return plain
    # Within a turn smoke only grows, so its amount tells whether it has changed.
    known = appraisal.knowledge.notes((covered_march, task.place))
    if None not in known:
        known[None] = appraisal.knowledge.static_enemies_near(task.place, _OVERLOOKING)
    if not known[None] or field.distance(unit.cell, task.place) > _APPROACH:
        return plain
    ground = _ground_around(field.map_cache, task.place)
    key = unit.fighting, unit.value, unit.mounted, len(field.smoke.cells)
    if key not in known:
        known[key] = _costs_under_fire(appraisal, ground, known[None])
    places = ground.places(reach.cell_array)
    costs = np.where(places < 0, np.inf, known[key].take(places))
    if costs[0] == np.inf:
        return plain
    return March(plain.to_go, costs[0] - costs)
