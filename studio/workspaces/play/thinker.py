"""Computer players in a process of their own, so that the window never waits for them. This imports no Qt."""

import multiprocessing
import time
import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from engine.model.scenario import Scenario
from engine.play.game import Game, Position
from engine.play.orders import Order
from engine.play.ruleset import Level, Ruleset

_BATCH_SECONDS = 0.05


@dataclass(frozen=True)
class Briefing:
    """A game for the thinker to take up."""

    ruleset: type[Ruleset]
    scenario: Scenario
    seed: int
    position: Position


class ThinkerFailed(Exception):
    """The message is what went wrong in the other process."""


def _think(game: Game, levels: Mapping[str, Level]) -> list[Order]:
    orders, deadline = list[Order](), time.monotonic() + _BATCH_SECONDS
    while game.decision and game.decision.seat in levels and (not orders or time.monotonic() < deadline):
        orders.append(game.computer_order(levels[game.decision.seat]))
        game.apply(orders[-1])
    return orders


def _serve(pipe: Connection) -> None:
    """It ends when the studio does, whose end of the pipe then closes."""
    try:
        while True:
            briefing, levels = pipe.recv()
            try:
                if briefing:
                    game = Game(briefing.ruleset(), briefing.scenario, briefing.seed, briefing.position)
                answer: object = _think(game, levels)
            except Exception:
                answer = ThinkerFailed(traceback.format_exc())
            pipe.send(answer)
    except (EOFError, OSError, KeyboardInterrupt):
        return


class Thinker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe: Any
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def orders(self, briefing: Briefing | None, levels: Mapping[str, Level]) -> list[Order]:
        """The next few orders of the seats named. With no briefing, it carries on from its last. This blocks."""
        try:
            self._pipe.send((briefing, dict(levels)))
            answer: list[Order] | ThinkerFailed = self._pipe.recv()
        except (EOFError, OSError):
            raise ThinkerFailed("Its process ended unexpectedly.") from None
        if isinstance(answer, ThinkerFailed):
            raise answer
        return answer

    def stop(self) -> None:
        self._process.terminate()
        self._process.join()
