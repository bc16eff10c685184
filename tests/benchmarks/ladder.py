"""How the computer's levels fare against each other: `python -m tests.benchmarks.ladder RULESET`."""

import statistics
import sys

from engine.balance.batch import Plan, play_batch
from engine.balance.matchup import Matchup
from engine.balance.worker_pools import ProcessPool
from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Grid
from engine.play.design.random_scenarios import meeting_engagement
from engine.rules.registry import ruleset_named

MAPS = range(101, 151)
GAMES_A_SEAT = {("weak", "random"): 1, ("moderate", "random"): 1, ("strong", "weak"): 2}


def share(pool, ruleset, scenario, better, worse, plan):
    """Of the points, over both seats, with a draw as half."""
    first, second = (
        play_batch(Matchup(ruleset, scenario, levels), plan, pool) for levels in ((better, worse), (worse, better))
    )
    assert not first.failed + second.failed
    return (first.points.value + 1 - second.points.value) / 2


def main(name, pool):
    """Each map has dice of its own. Were they shared, a seed's luck would repeat on every map, and not average out."""
    ruleset = ruleset_named(name)
    boards = {seed: random_board(Grid(28, 22), Landscape(seed=seed, symmetric=True)) for seed in MAPS}
    scenarios = {seed: meeting_engagement(ruleset, board, 24, seed, mirror=True) for seed, board in boards.items()}
    for (better, worse), games in GAMES_A_SEAT.items():
        shares = [share(pool, ruleset, one, better, worse, Plan(games, seed)) for seed, one in scenarios.items()]
        mean, margin = statistics.mean(shares), 2 * statistics.stdev(shares) / len(shares) ** 0.5
        print(f"{better} takes {mean:.0%} ± {margin:.0%} from {worse} in {2 * games * len(MAPS)} games")


if __name__ == "__main__":
    with ProcessPool() as workers:
        main(sys.argv[1], workers)
