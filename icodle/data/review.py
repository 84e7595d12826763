"""The rows whose labels are most likely wrong, by out-of-fold predictions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from icodle import progress
from icodle.data.dataset import left_out, make_dataset, read_parts
from icodle.data.duplicates import clusters, duplicate_key
from icodle.data.labels import NONE, main_class
from icodle.data.quick_model import class_scores, term_weights
from icodle.data.rows import Row
from icodle.data.settings import DataSettings
from icodle.data.splits import stratified_split
from icodle.errors import IcodleError

FOLDS = 5
MIN_TEXTS = 4 * FOLDS
SVM_C = 0.1
"""Low, so that wrong labels in the other folds are not learnt."""


class Suspect(NamedTuple):
    row: Row
    probability: float
    """That one of the row's labels is right."""
    suggested: str
    suggested_probability: float


def review(settings: DataSettings, seed: int = 0) -> tuple[list[Suspect], int]:
    """The `suspects` among the labelled rows of every part, and the number of those rows."""
    rows = [replace(row, part=None) for row in read_parts(settings)]
    dataset = make_dataset(rows, settings.model_copy(update={"limit": None}), parts=())
    for warning in left_out(dataset):
        progress.note(warning)
    return suspects(dataset.train, dataset.labels.classes, seed), len(dataset.train)


def suspects(rows: Sequence[Row], classes: Sequence[str], seed: int = 0) -> list[Suspect]:
    """The rows with none of the labels that the other rows predict, the least probable first."""
    column = {name: position for position, name in enumerate(classes)}
    targets = np.array([column[main_class(row)] for row in rows])
    probabilities = _calibrated(_out_of_fold(rows, targets, len(classes), seed), targets)
    found = []
    for row, each in zip(rows, probabilities, strict=True):
        own, best = [column[name] for name in row.labels or [NONE]], each.argmax()
        if best not in own:
            found.append(Suspect(row, float(each[own].sum()), classes[best], float(each[best])))
    return sorted(found, key=lambda suspect: suspect.probability)


def _out_of_fold(rows: Sequence[Row], targets: np.ndarray, classes: int, seed: int) -> np.ndarray:
    folds = stratified_split(rows, _groups(rows), [1 / FOLDS] * FOLDS, seed)
    weights, scores = term_weights([row.text for row in rows]), np.empty((len(rows), classes))
    for fold in progress.track(np.unique(folds).tolist(), "Predicting"):
        held = folds == fold
        scores[held] = class_scores(weights[~held], targets[~held], weights[held], classes, C=SVM_C)
    return scores


def _groups(rows: Sequence[Row]) -> np.ndarray:
    """Copies of a text share a fold, or each would vouch for the other's label.

    So do a writer's rows, whose topics mislead the model, unless one writer would fill a fold.
    """
    texts: dict[str, int] = {}
    copies = [(texts.setdefault(duplicate_key(row.text), i), i) for i, row in enumerate(rows)]
    if len(texts) < MIN_TEXTS:
        raise IcodleError(
            f"{rows[0].source}: {len(texts)} different labelled texts are too few to judge each "
            f"by the others. A review needs {MIN_TEXTS}, and does better with hundreds."
        )
    first: dict[str, int] = {}
    writers = [(first.setdefault(row.group, i), i) for i, row in enumerate(rows) if row.group]
    groups = clusters(len(rows), [*copies, *writers])
    return groups if np.bincount(groups).max() <= len(rows) / FOLDS else clusters(len(rows), copies)


def _calibrated(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Probabilities, by temperature scaling."""

    def loss(scale: float) -> float:
        return -log_softmax(scale * scores, axis=1)[np.arange(len(targets)), targets].mean()

    return softmax(minimize_scalar(loss, bounds=(0.1, 20)).x * scores, axis=1)
