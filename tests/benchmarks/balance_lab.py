"""The balance lab's speed: `python -m tests.benchmarks.balance_lab [game|workers|scale|memory|peers]...`."""

import gc
import heapq
import math
import random
import resource
import statistics
import sys
import time

import hexutil
import networkx
import numpy as np

from engine.balance.approaches import Fixture
from engine.balance.batch import Plan, play_batch
from engine.balance.matchup import Matchup
from engine.balance.observing import observe
from engine.balance.worker_pools import ProcessPool, WorkerPool
from engine.grid.hexes import Grid
from engine.grid.paths import Network
from engine.grid.sight import Sight
from engine.play.ruleset import DEFAULT_LEVEL
from engine.rules.registry import ruleset_named
from tests.support.makers import battle


def seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def plain_search(costs):
    """The yardstick: Dijkstra's search of 60 × 60 hexes, with dictionaries and `heapq`."""
    best, queue = {(0, 0): 0}, [(0, (0, 0))]
    while queue:
        spent, (q, r) = heapq.heappop(queue)
        for to in ((q + 1, r), (q - 1, r), (q, r + 1), (q, r - 1), (q + 1, r - 1), (q - 1, r + 1)) * (
            spent == best[q, r]
        ):
            if to in costs and spent + costs[to] < best.get(to, math.inf):
                best[to] = spent + costs[to]
                heapq.heappush(queue, (best[to], to))


def searching(costs):
    """The collector would charge it for the games' garbage."""
    gc.disable()
    try:
        return seconds(plain_search, costs)
    finally:
        gc.enable()


def reference(seed=1, side=60, units=80):
    return Matchup(ruleset_named("tactical"), battle(seed, (side, side), units, turns=15), (DEFAULT_LEVEL,) * 2)


def game():
    """Games 11 to 70 on each of four maps, each game beside a search."""
    dice = random.Random(1)
    costs = {(q, r): dice.randint(1, 5) for q in range(60) for r in range(60)}
    for matchup in map(reference, range(1, 5)):
        pairs = [(seconds(observe, matchup, Fixture(seed)), searching(costs)) for seed in range(70)][10:]
        each, search = map(statistics.mean, zip(*pairs, strict=True))
        print(f"{each:.3f} CPU-seconds a game, or {each / search:.0f} searches")


def workers(games=300):
    rates = []
    for hands in 1, 2, 2, 1:
        started = time.perf_counter()
        with ProcessPool(hands) as pool:
            play_batch(reference(), Plan(games // 2), pool)
        rates.append(games / 2 / (time.perf_counter() - started) * 60)
    one, two = (rates[0] + rates[3]) / 2, (rates[1] + rates[2]) / 2
    print(f"{one:.0f} games a minute on one worker, and {two:.0f} on two: {two / one:.2f} times")


def scale():
    """After five games on each, to fill the caches."""
    small, large = reference(), reference(side=190, units=800)
    pairs = [(seconds(observe, small, Fixture(seed)), seconds(observe, large, Fixture(seed))) for seed in range(10)][5:]
    few, many = map(statistics.mean, zip(*pairs, strict=True))
    print(f"800 units on 190 × 190 hexes take {many:.2f} s, or {many / few:.1f} times as long")


def memory(games=2000):
    peaks = {}

    def watch(tally):
        if len(tally.results) % 500 == 0:
            peaks[len(tally.results)] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024

    play_batch(reference(), Plan(games), WorkerPool(), watch)
    print(", ".join(f"{size} MB after {count} games" for count, size in peaks.items()))


def peers(radius=16):
    """Nothing of ours is cached. A tenth of the hexes block sight, and steps cost 1 to 5."""
    grid, dice = Grid(60, 60, "pointy", "odd"), np.random.default_rng(1)
    walls, costs, table = dice.random(grid.size) < 0.1, dice.integers(1, 6, grid.size), grid.neighbour_table()
    sight, network = Sight(grid, np.zeros(grid.size, int), walls.astype(int)), Network(table, costs[table])
    doubled = [hexutil.Hex(2 * col + row % 2, row) for col, row in map(grid.hex, range(grid.size))]
    clear = {at for at, wall in zip(doubled, walls, strict=True) if not wall}
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from(
        (end, start, cost) for start in range(grid.size) for end, cost in network.steps(start)
    )
    cells = [cell for cell in dice.permutation(grid.size)[:110].tolist() if not walls[cell]]
    races = {
        "A field of view, against hexutil": (
            lambda cell: sight.field_of_view(grid.hex(cell), radius),
            lambda cell: doubled[cell].field_of_view(clear.__contains__, radius),
        ),
        "A distance field, against networkx": (
            network.costs_to,
            lambda cell: networkx.single_source_dijkstra_path_length(graph, cell),
        ),
    }
    for title, rivals in races.items():
        rounds = [[seconds(lambda work: list(map(work, cells)), one) for one in rivals] for _ in range(4)]
        ours, theirs = (min(times) / len(cells) for times in zip(*rounds, strict=True))
        print(f"{title}: {ours * 1000:.3f} ms and {theirs * 1000:.2f} ms, or {theirs / ours:.0f} times as fast")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["game", "workers", "scale", "memory", "peers"]:
        globals()[name]()
