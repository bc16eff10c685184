"""Changing at random, in a snapshot and a copy of the scenario, whatever a seat cannot know under `operational`."""

import numpy as np

from engine.rules.operational.state.sightings import HIDDEN
from tests.support.makers import true_state


def disturb(game, snapshot, scenario, seat, dice):
    """A hidden unit goes anywhere on its own side's ground that it would still be hidden, however near the front."""
    state = true_state(game)
    shown = {counter.id: counter for counter in game.view(seat).counters()}
    side = state.sides.index(seat)
    taken = {saved["cell"] for saved in snapshot["regiments"].values()}
    enemy_ground = np.flatnonzero(state.terrain.land & (state.owners == 1 - side))
    for id, saved in snapshot["regiments"].items():
        regiment = state.regiments[id]
        if not saved["proven"]:
            saved.update(factor=dice.choice([80, 120]), shock_change=dice.choice([-1, 1]))
        if regiment.side == side or not state.is_hidden(regiment.side):
            continue
        if saved["state"] == "waiting":
            saved.update(due=saved["due"] + 1, state=dice.choice(["waiting", "withdrawn"]))
        if saved["state"] != "active":
            continue
        saved.update(reserve=dice.randrange(20), timed=dice.randrange(3), crates=dice.randrange(3))
        if id not in shown or shown[id].alias:
            saved.update(steps=dice.randint(1, regiment.full_steps), countdowns=[], entrenched=dice.random() < 0.5)
            saved.update(bullets=dice.randrange(2), supplied=dice.random() < 0.5)
        if id not in shown:
            levels = state.sightings(side).levels_at(enemy_ground, is_combat=regiment.kind.role == "combat")
            free = [cell for cell in enemy_ground[levels == HIDDEN].tolist() if cell not in taken]
            if free:
                saved.update(cell=dice.choice(free))
                taken.add(saved["cell"])
    for country in state.countries[1 - side]:
        snapshot["supply"][country] = [[], []]
        snapshot["now"]["stocks"][country]["infantry"] += 1
