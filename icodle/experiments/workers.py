"""Choosing where plans run."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager

from icodle.experiments.executors import Executor, LocalExecutor


@contextmanager
def open_executor(scheduler: str | None, workers: int) -> Iterator[Executor]:
    """The workers of the Dask scheduler at this address, or else `workers` local processes."""
    if scheduler:
        from icodle.experiments.cluster import connect

        with connect(scheduler) as cluster:
            yield cluster
    else:
        with closing(LocalExecutor(workers)) as executor, warnings.catch_warnings():
            # Between runs, loky renews a worker that has grown by 300 MB. That does no harm.
            warnings.filterwarnings("ignore", "A worker was restarted")
            yield executor
