"""What a game between `moderate` players costs: `python -m tests.benchmarks.game_speed RULESET UNITS TURNS`."""

import statistics
import sys
import time

from engine.grid.hexes import Grid, Hex
from engine.play.game import Game
from engine.play.ruleset import DEFAULT_LEVEL
from engine.rules.registry import ruleset_named
from tests.support.makers import battle, breadth_first

SIZE, MAPS, GAMES = (60, 40), range(1, 4), 6


def seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def play(first, seed):
    first.again(seed).auto_play(dict.fromkeys(first.scenario.seats, DEFAULT_LEVEL))


def main(name, units, turns):
    firsts, others, floods = [], [], []
    for seed in MAPS:
        game = Game(ruleset_named(name), battle(seed, SIZE, units, turns=turns, ruleset=name), 1)
        for number in range(1 + GAMES):
            (others if number else firsts).append(seconds(play, game, number))
            floods.append(seconds(breadth_first, Grid(*SIZE), Hex(0, 0), bool))
    each, flood = statistics.mean(others), statistics.median(floods)
    print(
        f"{each:.2f} CPU-seconds a game ({min(others):.2f} to {max(others):.2f}), "
        f"or {each / flood:.0f} floods of the map"
    )
    print(f"{statistics.mean(firsts):.2f} for the first game on a map, which fills its caches")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
