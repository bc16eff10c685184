"""The objectives of a generated attack."""

import numpy as np

from engine.edit.edits import Edit, put
from engine.model.records import Objective, fresh_ids
from engine.model.scenario import Scenario
from engine.rules.theater.design.front import Front
from engine.rules.theater.design.layout import place_name

_MOST_CITIES = 2
_FORWARD_DEPTH = 3
"""The hexes behind the front at which the forward objective is wanted."""
_TOWN_DETOUR = 6.0
_ROAD_DETOUR = 1.5
"""The hexes by which it is moved to be in a town, or on a road."""
_LEAST_GAP = 3
"""The hexes that should lie between it and a key city."""


def attack_objectives(scenario: Scenario, defender: str) -> Edit:
    """Objectives for a scenario that has been deployed: the defender's foremost key cities, and a town before them.

    They are worth no points, since the attacker's goals name them.
    """
    front = Front(scenario, mirror=False, home=None, deployed=True)
    state = front.staff.state
    assert state is not None
    side = state.sides.index(defender)
    ground = front.grounds[side] & (state.owners == side)
    if not ground.any():
        return put("objectives")
    terrain = state.terrain
    depths = front.depths(side)
    behind_front = depths[ground].max() - depths
    cities = [city.cell for city in state.cities if ground[city.cell]]
    cells = sorted(cities, key=behind_front.item)[:_MOST_CITIES]
    aside = np.abs(front.field.breadth - np.median(front.field.breadth[ground]))
    merit = _TOWN_DETOUR * terrain.urban + _ROAD_DETOUR * terrain.road
    merit -= np.abs(behind_front - _FORWARD_DEPTH) + aside / 2
    for city in cells:
        near, _ = terrain.within(city, _LEAST_GAP - 1)
        ground[near] = False
    if ground.any():
        cells.insert(0, int(np.where(ground, merit, -np.inf).argmax()))
    objectives = []
    for cell, id in zip(cells, fresh_ids(scenario.objectives | scenario.markers, "o"), strict=False):
        at = state.grid.hex(cell)
        name = place_name(scenario, at) or f"Hex {scenario.board.number(at)}"
        objectives.append(Objective(id=id, name=name, at=at, owner=defender))
    return put("objectives", *objectives)
