"""A ruleset whose games take no time, and whose odds a test sets. A batch of it is a simulation."""

import os
from pathlib import Path
from typing import ClassVar

from engine.balance.matchup import Matchup
from engine.edit.edits import SetPart
from engine.grid.hexes import Grid
from engine.model.board import Board
from engine.model.fields import Declared
from engine.model.schema import Schema
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.levers import Adjustment, Dial, Lever
from engine.play.orders import Decision, Option, Order
from engine.play.referee import Outcome, Referee
from engine.play.ruleset import Ruleset
from engine.play.views import View


class Terms(Declared):
    edge: int = 0
    """Added to the first side's roll of a hundred-sided die, less 50."""
    band: int = 0
    """A lead within it is a draw."""
    cursed: int = -1
    curse: str = ""
    """What happens to the game of the cursed seed: `raise`, `die`, or the path of a file to make before dying once."""


class Throw(Order):
    kind = "throw"


class Table(View):
    turn = last_turn = 1
    scores: ClassVar = {}

    def counters(self):
        return []


class Croupier(Referee):
    def __init__(self, scenario, dice):
        self._terms, self._dice, self._lead = Terms(**scenario.settings), dice, None

    def begin(self):
        yield from ()

    def snapshot(self):
        return {}

    def restore(self, snapshot): ...

    def decision(self):
        return Decision("blue", "throw", "", (Option("Throw", Throw),)) if self._lead is None else None

    def refusal(self, order): ...

    def apply(self, order):
        self._lead = 2 * (self._dice.roll(100) + self._terms.edge) - 101
        yield Event("throw", 1, {})

    def random_order(self, dice):
        return Throw()

    def view(self, seat):
        return Table()

    def outcome(self):
        winner = None if abs(self._lead) < 2 * self._terms.band else "blue" if self._lead > 0 else "red"
        return Outcome(winner, "Victory" if winner else "Draw", "", 1, {"blue": self._lead, "red": 0}, {})


def _nudge(name, step, rungs, size):
    def turn(scenario, rung):
        new = scenario.settings[name] + step * rung
        return Adjustment(SetPart("settings", scenario.settings | {name: new}), [f"{name} {new}"])

    return Dial(rungs, size, turn)


def _edges(step, rungs, size):
    return lambda staff, need: (
        [_nudge("edge", step * (1 if need.side == "blue" else -1), rungs, size)] * bool(need.side)
    )


class Wagers(Ruleset):
    id, title, revision, schema, orders = "wagers", "Wagers", 1, Schema(settings=Terms), (Throw,)
    levers: ClassVar = {
        "drastic": Lever("", _edges(5, 20, 1)),
        "gentle": Lever("", _edges(2, 40, 0.2)),
        "feeble": Lever("", _edges(1, 20, 0.1)),
        "feeble too": Lever("", _edges(1, 20, 0.1)),
        "useless": Lever("", _edges(0, 20, 0.01)),
        "draws": Lever("", lambda staff, need: [_nudge("band", 5, 20, 0.01)] * bool(need.side)),
        "decisive": Lever("", lambda staff, need: [_nudge("band", -2, 20, 0.1)] * (not need.side)),
    }

    def referee(self, scenario, dice):
        return Croupier(scenario, dice)

    def problems(self, scenario, thorough=True):
        return []

    def narrate(self, event, scenario):
        return ""

    def computer_order(self, view, decision, level, dice):
        return Throw()


class Cursed(Wagers):
    """It finds out its seed from the first roll."""

    def referee(self, scenario, dice):
        terms = Terms(**scenario.settings)
        if dice.share() == Dice(terms.cursed).share():
            if terms.curse == "raise":
                raise RuntimeError("Stuck")
            if terms.curse == "die" or not Path(terms.curse).exists():
                _ = terms.curse == "die" or Path(terms.curse).touch()
                os._exit(9)
        return Croupier(scenario, dice)


def wager(rules=Wagers, levels=("moderate", "moderate"), **terms):
    scenario = rules().new_scenario(Board.blank(Grid(2, 2)))
    scenario.settings |= terms
    return Matchup(rules(), scenario, levels)
