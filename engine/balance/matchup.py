"""A scenario, and the computer players that are to play it."""

import hashlib
import pickle
import zlib
from collections.abc import Sequence
from functools import cached_property
from importlib.metadata import version
from typing import NamedTuple

from engine.formats import files
from engine.model.scenario import Scenario
from engine.play.game import Game, seat_levels
from engine.play.ruleset import Ruleset


class PackedMatchup(NamedTuple):
    """A matchup as it is sent to a worker."""

    key: str
    """A hash that is the same for matchups that play the same games."""
    data: bytes


class Matchup:
    """A scenario of its own, and the level at which the computer plays each side.

    Raises `BadInput` if the scenario cannot be played, or a level is unknown.
    """

    def __init__(self, ruleset: Ruleset, scenario: Scenario, levels: Sequence[str]) -> None:
        self.ruleset = ruleset
        self.seats = seat_levels(scenario, levels)
        """The level of each seat."""
        self.first = Game(ruleset, scenario, 0)
        """A game that is never played: the position that all the others start from."""
        self.scenario = self.first.scenario
        self.levels = tuple(level.strip().lower() for level in levels)

    @cached_property
    def packed(self) -> PackedMatchup:
        """The matchup in the form that is sent to a worker."""
        rules = version("hexfront"), type(self.ruleset).__qualname__, self.ruleset.revision, self.levels
        key = hashlib.sha256(repr(rules).encode() + files.to_bytes(self.scenario)).hexdigest()
        pickled = pickle.dumps((type(self.ruleset), self.scenario, self.levels))
        return PackedMatchup(key, zlib.compress(pickled, zlib.Z_BEST_SPEED))

    @classmethod
    def unpacked(cls, packed: PackedMatchup) -> "Matchup":
        ruleset_class, scenario, levels = pickle.loads(zlib.decompress(packed.data))
        return cls(ruleset_class(), scenario, levels)

    @cached_property
    def values(self) -> dict[str, int]:
        """The points of each formation that has units of its own and a side."""
        scenario = self.scenario
        values: dict[str, int] = {}
        staff = self.ruleset.staff(scenario)
        for unit in scenario.units.values():
            if scenario.side_of(unit):
                values[unit.formation] = values.get(unit.formation, 0) + staff.value(unit)
        return values

    def replayed(self, seed: int) -> Game:
        """One of its games, played through again, with all that is needed to watch it."""
        game = Game(self.ruleset, self.scenario, seed)
        game.auto_play(self.seats)
        return game
