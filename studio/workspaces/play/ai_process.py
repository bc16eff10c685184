"""What the computer players' process runs. This imports no Qt."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from engine.model.scenario import Scenario
from engine.play.game import Game, Position
from engine.play.orders import Order
from engine.play.ruleset import Level, Ruleset

_BATCH_SECONDS = 0.05
"""How long it thinks before sending back what it has, so that the first order is shown promptly."""

_game: Game | None = None
"""This process's copy of the game. It is kept between calls, since sending a position takes time."""


@dataclass(frozen=True)
class GameCopy:
    """All that another process needs to take up a game."""

    ruleset: type[Ruleset]
    scenario: Scenario
    seed: int
    position: Position


def next_orders(copy: GameCopy | None, levels: Mapping[str, Level]) -> list[Order]:
    """The next few orders of the seats named. With no copy, the game goes on from the last orders that this gave."""
    global _game
    if copy:
        _game = Game(copy.ruleset(), copy.scenario, copy.seed, copy.position)
    game = _game
    assert game is not None
    orders: list[Order] = []
    deadline = time.monotonic() + _BATCH_SECONDS
    while game.decision and game.decision.seat in levels:
        order = game.computer_order(levels[game.decision.seat])
        game.apply(order)
        orders.append(order)
        if time.monotonic() >= deadline:
            break
    return orders
