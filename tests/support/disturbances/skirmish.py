"""Changing at random, in a snapshot and a copy of the scenario, whatever a seat cannot know under `skirmish`."""

from engine.rules.skirmish.state.vehicles import Vehicle

TYPE, STATUS, REVEALED, DAY = map(Vehicle.SAVED.index, ("type", "status", "revealed", "day"))
"""The places of a unit's values in its stored row."""


def shuffle_concealed_types(rows, dice):
    for ending in "car", "tank":
        concealed = [row for row in rows if not row[REVEALED] and row[TYPE].endswith(ending)]
        shuffled = dice.sample([row[TYPE] for row in concealed], len(concealed))
        for row, type_id in zip(concealed, shuffled, strict=True):
            row[TYPE] = type_id


def disturb(game, snapshot, scenario, seat, dice):
    rows = snapshot["vehicles"]
    for id, country in scenario.countries.items():
        if country.side not in (None, scenario.side_of(scenario.seats[seat])):
            snapshot["morale"][id] = dice.randint(1, 9)
            own = [row for unit, row in rows.items() if scenario.country_of(scenario.units[unit]) == id]
            shuffle_concealed_types(own, dice)
    for row in rows.values():
        if row[STATUS] in ("repair", "rebuild") and row[DAY] > snapshot["day"]:
            row[DAY] += 1
