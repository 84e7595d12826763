"""A key that two runs share only if they would give the same result."""

from functools import cache
from importlib.metadata import version
from typing import Any

from icodle.data.dataset import Dataset
from icodle.experiments.inputs import each_source
from icodle.experiments.schema import Experiment
from icodle.files import fingerprint, sha256
from icodle.inference import manifest
from icodle.inference.folder import model_folder

_LIBRARIES = ("icodle", "keras", "scikit-learn")


def run_key(experiment: Experiment, dataset: Dataset) -> str:
    """`dataset` may be that of any fold."""
    settings = _effective(experiment)
    unread = ("data.",) if "embedding" in settings else ("data.", "embedding.")
    sources = list(each_source(experiment, without=unread))
    uses_detector = dataset.labels.are_forms and experiment.risk == "bundled"
    if uses_detector or experiment.model.uses_bundled_model:
        sources.append("bundled")
    states = [_state(source) for source in sources]
    return fingerprint(settings, dataset.hashes, states, _versions())


def _effective(experiment: Experiment) -> dict[str, Any]:
    """The settings, without those that this run never reads."""
    # The hashes of the data files stand for them, wherever they are.
    ignored: dict[str, Any] = {"data": {"train", "dev", "test"}}
    ignored |= dict.fromkeys(["name", "compare", "tune"], True)
    settings = experiment.model_dump(mode="json", exclude=ignored)
    if not (experiment.model.has_epochs or experiment.distillation or experiment.start_from):
        settings["training"] = experiment.training.balance
        del settings["embedding"]["trainable"]
        if not experiment.model.reads_embedding:
            del settings["embedding"]
        if not experiment.model.uses_seed:
            del settings["seed"]
    return settings


def _state(source: str) -> object:
    """What changes when a file or folder does. Vector files are too large to hash each time."""
    path = model_folder(source.removeprefix("hf:"))
    if (path / manifest.FILE).is_file():
        return sha256(path / manifest.FILE)
    # A parent is a file where the source is a member of a zip.
    files = [*path.parents, path, *sorted(path.glob("*"))]
    statuses = [file.stat() for file in files if file.is_file()]
    return [(each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in statuses]


@cache
def _versions() -> list[str]:
    return [version(name) for name in _LIBRARIES]
