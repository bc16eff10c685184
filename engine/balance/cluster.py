"""Workers on a Dask cluster. Each needs the same version of Hexfront."""

import secrets
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any, cast

from engine.balance.approaches import Fixture
from engine.balance.matchup import Matchup
from engine.balance.observing import observe_packed
from engine.balance.tally import Played
from engine.balance.worker_pools import WorkerPool
from engine.model.limits import BadInput

_TIMEOUT_SECONDS = 10


def _seed_of(key: str) -> str:
    """The seed that a task's key ends with."""
    return key.split("-")[-1]


class Cluster(WorkerPool):
    """Plays games on a Dask scheduler's workers. The scheduler gives a dead worker's games to another.

    Raises `BadInput` if there is no scheduler at the address, or it has no workers.
    """

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise BadInput('A cluster needs Dask. In Hexfront\'s folder, run: pip install ".[cluster]"') from None
        try:
            self._client = cast(Any, Client)(address, timeout=_TIMEOUT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as failure:
            raise BadInput(f"There is no Dask scheduler at {address}: {failure}") from None
        self._key_prefix = f"hexfront{secrets.token_hex(4)}"
        """What tells this pool's tasks from any others on the cluster."""
        self._tasks: dict[str, Any] = {}
        """The running tasks by key. Dask cancels a task that nobody holds."""
        self._reported_keys: set[str] = set()
        try:
            self._client.wait_for_workers(1, timeout=_TIMEOUT_SECONDS)
        except TimeoutError:
            self.close()
            raise BadInput(f"The Dask scheduler at {address} has no workers.") from None
        threads = sum(self._client.nthreads().values())
        # Each thread has a second game waiting, so that it never idles while a result travels.
        self.capacity = 2 * max(threads, 1)

    def play(self, matchup: Matchup, fixture: Fixture) -> "Future[Played]":
        future: Future[Played] = Future()
        key = f"{self._key_prefix}-{secrets.token_hex(4)}-{fixture.seed}"

        def hand_over(task: Any) -> None:
            try:
                future.set_result(task.result())
            except BaseException as failure:
                future.set_exception(RuntimeError(repr(failure)))
            self._tasks.pop(key, None)

        task = self._client.submit(observe_packed, matchup.packed, fixture, key=key)
        self._tasks[key] = task
        task.add_done_callback(hand_over)
        return future

    def mishaps(self) -> list[str]:
        unreported = [
            (worker, key)
            for worker, key in self._lost_tasks()
            if key.startswith(self._key_prefix) and key not in self._reported_keys
        ]
        self._reported_keys.update(key for _, key in unreported)
        return [
            f"The worker {worker} died with seed {_seed_of(key)} in hand. That game was played again."
            for worker, key in unreported
        ]

    def _lost_tasks(self) -> Iterator[tuple[str, str]]:
        """From the scheduler's log, each worker that has died, with the key of each task that it was running."""
        for _, event in self._client.get_events("all"):
            if isinstance(event, dict) and event.get("action") == "remove-worker":
                for key in sorted(map(str, event.get("processing-tasks", ()))):
                    yield event["worker"], key

    def close(self) -> None:
        self._client.close()
