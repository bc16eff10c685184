"""Changing at random, in a snapshot and a copy of the scenario, whatever a seat cannot know under `theater`."""

import math

import numpy as np

from tests.support.disturbances.shared import delay_arrivals
from tests.support.makers import true_state


def hiding_places(state, enemy):
    """Who owns each hex is no secret, so an unseen unit stays on its own side's ground."""
    own = 1 - enemy
    taken = set(state.stacks)
    taken.update(cell for division in state.forces(own) for cell in state.terrain.beside(division.cell))
    taken.update(ghost.cell for ghost in state.now.ghosts[own])
    return [cell for cell in np.flatnonzero(state.owners == enemy).tolist() if cell not in taken]


def disturb_units(state, snapshot, enemy, shown, dice):
    unseen = hiding_places(state, enemy)
    for division in state.forces(enemy):
        stored = snapshot["divisions"][division.id]
        stored.update(
            mps=dice.randrange(13), settled=dice.random() < 0.5, plot=[state.terrain.beside(division.cell)[0]]
        )
        stored["parts"] = [
            [[math.ceil(count / 2) for count in counts], dice.randrange(101), "rest"] for counts, *_ in stored["parts"]
        ]
        if division.id not in shown and unseen:
            stored["cell"] = unseen.pop(dice.randrange(len(unseen)))


def disturb_design(snapshot, scenario, enemy_id, dice):
    for unit in scenario.units_of_side(enemy_id):
        scale = dice.randint(2, 5)
        sub_units = [
            sub_unit | {"equipment": [held | {"count": scale * held["count"]} for held in sub_unit["equipment"]]}
            for sub_unit in unit.data["sub_units"]
        ]
        leader = dice.choice([None, {"name": "Another", "role": "ace"}, {"name": "A third", "rating": 3}])
        scenario.units[unit.id] = unit.but(leader=leader).with_data(sub_units=sub_units, experience=dice.randrange(4))
        if snapshot["divisions"][unit.id]["state"] == "waiting":
            snapshot["divisions"][unit.id]["due"] += 1
    for id, convoy in scenario.lists.get("convoys", {}).items():
        if convoy.data["side"] == enemy_id:
            scenario.lists["convoys"][id] = convoy.with_data(turn=dice.randint(1, 4))
    delay_arrivals(scenario, enemy_id)


def disturb_secret_rules(state, scenario, enemy, dice):
    """The enemy's mines that have not been found, and his secret goals."""
    side = scenario.sides[state.sides[enemy]]
    found = [state.grid.hex(cell) for owner, cell in state.now.mines_found if owner == enemy]
    starts = {at for hexes in scenario.start_hexes().values() for at in hexes}
    elsewhere = {state.grid.hex(dice.randrange(state.grid.size)) for _ in range(8)} - starts
    scenario.sides[side.id] = side.but(minefields=[*found, *sorted(elsewhere)])
    for id, goal in scenario.goals.items():
        if goal.secret and goal.side == side.id and goal.aim.exit:
            edge = dice.choice(["north", "south", "east", "west"])
            scenario.goals[id] = goal.but(aim={"exit": goal.aim.exit.but(edge=edge)})


def disturb(game, snapshot, scenario, seat, dice):
    state = true_state(game)
    enemy = 1 - state.sides.index(seat)
    shown = {counter.id for counter in game.view(seat).counters()}
    disturb_units(state, snapshot, enemy, shown, dice)
    disturb_design(snapshot, scenario, state.sides[enemy], dice)
    disturb_secret_rules(state, scenario, enemy, dice)
    for wing in state.air_force(enemy):
        snapshot["wings"][wing.id] = [wing.count + 1, dice.randrange(101), [1] + [0] * 7]
    now = snapshot["now"]
    now["weather"][1:] = [["storms", "cold"]] * len(now["forecasts"])
    now["teams"][enemy] += 1
    now["lost"][enemy] += dice.randrange(999)
    now["special"][enemy] = {"teams": [1]}
    now["spotted"][enemy] = []
    now["ghosts"][enemy] = []
