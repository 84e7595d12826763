"""A model that analyses on a Dask cluster. The caller reads the texts, and keeps their order."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from icodle.data.texts import as_texts
from icodle.errors import IcodleError
from icodle.experiments.cluster import Cluster, connect, path_on_worker
from icodle.experiments.executors import Failure
from icodle.inference.analysis import Analysis
from icodle.inference.manifest import Manifest
from icodle.inference.model import Model, text_batches
from icodle.models.loading import load


@lru_cache(maxsize=1)
def _load_once(folder: Path, whole: bool) -> Model:
    model = load(folder)
    return model.first_stage() if model.manifest.first_stage and not whole else model


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ClusterModel(Model):
    scheduler: str

    def analyze_many(
        self, documents: Iterable[str | tuple[str, str]], *, explain: bool = False
    ) -> Iterator[Analysis]:
        assert self.folder
        with connect(self.scheduler) as cluster:
            upload = cluster.send(self.folder)
            running: deque[Future] = deque()
            for ids, texts in text_batches(as_texts(documents)):
                # Dask would search a list's every item for tasks.
                running.append(
                    cluster.call(_Batch(upload, self.manifest, ids, texts, explain).analyze)
                )
                while len(running) > 2 * cluster.capacity():
                    yield from _analyses(cluster, running.popleft())
            while running:
                yield from _analyses(cluster, running.popleft())


def on_cluster(model: Model, scheduler: str) -> Model:
    return ClusterModel(
        model.manifest, model.scorer, model.folder, model.reader, scheduler=scheduler
    )


@dataclass(frozen=True, repr=False)  # Dask logs the repr of a task that fails.
class _Batch:
    upload: Path
    manifest: Manifest
    """The caller's, whose thresholds may not be the folder's."""
    ids: list[str]
    texts: list[str]
    explain: bool

    def analyze(self) -> list[Analysis]:
        documents = zip(self.ids, self.texts, strict=True)
        model = _load_once(path_on_worker(self.upload), whole=bool(self.manifest.first_stage))
        model = replace(model, manifest=self.manifest)
        return list(model.analyze_many(documents, explain=self.explain))


def _analyses(cluster: Cluster, future: Future) -> list[Analysis]:
    if isinstance(result := cluster.result(future), Failure):
        raise IcodleError(result.message)
    return result
