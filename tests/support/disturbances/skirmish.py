"""Changing at random, in a snapshot and a copy of the scenario, whatever a seat cannot know under `skirmish`."""


def disturb(game, state, scenario, seat, dice):
    units = state["vehicles"]
    for id, country in scenario.countries.items():
        if country.side not in (None, scenario.side_of(scenario.seats[seat])):
            state["morale"][id] = dice.randint(1, 9)
            own = [units[unit] for unit in units if scenario.country_of(scenario.units[unit]) == id]
            for kind in "car", "tank":
                concealed = [one for one in own if not one[3] and one[0].endswith(kind)]
                for one, type in zip(
                    concealed, dice.sample([one[0] for one in concealed], len(concealed)), strict=True
                ):
                    one[0] = type
    for one in units.values():
        one[4] += one[2] in ("repair", "rebuild") and one[4] > state["day"]
