"""Keeping an unfinished batch or assessment in the user folder, so that it can go on from where it stopped."""

import json
import time
from collections import Counter
from contextlib import suppress

from engine.balance.cache_files import write_cache_file
from engine.balance.matchup import Matchup
from engine.balance.tally import Result, Tally
from engine.disk.folders import user_folder

_FORMAT = "hexfront.batch"
_VERSION = 2
_MOST_KEPT = 10
_SAVE_SECONDS = 5.0
_GAMES_THAT_DOUBLE_THE_WAIT = 5000
"""A long journal takes longer to write, so it is written less often."""


class Journal:
    """The file that holds the tally of some unfinished work. One that cannot be read or written is done without."""

    def __init__(self, matchup: Matchup, name: int | str) -> None:
        self.path = user_folder() / "batches" / f"{matchup.packed.key[:32]}-{name}.json"
        self._last_written = time.monotonic()

    def read(self) -> Tally:
        """The tally so far, or an empty one if the file is missing or damaged."""
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            stored = json.loads(self.path.read_bytes())
            results = [Result.from_row(row) for row in stored["results"]]
            totals = Counter({tuple(key): int(total) for *key, total in stored["totals"]})
            mishaps = [str(mishap) for mishap in stored["mishaps"]]
            if stored["format"] == _FORMAT and stored["version"] == _VERSION:
                return Tally(results, totals, mishaps)
        return Tally()

    def write_if_due(self, tally: Tally) -> None:
        seconds = _SAVE_SECONDS * (1 + len(tally.results) / _GAMES_THAT_DOUBLE_THE_WAIT)
        if time.monotonic() - self._last_written > seconds:
            self.write(tally)
            self._last_written = time.monotonic()

    def write(self, tally: Tally) -> None:
        """Keep a tally, unless it is empty or an interruption has left it half changed."""
        if not tally.results or not tally.is_whole:
            return
        stored = {
            "format": _FORMAT,
            "version": _VERSION,
            "results": tally.results,
            "totals": [[*key, total] for key, total in tally.totals.items()],
            "mishaps": tally.mishaps,
        }
        write_cache_file(self.path, json.dumps(stored).encode(), _MOST_KEPT)

    def delete(self) -> None:
        with suppress(OSError):
            self.path.unlink()
