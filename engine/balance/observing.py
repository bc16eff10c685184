"""Playing one game of a batch, and noting what happened in it.

The totals that it adds to, with values in hundredths of a point:

| Key | Total |
| `traffic`, `losses` or `fire`, side, cell | steps into a hex, value lost in it, or attacks made from it |
| `dealt` or `lost`, formation | value |
| `fought` or `arrived`, formation | games |
| `arrival`, formation | the turn on which it first arrived |
| `held`, objective, turn, side | games. Turn 0 stands for the end, and side `NOBODY` for no holder. |
| `contested`, objective | games in which both sides held it |
| `fired`, `firings` or `first_fired`, trigger | games, times, or the turn of the first |
"""

import gc
import hashlib
from collections import Counter, defaultdict
from functools import lru_cache

from engine.balance.matchup import Matchup, PackedMatchup
from engine.balance.tally import Key, Played, Result
from engine.model.scenario import Scenario
from engine.play.events import Event
from engine.play.game import Game

NOBODY = 2
_YOUNG_OBJECTS = 50_000
"""A game makes much that dies young. Collecting it less often saves a tenth of the time."""
_Steps = defaultdict[str, list[int]]
"""The cells that each unit has entered."""


def _play_out(game: Game, matchup: Matchup, sides: dict[str | None, int], totals: Counter[Key]) -> _Steps:
    """The holders for a turn are those as the next begins. Events are noted and dropped, since keeping them is slow."""
    holders = dict[str, set[int]]()
    steps = defaultdict[str, list[int]](list)

    def note_holders(*turns: int) -> None:
        for flag in game.view(None).stakes():
            holders.setdefault(flag.id, set()).add(side := sides[flag.holder])
            totals.update(("held", flag.id, turn, side) for turn in turns)

    note_holders()
    _note_events(game.scenario, game.events, steps, totals)
    turn = 1
    while game.decision:
        events = game.apply_unrecorded(game.computer_order(matchup.seats[game.decision.seat]))
        if events:
            _note_events(game.scenario, events, steps, totals)
        if events and events[-1].turn > turn:
            note_holders(*range(turn, turn := events[-1].turn))
    note_holders(turn, 0)
    totals.update(("contested", id) for id, held in holders.items() if held >= {0, 1})
    return steps


def _note_events(scenario: Scenario, events: list[Event], steps: _Steps, totals: Counter[Key]) -> None:
    columns = scenario.board.grid.columns
    units = scenario.units
    for event in events:
        facts = event.facts
        if "path" in facts and facts.get("unit") in units:
            steps[facts["unit"]] += [row * columns + col for col, row in facts["path"][1:]]
        elif event.kind == "arrive" and ("arrived", formation := units[facts["unit"]].formation) not in totals:
            totals["arrived", formation] = 1
            totals["arrival", formation] = event.turn
        elif event.kind == "trigger":
            totals["fired", facts["trigger"]] = 1
            totals["firings", facts["trigger"]] += 1
            totals.setdefault(("first_fired", facts["trigger"]), event.turn)


def _note_fighting(game: Game, side_of: dict[str, int], totals: Counter[Key]) -> None:
    chronicle = game.chronicle
    units = game.scenario.units
    totals.update([("fire", side_of[id], cell) for id, cell in chronicle.fire if cell >= 0])
    for id in chronicle.fought:
        totals["fought", units[id].formation] = 1
    for loss in chronicle.losses:
        value = round(loss.value * 100)
        side = side_of[loss.unit]
        totals["lost", units[loss.unit].formation] += value
        if loss.cell >= 0:
            totals["losses", side, loss.cell] += value
        for foe in (foe for foe in loss.foes if side_of[foe] != side):
            totals["dealt", units[foe].formation] += value // len(loss.foes)


def _sides_of_units(game: Game, sides: dict[str | None, int]) -> dict[str, int]:
    """As the game ends, by when a neutral may have taken a side."""
    scenario = game.scenario
    view = game.view(None)
    joined = {counter.country: counter.side for counter in view.counters() if counter.side}
    return {
        id: sides[scenario.side_of(unit) or joined.get(scenario.country_of(unit))]
        for id, unit in scenario.units.items()
    }


def _result(game: Game, sides: dict[str | None, int], totals: Counter[Key]) -> Result:
    """Its digest is of the outcome, the dice and the totals, since hashing every event would slow a batch."""
    outcome = game.outcome
    assert outcome is not None
    first, second = (outcome.standings.get(id) or [outcome.scores[id]] for id in game.scenario.sides)
    return Result(
        game.seed,
        None if outcome.winner is None else sides[outcome.winner],
        outcome.grade,
        tuple(outcome.scores[id] for id in game.scenario.sides),
        tuple(own - other for own, other in zip(first, second, strict=True)),
        hashlib.sha256(repr((outcome, game.draws, sum(totals.values()))).encode()).hexdigest()[:16],
    )


def _observed(matchup: Matchup, seed: int) -> Played:
    sides: dict[str | None, int] = {None: NOBODY} | {id: place for place, id in enumerate(matchup.scenario.sides)}
    game = matchup.first.again(seed)
    totals = Counter[Key]()
    steps = _play_out(game, matchup, sides, totals)
    side_of = _sides_of_units(game, sides)
    totals.update([("traffic", side_of[unit], cell) for unit, cells in steps.items() for cell in cells])
    _note_fighting(game, side_of, totals)
    return Played(_result(game, sides, totals), dict(totals))


def observe(matchup: Matchup, seed: int) -> Played:
    """A game that fails gives a result that says so, and no totals."""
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


def observe_parcel(packed: PackedMatchup, seed: int) -> Played:
    """What a worker runs."""
    return observe(_unpacked(packed), seed)
