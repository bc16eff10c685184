"""What the computer players' process runs. This imports no Qt."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from engine.model.scenario import Scenario
from engine.play.game import Game, Position
from engine.play.orders import Order
from engine.play.ruleset import Level, Ruleset

_BATCH_SECONDS = 0.05
_in_hand: list[Game] = []


@dataclass(frozen=True)
class Briefing:
    """A game to take up."""

    ruleset: type[Ruleset]
    scenario: Scenario
    seed: int
    position: Position


def think(briefing: Briefing | None, levels: Mapping[str, Level]) -> list[Order]:
    """The next few orders of the seats named. With no briefing, it carries on from its last."""
    if briefing:
        _in_hand[:] = [Game(briefing.ruleset(), briefing.scenario, briefing.seed, briefing.position)]
    game = _in_hand[0]
    orders = list[Order]()
    deadline = time.monotonic() + _BATCH_SECONDS
    while game.decision and game.decision.seat in levels and (not orders or time.monotonic() < deadline):
        orders.append(game.computer_order(levels[game.decision.seat]))
        game.apply(orders[-1])
    return orders
