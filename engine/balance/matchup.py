"""A scenario, and the computer players that are to play it."""

import hashlib
import pickle
import zlib
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from importlib.metadata import version
from typing import NamedTuple

from engine.balance.approaches import AS_WRITTEN, Approach, Fixture, Pairing
from engine.balance.probes import ProbePlayer
from engine.formats import files
from engine.model.scenario import Scenario
from engine.play.game import Game, seat_levels
from engine.play.orders import Order
from engine.play.ruleset import Ruleset

_USUAL_TURNS = 15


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

    @cached_property
    def late_turn(self) -> int:
        """The turn after which the last third of a game begins, or of a usual one if it has no last turn."""
        return max((self.first.view(None).last_turn or _USUAL_TURNS) * 2 // 3, 1)

    def players(self, game: Game, approaches: Pairing) -> dict[str, Callable[[], Order]]:
        """For each seat of one of its games, what gives that seat's next order."""
        by_side: dict[str | None, Approach] = dict(zip(self.scenario.sides, approaches, strict=True))
        players: dict[str, Callable[[], Order]] = {}
        for id, seat in self.scenario.seats.items():
            approach = by_side.get(self.scenario.side_of(seat), AS_WRITTEN)
            level = approach.level or self.seats[id]
            if approach.probe:
                players[id] = ProbePlayer(game, approach.probe, level).order
            else:
                players[id] = partial(game.computer_order, level, approach.follows_orders, approach.scheme)
        return players

    def replayed(self, fixture: Fixture) -> Game:
        """One of its games, played through again, with all that is needed to watch it."""
        game = Game(self.ruleset, self.scenario, fixture.seed)
        players = self.players(game, fixture.approaches)
        while game.decision:
            game.apply(players[game.decision.seat]())
        return game
