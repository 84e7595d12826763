"""One run: from settings to a calibrated model. It never reads the test split's labels."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TYPE_CHECKING, cast

from msgspec import structs

from icodle import progress
from icodle.data.dataset import Dataset, load_dataset
from icodle.errors import IcodleError
from icodle.experiments.identity import run_key
from icodle.experiments.plan import teacher_plan
from icodle.experiments.schema import Experiment
from icodle.experiments.teachers import stored_teacher, with_earlier_labels
from icodle.export.folder import save_model
from icodle.files import cache_folder, fingerprint, staged
from icodle.imports import heavy_imports, resolve
from icodle.inference.folder import model_folder, read_manifest
from icodle.inference.manifest import Calibration, ColumnNames, FirstStage, Manifest, Thresholds
from icodle.inference.model import FAST, Model
from icodle.inference.reader import Reader, bundled_reader
from icodle.models import linear
from icodle.models.loading import load
from icodle.scoring import RISK
from icodle.training.calibration import calibrate, choose_thresholds
from icodle.training.distillation import distil
from icodle.training.examples import Examples, make_examples
from icodle.training.fitted import Fitted, Task
from icodle.training.rehearsal import can_recalibrate, continues
from icodle.training.reuse import per_dataset
from icodle.training.settings import ThresholdSettings

if TYPE_CHECKING:
    from icodle.models.words.scorer import WordScorer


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
    dataset = with_earlier_labels(experiment, dataset or load_dataset(experiment.data))
    sizes = ", ".join(f"{len(rows):,} {part}" for part, rows in dataset.parts.items())
    progress.note(f"{experiment.name}: {sizes} rows; {len(dataset.labels.classes)} classes.")
    task = make_task(experiment, dataset)
    fit = _fitter(experiment)
    began = time.perf_counter()
    if experiment.distillation:
        teacher, key = _teacher(experiment, dataset)
        task = distil(task, experiment.distillation, _unit(experiment, dataset), teacher, key)
    if experiment.second_stage or experiment.reader:
        with heavy_imports():
            from icodle.experiments.stages import fit_stages

        fitted, reader = fit_stages(experiment, task, fit)
    else:
        fitted, reader = fit(task), bundled_reader()
    seconds = time.perf_counter() - began
    model = calibrated_model(experiment, task, fitted, reader)
    return Run(experiment, dataset, model, fitted, seconds, task.train.unused)


def _teacher(experiment: Experiment, dataset: Dataset) -> tuple[Callable[[], Model], str]:
    """A function that gives the teacher, trained first if need be, and a key for its scores."""
    assert experiment.distillation
    if isinstance(source := experiment.distillation.teacher, str):
        return stored_teacher(source, experiment, dataset.labels)
    own = teacher_plan(experiment).experiment
    # The files' hashes are not enough: a search's folds share them, and an estimator has none.
    key = fingerprint(run_key(own, dataset), dataset.train, dataset.dev)

    @cache
    def trained() -> Model:
        folder = cache_folder("teachers") / key
        if folder.exists():
            return load(folder)
        model = run(own, dataset).model
        with staged(folder) as new:
            save_model(model, new, saved_model=False)
        return model

    return trained, key


def _fitter(experiment: Experiment) -> Callable[[Task], Fitted]:
    family = experiment.family
    fit = resolve(family.fit)
    if experiment.start_from:
        assert family.fine_tune
        fit = partial(resolve(family.fine_tune), base=load(experiment.start_from))
    return partial(_quantized, fit) if experiment.quantize else fit


def _quantized(fit: Callable[[Task], Fitted], task: Task) -> Fitted:
    fitted = fit(task)
    return replace(fitted, scorer=cast("WordScorer", fitted.scorer).quantized(task.train.texts))


def make_task(experiment: Experiment, dataset: Dataset) -> Task:
    # Not in the schema: in a comparison's grid this fails one row, and the others still run.
    if experiment.model.fine_tunes_encoder and not experiment.embedding.contextual:
        raise IcodleError("A transformer needs an encoder. Set embedding.source to hf:OWNER/NAME.")
    if experiment.reads_sentence_vectors and experiment.family is not linear.FAMILY:
        raise IcodleError(
            "A table of sentence vectors has none for words. Set model.type to "
            f"{', '.join(linear.FAMILY.types)}, or give a file of word vectors."
        )
    learns_risk = experiment.risk == "learn"
    weights = tuple(experiment.data.weights.items())
    train, dev = _examples(dataset, _unit(experiment, dataset), weights, learns_risk)
    if learns_risk and not experiment.model.can_learn_risk:
        raise IcodleError("risk: learn needs a network. Remove it, or change model.type.")
    if learns_risk and not (train.targets[:, RISK].any() and dev.targets[:, RISK].any()):
        raise IcodleError('risk: learn needs train and dev rows that are true in a "risk" column.')
    sections = experiment.model, experiment.text, experiment.embedding, experiment.training
    return Task(dataset, train, dev, *sections, experiment.seed)


def _unit(experiment: Experiment, dataset: Dataset) -> str:
    by_sentence = dataset.labels.are_forms and not experiment.reads_sentence_vectors
    return experiment.data.unit or ("sentence" if by_sentence else "document")


@per_dataset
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


def calibrated_model(experiment: Experiment, task: Task, fitted: Fitted, reader: Reader) -> Model:
    labels = task.dataset.labels
    risk = "own" if experiment.risk == "learn" else "detector" if labels.are_forms else "none"
    manifest = Manifest(
        name=experiment.name,
        kind=experiment.family.kind,
        labels=labels.names,
        has_none=labels.has_none,
        unit=_unit(experiment, task.dataset),  # type: ignore[arg-type]
        risk=risk,  # type: ignore[arg-type]
        text=experiment.text.model_dump(),
        columns=ColumnNames(
            **experiment.data.model_dump(include=set(ColumnNames.__struct_fields__))
        ),
        data=task.dataset.hashes,
    )
    model = Model(manifest, fitted.scorer, reader=reader)
    calibration, thresholds = _calibrated(
        model, task.dev, experiment.thresholds, _kept_thresholds(experiment, task)
    )
    if not experiment.thresholds.flag:
        thresholds = structs.replace(thresholds, **fitted.thresholds)
    manifest = structs.replace(manifest, calibration=calibration, thresholds=thresholds)
    if experiment.second_stage:
        first = replace(model, scorer=replace(cast("WordScorer", fitted.scorer), second=None))
        alone = FirstStage(*_calibrated(first, task.dev, experiment.second_stage.alone))
        manifest = structs.replace(manifest, first_stage=alone)
    return replace(model, manifest=manifest)


def _kept_thresholds(experiment: Experiment, task: Task) -> Thresholds | None:
    """Those of the base model, where they are likely to be better than any from the dev rows."""
    if not experiment.start_from or can_recalibrate(task.dev):
        return None
    base = read_manifest(model_folder(experiment.start_from))
    if not continues(base, task.dataset.labels):
        return None
    alone = base.first_stage if experiment.start_from == FAST else None
    return (alone or base).thresholds


def _calibrated(
    model: Model, dev: Examples, given: ThresholdSettings, kept: Thresholds | None = None
) -> tuple[Calibration, Thresholds]:
    logits = model.logits(dev.texts)
    calibration, _ = calibrate(logits, dev)
    chosen = given.model_dump(exclude_none=True)
    if kept:
        # Fine-tuning has built the base's calibration into the network.
        calibration = Calibration(risk=calibration.risk)
        chosen = {"flag": kept.flag, "label": kept.label, "familiarity": kept.familiarity} | chosen
    if model.manifest.risk == "detector" and given.risk:
        chosen["detector"] = chosen.pop("risk")
    return calibration, structs.replace(choose_thresholds(logits, dev, calibration), **chosen)
