"""A model's answers on labelled rows, and the measures of them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import metrics

from icodle.data.labels import LabelSet
from icodle.data.rows import Row
from icodle.inference.model import Model

CALIBRATION_BINS = 10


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

    def curves(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """The truths and scores behind ROC and PR: "any label", or else each label in turn."""
        if self.labels.has_none:
            pairs = {"any label": (~self.applies[:, -1], self.probabilities[:, :-1].sum(axis=1))}
        else:
            columns = zip(self.applies.T, self.probabilities.T, strict=True)
            first = 1 if len(self.labels.names) == 2 else 0
            pairs = dict(list(zip(self.labels.names, columns, strict=True))[first:])
        return {name: pair for name, pair in pairs.items() if 0 < pair[0].sum() < len(self.ids)}

    def reliability(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each bin of the top probability: its mean, the share right, and its rows."""
        confidence = self.probabilities.max(axis=1)
        right = self.applies[np.arange(len(self.ids)), self.probabilities.argmax(axis=1)]
        bins = (confidence * CALIBRATION_BINS).astype(int).clip(max=CALIBRATION_BINS - 1)
        rows = np.bincount(bins)
        used = rows > 0
        sums = np.bincount(bins, confidence)[used], np.bincount(bins, right)[used]
        return sums[0] / rows[used], sums[1] / rows[used], rows[used]


def evaluate(model: Model, rows: Sequence[Row]) -> Evaluation:
    """The rows' labels must be spelt as the model's are."""
    labels = LabelSet(model.labels, model.manifest.has_none)
    outputs = model.judge([row.text for row in rows])
    probabilities = outputs["probabilities"].astype(float)
    predicted = probabilities.argmax(axis=1)
    none = len(labels.names)
    if labels.has_none:
        score = outputs["score"][:, None].astype(float)
        probabilities = np.hstack([score * probabilities, 1 - score])
        predicted = np.where(outputs["flagged"], predicted, none)
    given = [[labels.names.index(name) for name in row.labels or ()] or [none] for row in rows]
    applies = np.zeros(probabilities.shape, bool)
    for position, classes in enumerate(given):
        applies[position, classes] = True
    right = applies[np.arange(len(rows)), predicted]
    truth = np.where(right, predicted, [classes[0] for classes in given])
    numbers: dict[str, int] = {}
    groups = np.array([numbers.setdefault(row.writer, len(numbers)) for row in rows])
    ids = [row.id for row in rows]
    return Evaluation(labels, ids, groups, applies, truth, predicted, probabilities)


def measure(evaluation: Evaluation) -> dict[str, Any]:
    """Macro F1 is over the classes that the rows have. A measure that is undefined is NaN."""
    truth, predicted, classes = evaluation.truth, evaluation.predicted, evaluation.labels.classes
    present = np.unique(truth)
    precision, recall, f1, support = metrics.precision_recall_fscore_support(
        truth, predicted, labels=present, zero_division=0
    )
    curves = evaluation.curves().values()
    confidence, right, rows = evaluation.reliability()
    with warnings.catch_warnings(action="ignore"):  # Some are undefined on a single class.
        figures = {
            "accuracy": np.mean(truth == predicted),
            "macro_f1": f1.mean(),
            "roc_auc": np.mean([metrics.roc_auc_score(*pair) for pair in curves]),
            "pr_auc": np.mean([metrics.average_precision_score(*pair) for pair in curves]),
            "mcc": metrics.matthews_corrcoef(truth, predicted),
            "kappa": metrics.cohen_kappa_score(truth, predicted),
            "calibration_error": np.average(np.abs(confidence - right), weights=rows),
        }
    by_class = {
        classes[number]: {"precision": float(p), "recall": float(r), "f1": float(f), "rows": int(n)}
        for number, p, r, f, n in zip(present, precision, recall, f1, support, strict=True)
    }
    return {k: float(v) for k, v in figures.items()} | {"rows": len(truth), "classes": by_class}
