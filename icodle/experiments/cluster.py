"""A Dask cluster whose workers share no disk with the caller."""

import multiprocessing
import shutil
import threading
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, cast

from icodle import progress
from icodle.errors import IcodleError
from icodle.experiments.executors import DIED, Executor, Failure, LocalExecutor
from icodle.experiments.inputs import each_source, files_in, sources, stored_at
from icodle.experiments.plan import Plan
from icodle.files import write_files
from icodle.settings import split_source

try:
    from distributed import Client, KilledWorker, Worker, WorkerPlugin, get_worker
    from distributed.comm import get_address_host_port
except ModuleNotFoundError:
    raise IcodleError('--scheduler needs Dask. Run: pip install ".[cluster]"') from None

CONNECT_SECONDS = 10


class _Upload(WorkerPlugin):
    """The scheduler hands a plugin once to each worker, also to one that joins later."""

    def __init__(self, contents: dict[str, bytes]) -> None:
        self.name, self.contents = f"icodle-{uuid.uuid4().hex}", contents

    def setup(self, worker: Worker) -> None:
        folder = Path(worker.local_directory, self.name)
        folder.mkdir(mode=0o700)
        write_files(folder, self.contents)
        self.contents.clear()  # A worker keeps its plugins for as long as it runs.

    def teardown(self, worker: Worker) -> None:
        shutil.rmtree(Path(worker.local_directory, self.name), ignore_errors=True)


class _Trainer(WorkerPlugin):
    """A process beside each worker. Keras draws its seeds from `random`, as Dask's threads do."""

    def __init__(self) -> None:
        self.name = f"icodle-{uuid.uuid4().hex}"

    def setup(self, worker: Worker) -> None:
        # A daemon may have no children, lest they outlive it. LocalExecutor's do not.
        multiprocessing.current_process().daemon = False
        self._executor, self._lock = LocalExecutor(1), threading.Lock()

    def run(self, function: Callable[[Plan], Any], plan: Plan) -> Any:
        with self._lock:
            return self._executor.result(self._executor.submit(function, plan))

    def teardown(self, worker: Worker) -> None:
        self._executor.close()


def path_on_worker(upload: Path) -> Path:
    """On a worker: its copy of what `Cluster.send` sent."""
    return Path(get_worker().local_directory, upload)


class Cluster(Executor):
    def __init__(self, client: Client, address: str) -> None:
        self._client = client
        self._pool = client.get_executor(pure=False)
        self._lost = IcodleError(f"{address}: the scheduler has gone. Start it, and run again.")
        self._sent: dict[Path, Path] = {}
        self._plugins: list[str] = []
        self._trainer = self._register(_Trainer())

    def capacity(self) -> int:
        with self._connection():
            return max(1, len(self._client.nthreads()))

    def _register(self, plugin: _Upload | _Trainer) -> str:
        with self._connection():
            self._client.register_plugin(plugin)
        self._plugins.append(plugin.name)
        return plugin.name

    def send(self, path: Path) -> Path:
        """Copy a file or folder to every worker, once. Pass the result to `path_on_worker`."""
        if path not in self._sent:
            contents = {inner: file.read_bytes() for inner, file in files_in(path).items()}
            self._sent[path] = Path(self._register(_Upload(contents)), path.name)
        return self._sent[path]

    def submit(self, function: Callable[[Plan], Any], plan: Plan) -> Future:
        uploads = {}
        # A mistake in the plan is the worker's to report, as it is on one machine.
        with suppress(IcodleError):
            for source in each_source(plan.experiment):
                if path := stored_at(source):
                    inner = Path(split_source(source)[1]).relative_to(path)
                    uploads[source] = self.send(path) / inner
        return self.call(_run_on_worker, self._trainer, function, plan, uploads)

    def call(self, function: Callable, *arguments: Any) -> Future:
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

    def close(self) -> None:
        with suppress(IcodleError), self._connection():
            for name in self._plugins:
                self._client.unregister_worker_plugin(name)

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
        if not client.nthreads():
            progress.note(f"Waiting for a worker. Start one with: dask worker {address}")
        with closing(Cluster(client, address)) as cluster:
            yield cluster


def _run_on_worker(
    trainer: str, function: Callable[[Plan], Any], plan: Plan, uploads: dict[str, Path]
) -> Any:
    copies = {
        source: split_source(source)[0] + str(path_on_worker(upload))
        for source, upload in uploads.items()
    }
    plugin = cast(_Trainer, get_worker().plugins[trainer])
    result = plugin.run(partial(_with_copies, function, copies), plan)
    if isinstance(result, Failure):
        for source, copy in copies.items():
            result = Failure(result.message.replace(copy, source))
    return result


def _with_copies(function: Callable[[Plan], Any], copies: dict[str, str], plan: Plan) -> Any:
    changes: dict[str, Any] = {}
    for key, value in sources(plan.experiment).items() if copies else ():
        if not isinstance(value, str):
            changes[key] = [copies.get(each, each) for each in value]
        elif value in copies:
            changes[key] = copies[value]
    return function(plan.vary(changes))
