"""Changing at random, in a snapshot and a copy of the scenario, whatever a seat cannot know under `operational`."""

import numpy as np

from engine.rules.operational.mechanics import exposure
from tests.support.makers import true_state


def disturb(game, state, scenario, seat, dice):
    """A hidden unit goes anywhere on its own side's ground that it would still be hidden, however near the front."""
    battle, shown = true_state(game), {one.id: one for one in game.view(seat).counters()}
    side = battle.sides.index(seat)
    taken = {one["cell"] for one in state["regiments"].values()}
    behind = np.flatnonzero(battle.terrain.land & (battle.owners == 1 - side)).tolist()
    for id, one in state["regiments"].items():
        regiment = battle.regiments[id]
        if not one["proven"]:
            one.update(factor=dice.choice([80, 120]), shock_change=dice.choice([-1, 1]))
        if regiment.side == side or not battle.armies[regiment.side].hidden:
            continue
        if one["state"] == "waiting":
            one.update(due=one["due"] + 1, state=dice.choice(["waiting", "withdrawn"]))
        if one["state"] != "active":
            continue
        one.update(reserve=dice.randrange(20), timed=dice.randrange(3), crates=dice.randrange(3))
        if id not in shown or shown[id].alias:
            one.update(steps=dice.randint(1, regiment.full_steps), countdowns=[], entrenched=dice.random() < 0.5)
            one.update(bullets=dice.randrange(2), supplied=dice.random() < 0.5)
        if id not in shown:
            levels = exposure.levels(battle, side, behind, [regiment.kind.role == "combat"] * len(behind))
            if free := [cell for cell, level in zip(behind, levels, strict=True) if not level and cell not in taken]:
                one.update(cell=dice.choice(free))
                taken.add(one["cell"])
    for country in battle.countries[1 - side]:
        state["supply"][country] = [[], []]
        state["now"]["stocks"][country]["infantry"] += 1
