"""Tuning the computer's weights by self-play: `python -m tests.benchmarks.league RULESET [--steps N] [NAME=VALUE]...`.

It perturbs all the weights of `strong` together (SPSA), or takes those that are given, such as `doctrine.guard=0.5`.
The new weights must then pass a sequential test against each of the league: they must beat the accepted weights, and
do no worse than those against version 1 and the trivial players. Every pair of games has a map of its own, and none
is among the seeds up to 1,000 from which figures are reported.

It changes no file. Copy weights that it accepts to the ruleset's `ai/skills.py`.
"""

import argparse
import dataclasses
import importlib
import itertools
import math
import random
import statistics
import tempfile
from contextlib import closing
from functools import partial

import engine
from engine.balance.approaches import AS_WRITTEN, Approach, pairing
from engine.balance.matchup import Matchup
from engine.rules.registry import ruleset_named
from tests.benchmarks.version_1_player import Version1

PERTURBATION = 0.25
"""How far each weight is tried to either side, as a share of itself."""
LEARNING = 0.02
"""How far a weight moves when one side of it wins both games, likewise."""
GAIN = 0.05
"""The difference in share that the tests are meant to tell from none."""
ERROR = 0.05
"""The chance that a test accepts weights that gain nothing, or rejects weights that gain that much."""
FEWEST_MAPS = 20
MOST_MAPS = 600
TRIVIAL = "idle", "sit", "rush"


def weights_of(skill, prefix=""):
    """A skill's weights by name, with those of its doctrine. Whole numbers are distances and counts, and stay."""
    weights = {}
    for field in dataclasses.fields(skill):
        value = getattr(skill, field.name)
        if dataclasses.is_dataclass(value):
            weights |= weights_of(value, f"{field.name}.")
        elif field.type is float and value:
            weights[prefix + field.name] = value
    return weights


def with_weights(skill, weights):
    for name, value in weights.items():
        part, _, inner = name.partition(".")
        new = with_weights(getattr(skill, part), {inner: value}) if inner else value
        skill = dataclasses.replace(skill, **{part: new})
    return skill


def sequential_test(gains):
    """Wald's test of whether some gains average `GAIN` rather than 0. Returns the answer, and the gains used."""
    bound = math.log((1 - ERROR) / ERROR)
    taken = []
    for gain in itertools.islice(gains, MOST_MAPS):
        taken.append(gain)
        if len(taken) >= FEWEST_MAPS:
            # The floor keeps a run of equal results from seeming certain.
            variance = max(statistics.variance(taken), 0.01)
            evidence = len(taken) * GAIN * (statistics.mean(taken) - GAIN / 2) / variance
            if abs(evidence) >= bound:
                return evidence > 0, taken
    return False, taken


class League:
    def __init__(self, name, version_1, first_seed):
        self._ruleset = ruleset_named(name)
        self._skills = importlib.import_module(f"engine.rules.{name}.ai.skills").SKILLS
        self.accepted = self._skills["strong"]
        self._version_1 = version_1
        self._seeds = itertools.count(first_seed)

    def _next_map(self):
        self._seed = next(self._seeds)
        scenario = engine.load(self._version_1.make(self._ruleset.id, self._seed))
        self._matchup = Matchup(self._ruleset, scenario, ("strong", "strong"))

    def _share(self, skill, rival):
        """What a skill takes on the present map, from both seats, against another skill or a rival's name."""
        self._skills["strong"] = skill
        if rival == "version 1":
            play = self._play_version_1
        elif rival in TRIVIAL:
            self._skills["moderate"] = self.accepted
            play = partial(self._play, Approach(probe=rival, level="moderate"))
        else:
            # The rival's weights stand in for another level's.
            self._skills["moderate"] = rival
            play = partial(self._play, Approach(level="moderate"))
        points = []
        for number, side in enumerate(self._matchup.scenario.sides):
            winner = play(number).winner
            points.append(0.5 if winner is None else float(winner == side))
        return statistics.mean(points)

    def _play(self, rival, side):
        game = self._matchup.first.again(self._seed)
        players = self._matchup.players(game, pairing(side, AS_WRITTEN, rival))
        while game.decision:
            game.apply_unrecorded(players[game.decision.seat]())
        return game.outcome

    def _play_version_1(self, side):
        game = engine.start(self._matchup.scenario, self._seed)
        self._version_1.start(self._seed)
        ours = list(self._matchup.scenario.sides)[side]
        while not game.outcome:
            order = game.computer_order("strong") if game.side == ours else self._version_1.order()
            self._version_1.follow(order)
            game.give(order)
        return game.outcome

    def perturbed(self, steps):
        """The weights after some steps of SPSA, in each of which two opposite perturbations play each other."""
        weights = weights_of(self.accepted)
        dice = random.Random(1)
        for _ in range(steps):
            self._next_map()
            signs = {name: dice.choice((-1, 1)) for name in weights}
            up, down = (
                with_weights(self.accepted, {name: weights[name] * (1 + way * signs[name]) for name in weights})
                for way in (PERTURBATION, -PERTURBATION)
            )
            lead = 2 * self._share(up, down) - 1
            weights = {name: weight * (1 + LEARNING * lead * signs[name]) for name, weight in weights.items()}
        return {name: float(f"{weight:.3g}") for name, weight in weights.items()}

    def _gains(self, skill, rival):
        """Map by map, a skill's share less the accepted one's. Against the others it need only not lose `GAIN`."""
        while True:
            self._next_map()
            if rival == "accepted":
                yield self._share(skill, self.accepted) - 0.5
            else:
                yield self._share(skill, rival) - self._share(self.accepted, rival) + GAIN

    def accepts(self, skill):
        for rival in "accepted", "version 1", *TRIVIAL:
            passes, gains = sequential_test(self._gains(skill, rival))
            gain = statistics.mean(gains) - (0 if rival == "accepted" else GAIN)
            print(
                f"Against {rival}: {100 * gain:+.1f} points on {len(gains)} maps. It {'passes' if passes else 'fails'}."
            )
            if not passes:
                return False
        return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ruleset")
    parser.add_argument("weights", nargs="*", metavar="NAME=VALUE")
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=10_001, help="That of the first map.")
    asked = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as folder, closing(Version1(folder)) as version_1:
        league = League(asked.ruleset, version_1, asked.seed)
        given = {name: float(value) for name, value in (weight.split("=") for weight in asked.weights)}
        weights = given or league.perturbed(asked.steps)
        print(*(f"{name}={weight}" for name, weight in weights.items()), flush=True)
        print("Accepted." if league.accepts(with_weights(league.accepted, weights)) else "Rejected.")


if __name__ == "__main__":
    main()
