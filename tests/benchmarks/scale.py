"""How a ruleset's games grow: `python -m tests.benchmarks.scale RULESET [units|map]...`.

`units` compares the first turns of 800 units with those of 8,000. The density of units is alike at both sizes: the
larger map is as deep, and ten times as long along the front. It also times 8,000 on a square map of as many hexes,
where they stand three times as thick along a shorter front.

`map` gives the peak memory of a whole game on the largest map.

Each scenario is generated and each game played in a process of its own, so that none inherits memory or caches.
"""

import resource
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import engine
from engine.play.game import Game
from engine.play.ruleset import DEFAULT_LEVEL
from engine.rules.registry import ruleset_named
from tests.support.makers import battle, saved

TURNS = 15
TURNS_TIMED = 5
SMALL_GAMES = 3
"""The small game is short, so it is played this often before the large one and as often after it."""


def in_fresh_process(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def generate(folder, name, units, size):
    path = folder / f"{units}-on-{size[0]}.scenario.json"
    path.write_bytes(saved(battle(1, size, units, turns=TURNS, ruleset=name)))
    return path


def play(path, turns=None):
    """Play some turns, or all, at the default level. Returns the CPU-seconds a turn, and the peak in MB."""
    scenario = engine.load(path)
    game = Game(ruleset_named(scenario.ruleset), scenario, 1)
    started = time.process_time()
    turn = 1
    while game.decision and (turns is None or turn <= turns):
        for event in game.apply(game.computer_order(DEFAULT_LEVEL)):
            turn = event.turn
    turns_played = turn - 1 if game.decision else turn
    seconds = (time.process_time() - started) / turns_played
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def seconds_a_turn(path):
    seconds, _ = in_fresh_process(play, path, TURNS_TIMED)
    return seconds


def long_map(name):
    """The size of a map that is ten times as long as the small one, along the line on which a ruleset deploys."""
    home = ruleset_named(name).catalogue.home_edge(battle(ruleset=name))
    return (1900, 190) if home in ("north", "south") else (190, 1900)


def many_units(folder, name):
    small = in_fresh_process(generate, folder, name, 800, (190, 190))
    for size, density in (long_map(name), "at the same density"), ((600, 600), "crowded"):
        large = in_fresh_process(generate, folder, name, 8000, size)
        before = [seconds_a_turn(small) for _ in range(SMALL_GAMES)]
        many = seconds_a_turn(large)
        after = [seconds_a_turn(small) for _ in range(SMALL_GAMES)]
        few = statistics.mean(before + after)
        print(f"A turn takes {few:.2f} CPU-seconds with 800 units on 190 × 190 hexes, and {many:.1f} with 8,000")
        print(f"  on {size[0]} × {size[1]}, {density}: {many / few:.1f} times as long")


def large_map(folder, name):
    path = in_fresh_process(generate, folder, name, 80, (2000, 2000))
    seconds, peak = in_fresh_process(play, path)
    print(f"80 units on 2,000 × 2,000 hexes take {peak} MB at the peak, and {seconds:.2f} CPU-seconds a turn")


MEASURES = {"units": many_units, "map": large_map}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for measure in sys.argv[2:] or MEASURES:
            MEASURES[measure](Path(folder), sys.argv[1])
