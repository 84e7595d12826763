"""A model's answers on labelled rows, and the measures of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from icodle.data.labels import LabelSet
from icodle.data.rows import Row
from icodle.evaluation.weighted import agreement, areas, defined_mean, ratio, totals
from icodle.inference.model import Model

CALIBRATION_BINS = 10
MEASURES = {
    "accuracy": "accuracy",
    "macro_f1": "macro F1",
    "roc_auc": "ROC AUC",
    "pr_auc": "PR AUC",
    "mcc": "MCC",
    "kappa": "kappa",
    "calibration_error": "calibration error",
}
"""Each measure's key, and its heading."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    """It holds row ids and no text. Classes are the labels, and then "none" if there is one."""

    labels: LabelSet
    ids: list[str]
    groups: np.ndarray
    """A number for each row, shared by the rows of one writer."""
    applies: np.ndarray
    """(rows, classes), bool."""
    truth: np.ndarray
    """The predicted class if it is any of the row's labels, and otherwise the row's main label."""
    predicted: np.ndarray
    probabilities: np.ndarray
    """(rows, classes), summing to one."""
    main: np.ndarray
    """The class of each row's main label."""
    abstentions: dict[str, int]
    """How many rows a user would be shown no label for: by risk, unsure and unreadable."""

    def curves(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """The truths and scores behind ROC and PR: "any label", or else each label in turn."""
        if self.labels.has_none:
            pairs = {"any label": (~self.applies[:, -1], 1 - self.probabilities[:, -1])}
        else:
            columns = zip(self.applies.T, self.probabilities.T, strict=True)
            first = 1 if len(self.labels.names) == 2 else 0
            pairs = dict(list(zip(self.labels.names, columns, strict=True))[first:])
        return {name: pair for name, pair in pairs.items() if 0 < pair[0].sum() < len(self.ids)}

    def reliability(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each bin of the top probability, the totals of it, of right answers and of rows."""
        top = self.probabilities.max(axis=1)
        right = self.applies[np.arange(len(self.ids)), self.probabilities.argmax(axis=1)]
        bins = (top * CALIBRATION_BINS).astype(int).clip(max=CALIBRATION_BINS - 1)
        confidence, hits, rows = (
            totals(weights * each, bins, CALIBRATION_BINS) for each in (top, right, 1)
        )
        return confidence, hits, rows

    @property
    def chance_calibration_error(self) -> float:
        """What a perfectly calibrated model would be expected to show on this few rows."""
        confidence, _, rows = self.reliability(self.unit_weights)
        variances = ratio(confidence * (rows - confidence), rows, 0.0).clip(min=0)
        return float(np.sqrt(2 / np.pi * variances).sum() / len(self.ids))

    def tallies(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each class, the totals of right answers, of true rows and of answers."""
        classes = len(self.labels.classes)
        return (
            totals(weights * (self.truth == self.predicted), self.truth, classes),
            totals(weights, self.truth, classes),
            totals(weights, self.predicted, classes),
        )

    @property
    def unit_weights(self) -> np.ndarray:
        """The weights that count each row once."""
        return np.ones((1, len(self.ids)))


def evaluate(model: Model, rows: Sequence[Row]) -> Evaluation:
    """The classifier's own answers, also where a notice or a doubt would be shown in their place.

    The rows' labels must be spelt as the model's are.
    """
    labels = LabelSet(model.labels, model.manifest.has_none)
    outputs = model.judge([row.text for row in rows])
    probabilities = outputs["probabilities"].astype(float)
    predicted = probabilities.argmax(axis=1)
    none = len(labels.names)
    if labels.has_none:
        score = outputs["score"][:, None].astype(float)
        probabilities = np.hstack([score * probabilities, 1 - score])
        predicted = np.where(outputs["score"] >= model.manifest.thresholds.flag, predicted, none)
    given = [[labels.names.index(name) for name in row.labels or ()] or [none] for row in rows]
    applies = np.zeros(probabilities.shape, bool)
    for position, classes in enumerate(given):
        applies[position, classes] = True
    right = applies[np.arange(len(rows)), predicted]
    main = np.array([classes[0] for classes in given])
    truth = np.where(right, predicted, main)
    abstentions = {
        "risk": int(outputs["risk"].sum()),
        "unsure": int((outputs["flagged"] & (outputs["label"] == "")).sum()),
        "unreadable": int((~outputs["readable"]).sum()),
    }
    numbers: dict[object, int] = {}
    groups = np.array([numbers.setdefault(row.writer, len(numbers)) for row in rows])
    ids = [row.id for row in rows]
    return Evaluation(
        labels, ids, groups, applies, truth, predicted, probabilities, main, abstentions
    )


def pooled(folds: Sequence[Evaluation]) -> Evaluation:
    """The rows of several folds as one evaluation. Each fold's writers are its own."""
    arrays = {
        name: np.concatenate([getattr(fold, name) for fold in folds])
        for name in ("applies", "truth", "predicted", "probabilities", "main")
    }
    groups = np.concatenate([fold.groups * len(folds) + i for i, fold in enumerate(folds)])
    ids = [each for fold in folds for each in fold.ids]
    abstentions = {
        why: sum(fold.abstentions[why] for fold in folds) for why in folds[0].abstentions
    }
    return Evaluation(folds[0].labels, ids, groups, abstentions=abstentions, **arrays)


def class_key(name: str) -> str:
    return f"f1_{name}"


def weighted_measures(evaluation: Evaluation, weights: np.ndarray) -> dict[str, np.ndarray]:
    """`MEASURES`, and each class's F1 under its `class_key`, for each weighting of the rows."""
    right, true, predicted = evaluation.tallies(weights)
    f1 = ratio(2 * right, (true + predicted) * (true > 0))
    curves = [areas(weights, *pair) for pair in evaluation.curves().values()]
    roc, pr = defined_mean(np.dstack(curves or [np.full((2, len(weights)), np.nan)]))
    confidence, hits, _ = evaluation.reliability(weights)
    rows = weights.sum(axis=1)
    return {
        "accuracy": right.sum(axis=1) / rows,
        "macro_f1": defined_mean(f1),
        "roc_auc": roc,
        "pr_auc": pr,
        **agreement(right, true, predicted),
        "calibration_error": np.abs(confidence - hits).sum(axis=1) / rows,
        **dict(zip(map(class_key, evaluation.labels.classes), f1.T, strict=True)),
    }


def measure(evaluation: Evaluation) -> dict[str, Any]:
    """Macro F1 is over the classes that the rows have. A measure that is undefined is NaN."""
    weights = evaluation.unit_weights
    figures = {k: v.item() for k, v in weighted_measures(evaluation, weights).items()}
    right, true, predicted = (each[0].tolist() for each in evaluation.tallies(weights))
    by_class = {
        name: {
            "precision": right[i] / max(predicted[i], 1),
            "recall": right[i] / true[i],
            "f1": figures[class_key(name)],
            "rows": int((evaluation.main == i).sum()),
        }
        for i, name in enumerate(evaluation.labels.classes)
        if true[i]
    }
    counts = {f"{why}_rows": count for why, count in evaluation.abstentions.items()}
    counts = {"rows": len(evaluation.ids), **counts}
    return {key: figures[key] for key in MEASURES} | counts | {"classes": by_class}
