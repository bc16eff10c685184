"""Work on another thread is reported once, and only while it is still wanted."""

import threading

import pytest

from studio.widgets.background import BackgroundJob, Cancelled


@pytest.fixture
def job(qapp):
    job = BackgroundJob()
    yield job
    job.abandon()


def test_only_the_latest_work_is_reported_and_work_that_it_overtook_in_the_queue_never_runs(qtbot, job):
    release = threading.Event()
    ran = []
    results = []
    job.finished.connect(lambda future: results.append(future.result()))
    job.start(release.wait)
    job.start(lambda: ran.append("overtaken"))
    job.start(lambda: "latest")
    assert job.is_busy
    release.set()
    qtbot.waitUntil(lambda: not job.is_busy)
    assert (results, ran) == (["latest"], [])


def test_a_failure_is_raised_by_the_result(qtbot, job):
    with qtbot.waitSignal(job.finished) as signal:
        job.start(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        signal.args[0].result()


def test_dropped_work_can_give_up_early_and_is_not_reported(qtbot, job):
    release = threading.Event()
    gave_up = threading.Event()

    def work():
        release.wait()
        try:
            job.give_up_if_stale()
        except Cancelled:
            gave_up.set()

    with qtbot.assertNotEmitted(job.finished, wait=50):
        job.start(work)
        job.drop()
        release.set()
        job.abandon()
    assert gave_up.is_set()
    assert not job.is_busy
