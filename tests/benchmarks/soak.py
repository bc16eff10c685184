"""Games of ever-different generated scenarios: `python -m tests.benchmarks.soak RULESET [GAMES] [FIRST SEED]`."""

import random
import sys
import traceback
from contextlib import suppress

from engine.formats import files
from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Grid
from engine.model.board import Survey
from engine.model.fields import describe
from engine.model.limits import BadInput
from engine.play.design.random_scenarios import meeting_engagement
from engine.play.game import Game, seat_levels
from engine.play.ruleset import LEVELS
from engine.rules.registry import ruleset_named
from tests.support.makers import LAYOUTS

_MOST_ORDERS = 50_000


def chosen(dice, spec):
    if spec.kind == "whole":
        return dice.randint(int(spec.low), int(spec.high))
    return dice.choice(spec.choices) if spec.choices else dice.random() < 0.5 if spec.kind == "switch" else spec.default


def generated(ruleset, dice):
    """Any layout, landscape, climate, weather and optional rules."""
    grid, mirror = Grid(dice.randint(12, 26), dice.randint(10, 20), *dice.choice(LAYOUTS)), dice.random() < 0.3
    shaping = {one.name: chosen(dice, one) for one in describe(Landscape).fields if dice.random() < 0.5}
    survey = Survey(hex_metres=ruleset.hex_metres, climate=dice.choice(["temperate", "arid", "frozen"]))
    board = random_board(grid, Landscape(**shaping | {"seed": dice.randrange(10**6), "symmetric": mirror}), survey)
    scenario = meeting_engagement(ruleset, board, 4 * dice.randint(1, 6), dice.randrange(10**6), mirror)
    scenario.about = scenario.about.but(turns=dice.randint(4, 12))
    rules = describe(ruleset.schema.settings).only(*ruleset.optional_rules).fields
    scenario.settings |= {one.name: chosen(dice, one) for one in rules if dice.random() < 0.5}
    scenario.environment |= {
        one.name: chosen(dice, one) for one in describe(ruleset.schema.environment).fields if one.choices
    }
    return scenario


def play(ruleset, seed):
    """To the end, through a save and a load at some point, with every event put into words."""
    dice = random.Random(seed)
    scenario = None
    while scenario is None:
        with suppress(BadInput):  # a map may be all water
            scenario = generated(ruleset, dice)
    game, levels = Game(ruleset, scenario, seed), seat_levels(scenario, dice.choices(LEVELS, k=2))
    pause = dice.randrange(150)
    while game.decision:
        assert len(game.moves) < _MOST_ORDERS, "it never ends"
        game.apply(game.computer_order(levels[game.decision.seat]))
        if len(game.moves) == pause:
            game = Game.resume(ruleset, files.from_bytes(files.to_bytes(game.record())))
    assert all(isinstance(ruleset.narrate(event, scenario), str) for event in game.events)
    assert game.outcome.winner in (None, *scenario.sides)


def main(name, games=2000, first=0):
    failed = []
    for seed in range(int(first), int(first) + int(games)):
        try:
            play(ruleset_named(name), seed)
        except Exception:
            failed.append(seed)
            print(f"Seed {seed}: {traceback.format_exc(-3)}", flush=True)
    print(f"{name}: {len(failed)} of {games} games failed {failed}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
