"""Changing at random, in a snapshot and a copy of the scenario, whatever a seat cannot know under `tactical`."""

import numpy as np

from tests.support.disturbances.shared import delay_arrivals


def _disturb_units(view, state, scenario, dice):
    """Change every enemy's readiness, and move the unseen. Returns the cells out of sight that are still empty.

    An unseen unit goes to another hex that is out of sight or, if it is hidden, to any cover not next to the foe.
    One that the designer has hidden needs no cover.
    """
    knowledge = view.knowledge
    field = knowledge.field
    seen = view.in_sight()
    occupied = {unit["cell"] for unit in state["troops"]}
    watched = occupied | {cell for unit in knowledge.friends for cell in field.terrain.beside(unit.cell)}
    free = sorted(set(np.flatnonzero(~seen).tolist()) - occupied)
    unwatched = [cell for cell in range(len(seen)) if cell not in watched]
    for unit in state["troops"]:
        if unit["side"] == knowledge.own_side:
            continue
        unit.update(points=dice.randrange(9), hold_fire=dice.random() < 0.5, volleys=dice.randrange(3))
        unit.update(ammunition=[dice.randrange(11)] * 4)
        unseen = unit["hidden"] or not seen[unit["cell"]]
        places = unwatched if unit["hidden"] else free
        if unit["hidden"] and not any(formation.hidden for formation in scenario.chain_of_command(unit["formation"])):
            places = [cell for cell in places if field.hex_effects(cell).conceals]
        if unseen and places:
            cell = dice.choice(places)
            unwatched = [other for other in unwatched if other != cell]
            free = [other for other in free if other != cell]
            unit.update(cell=cell, facing=dice.randrange(6), pieces=1)
            state["stacks"] = [stack for stack in state["stacks"] if unit["id"] not in stack]
    return free


def _disturb_design(state, scenario, enemy, dice):
    """Move the enemy's mines that have not been found, and change his leaders."""
    grid = scenario.board.grid
    side = scenario.sides[enemy]
    if side.minefields:
        number = list(scenario.sides).index(enemy)
        found = {grid.hex(cell) for owner, cell in state.get("mines", {}).get("gone", []) if owner == number}
        elsewhere = {grid.hex(cell) for cell in dice.sample(range(grid.size), 30)}
        starts = set(scenario.start_hexes()[scenario.enemy_of(enemy)])
        scenario.sides[enemy] = side.but(minefields=sorted(found | (elsewhere - starts)))
    for unit in scenario.units_of_side(enemy):
        if unit.leader:
            scenario.units[unit.id] = unit.but(leader=dice.choice([None, {"name": "Another", "role": "ace"}]))


def disturb(game, state, scenario, seat, dice):
    """Change the enemy's units, losses, sight, morale, arrivals, mines and leaders, and dig forts out of sight."""
    enemy_side = 1 - list(scenario.sides).index(seat)
    enemy = list(scenario.sides)[enemy_side]
    free = _disturb_units(game.view(seat), state, scenario, dice)
    _disturb_design(state, scenario, enemy, dice)
    lost_unseen = dice.randrange(1, 50)
    state["lost"][enemy_side] += lost_unseen
    withheld = state.setdefault("withheld", {"lost_unseen": [0, 0]})
    withheld["lost_unseen"][enemy_side] += lost_unseen
    withheld.setdefault("observations", [{}, {}])[enemy_side] = {"volleys": {"someone": dice.randint(1, 3)}}
    state["intelligence"][enemy_side].update(seen=[], spotted=[], airspace=[], remembered=[])
    state["changes"][enemy_side] += 1
    for formation in scenario.formations_of_side(enemy):
        state["morale"][formation.id] = dice.randint(1, 10)
        if formation.id in state["due"]:
            state["due"][formation.id] = dice.randint(2, 4)
    delay_arrivals(scenario, enemy)
    changed = {cell for cell, _ in state["works"]}
    state["works"] += [[cell, ["fort"]] for cell in free[:3] if cell not in changed]
