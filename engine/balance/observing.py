"""Playing one game of a batch, and noting what happened in it.

The totals that it adds to, with values in hundredths of a point:

| Key | Total |
|---|---|
| `traffic`, `losses` or `fire`, side, cell | steps into a hex, value lost in it, or attacks made from it |
| `dealt` or `lost`, formation | value |
| `moved`, `fought` or `arrived`, formation | games |
| `arrival`, formation | the turn on which it first arrived |
| `held`, objective, turn, side | games. Turn `AT_END` stands for the end, and side `NOBODY` for no holder. |
| `contested`, objective | games in which both sides held it |
| `fired`, `firings` or `first_fired`, trigger | games, times, or the turn of the first |
"""

import gc
import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from engine.balance.approaches import Fixture
from engine.balance.matchup import Matchup, PackedMatchup
from engine.balance.tally import AT_END, HUNDREDTHS, NOBODY, Key, Played, Result
from engine.model.scenario import Scenario
from engine.play.events import Event
from engine.play.game import Game

_YOUNG_OBJECTS = 50_000
"""A game makes much that dies young. Collecting it less often saves a tenth of the time."""
_Steps = defaultdict[str, list[int]]
"""The cells that each unit has entered."""
_SideNumbers = dict[str | None, int]
"""0 or 1 for each side's id, and `NOBODY` for None."""


class _Observer:
    """Plays one game to its end. Events are noted and dropped, since keeping them is slow."""

    def __init__(self, matchup: Matchup, fixture: Fixture) -> None:
        self._matchup = matchup
        self._fixture = fixture
        self._game = matchup.first.again(fixture.seed)
        self._sides: _SideNumbers = {id: number for number, id in enumerate(matchup.scenario.sides)}
        self._sides[None] = NOBODY
        self._totals = Counter[Key]()
        self._steps: _Steps = defaultdict(list)
        self._holders: defaultdict[str, set[int]] = defaultdict(set)
        """The sides that have held each objective."""
        self._late_standing: tuple[int, ...] = ()

    def observe(self) -> Played:
        self._play_out()
        if self._fixture.is_detailed:
            self._note_details()
        return Played(self._result(), dict(self._totals))

    def _play_out(self) -> None:
        game = self._game
        is_detailed = self._fixture.is_detailed
        players = self._matchup.players(game, self._fixture.approaches)
        late_turn = self._matchup.late_turn
        # The first holders count for no turn, but do count towards a contest.
        self._note_holders([])
        events = game.events
        turn = 1
        while True:
            if events and is_detailed:
                _note_events(game.scenario, events, self._steps, self._totals)
            if events and events[-1].turn > turn:
                # The holders for a turn are those as the next begins.
                self._note_holders(range(turn, events[-1].turn))
                turn = events[-1].turn
                if turn > late_turn and not self._late_standing and game.decision:
                    self._late_standing = self._standing()
            if game.decision is None:
                break
            events = game.apply_unrecorded(players[game.decision.seat]())
        self._note_holders([turn, AT_END])

    def _note_holders(self, turns: Sequence[int]) -> None:
        if not self._fixture.is_detailed:
            return
        for flag in self._game.view(None).stakes():
            side = self._sides[flag.holder]
            self._holders[flag.id].add(side)
            for turn in turns:
                self._totals["held", flag.id, turn, side] += 1

    def _standing(self) -> tuple[int, int]:
        """How far the first side is ahead: in its progress towards its goals, in hundredths, and in points."""
        first, second = self._game.scenario.sides
        goals = self._game.victory(None).goals
        progress = sum(goal.progress if goal.side == first else -goal.progress for goal in goals)
        scores = self._game.view(None).scores
        return round(HUNDREDTHS * progress), scores.get(first, 0) - scores.get(second, 0)

    def _note_details(self) -> None:
        totals = self._totals
        for id, held_by in self._holders.items():
            if held_by >= {0, 1}:
                totals["contested", id] += 1
        side_of = _sides_of_units(self._game, self._sides)
        totals.update([("traffic", side_of[unit], cell) for unit, cells in self._steps.items() for cell in cells])
        for unit in self._steps:
            totals["moved", self._game.scenario.units[unit].formation] = 1
        _note_fighting(self._game, side_of, totals)

    def _result(self) -> Result:
        # The digest is of the outcome, the dice and the totals, since hashing every event would slow a batch.
        fingerprint = repr((self._game.outcome, self._game.draws, sum(self._totals.values())))
        digest = hashlib.sha256(fingerprint.encode()).hexdigest()[:16]
        return result_of(self._game)._replace(digest=digest, late_standing=self._late_standing)


def result_of(game: Game) -> Result:
    """The line that is kept for a finished game."""
    outcome = game.outcome
    assert outcome is not None
    sides = list(game.scenario.sides)
    # Rules that keep no standings by turn give only the final score.
    first_by_turn, second_by_turn = [outcome.standings.get(id) or [outcome.scores[id]] for id in sides]
    holders = [flag.holder for flag in game.view(None).stakes()]
    return Result(
        game.seed,
        None if outcome.winner is None else sides.index(outcome.winner),
        outcome.grade,
        scores=tuple(outcome.scores[id] for id in sides),
        leads=tuple(first - second for first, second in zip(first_by_turn, second_by_turn, strict=True)),
        losses=tuple(game.percent_lost(id) for id in sides),
        holders=tuple(NOBODY if holder is None else sides.index(holder) for holder in holders),
    )


def _note_events(scenario: Scenario, events: list[Event], steps: _Steps, totals: Counter[Key]) -> None:
    """Note the moves, the first arrival of each formation, and the triggers that fire."""
    columns = scenario.board.grid.columns
    units = scenario.units
    for event in events:
        facts = event.facts
        if "path" in facts and facts.get("unit") in units:
            # This is `Grid.cell`, written out because it runs for every step of every move.
            steps[facts["unit"]] += [row * columns + col for col, row in facts["path"][1:]]
        elif event.kind == "arrive":
            formation = units[facts["unit"]].formation
            totals["arrived", formation] = 1
            totals.setdefault(("arrival", formation), event.turn)
        elif event.kind == "trigger":
            totals["fired", facts["trigger"]] = 1
            totals["firings", facts["trigger"]] += 1
            totals.setdefault(("first_fired", facts["trigger"]), event.turn)


def _note_fighting(game: Game, side_of: dict[str, int], totals: Counter[Key]) -> None:
    """Note where each side fired and lost, and what each formation dealt and suffered."""
    chronicle = game.chronicle
    units = game.scenario.units
    totals.update([("fire", side_of[id], cell) for id, cell in chronicle.fire if cell >= 0])
    for id in chronicle.fought:
        totals["fought", units[id].formation] = 1
    for loss in chronicle.losses:
        value = round(loss.value * HUNDREDTHS)
        side = side_of[loss.unit]
        totals["lost", units[loss.unit].formation] += value
        if loss.cell >= 0:
            totals["losses", side, loss.cell] += value
        for foe in loss.foes:
            if side_of[foe] != side:
                totals["dealt", units[foe].formation] += value // len(loss.foes)


def _sides_of_units(game: Game, sides: _SideNumbers) -> dict[str, int]:
    """The side of each unit as the game ends, by when a neutral may have taken one."""
    scenario = game.scenario
    side_of_country = {counter.country: counter.side for counter in game.view(None).counters() if counter.side}
    return {
        id: sides[scenario.side_of(unit) or side_of_country.get(scenario.country_of(unit))]
        for id, unit in scenario.units.items()
    }


def observe(matchup: Matchup, fixture: Fixture) -> Played:
    """Play one game of a batch. A game that fails gives a result that says so, and no totals."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_YOUNG_OBJECTS)
    try:
        return _Observer(matchup, fixture).observe()
    except Exception as failure:
        return Played(Result(fixture.seed, failure=f"{type(failure).__name__}: {failure}"), {})
    finally:
        gc.collect(0)
        gc.set_threshold(*thresholds)


_unpacked = lru_cache(maxsize=2)(Matchup.unpacked)
"""A worker unpacks a matchup once, and so keeps its caches from game to game."""


def observe_packed(packed: PackedMatchup, fixture: Fixture) -> Played:
    """Play one game of a matchup that has been sent to a worker."""
    return observe(_unpacked(packed), fixture)
