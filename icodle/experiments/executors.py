"""Running many plans at once, and doing so in local processes."""

import os
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from icodle import progress
from icodle.errors import IcodleError
from icodle.experiments.plan import Plan

T = TypeVar("T")

# Dask gives its workers one BLAS thread. Ours get the same, so that sums round alike on both.
_WORKER_ENVIRONMENT = {
    **dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"),
    "TF_FORCE_GPU_ALLOW_GROWTH": "true",
}


@dataclass(frozen=True)
class Failure:
    message: str


DIED = Failure("The worker died during this run. It may have run out of memory.")


class Executor(ABC):
    @abstractmethod
    def capacity(self) -> int:
        """How many plans can run at once."""

    @abstractmethod
    def submit(self, function: Callable[[Plan], Any], plan: Plan) -> Future: ...

    @abstractmethod
    def result(self, future: Future) -> Any: ...

    def map(
        self, function: Callable[[Plan], T], plans: Iterable[Plan]
    ) -> Iterator[tuple[int, T | Failure]]:
        """Each plan's position and result, as it finishes. A plan is drawn when it can start."""
        waiting = enumerate(plans)
        running: dict[Future, int] = {}
        while True:
            for position, plan in islice(waiting, max(0, self.capacity() - len(running))):
                running[self.submit(function, plan)] = position
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), self.result(future)


def attempt(function: Callable[[Plan], T], plan: Plan) -> T | Failure:
    try:
        with progress.quiet():
            return function(plan)
    except (IcodleError, OSError) as error:
        return Failure(str(error))
    except Exception as error:
        return Failure(f"{type(error).__name__}: {' '.join(str(error).split()):.300}")


class LocalExecutor(Executor):
    """Each worker is a pool of its own, since a death breaks a whole pool.

    loky starts fresh interpreters that, unlike multiprocessing's, do not run the caller's script.
    """

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._idle: list[Any] = []
        self._busy: dict[Future, Any] = {}

    def capacity(self) -> int:
        return self._workers

    def submit(self, function: Callable[[Plan], Any], plan: Plan) -> Future:
        from loky import BrokenProcessPool, ProcessPoolExecutor

        if not self._idle:
            pool = ProcessPoolExecutor(
                1, initializer=_exit_with_parent, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
            )
        else:
            pool = self._idle.pop()
        try:
            future = pool.submit(attempt, function, plan)
        except BrokenProcessPool:
            return self.submit(function, plan)
        self._busy[future] = pool
        return future

    def result(self, future: Future) -> Any:
        from loky import BrokenProcessPool

        pool = self._busy.pop(future)
        if isinstance(future.exception(), BrokenProcessPool):
            pool.shutdown()
            return DIED
        self._idle.append(pool)
        return future.result()

    def close(self) -> None:
        for pool in (*self._idle, *self._busy.values()):
            pool.shutdown(kill_workers=True)


def _exit_with_parent(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    # Ctrl-C reaches the whole process group, and the parent alone should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
