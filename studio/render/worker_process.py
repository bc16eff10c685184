"""A second process to do work in. A thread would not serve: it holds Python's lock, and the window would stutter."""

import multiprocessing
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar

T = TypeVar("T")


class WorkerFailed(Exception):
    """Work in the other process has failed. The message says what went wrong there."""


def _serve(pipe: Connection, prepare: Callable[[], object] | None) -> None:
    """Answer calls until the studio ends, and so closes its end of the pipe."""
    try:
        if prepare:
            prepare()
        pipe.send(None)  # This says that it has started.
        while True:
            function, arguments = pipe.recv()
            try:
                answer = function(*arguments)
            except Exception:
                answer = WorkerFailed(traceback.format_exc())
            pipe.send(answer)
    except (EOFError, OSError, KeyboardInterrupt):
        return


class WorkerProcess:
    """A process that runs functions on request, after calling `prepare` once. Use it from one thread at a time."""

    def __init__(self, prepare: Callable[[], object] | None = None) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe: Any
        self._pipe, workers_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(workers_end, prepare), daemon=True)
        self._process.start()
        self._has_started = False
        workers_end.close()

    @property
    def ready(self) -> bool:
        """Whether it has finished starting, and is still there."""
        return self._process.is_alive() and (self._has_started or self._pipe.poll())

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Run a module's function there, and wait for its result."""
        try:
            if not self._has_started:
                self._pipe.recv()
                self._has_started = True
            self._pipe.send((function, arguments))
            answer: T | WorkerFailed = self._pipe.recv()
        except (EOFError, OSError):
            raise WorkerFailed("Its process ended unexpectedly.") from None
        if isinstance(answer, WorkerFailed):
            raise answer
        return answer

    def stop(self) -> None:
        self._process.terminate()
        self._process.join()
