"""Playing one game of a batch, and noting what happened in it.

The totals that it adds to, with values in hundredths of a point:

| Key | Total |
|---|---|
| `traffic`, `losses` or `fire`, side, cell | steps into a hex, value lost in it, or attacks made from it |
| `dealt` or `lost`, formation | value |
| `fought` or `arrived`, formation | games |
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


def _play_out(game: Game, matchup: Matchup, sides: _SideNumbers, totals: Counter[Key]) -> _Steps:
    """Play a game to its end, noting its events and who holds each objective. Returns where the units went.

    The holders for a turn are those as the next begins. Events are noted and dropped, since keeping them is slow.
    """
    holders: defaultdict[str, set[int]] = defaultdict(set)
    steps: _Steps = defaultdict(list)

    def note_holders(turns: Sequence[int]) -> None:
        for flag in game.view(None).stakes():
            side = sides[flag.holder]
            holders[flag.id].add(side)
            for turn in turns:
                totals["held", flag.id, turn, side] += 1

    # The first holders count for no turn, but do count towards a contest.
    note_holders([])
    _note_events(game.scenario, game.events, steps, totals)
    turn = 1
    while game.decision:
        order = game.computer_order(matchup.seats[game.decision.seat])
        events = game.apply_unrecorded(order)
        if not events:
            continue
        _note_events(game.scenario, events, steps, totals)
        new_turn = events[-1].turn
        if new_turn > turn:
            note_holders(range(turn, new_turn))
            turn = new_turn
    note_holders([turn, AT_END])
    for id, held_by in holders.items():
        if held_by >= {0, 1}:
            totals["contested", id] += 1
    return steps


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


def _result(game: Game, sides: _SideNumbers, totals: Counter[Key]) -> Result:
    """The line that is kept for a finished game."""
    outcome = game.outcome
    assert outcome is not None
    scores = tuple(outcome.scores[id] for id in game.scenario.sides)
    # Rules that keep no standings by turn give only the final score.
    first_by_turn, second_by_turn = [outcome.standings.get(id) or [outcome.scores[id]] for id in game.scenario.sides]
    leads = tuple(first - second for first, second in zip(first_by_turn, second_by_turn, strict=True))
    # The digest is of the outcome, the dice and the totals, since hashing every event would slow a batch.
    fingerprint = repr((outcome, game.draws, sum(totals.values())))
    digest = hashlib.sha256(fingerprint.encode()).hexdigest()[:16]
    winner = None if outcome.winner is None else sides[outcome.winner]
    return Result(game.seed, winner, outcome.grade, scores, leads, digest)


def _observed(matchup: Matchup, seed: int) -> Played:
    sides: _SideNumbers = {id: number for number, id in enumerate(matchup.scenario.sides)}
    sides[None] = NOBODY
    game = matchup.first.again(seed)
    totals = Counter[Key]()
    steps = _play_out(game, matchup, sides, totals)
    side_of = _sides_of_units(game, sides)
    totals.update([("traffic", side_of[unit], cell) for unit, cells in steps.items() for cell in cells])
    _note_fighting(game, side_of, totals)
    return Played(_result(game, sides, totals), dict(totals))


def observe(matchup: Matchup, seed: int) -> Played:
    """Play one game of a batch. A game that fails gives a result that says so, and no totals."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_YOUNG_OBJECTS)
    try:
        return _observed(matchup, seed)
    except Exception as failure:
        return Played(Result(seed, failure=f"{type(failure).__name__}: {failure}"), {})
    finally:
        gc.collect(0)
        gc.set_threshold(*thresholds)


_unpacked = lru_cache(maxsize=2)(Matchup.unpacked)
"""A worker unpacks a matchup once, and so keeps its caches from game to game."""


def observe_packed(packed: PackedMatchup, seed: int) -> Played:
    """Play one game of a matchup that has been sent to a worker."""
    return observe(_unpacked(packed), seed)
