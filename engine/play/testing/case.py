"""What the conformance suite needs to know of a ruleset, and the ways in which it plays one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from engine.grid.hexes import Hex
from engine.model.fields import Data, Spec, describe
from engine.model.scenario import Scenario
from engine.play.endings import UNILATERAL
from engine.play.game import Game
from engine.play.orders import Order
from engine.play.ruleset import Level, Ruleset

SEEDS = range(4)


@dataclass(frozen=True)
class Case:
    """A ruleset to be tested."""

    ruleset: Ruleset
    scenario: Callable[[int], Scenario]
    """Makes a small scenario for each of the seeds 0 to 3. Between them they should use every rule."""
    disturb: Callable[[Game, Data, Scenario, str, Random], None] | None = None
    """Given a game, its snapshot, a copy of its scenario, a seat and dice, it changes at random, in the snapshot and
    the copy, only what the seat cannot know. Rules that hide nothing need none."""

    def start(self, seed: int) -> Game:
        return Game(self.ruleset, self.scenario(seed), seed)


def finish(game: Game, level: Level = "random") -> Game:
    """Let the computer play every seat to the end."""
    game.auto_play(dict.fromkeys(game.scenario.seats, level))
    return game


def positions(game: Game, level: Level = "random") -> Iterator[Game]:
    """The game before each of the computer's orders."""
    while game.decision:
        yield game
        game.apply(game.computer_order(level))


def _any_value(field: Spec, scenario: Scenario, dice: Random) -> Any:
    """A value of a field's type, often out of its range."""
    grid = scenario.board.grid
    if field.kind == "hex":
        return Hex(dice.randint(-1, grid.columns), dice.randint(-1, grid.rows))
    if field.kind == "reference":
        return dice.choice([*scenario.table(field.table), "nobody"])
    if field.kind == "group":
        return {part.name: _any_value(part, scenario, dice) for part in field.fields}
    if field.kind == "choice":
        return dice.choice(field.choices)
    if field.item:
        return [_any_value(field.item, scenario, dice)] * dice.randrange(3)
    if field.kind == "switch":
        return dice.random() < 0.5
    return "Words" if field.kind in ("text", "prose") else dice.randint(-1, 7)


def any_order(game: Game, dice: Random) -> Order:
    """An order of any kind with any values, legal or not. It never ends the game, or nothing more would be tried."""
    form = dice.choice([form for form in game.ruleset.orders if form.kind != UNILATERAL])
    fields = [field for field in describe(form).fields if field.name != "reason"]
    return form(**{field.name: _any_value(field, game.scenario, dice) for field in fields})
