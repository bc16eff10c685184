"""A batch on a real Dask scheduler. Everything listens on 127.0.0.1, and looking for any other address fails."""

import json
import signal
import subprocess
import sys
import time

import pytest

from engine.balance.batch import Plan, play_batch
from engine.balance.cluster import Cluster
from engine.balance.matchup import Matchup
from engine.balance.worker_pools import WorkerPool
from engine.model.limits import BadInput
from engine.rules.registry import ruleset_named
from tests.support.makers import battle

_NODE = """
import asyncio, sys
import distributed
from distributed.comm import inproc

inproc.global_manager._ip = "127.0.0.1"
distributed.utils._get_ip = lambda host, port, family: {"127.0.0.1": host}[host]
local = dict(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0", scheduler_file=sys.argv[2])

async def serve():
    leads = sys.argv[1] == "scheduler"
    node = distributed.Scheduler(port=0, **local) if leads else distributed.Worker(nthreads=1, **local)
    async with node:
        await node.finished()

asyncio.run(serve())
"""


@pytest.fixture(autouse=True)
def local_only(monkeypatch):
    from distributed.comm import inproc

    monkeypatch.setattr(inproc.global_manager, "_ip", "127.0.0.1")
    monkeypatch.setattr("distributed.utils._get_ip", lambda host, port, family: {"127.0.0.1": host}[host])


@pytest.fixture
def nodes(tmp_path):
    """The scheduler's address, and the two workers' processes."""
    card, deadline = tmp_path / "scheduler.json", time.monotonic() + 60
    started = [
        subprocess.Popen([sys.executable, "-c", _NODE, role, card], cwd=tmp_path, stderr=subprocess.DEVNULL)
        for role in ("scheduler", "worker", "worker")
    ]
    try:
        while not (card.exists() and card.read_text().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        yield json.loads(card.read_text())["address"], started[1:]
    finally:
        for process in started:
            process.kill()
            process.wait()


@pytest.mark.slow
def test_a_cluster_plays_the_same_batch_though_a_worker_is_killed_midway(nodes):
    from distributed import Client

    (address, workers), matchup = nodes, Matchup(ruleset_named("tactical"), battle(turns=4), ("moderate", "weak"))
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)

    counts = []

    def kill_one(tally):
        """It is frozen until the batch stalls, so that it is sure to have a game in hand."""
        counts.append(len(tally.results))
        if counts[-1] >= 8:
            workers[0].send_signal(signal.SIGKILL if counts.count(counts[-1]) > 25 else signal.SIGSTOP)

    with Cluster(address) as pool:
        tally = play_batch(matchup, Plan(30), pool, kill_one)
    assert (tally, workers[0].wait()) == (play_batch(matchup, Plan(30), WorkerPool()), -9)
    assert tally.mishaps
    assert all("died with seed 10000" in one for one in tally.mishaps)


@pytest.mark.slow
def test_an_address_that_is_no_schedulers_is_refused_by_name():
    with pytest.raises(BadInput, match="no Dask scheduler at pigeon:"):
        Cluster("pigeon://127.0.0.1:1")
