"""The models that a run learns from: a teacher, or the one that it starts from."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from icodle.data.dataset import Dataset
from icodle.data.labels import LabelSet
from icodle.errors import IcodleError
from icodle.experiments.identity import run_key
from icodle.experiments.inheritance import model_folder
from icodle.experiments.plan import teacher_plan
from icodle.experiments.schema import Experiment
from icodle.files import cache_folder, fingerprint, staged
from icodle.inference.folder import load, read_manifest
from icodle.inference.model import FAST, Model
from icodle.training.distillation import distil
from icodle.training.export import save_model
from icodle.training.fitted import Task
from icodle.training.reuse import per_dataset


def with_earlier_labels(experiment: Experiment, dataset: Dataset) -> Dataset:
    teacher = experiment.distillation.teacher if experiment.distillation else None
    taught_by = teacher["start_from"] if isinstance(teacher, dict) else teacher
    for source in filter(None, (experiment.start_from, taught_by)):
        dataset = _with_labels_of(model_folder(source), dataset, source == experiment.start_from)
    return dataset


def _with_labels_of(folder: Path, dataset: Dataset, is_base: bool) -> Dataset:
    """In that model's order. Data with a few of its forms keeps the others, and a base's "none"."""
    manifest, labels = read_manifest(folder), dataset.labels
    known, own = manifest.labels, set(labels.names)
    if own == set(known) or (labels.are_forms and own < set(known)):
        has_none = labels.has_none or (is_base and labels.are_forms and manifest.has_none)
        return _relabelled(dataset, LabelSet(known, has_none))
    return dataset


@per_dataset
def _relabelled(dataset: Dataset, labels: LabelSet) -> Dataset:
    return replace(dataset, labels=labels)


def taught_task(
    experiment: Experiment, task: Task, unit: str, run: Callable[[Experiment, Dataset], Any]
) -> Task:
    """The task with its teacher's examples. `run` trains a teacher that is not yet a model."""
    settings = experiment.distillation
    assert settings
    if isinstance(settings.teacher, str):
        folder = model_folder(settings.teacher)
        manifest = read_manifest(folder)
        taught = LabelSet(manifest.labels, manifest.has_none)
        if taught != task.dataset.labels:
            raise IcodleError(
                f"{folder}: the teacher's labels ({', '.join(taught.classes)}) are not those of "
                "the data. Train a teacher on this data."
            )
        if experiment.risk == "learn" and manifest.risk == "none":
            raise IcodleError(f"{folder}: risk: learn needs a teacher that marks risk.")
        key = fingerprint(manifest, settings.teacher == FAST)
        teacher = cache(partial(load, settings.teacher))
    else:
        own = teacher_plan(experiment).experiment
        # The files' hashes are not enough: a search's folds share them, and an estimator has none.
        key = fingerprint(run_key(own, task.dataset), task.dataset.train, task.dataset.dev)
        teacher = cache(lambda: _kept(key, lambda: run(own, task.dataset).model))
    return distil(task, settings, unit, teacher, key)


def _kept(key: str, train: Callable[[], Model]) -> Model:
    folder = cache_folder("teachers") / key
    if folder.exists():
        return load(folder)
    model = train()
    with staged(folder) as new:
        save_model(model, new, saved_model=False)
    return model
