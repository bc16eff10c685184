"""Changing at random, in a snapshot and a copy of the scenario, whatever a seat cannot know under `tactical`."""

import numpy as np

from tests.support.disturbances.shared import delay_arrivals


def disturb(game, state, scenario, seat, dice):
    """An unseen unit goes to another hex that is out of sight or, if it is hidden, to any cover not next to the foe."""
    view, side = game.view(seat), list(scenario.sides).index(seat)
    seen, enemy = view.in_sight(), list(scenario.sides)[1 - side]
    occupied = {troop["cell"] for troop in state["troops"]}
    free = sorted(set(np.flatnonzero(~seen).tolist()) - occupied)
    beside = {cell for troop in view.friends for cell in view.field.terrain.beside(troop.cell)}
    cover = [cell for cell in range(len(seen)) if view.field.footing(cell).conceals and cell not in beside | occupied]
    for troop in state["troops"]:
        if troop["side"] != side:
            troop.update(points=dice.randrange(9), hold_fire=dice.random() < 0.5, volleys=dice.randrange(3))
            troop.update(ammunition=[dice.randrange(11)] * 4)
            if (troop["hidden"] or not seen[troop["cell"]]) and (places := cover if troop["hidden"] else free):
                cell = dice.choice(places)
                cover, free = ([other for other in cells if other != cell] for cells in (cover, free))
                troop.update(cell=cell, facing=dice.randrange(6), pieces=1)
                state["stacks"] = [stack for stack in state["stacks"] if troop["id"] not in stack]
    lost_unseen = dice.randrange(1, 50)
    state["lost"][1 - side] += lost_unseen
    state.setdefault("withheld", {"lost_unseen": [0, 0]})["lost_unseen"][1 - side] += lost_unseen
    state["intelligence"][1 - side].update(seen=[], spotted=[], airspace=[], remembered=[])
    state["changes"][1 - side] += 1
    for formation in scenario.formations_of_side(enemy):
        state["morale"][formation.id] = dice.randint(1, 10)
        if formation.id in state["due"]:
            state["due"][formation.id] = dice.randint(2, 4)
    delay_arrivals(scenario, enemy)
    known = {cell for cell, _ in state["works"]}
    state["works"] += [[cell, ["fort"]] for cell in free[:3] if cell not in known]
