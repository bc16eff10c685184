"""The figures that a designer reads from a batch."""

from collections import defaultdict
from typing import Literal, NamedTuple, get_args

import numpy as np

from engine.balance.matchup import Matchup
from engine.balance.statistics import Share
from engine.balance.tally import AT_END, HUNDREDTHS, NOBODY, Result, Tally
from engine.grid.hexes import Floats, Hex
from engine.model.records import Formation, Marker, Objective
from engine.model.triggers import Trigger

Heat = Literal["traffic", "losses", "fire"]
"""What a heat map shows."""
HEATS: tuple[Heat, ...] = get_args(Heat)
_SAFE_PERCENTILE = 97
"""A lead is safe if it beats this percentage of those in the games that its side fails to win."""


class Grade(NamedTuple):
    """One kind of result, such as a major victory for the first side, and how often it comes."""

    winner: int | None
    title: str
    share: Share


class Stake(NamedTuple):
    """An objective, or whatever else the rules are fought for."""

    record: Objective | Marker
    by_turn: list[tuple[float, float]]
    """The share of the games that reach each turn in which each side holds it as the turn ends."""
    at_end: tuple[float, float]
    """The share of games in which each side holds it at the end."""
    contested: float
    """The share of games in which both sides hold it at some time."""


class FormationStats(NamedTuple):
    """How a formation fared, without its subordinates. What it `destroyed` and `lost` are in points a game."""

    formation: Formation
    side: int
    at: Hex | None
    """Where it starts or enters."""
    value: int
    destroyed: float
    lost: float
    fought: float
    """The share of games in which it fights."""
    moved: float
    """The share of games in which any of it moves."""
    arrived: float
    """The share of games in which it arrives as a reinforcement."""
    arrival: float
    """The mean turn on which it arrives, or 0 if it never does."""


class Firing(NamedTuple):
    """How often a trigger fires. `times` and the first `turn` are means, over the games in which it does."""

    trigger: Trigger
    share: Share
    times: float
    turn: float


class Summary:
    """The figures of a batch. It is a snapshot: a batch that goes on does not alter it."""

    def __init__(self, matchup: Matchup, tally: Tally) -> None:
        self.matchup = matchup
        self.scenario = matchup.scenario
        self.sides = list(matchup.scenario.sides.values())
        self.results = tally.finished
        self.games = len(self.results)
        self.failed = tally.failed
        self.mishaps = list(tally.mishaps)
        self.wins = tally.wins(0), tally.wins(1)
        self.draws = tally.wins(None)
        self.points = tally.points
        self._totals = dict(tally.totals)
        self._lengths = np.array([len(result.leads) for result in self.results], int)
        self.length = float(np.median(self._lengths)) if self.games else 0.0
        """The median length of a game, in turns."""
        self.leads = self._leads()
        """The first side's lead, by game and turn. A game that ends early keeps its last lead."""
        self.decided = self._decided()
        """For each game that was won, the winner and the turn from which his lead stayed safe."""

    def _leads(self) -> Floats:
        turns = max((len(result.leads) for result in self.results), default=1)
        rows = []
        for result in self.results:
            padding = (result.leads[-1],) * (turns - len(result.leads))
            rows.append(result.leads + padding)
        return np.array(rows, float).reshape(self.games, turns)

    def _decided(self) -> list[tuple[int, int]]:
        """Find when each game that was won was decided.

        A lead is safe if the winner does better than that, at that turn, in hardly any game that he fails to win. This
        allows for a side that is meant to start behind. If he wins every game, any lead is safe.
        """
        decided = []
        turn_numbers = np.arange(1, self.leads.shape[1] + 1)
        for side, leads in enumerate((self.leads, -self.leads)):
            won = np.array([result.winner == side for result in self.results], bool)
            safe_lead = 0 if won.all() else np.percentile(leads[~won], _SAFE_PERCENTILE, axis=0, method="higher")
            last_in_doubt = np.where(leads[won] <= safe_lead, turn_numbers, 0).max(axis=1, initial=0)
            turns = np.minimum(last_in_doubt + 1, self._lengths[won])
            decided += [(side, turn) for turn in turns.tolist()]
        return decided

    @property
    def decided_by(self) -> float:
        """The turn by which three games in four are decided, or 0 if none is."""
        if not self.decided:
            return 0.0
        return float(np.percentile([turn for _, turn in self.decided], 75, method="higher"))

    def _total(self, *key: str | int) -> int:
        return self._totals.get(key, 0)

    def _mean(self, *key: str | int, over: int = 0) -> float:
        """A total divided by a number of games, which is all of them unless it is given."""
        return self._total(*key) / (over or self.games or 1)

    def grades(self) -> list[Grade]:
        """Each kind of result, from the first side's best to the second's."""
        final_leads: defaultdict[tuple[int | None, str], list[int]] = defaultdict(list)
        for result in self.results:
            final_leads[result.winner, result.grade].append(result.leads[-1])

        def rank(grade: Grade) -> tuple[float, float, str]:
            # Draws come between the two sides' wins.
            winner = 0.5 if grade.winner is None else grade.winner
            return winner, -float(np.median(final_leads[grade.winner, grade.title])), grade.title

        grades = [Grade(winner, title, Share(len(leads), self.games)) for (winner, title), leads in final_leads.items()]
        return sorted(grades, key=rank)

    def heat(self, kind: Heat) -> Floats:
        """By side and cell, the steps, points or attacks in an average game."""
        heat = np.zeros((2, self.scenario.board.grid.size))
        for key, total in self._totals.items():
            if key[0] == kind:
                _, side, cell = key
                if side != NOBODY:
                    heat[int(side), int(cell)] = total
        divisor = self.games or 1
        if kind == "losses":
            divisor *= HUNDREDTHS
        return heat / divisor

    def _held(self, id: str, turn: int) -> tuple[float, float]:
        """Of the games that reach a turn, the share in which each side holds an objective as it ends."""
        games = sum(self._total("held", id, turn, side) for side in (0, 1, NOBODY))
        return self._mean("held", id, turn, 0, over=games), self._mean("held", id, turn, 1, over=games)

    def stakes(self) -> list[Stake]:
        """Who holds each objective, turn by turn."""
        scenario = self.scenario
        turns = range(1, self.leads.shape[1] + 1)
        stakes = []
        for flag in self.matchup.first.view(None).stakes():
            record = scenario.objectives.get(flag.id) or scenario.markers[flag.id]
            by_turn = [self._held(flag.id, turn) for turn in turns]
            stakes.append(Stake(record, by_turn, self._held(flag.id, AT_END), self._mean("contested", flag.id)))
        return stakes

    def formation_stats(self) -> list[FormationStats]:
        """How each formation that has units of its own fared: by side, and then in the order of battle."""
        scenario = self.scenario
        first_hexes: dict[str, Hex | None] = {}
        for unit in scenario.on_map():
            first_hexes.setdefault(unit.formation, unit.at)
        all_stats = [
            self._formation_stats(formation, first_hexes.get(id))
            for id, formation in scenario.formations.items()
            if id in self.matchup.values
        ]
        return sorted(all_stats, key=lambda stats: stats.side)

    def _formation_stats(self, formation: Formation, at: Hex | None) -> FormationStats:
        scenario = self.scenario
        id = formation.id
        reinforcement = scenario.arriving_with(id)
        if reinforcement and reinforcement.arrival:
            at = reinforcement.arrival.entry
        return FormationStats(
            formation,
            side=list(scenario.sides).index(scenario.side_of(formation) or ""),
            at=at,
            value=self.matchup.values[id],
            destroyed=self._mean("dealt", id) / HUNDREDTHS,
            lost=self._mean("lost", id) / HUNDREDTHS,
            fought=self._mean("fought", id),
            moved=self._mean("moved", id),
            arrived=self._mean("arrived", id),
            arrival=self._mean("arrival", id, over=self._total("arrived", id)),
        )

    def firings(self) -> list[Firing]:
        """How often each trigger fires."""
        firings = []
        for id, trigger in self.scenario.triggers.items():
            games = self._total("fired", id)
            times = self._mean("firings", id, over=games)
            turn = self._mean("first_fired", id, over=games)
            firings.append(Firing(trigger, Share(games, self.games), times, turn))
        return firings

    def _won_by(self, side: int | None) -> list[Result]:
        """The games that a side won or, given None, the draws."""
        return [result for result in self.results if result.winner == side]

    def _typical_game(self) -> Result:
        """Of the games with the commonest result, the one whose leads stay nearest to the median's."""
        commonest = max((0, 1, None), key=lambda side: len(self._won_by(side)))
        has_commonest = np.array([result.winner == commonest for result in self.results])
        oddness = np.abs(self.leads - np.median(self.leads, axis=0)).sum(axis=1)
        return self.results[int(np.where(has_commonest, oddness, np.inf).argmin())]

    def notable(self) -> dict[str, Result]:
        """Games worth watching, by what marks each out."""
        if not self.results:
            return {}
        games = {"The typical game": self._typical_game()}
        for side, sign in (0, 1), (1, -1):
            if wins := self._won_by(side):
                narrowest_first = sorted(wins, key=lambda result: sign * result.leads[-1])
                games[f"The most lopsided win for {self.sides[side].title}"] = narrowest_first[-1]
                games[f"The narrowest win for {self.sides[side].title}"] = narrowest_first[0]
        if draws := self._won_by(None):
            games["A draw"] = draws[0]
        return games
