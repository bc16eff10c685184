"""Changing at random, in a snapshot and a copy of the scenario, whatever a seat cannot know under `theater`."""

import numpy as np

from tests.support.disturbances.shared import delay_arrivals
from tests.support.makers import true_state


def disturb(game, state, scenario, seat, dice):
    """Who owns each hex is no secret, so an unseen unit stays on its own side's ground."""
    war, shown = true_state(game), {one.id for one in game.view(seat).counters()}
    enemy = 1 - war.sides.index(seat)
    taken = {*war.stacks, *(cell for one in war.forces(1 - enemy) for cell in war.terrain.beside(one.cell))}
    taken |= {cell for cell, _ in war.now.ghosts[1 - enemy]}
    unseen = [cell for cell in np.flatnonzero(war.owners == enemy).tolist() if cell not in taken]
    for one in war.forces(enemy):
        own = state["divisions"][one.id]
        own.update(mps=dice.randrange(13), settled=dice.random() < 0.5, plot=[war.terrain.beside(one.cell)[0]])
        own["parts"] = [[[-(-n // 2) for n in counts], dice.randrange(101), "rest"] for counts, *_ in own["parts"]]
        if one.id not in shown and unseen:
            own["cell"] = unseen.pop(dice.randrange(len(unseen)))
    for unit in scenario.units_of_side(war.sides[enemy]):
        scale = dice.randint(2, 5)
        sub_units = [
            part | {"equipment": [held | {"count": scale * held["count"]} for held in part["equipment"]]}
            for part in unit.data["sub_units"]
        ]
        scenario.units[unit.id] = unit.with_data(sub_units=sub_units)
        if state["divisions"][unit.id]["state"] == "waiting":
            state["divisions"][unit.id]["due"] += 1
    for id, convoy in scenario.lists.get("convoys", {}).items():
        if convoy.data["side"] == war.sides[enemy]:
            scenario.lists["convoys"][id] = convoy.with_data(turn=dice.randint(1, 4))
    delay_arrivals(scenario, war.sides[enemy])
    for wing in war.air_force(enemy):
        state["wings"][wing.id] = [wing.count + 1, dice.randrange(101), [1] + [0] * 7]
    now = state["now"]
    now["weather"][1:] = [["storms", "cold"]] * len(now["forecasts"])
    now["teams"][enemy] += 1
    now["lost"][enemy] += dice.randrange(999)
    now["special"][enemy], now["spotted"][enemy], now["ghosts"][enemy] = {"teams": [1]}, [], []
