"""One run: from settings to a calibrated model. It never reads the test split's labels."""

import time
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from msgspec import structs

from icodle import progress
from icodle.data.dataset import Dataset, load_dataset
from icodle.errors import IcodleError
from icodle.experiments.model_types import fitter
from icodle.experiments.plan import Plan
from icodle.experiments.schema import Experiment
from icodle.files import BUNDLED, cache_folder, fingerprint, staged
from icodle.inference.folder import load, read_manifest
from icodle.inference.manifest import Manifest
from icodle.inference.model import Model
from icodle.networks import ARCHITECTURES
from icodle.scoring import RISK
from icodle.training.calibration import calibrate, choose_thresholds
from icodle.training.distillation import distil
from icodle.training.examples import Examples, make_examples
from icodle.training.export import save_model
from icodle.training.fitted import Fitted, Task


@dataclass(frozen=True)
class Run:
    experiment: Experiment
    dataset: Dataset
    model: Model
    fitted: Fitted
    seconds: float
    """Spent fitting."""
    unused: int
    """Long distorted training rows with no span, which a sentence model cannot learn from."""


def run(experiment: Experiment, dataset: Dataset | None = None) -> Run:
    dataset = dataset or load_dataset(experiment.data)
    if experiment.start_from:
        dataset = _with_labels_of(_model_folder(experiment.start_from), dataset)
    sizes = ", ".join(f"{len(rows):,} {part}" for part, rows in dataset.parts.items())
    progress.note(f"{experiment.name}: {sizes} rows; {len(dataset.labels.classes)} classes.")
    task = make_task(experiment, dataset)
    began = time.perf_counter()
    if experiment.distillation:
        task = _distil(experiment, task)
    if experiment.start_from:
        from icodle.training.networks import fine_tune

        fitted = fine_tune(task, _model_folder(experiment.start_from))
    else:
        fitted = fitter(experiment.model)(task)
    seconds = time.perf_counter() - began
    model = calibrated_model(experiment, task, fitted)
    return Run(experiment, dataset, model, fitted, seconds, task.train.unused)


def make_task(experiment: Experiment, dataset: Dataset) -> Task:
    learns_risk = experiment.risk == "learn"
    weights = tuple(experiment.data.weights.items())
    train, dev = _examples(dataset, _unit(experiment, dataset), weights, learns_risk)
    if learns_risk and type(experiment.model) not in ARCHITECTURES:
        raise IcodleError("risk: learn needs a network. Remove it, or change model.type.")
    if learns_risk and not (train.targets[:, RISK].any() and dev.targets[:, RISK].any()):
        raise IcodleError('risk: learn needs train and dev rows that are true in a "risk" column.')
    sections = experiment.model, experiment.text, experiment.embedding, experiment.training
    return Task(dataset, train, dev, *sections, experiment.seed)


def _unit(experiment: Experiment, dataset: Dataset) -> str:
    return experiment.data.unit or ("sentence" if dataset.labels.are_forms else "document")


@lru_cache(maxsize=2)
def _examples(
    dataset: Dataset, unit: str, weights: tuple[tuple[str, float], ...], learns_risk: bool
) -> tuple[Examples, Examples]:
    train, dev = (
        make_examples(rows, dataset.labels, unit, dict(weights))
        for rows in (dataset.train, dataset.dev)
    )
    for examples in (train, dev):
        examples.weights[:, RISK] *= learns_risk
        if not examples.targets[:, 2:].any() and (examples is train or not len(examples)):
            raise IcodleError(
                "Every row with a label is over 64 words and has no span, so a sentence model has "
                "nothing to learn from. Add a span column, or set data.unit: document."
            )
    if train.unused:
        progress.note(f"{train.unused:,} long rows have no span, and are left out of training.")
    return train, dev


def calibrated_model(experiment: Experiment, task: Task, fitted: Fitted) -> Model:
    labels = task.dataset.labels
    risk = "own" if experiment.risk == "learn" else "detector" if labels.are_forms else "none"
    detector = _bundled() if risk == "detector" else None
    start = read_manifest(_model_folder(experiment.start_from)) if experiment.start_from else None
    manifest = Manifest(
        name=experiment.name,
        kind=fitted.scorer.kind,
        labels=labels.names,
        has_none=labels.has_none,
        unit=_unit(experiment, task.dataset),  # type: ignore[arg-type]
        risk=risk,  # type: ignore[arg-type]
        text=start.text if start else experiment.text.model_dump(),
        data=task.dataset.hashes,
    )
    model = Model(manifest, fitted.scorer, detector.scorer if detector else None)
    logits = model.logits(task.dev.texts)
    calibration, _ = calibrate(logits, task.dev)
    thresholds = choose_thresholds(logits, task.dev, calibration)
    if detector:
        calibration = structs.replace(calibration, risk=detector.manifest.calibration.risk)
        thresholds = structs.replace(thresholds, risk=detector.manifest.thresholds.risk)
    thresholds = structs.replace(thresholds, **experiment.thresholds.model_dump(exclude_none=True))
    manifest = structs.replace(manifest, calibration=calibration, thresholds=thresholds)
    return replace(model, manifest=manifest)


@cache
def _bundled() -> Model:
    return load()


def _model_folder(source: str) -> Path:
    return BUNDLED if source == "bundled" else Path(source)


def _with_labels_of(folder: Path, dataset: Dataset) -> Dataset:
    """Fine-tuning on a few of the ten forms keeps the others."""
    known = read_manifest(folder).labels
    if dataset.labels.are_forms and set(dataset.labels.names) <= set(known):
        return replace(dataset, labels=replace(dataset.labels, names=known))
    return dataset


def _distil(experiment: Experiment, task: Task) -> Task:
    settings = experiment.distillation
    assert settings
    if isinstance(settings.teacher, str):
        folder = _model_folder(settings.teacher)
        manifest = read_manifest(folder)
        if (manifest.labels, manifest.has_none) != tuple(vars(task.dataset.labels).values()):
            raise IcodleError(f"{folder}: the teacher's labels are not those of the data.")
        key, teacher = fingerprint(manifest), cache(lambda: load(folder))
    else:
        shared = experiment.model_dump(include={"data", "risk"}) | {"name": "teacher"}
        own = Plan(shared | settings.teacher, place="distillation.teacher").experiment
        files = {"train", "dev", "test"}  # Their hashes stand for them, wherever they are.
        key = fingerprint(own.model_dump(exclude={"data": files}), task.dataset.hashes)
        teacher = cache(lambda: _trained_teacher(own, task.dataset, key))
    return distil(task, settings, _unit(experiment, task.dataset), teacher, key)


def _trained_teacher(experiment: Experiment, dataset: Dataset, key: str) -> Model:
    folder = cache_folder("teachers") / key
    if folder.exists():
        return load(folder)
    model = run(experiment, dataset).model
    with staged(folder) as new:
        save_model(model, new, saved_model=False)
    return model
