"""Keeping an unfinished batch in the user folder, so that it can go on from where it stopped."""

import json
from collections import Counter
from contextlib import suppress

from engine.balance.matchup import Matchup
from engine.balance.tally import Result, Tally
from engine.disk.folders import user_folder
from engine.disk.saving import write_whole
from engine.model.limits import BadInput

_FORMAT = "hexfront.batch", 1
_MOST_KEPT = 10


class Journal:
    """It only saves time. One that cannot be read or written is done without."""

    def __init__(self, matchup: Matchup, first_seed: int) -> None:
        self._first_seed = first_seed
        self.path = user_folder() / "batches" / f"{matchup.packed.key[:32]}-{first_seed}.json"

    def read(self) -> Tally:
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            kept = json.loads(self.path.read_bytes())
            results = [Result(*row) for row in kept["results"]]
            results = [
                result._replace(scores=tuple(map(int, result.scores)), leads=tuple(map(int, result.leads)))
                for result in results
            ]
            totals = Counter({tuple(key): int(total) for *key, total in kept["totals"]})
            in_order = [result.seed - self._first_seed for result in results] == list(range(len(results)))
            if (kept["format"], kept["version"]) == _FORMAT and in_order:
                return Tally(results, totals, list(map(str, kept["mishaps"])))
        return Tally()

    def write(self, tally: Tally) -> None:
        totals = [[*key, total] for key, total in tally.totals.items()]
        kept = {"format": _FORMAT[0], "version": _FORMAT[1], "results": tally.results, "totals": totals}
        with suppress(OSError, BadInput):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(self.path, json.dumps(kept | {"mishaps": tally.mishaps}).encode(), backups=0)
            for stale in sorted(self.path.parent.glob("*.json"), key=lambda path: path.stat().st_mtime)[:-_MOST_KEPT]:
                stale.unlink()

    def close(self) -> None:
        with suppress(OSError):
            self.path.unlink()
