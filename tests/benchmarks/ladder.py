"""How the computer's levels fare against each other: `python -m tests.benchmarks.ladder RULESET`."""

import os
import sys

from engine.balance.batch import Tally, play_batch
from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Grid
from engine.play.game import seat_levels
from engine.play.meeting import meeting_engagement
from engine.rules.registry import ruleset_named

MAPS = range(101, 111)
GAMES_A_SEAT = {("weak", "random"): 5, ("moderate", "random"): 5, ("strong", "weak"): 5, ("strong", "moderate"): 20}


def share(ruleset, scenario, better, worse, games):
    """Of the points, over both seats, with a draw as half."""
    points = 0
    for side, levels in zip(scenario.sides, ((better, worse), (worse, better)), strict=True):
        tally = Tally(
            list(play_batch(ruleset, scenario, seat_levels(scenario, levels), games, 1, os.cpu_count() * (games > 9)))
        )
        assert not tally.failed, tally.failed
        points += tally.wins(side) + tally.wins(None) / 2
    return points / (2 * games)


def main(name):
    ruleset = ruleset_named(name)
    boards = {seed: random_board(Grid(28, 22), Landscape(seed=seed, symmetric=True)) for seed in MAPS}
    scenarios = [meeting_engagement(ruleset, board, 24, seed, mirror=True) for seed, board in boards.items()]
    for (better, worse), games in GAMES_A_SEAT.items():
        shares = [share(ruleset, scenario, better, worse, games) for scenario in scenarios]
        spread = f"{min(shares):.0%} to {max(shares):.0%} by map"
        print(
            f"{better} takes {sum(shares) / len(shares):.0%} from {worse} in {2 * games * len(MAPS)} games ({spread})"
        )


if __name__ == "__main__":
    main(sys.argv[1])
