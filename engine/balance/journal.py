"""Keeping an unfinished batch in the user folder, so that it can go on from where it stopped."""

import json
from collections import Counter
from contextlib import suppress

from engine.balance.cache_files import write_cache_file
from engine.balance.matchup import Matchup
from engine.balance.tally import Result, Tally
from engine.disk.folders import user_folder

_FORMAT = "hexfront.batch"
_VERSION = 2
_MOST_KEPT = 10


class Journal:
    """The file that holds an unfinished batch's tally. One that cannot be read or written is done without."""

    def __init__(self, matchup: Matchup, first_seed: int) -> None:
        self._first_seed = first_seed
        self.path = user_folder() / "batches" / f"{matchup.packed.key[:32]}-{first_seed}.json"

    def read(self) -> Tally:
        """The tally so far, or an empty one if the file is missing, damaged or another batch's."""
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            stored = json.loads(self.path.read_bytes())
            results = [Result.from_row(row) for row in stored["results"]]
            totals = Counter({tuple(key): int(total) for *key, total in stored["totals"]})
            mishaps = [str(mishap) for mishap in stored["mishaps"]]
            in_order = all(result.seed == seed for seed, result in enumerate(results, start=self._first_seed))
            if stored["format"] == _FORMAT and stored["version"] == _VERSION and in_order:
                return Tally(results, totals, mishaps)
        return Tally()

    def write(self, tally: Tally) -> None:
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
