"""What a script can rely on. It is all exported from `engine`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from engine.balance import batch
from engine.balance.matchup import Matchup
from engine.balance.worker_pools import MOST_WORKERS, ProcessPool, WorkerPool
from engine.edit.edits import put
from engine.edit.history import History
from engine.edit.paint import paint
from engine.examples import locate
from engine.formats import files
from engine.grid.hexes import Hex
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.game import Game, seat_levels
from engine.play.referee import Outcome
from engine.play.ruleset import DEFAULT_LEVEL
from engine.rules.registry import ruleset_named

_USUAL_LEVELS = DEFAULT_LEVEL, DEFAULT_LEVEL


def load(path: str | PathLike[str]) -> Scenario:
    """Open a scenario file, or `example:NAME`. Raises `BadInput` if it cannot be read."""
    return files.load_as(Scenario, locate(Path(path)))


def save(scenario: Scenario, path: str | PathLike[str]) -> None:
    """Replace the file whole, keeping backups. Raises `BadInput` if it cannot be written."""
    files.save(scenario, Path(path))


def auto_play(scenario: Scenario, seed: int = 1, ai: Sequence[str] = _USUAL_LEVELS) -> Outcome:
    """Let the computer play a copy of the scenario to its end, with one level for each side."""
    game = Game(ruleset_named(scenario.ruleset), scenario, seed)
    game.auto_play(seat_levels(scenario, ai))
    assert game.outcome is not None
    return game.outcome


@dataclass(frozen=True)
class Balance:
    """How a batch went. `wins` and their 95% `intervals` are by side id. `failed` has the seed of any game that did."""

    games: int
    wins: dict[str, int]
    draws: int
    failed: list[int]
    intervals: dict[str, tuple[float, float]]


def play_batch(
    scenario: Scenario, games: int = 100, seed: int = 1, ai: Sequence[str] = _USUAL_LEVELS, workers: int = 1
) -> Balance:
    """Let the computer play many games. With several workers, a script needs `if __name__ == "__main__"`."""
    if not (1 <= games <= batch.MOST_GAMES and 1 <= workers <= MOST_WORKERS):
        raise BadInput(f"A batch has 1 to {batch.MOST_GAMES:,} games, and 1 to {MOST_WORKERS} workers.")
    with WorkerPool() if workers == 1 else ProcessPool(workers) as pool:
        tally = batch.play_batch(Matchup(ruleset_named(scenario.ruleset), scenario, ai), batch.Plan(games, seed), pool)
    shares = {id: tally.wins(side) for side, id in enumerate(scenario.sides)}
    return Balance(
        games,
        {id: int(share.wins) for id, share in shares.items()},
        int(tally.wins(None).wins),
        [result.seed for result in tally.failed],
        {id: share.interval for id, share in shares.items()},
    )


class Editor:
    """Changes a scenario in place, with undo. Hexes are (column, row), counted from zero."""

    def __init__(self, scenario: Scenario) -> None:
        self._history = History(scenario)

    def paint(self, entry: str, hexes: Iterable[tuple[int, int]]) -> None:
        """Paint a ground, cover or works entry, such as `woods`."""
        board = self._history.scenario.board
        self._history.do("Paint", paint(board, board.grid.cells(Hex(*at) for at in hexes), entry))

    def place(self, unit: str, at: tuple[int, int] | None) -> None:
        """Put a unit, given by its id, in a hex or off the map. `check` reports an illegal place."""
        units = self._history.scenario.units
        if unit not in units:
            raise BadInput(f"The scenario has no unit “{unit}”.")
        self._history.do("Place", put("units", units[unit].but(at=at)))

    def undo(self) -> None:
        self._history.undo()

    def redo(self) -> None:
        self._history.redo()
