"""Changing at random, in a snapshot and a copy of the scenario, whatever a seat cannot know under `skirmish`."""

import numpy as np

from engine.grid.shapes import disc
from engine.rules.skirmish.mechanics.movement import setup_ground
from engine.rules.skirmish.state.vehicles import Vehicle

TYPE, CELL, STATUS, REVEALED, DAY = map(Vehicle.SAVED.index, ("type", "cell", "status", "revealed", "day"))
"""The places of a unit's values in its stored row."""


def shuffle_concealed_types(rows, dice):
    for ending in "car", "tank":
        concealed = [row for row in rows if not row[REVEALED] and row[TYPE].endswith(ending)]
        shuffled = dice.sample([row[TYPE] for row in concealed], len(concealed))
        for row, type_id in zip(concealed, shuffled, strict=True):
            row[TYPE] = type_id


def unsearched_cells(game, rows, scenario, country):
    """The empty cells of a country's land that are too far from its enemies for them to have found anything there."""
    grid = scenario.board.grid
    side = scenario.countries[country].side
    legal = setup_ground(game.ruleset.staff(scenario).territories, game.view(None).knowledge.ground, country)
    for id, row in rows.items():
        if row[STATUS] in ("active", "repair", "rebuild"):
            legal[row[CELL]] = False
            if scenario.side_of(scenario.units[id]) != side:
                legal[grid.cells(disc(grid, grid.hex(row[CELL]), 1 if row[STATUS] == "active" else 3))] = False
    return np.flatnonzero(legal).tolist()


def move_hidden_units(game, snapshot, scenario, country, dice):
    rows = snapshot["vehicles"]
    sighted = snapshot.get("concealment", {}).get("sighted", [])
    for id, row in rows.items():
        unit = scenario.units[id]
        starts_hidden = any(formation.hidden for formation in scenario.chain_of_command(unit.formation))
        if scenario.country_of(unit) == country and starts_hidden and id not in sighted and row[STATUS] == "active":
            row[CELL] = dice.choice([row[CELL], *unsearched_cells(game, rows, scenario, country)])


def move_unmet_mines(snapshot, scenario, side, dice):
    grid = scenario.board.grid
    met = [grid.hex(cell) for cell in snapshot.get("concealment", {}).get("mines_met", {}).get(side.id, [])]
    anywhere = sorted(set(map(grid.hex, range(grid.size))) - set(scenario.start_hexes()[scenario.enemy_of(side.id)]))
    scenario.sides[side.id] = side.but(minefields=[*met, *dice.sample(anywhere, 8)])


def change_unseen_crews(rows, scenario, country, dice):
    for id, row in rows.items():
        unit = scenario.units[id]
        if scenario.country_of(unit) == country and not row[REVEALED]:
            leader = dice.choice([None, {"role": "leader", "rating": 3}, {"role": "ace", "rating": 2}])
            scenario.units[id] = unit.but(leader=leader).with_data(experience=dice.randint(0, 3))


def disturb(game, snapshot, scenario, seat, dice):
    rows = snapshot["vehicles"]
    for id, country in scenario.countries.items():
        if country.side not in (None, scenario.side_of(scenario.seats[seat])):
            snapshot["morale"][id] = dice.randint(1, 9)
            own = [row for unit, row in rows.items() if scenario.country_of(scenario.units[unit]) == id]
            shuffle_concealed_types(own, dice)
            move_hidden_units(game, snapshot, scenario, id, dice)
            change_unseen_crews(rows, scenario, id, dice)
    for side in list(scenario.sides.values()):
        if side.minefields and side.id != scenario.side_of(scenario.seats[seat]):
            move_unmet_mines(snapshot, scenario, side, dice)
    for row in rows.values():
        if row[STATUS] in ("repair", "rebuild") and row[DAY] > snapshot["day"]:
            row[DAY] += 1
