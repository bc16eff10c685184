"""Workers on a Dask cluster. Each needs the same version of Hexfront."""

import secrets
from concurrent.futures import Future
from typing import Any, cast

from engine.balance.matchup import Matchup
from engine.balance.observing import observe_parcel
from engine.balance.tally import Played
from engine.balance.worker_pools import WorkerPool
from engine.model.limits import BadInput

_PATIENCE = 10
"""In seconds."""


class Cluster(WorkerPool):
    """The scheduler gives a dead worker's games to another. Raises `BadInput` if there is none to reach."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise BadInput('A cluster needs Dask. In Hexfront\'s folder, run: pip install ".[cluster]"') from None
        try:
            self._client = cast(Any, Client)(address, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError) as failure:
            raise BadInput(f"There is no Dask scheduler at {address}: {failure}") from None
        self._name = f"hexfront{secrets.token_hex(4)}"
        self._tasks = dict[str, Any]()
        self._told = set[str]()
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            self.dismiss()
            raise BadInput(f"The Dask scheduler at {address} has no workers.") from None
        self.hands = 2 * max(sum(self._client.nthreads().values()), 1)

    def play(self, matchup: Matchup, seed: int) -> "Future[Played]":
        future: Future[Played] = Future()
        key = f"{self._name}-{secrets.token_hex(4)}-{seed}"

        def hand_over(task: Any) -> None:
            try:
                future.set_result(task.result())
            except BaseException as failure:
                future.set_exception(RuntimeError(repr(failure)))
            self._tasks.pop(key, None)

        self._tasks[key] = task = self._client.submit(observe_parcel, matchup.packed, seed, key=key)
        task.add_done_callback(hand_over)
        return future

    def mishaps(self) -> list[str]:
        events = (event for _, event in self._client.get_events("all") if isinstance(event, dict))
        lost = (
            (event["worker"], key)
            for event in events
            if event.get("action") == "remove-worker"
            for key in sorted(map(str, event.get("processing-tasks", ())))
        )
        news = [(worker, key) for worker, key in lost if key.startswith(self._name) and key not in self._told]
        self._told.update(key for _, key in news)
        return [
            f"The worker {worker} died with seed {key.rpartition('-')[2]} in hand. That game was played again."
            for worker, key in news
        ]

    def dismiss(self) -> None:
        self._client.close()
