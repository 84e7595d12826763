"""What the workers of a search do. Only `final_test` and `final_model` read the test split."""

import gc
import tempfile
import time
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from icodle.data.dataset import Dataset, load_dataset
from icodle.data.rows import Row
from icodle.data.splits import split_groups, stratified_split
from icodle.errors import IcodleError
from icodle.evaluation.metrics import evaluate, measure
from icodle.experiments.plan import Plan
from icodle.experiments.run import Run, run
from icodle.experiments.train import write_folder
from icodle.experiments.tuning.scores import Scores
from icodle.files import fingerprint, read_files
from icodle.imports import resolve


@dataclass(frozen=True)
class TrialPlan(Plan):
    fold: tuple[int, int] | None = None
    """Which fold of the training rows to hold out and score on, and of how many."""


def prepare(plan: Plan) -> str:
    """Load the data and libraries, and return a key for the rows that are held out."""
    gc.collect()  # On a cluster's worker, an earlier search's networks must not be frozen too.
    resolve(plan.experiment.family.fit)
    gc.freeze()  # Or each collection would go through all of TensorFlow's objects again.
    return _held_out(plan, load_dataset(plan.experiment.data))


def score(held_out: str, plan: Plan) -> Scores:
    assert isinstance(plan, TrialPlan)
    began, data = time.monotonic(), plan.experiment.data
    dataset = load_dataset(data)
    if _held_out(plan, dataset) != held_out:
        raise IcodleError(
            "This changes the held-out rows, so its score could not be compared. "
            "Give data.dev and data.test and no folds, or use `icodle compare`."
        )
    rows = dataset.dev
    if plan.fold:
        number, folds = plan.fold
        dataset, rows = _folds(dataset, folds, data.split_by, data.split_seed)[number]
    outcome = _outcome(run(plan.experiment, dataset), rows, began)
    gc.collect()  # A network's graphs are cycles, which would otherwise pile up.
    return outcome


def final_test(plan: Plan) -> Scores:
    began, result = time.monotonic(), run(plan.experiment)
    return _outcome(result, result.dataset.test, began)


def final_model(plan: Plan) -> dict[str, bytes]:
    """The files of the model's folder, as the worker's disk may not be the caller's."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "model")
        write_folder(run(plan.experiment), folder)
        return read_files(folder)


def _outcome(result: Run, rows: list[Row], began: float) -> Scores:
    measures = measure(evaluate(result.model, rows))
    best = min(result.fitted.history, key=lambda epoch: epoch.dev_loss, default=None)
    return Scores.of(measures, best.number if best else None, time.monotonic() - began)


def _held_out(plan: Plan, dataset: Dataset) -> str:
    scored = dataset.train if plan.experiment.search_folds else dataset.dev
    return fingerprint([row.text for row in scored], [row.text for row in dataset.test])


@lru_cache(maxsize=1)
def _folds(
    dataset: Dataset, folds: int, split_by: str, seed: int
) -> list[tuple[Dataset, list[Row]]]:
    """For each fold, the data without it, and its rows. Dev data still stops the training."""
    rows = dataset.train
    side = stratified_split(rows, split_groups(rows, split_by), [1 / folds] * folds, seed)
    if len(set(side)) < folds:
        raise IcodleError(f"There are too few rows or groups for {folds} folds. Use fewer.")
    return [
        (
            replace(dataset, train=[rows[i] for i in np.flatnonzero(side != number)]),
            [rows[i] for i in np.flatnonzero(side == number)],
        )
        for number in range(folds)
    ]
