"""Fitting the skirmish computer's evaluation: `python -m tests.benchmarks.skirmish_evaluation [--games N]`.

`strong` plays itself on generated maps. Each position in which a country has chosen its duels, or ends its turn, is
logged. The networks are fitted by TD(λ): a position's target is a blend of the result and of what its side's later
positions are thought to be worth. The players use the weights as they change, and the mean of those is kept.

It starts from the present weights, and writes `evaluation.json` over them. Each position tells little, so a fit
needs tens of thousands of games. Judge the new weights by `ladder`.
"""

import argparse
import json
import random
import re
from collections import deque
from pathlib import Path

import numpy as np

from engine.play.game import Game
from engine.rules.registry import ruleset_named
from engine.rules.skirmish.ai import evaluation
from engine.rules.skirmish.ai.division import Division
from engine.rules.skirmish.ai.evaluation import FEATURE_STEPS, WEIGHT_STEPS
from engine.rules.skirmish.ai.skills import SKILLS
from tests.support.makers import battle

LAMBDA = 0.65
"""How much a target trusts what came later, rather than the next position."""
RATE = 0.0012
DECAY = 0.003
BATCH = 128
LESSONS = 3
"""How often a position is learned from, on average."""
REMEMBERED = 200_000
GAMES_A_MAP = 6
FIRST_MAP = 10_001


def position(view, firing):
    """Each network's inputs and shares for the division in turn, or None if either side has nothing in the field."""
    knowledge = view.knowledge
    units = [vehicle for vehicle in knowledge.commanded_units if vehicle.cell not in knowledge.installation_at]
    if not units:
        return None
    division = Division(knowledge, SKILLS["strong"], view.plan, units)
    if not division.opposition.enemies:
        return None
    turn = division.fire_plan([vehicle.id for vehicle in units if firing])
    sides = division.features_after(turn.chosen(np.arange(len(turn.unit))[None]))
    return [
        (network.inputs(features, shares.shape)[:, :, 0] / FEATURE_STEPS, shares[:, 0])
        for network, features, shares in evaluation.parts(sides)
    ]


def logged_game(scenario, seed):
    """For each side, its share of the result and its positions in order."""
    game = Game(ruleset_named("skirmish"), scenario, seed)
    positions = {side: [] for side in scenario.sides}
    while game.decision:
        order = game.computer_order("strong")
        if order.kind in ("announce_all", "end_turn"):
            view = game.view(game.decision.seat)
            if logged := position(view, firing=order.kind == "announce_all"):
                positions[view.knowledge.side].append(logged)
        game.apply_unrecorded(order)
    winner = game.outcome.winner
    return [(0.5 if winner is None else float(winner == side), logged) for side, logged in positions.items()]


class Fit:
    """The weights as real numbers, with what Adam keeps of their gradients. A network's last column is its output."""

    def __init__(self):
        self.networks = [
            evaluation.networks()[f"{whose} {what}"] for whose in ("own", "enemy") for what in ("units", "countries")
        ]
        self.weights = [np.column_stack((hidden, output)) / WEIGHT_STEPS for _, hidden, output in self.networks]
        self.means = [weights.copy() for weights in self.weights]
        self._momenta = [np.zeros_like(weights) for weights in self.weights]
        self._squares = [np.zeros_like(weights) for weights in self.weights]
        self._steps = 0

    def _nodes(self, logged):
        return [
            np.maximum(inputs @ weights[:, :-1].T, 0) for (inputs, _), weights in zip(logged, self.weights, strict=True)
        ]

    def chance(self, logged):
        """The chance of winning from a position."""
        parts = zip(logged, self._nodes(logged), self.weights, strict=True)
        return 1 / (1 + np.exp(-sum(shares @ nodes @ weights[:, -1] for (_, shares), nodes, weights in parts)))

    def with_targets(self, result, positions):
        target = result
        for logged in reversed(positions):
            yield logged, target
            target = LAMBDA * target + (1 - LAMBDA) * self.chance(logged)

    def _gradients(self, batch):
        gradients = [np.zeros_like(weights) for weights in self.weights]
        for logged, target in batch:
            error = target - self.chance(logged)
            parts = zip(logged, self._nodes(logged), self.weights, gradients, strict=True)
            for (inputs, shares), nodes, weights, gradient in parts:
                gradient[:, -1] += error * shares @ nodes
                gradient[:, :-1] += error * ((nodes > 0) * weights[:, -1] * shares[:, None]).T @ inputs
        return gradients

    def learn(self, batch):
        self._steps += 1
        parts = zip(self.weights, self.means, self._momenta, self._squares, self._gradients(batch), strict=True)
        for weights, mean, momentum, square, gradient in parts:
            momentum += 0.1 * (gradient - momentum)
            square += 0.002 * (gradient * gradient - square)
            spread = np.sqrt(square / (1 - 0.998**self._steps)) + 0.001
            weights += RATE * (momentum / spread - DECAY * weights)
            mean += (weights - mean) / self._steps

    def play_with(self, all_weights):
        for network, weights in zip(self.networks, all_weights, strict=True):
            network.hidden[:] = np.rint(weights[:, :-1] * WEIGHT_STEPS)
            network.output[:] = np.rint(weights[:, -1] * WEIGHT_STEPS)


def write(path):
    """Store the weights that are in play, with a line for each feature."""
    stored = {
        name: {
            "hidden": dict(zip(network.features, network.hidden.T.astype(int).tolist(), strict=True)),
            "output": network.output.astype(int).tolist(),
        }
        for name, network in evaluation.networks().items()
    }
    text = re.sub(r"\[[^]]*]", lambda row: json.dumps(json.loads(row[0])), json.dumps(stored, indent=2))
    path.write_text(text + "\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--output", type=Path, default=Path(str(evaluation.WEIGHTS)))
    asked = parser.parse_args()
    fit = Fit()
    dice = random.Random(1)
    remembered = deque(maxlen=REMEMBERED)
    for number in range(asked.games):
        if number % GAMES_A_MAP == 0:
            scenario = battle(FIRST_MAP + number, (28, 22), 24, mirror=True, turns=40, ruleset="skirmish")
        lessons = [lesson for side in logged_game(scenario, number) for lesson in fit.with_targets(*side)]
        remembered += lessons
        error = np.sqrt(np.mean([(target - fit.chance(logged)) ** 2 for logged, target in lessons]))
        for _ in range(round(LESSONS * len(lessons) / BATCH)):
            fit.learn(dice.choices(remembered, k=BATCH))
        fit.play_with(fit.weights)
        print(f"Game {number + 1}: {len(lessons)} positions, misjudged by {error:.3f}", flush=True)
    fit.play_with(fit.means)
    write(asked.output)


if __name__ == "__main__":
    main()
