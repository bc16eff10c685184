"""Changing at random, in a snapshot and a copy of the scenario, whatever a seat cannot know under `operational`."""

import numpy as np

from engine.rules.operational.state.sightings import HIDDEN
from tests.support.makers import true_state


def _hiding_places(state, regiment, ground):
    """Those of some cells in which a unit would still be unseen."""
    if regiment.concealed:
        return [cell for cell in ground.tolist() if not state.meets_enemy(cell, regiment.side)]
    levels = state.sightings(1 - regiment.side).levels_at(ground, is_combat=regiment.kind.role == "combat")
    return ground[levels == HIDDEN].tolist()


def _move_hidden_mines(state, scenario, enemy, dice):
    side = scenario.sides[state.sides[enemy]]
    known = [at for at in side.minefields if state.grid.cell(at) not in state.hidden_mines[enemy]]
    starts = scenario.start_hexes()[state.sides[1 - enemy]]
    free = [
        at for cell in range(state.grid.size) if cell not in state.stacks and (at := state.grid.hex(cell)) not in starts
    ]
    moved = dice.sample([at for at in free if at not in known], len(side.minefields) - len(known))
    scenario.sides[side.id] = side.but(minefields=known + moved)


def disturb(game, snapshot, scenario, seat, dice):
    """A hidden unit goes anywhere on its own side's ground that it would still be hidden, however near the front."""
    state = true_state(game)
    shown = {counter.id: counter for counter in game.view(seat).counters()}
    side = state.sides.index(seat)
    enemy = 1 - side
    taken = {saved["cell"] for saved in snapshot["regiments"].values()} | state.hidden_mines[side]
    enemy_ground = np.flatnonzero(state.terrain.land & (state.owners == enemy))
    for id, saved in snapshot["regiments"].items():
        regiment = state.regiments[id]
        if not saved["proven"]:
            saved.update(factor=dice.choice([80, 120]), shock_change=dice.choice([-1, 1]))
        if regiment.side == side or not (state.is_hidden(enemy) or regiment.concealed):
            continue
        if saved["state"] == "waiting":
            saved.update(due=saved["due"] + 1, state=dice.choice(["waiting", "withdrawn"]))
        if saved["state"] != "active":
            continue
        saved.update(reserve=dice.randrange(20), timed=dice.randrange(3), crates=dice.randrange(3))
        saved.update(supply_change=dice.randint(1, 50))
        if id not in shown or shown[id].alias:
            saved.update(steps=dice.randint(1, regiment.full_steps), countdowns=[], entrenched=dice.random() < 0.5)
            saved.update(bullets=dice.randrange(2), supplied=dice.random() < 0.5, morale=dice.randint(1, 50))
        if id not in shown:
            free = [cell for cell in _hiding_places(state, regiment, enemy_ground) if cell not in taken]
            if free:
                saved.update(cell=dice.choice(free))
                taken.add(saved["cell"])
    now = snapshot["now"]
    for country in state.countries[enemy]:
        snapshot["supply"][country] = [[], []]
        now["stocks"][country]["infantry"] += 1
        now.setdefault("supply_changes", {})[country] = dice.randint(1, 50)
    for depot in state.depots:
        if depot.side == enemy:
            now.setdefault("turns_worked", {})[depot.id] = dice.randint(1, 9)
    if state.now.side == enemy and state.is_hidden(enemy):
        snapshot["contested"] = [dice.choice(np.flatnonzero(state.owners == side).tolist())]
    _move_hidden_mines(state, scenario, enemy, dice)
