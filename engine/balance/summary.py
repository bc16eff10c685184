"""The figures that a designer reads from a batch."""

from collections import defaultdict
from typing import Literal, NamedTuple, get_args

import numpy as np

from engine.balance.matchup import Matchup
from engine.balance.statistics import Share
from engine.balance.tally import Result, Tally
from engine.grid.hexes import Floats, Hex
from engine.model.records import Formation, Marker, Objective
from engine.model.triggers import Trigger

Heat = Literal["traffic", "losses", "fire"]
HEATS: tuple[Heat, ...] = get_args(Heat)
_HARDLY_ANY = 97


class Grade(NamedTuple):
    winner: int | None
    title: str
    share: Share


class Stake(NamedTuple):
    """An objective, or whatever else the rules are fought for."""

    record: Objective | Marker
    by_turn: list[tuple[float, float]]
    """The share of the games that reach each turn in which each side holds it as the turn ends."""
    at_end: tuple[float, float]
    contested: float
    """The share of games in which both sides hold it at some time."""


class FormationStats(NamedTuple):
    """A formation's record, without its parts'. Values are points a game."""

    formation: Formation
    side: int
    at: Hex | None
    value: int
    destroyed: float
    lost: float
    fought: float
    arrived: float
    """The share of games, as is `fought`."""
    arrival: float
    """The mean turn, or 0."""


class Firing(NamedTuple):
    trigger: Trigger
    share: Share
    times: float
    turn: float
    """Both are means, over the games in which it fires."""


class Summary:
    """It is a snapshot: a batch that goes on does not alter it."""

    def __init__(self, matchup: Matchup, tally: Tally) -> None:
        self.matchup, self.scenario, self.sides = matchup, matchup.scenario, list(matchup.scenario.sides.values())
        self.results = tally.finished
        self.failed = tally.failed
        self.mishaps = list(tally.mishaps)
        self.wins, self.draws, self.points = (tally.wins(0), tally.wins(1)), tally.wins(None), tally.points
        self.games = len(self.results)
        self._totals = dict(tally.totals)
        turns = max((len(result.leads) for result in self.results), default=1)
        carried = [result.leads + result.leads[-1:] * (turns - len(result.leads)) for result in self.results]
        self.leads: Floats = np.array(carried, float).reshape(self.games, turns)
        """By game and turn. A game that ends early keeps its last lead."""
        self.length = float(np.median([len(result.leads) for result in self.results] or [0]))
        self.decided = self._decided()

    def _decided(self) -> list[tuple[int, int]]:
        """For each game that was won, the winner and the turn from which his lead stayed safe.

        A lead is safe if he does better than that, at that turn, in hardly any game that he fails to win. This allows
        for a side that is meant to start behind. If he wins every game, any lead is safe.
        """
        decided = []
        lengths = np.array([len(result.leads) for result in self.results], int)
        for side, leads in enumerate((self.leads, -self.leads)):
            won = np.array([result.winner == side for result in self.results], bool)
            safe = 0 if won.all() else np.percentile(leads[~won], _HARDLY_ANY, axis=0, method="higher")
            turns = ((leads[won] <= safe) * np.arange(1, leads.shape[1] + 1)).max(axis=1, initial=0) + 1
            decided += [(side, turn) for turn in np.minimum(turns, lengths[won]).tolist()]
        return decided

    @property
    def decided_by(self) -> float:
        """The turn by which three games in four are decided, or 0 if none is."""
        return float(np.percentile([turn for _, turn in self.decided] or [0], 75, method="higher"))

    def _mean(self, *key: str | int, over: float = 0) -> float:
        return self._totals.get(key, 0) / (over or self.games or 1)

    def grades(self) -> list[Grade]:
        """From the first side's best to the second's."""
        leads = defaultdict[tuple[int | None, str], list[int]](list)
        for result in self.results:
            leads[result.winner, result.grade].append(result.leads[-1])
        ranked = sorted(leads, key=lambda key: (0.5 if key[0] is None else key[0], -np.median(leads[key]), key[1]))
        return [Grade(*key, Share(len(leads[key]), self.games)) for key in ranked]

    def heat(self, kind: Heat) -> Floats:
        """By side and cell, the steps, points or attacks in an average game."""
        heat = np.zeros((2, self.scenario.board.grid.size))
        for key, total in self._totals.items():
            if key[0] == kind and key[1] in (0, 1):
                heat[int(key[1]), int(key[2])] = total
        return heat / ((self.games or 1) * (100 if kind == "losses" else 1))

    def stakes(self) -> list[Stake]:
        def held(id: str, turn: int) -> tuple[float, float]:
            games = sum(self._totals.get(("held", id, turn, side), 0) for side in range(3))
            return self._mean("held", id, turn, 0, over=games), self._mean("held", id, turn, 1, over=games)

        scenario = self.scenario
        turns = range(1, self.leads.shape[1] + 1)
        return [
            Stake(
                scenario.objectives.get(id) or scenario.markers[id],
                [held(id, turn) for turn in turns],
                held(id, 0),
                self._mean("contested", id),
            )
            for id in (flag.id for flag in self.matchup.first.view(None).stakes())
        ]

    def services(self) -> list[FormationStats]:
        """By side, in the order of battle."""
        scenario = self.scenario
        sides = list(self.scenario.sides)
        values = self.matchup.values
        places = {unit.formation: unit.at for unit in reversed(scenario.on_map())}
        services = [
            FormationStats(
                formation,
                sides.index(scenario.side_of(formation) or ""),
                late.arrival.entry if (late := scenario.arriving_with(id)) and late.arrival else places.get(id),
                values[id],
                self._mean("dealt", id) / 100,
                self._mean("lost", id) / 100,
                self._mean("fought", id),
                self._mean("arrived", id),
                self._mean("arrival", id, over=self._totals.get(("arrived", id), 0)),
            )
            for id, formation in scenario.formations.items()
            if id in values
        ]
        return sorted(services, key=lambda stats: stats.side)

    def firings(self) -> list[Firing]:
        return [
            Firing(
                trigger,
                Share(games := self._totals.get(("fired", id), 0), self.games),
                self._mean("firings", id, over=games),
                self._mean("first_fired", id, over=games),
            )
            for id, trigger in self.scenario.triggers.items()
        ]

    def notable(self) -> dict[str, Result]:
        """Games worth watching, by what marks each out."""
        if not self.results:
            return {}
        middle = np.median(self.leads, axis=0)
        games = {}
        likeliest = max((0, 1, None), key=lambda side: sum(result.winner == side for result in self.results))
        usual = np.array([result.winner == likeliest for result in self.results])
        oddness = np.abs(self.leads - middle).sum(axis=1)
        games["The typical game"] = self.results[int(np.where(usual, oddness, np.inf).argmin())]
        for side, sign in (0, 1), (1, -1):
            if wins := [result for result in self.results if result.winner == side]:
                ranked = sorted(wins, key=lambda result: sign * result.leads[-1])
                games[f"The most lopsided win for {self.sides[side].title}"] = ranked[-1]
                games[f"The narrowest win for {self.sides[side].title}"] = ranked[0]
        if draws := [result for result in self.results if result.winner is None]:
            games["A draw"] = draws[0]
        return games
