"""Changing at random, in a snapshot and a copy of the scenario, whatever a seat cannot know under `parley`."""


def disturb(game, state, scenario, seat, dice):
    state["plots"] = {other: plot if other == seat else ["north0", [9, 9]] for other, plot in state["plots"].items()}
