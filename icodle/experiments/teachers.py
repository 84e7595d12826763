"""The models that a run learns from: a teacher, or the one that it starts from."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from icodle.data.dataset import Dataset
from icodle.data.labels import LabelSet
from icodle.errors import IcodleError
from icodle.experiments.schema import Experiment
from icodle.files import fingerprint
from icodle.inference.folder import model_folder, read_manifest
from icodle.inference.model import FAST, Model
from icodle.models.loading import load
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


def stored_teacher(
    source: str, experiment: Experiment, labels: LabelSet
) -> tuple[Callable[[], Model], str]:
    """A function that loads the teacher once, and a key for its scores."""
    folder = model_folder(source)
    manifest = read_manifest(folder)
    taught = LabelSet(manifest.labels, manifest.has_none)
    if taught != labels:
        raise IcodleError(
            f"{folder}: the teacher's labels ({', '.join(taught.classes)}) are not those of "
            "the data. Train a teacher on this data."
        )
    if experiment.risk == "learn" and manifest.risk == "none":
        raise IcodleError(f"{folder}: risk: learn needs a teacher that marks risk.")
    return cache(partial(load, source)), fingerprint(manifest, source == FAST)
