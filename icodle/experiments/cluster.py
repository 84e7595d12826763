"""A Dask cluster whose workers share no disk with the caller."""

import random
import shutil
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from icodle import progress
from icodle.errors import IcodleError
from icodle.experiments.executors import DIED, Executor, Failure, attempt
from icodle.experiments.inputs import each_source, files_in, sources, stored_at
from icodle.experiments.plan import Plan
from icodle.files import write_files
from icodle.settings import split_source

try:
    from distributed import Client, KilledWorker, Worker, WorkerPlugin, get_worker
    from distributed.comm import get_address_host_port
except ModuleNotFoundError:
    raise IcodleError('--scheduler needs Dask. Run: pip install "icodle[cluster]"') from None

CONNECT_SECONDS = 10


class _Parcel(WorkerPlugin):
    """The scheduler hands a plugin once to each worker, also to one that joins later."""

    def __init__(self, name: str, contents: dict[str, bytes]) -> None:
        self.name, self.contents = name, contents

    def setup(self, worker: Worker) -> None:
        folder = Path(worker.local_directory, self.name)
        folder.mkdir(mode=0o700)
        write_files(folder, self.contents)
        self.contents.clear()  # A worker keeps its plugins for as long as it runs.

    def teardown(self, worker: Worker) -> None:
        shutil.rmtree(Path(worker.local_directory, self.name), ignore_errors=True)


def received(parcel: Path) -> Path:
    """On a worker: its copy of what `Cluster.send` sent."""
    return Path(get_worker().local_directory, parcel)


class Cluster:
    def __init__(self, client: Client, address: str) -> None:
        self._client = client
        self._pool = client.get_executor(pure=False)
        self._lost = IcodleError(f"{address}: the scheduler has gone. Start it, and run again.")
        self._sent: dict[Path, Path] = {}

    def workers(self) -> int:
        with self._connection():
            return len(self._client.nthreads())

    def send(self, path: Path) -> Path:
        """Copy a file or folder to every worker, once. Pass the result to `received`."""
        if path not in self._sent:
            name = f"icodle-{uuid.uuid4().hex}"
            contents = {inner: file.read_bytes() for inner, file in files_in(path).items()}
            with self._connection():
                self._client.register_plugin(_Parcel(name, contents))
            self._sent[path] = Path(name, path.name)
        return self._sent[path]

    def submit(self, function: Callable, *arguments: Any) -> Future:
        with self._connection():
            return self._pool.submit(function, *arguments)

    def result(self, future: Future) -> Any:
        """Dask repeats the work of a lost worker elsewhere, until it has lost several."""
        try:
            return future.result()
        except KilledWorker:
            return DIED
        except CancelledError:
            raise self._lost from None

    def remove_files(self) -> None:
        with suppress(IcodleError), self._connection():
            for parcel in self._sent.values():
                self._client.unregister_worker_plugin(parcel.parts[0])

    @contextmanager
    def _connection(self) -> Iterator[None]:
        if self._client.status != "running":
            raise self._lost
        try:
            yield
        except OSError:
            raise self._lost from None


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    try:
        get_address_host_port(address)  # A Client with a malformed address hangs as it is freed.
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise IcodleError(
            f"--scheduler {address}: no Dask scheduler answers there. "
            "Give the address that `dask scheduler` printed, as in tcp://HOST:8786."
        ) from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        cluster = Cluster(client, address)
        if not cluster.workers():
            progress.note(f"Waiting for a worker. Start one with: dask worker {address}")
        try:
            yield cluster
        finally:
            cluster.remove_files()


class ClusterExecutor(Executor):
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster

    def capacity(self) -> int:
        return max(1, self._cluster.workers())

    def submit(self, function: Callable[[Plan], Any], plan: Plan) -> Future:
        parcels = {}
        # A mistake in the plan is the worker's to report, as it is on one machine.
        with suppress(IcodleError):
            for source in each_source(plan.experiment):
                if path := stored_at(source):
                    inner = Path(split_source(source)[1]).relative_to(path)
                    parcels[source] = self._cluster.send(path) / inner
        return self._cluster.submit(_attempt_with_copies, function, plan, parcels)

    def result(self, future: Future) -> Any:
        return self._cluster.result(future)


def _attempt_with_copies(
    function: Callable[[Plan], Any], plan: Plan, parcels: dict[str, Path]
) -> Any:
    _reserve_global_random()
    copies = {
        source: split_source(source)[0] + str(received(parcel))
        for source, parcel in parcels.items()
    }
    result = attempt(partial(_with_copies, function, copies), plan)
    if isinstance(result, Failure):
        for source, copy in copies.items():
            result = Failure(result.message.replace(copy, source))
    return result


def _reserve_global_random() -> None:
    """Keras draws its seeds from `random`, and so would Dask's own thread, at every heartbeat."""
    for name in ("dask.sizeof", "distributed.utils_comm", "distributed.comm.core"):
        vars(import_module(name))["random"] = random.Random()


def _with_copies(function: Callable[[Plan], Any], copies: dict[str, str], plan: Plan) -> Any:
    changes: dict[str, Any] = {}
    for key, value in sources(plan.experiment).items() if copies else ():
        if not isinstance(value, str):
            changes[key] = [copies.get(each, each) for each in value]
        elif value in copies:
            changes[key] = copies[value]
    return function(plan.vary(changes))
