"""The fitted evaluation: how likely a side is to win from the end of its turn, as the logarithm of the odds.

Each unit and each country adds a worth, which a network of one hidden layer finds from its `features`. The weights are
in `evaluation.json`, which `tests.benchmarks.skirmish_evaluation` writes.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats
from engine.rules.skirmish.ai.features import Features, SideFeatures

WEIGHTS = files(__package__) / "evaluation.json"
WEIGHT_STEPS = 1024
FEATURE_STEPS = 256
GREATEST_FEATURE = 4
"""Weights and features are whole numbers of steps, and small enough that sums of their products are exact.

So a product of matrices is the same on every machine, in whatever order its library adds.
"""


class Network(NamedTuple):
    """Its weights are in steps."""

    features: list[str]
    hidden: Floats
    """A row for each hidden node, and a column for each feature."""
    output: Floats

    def inputs(self, features: Features, shape: tuple[int, ...]) -> Floats:
        """The features in steps, by unit or country, by feature, and by way of playing the turn."""
        rows, turns = shape
        inputs = np.empty((rows, len(self.features), turns), np.float32)
        for place, name in enumerate(self.features):
            inputs[:, place] = features[name]
        np.clip(inputs, -GREATEST_FEATURE, GREATEST_FEATURE, out=inputs)
        inputs *= FEATURE_STEPS
        return np.rint(inputs, out=inputs)

    def worths(self, features: Features, shape: tuple[int, ...]) -> Floats:
        nodes = np.maximum(self.hidden @ self.inputs(features, shape), 0)
        worths: Floats = (nodes * self.output[:, None]).sum(axis=1) / (FEATURE_STEPS * WEIGHT_STEPS * WEIGHT_STEPS)
        return worths


@cache
def networks() -> dict[str, Network]:
    """Those for its own units and countries, and for the enemy's."""
    found = {}
    for name, stored in json.loads(WEIGHTS.read_text(encoding="utf-8")).items():
        hidden = np.array(list(stored["hidden"].values()), np.float32).T
        found[name] = Network(list(stored["hidden"]), hidden.copy(), np.array(stored["output"], np.float32))
    return found


def parts(sides: Sequence[SideFeatures]) -> list[tuple[Network, Features, Floats]]:
    """Each network, with the features that it takes and how much each of its worths counts."""
    found = []
    for whose, side in zip(("own", "enemy"), sides, strict=True):
        found.append((networks()[f"{whose} units"], side.units, side.survival))
        found.append((networks()[f"{whose} countries"], side.countries, np.ones_like(side.countries["balance"])))
    return found


def evaluate(sides: Sequence[SideFeatures]) -> Floats:
    """The evaluation of each way of playing the turn, from the features of its own side and the enemy's."""
    worths = [network.worths(features, shares.shape) * shares for network, features, shares in parts(sides)]
    totals: Floats = np.concatenate(worths).sum(axis=0, dtype=float)
    return totals
