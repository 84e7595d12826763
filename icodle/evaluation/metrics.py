"""A model's answers on labelled rows, and the measures of them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from icodle.data.labels import NONE, LabelSet
from icodle.data.rows import Row
from icodle.evaluation.weighted import agreement, areas, defined_mean, f1, ratio, totals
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
STRICT_MEASURES = {
    "main_accuracy": "main-label accuracy",
    "main_macro_f1": "main-label macro F1",
    "multilabel_micro_f1": "multi-label micro F1",
    "multilabel_macro_f1": "multi-label macro F1",
}
"""For rows with several labels, where `MEASURES` take any one of them as right."""
ABSTENTIONS = ("risk", "unsure", "unreadable")


@dataclass(frozen=True, eq=False)
class Evaluation:
    """It holds row ids and no text. A class is given by its position in `classes`."""

    labels: LabelSet
    ids: list[str]
    groups: np.ndarray
    """A number for each row, shared by the rows of one writer."""
    applies: np.ndarray
    """(rows, classes), bool."""
    main: np.ndarray
    """The class of each row's main label."""
    answered: np.ndarray
    """(rows, classes), bool. Only an outside file can give a row several answers."""
    predicted: np.ndarray
    """The class of each row's first answer."""
    probabilities: np.ndarray
    """(rows, classes), summing to one. NaN where an outside file does not give them."""
    abstained: dict[str, np.ndarray]
    """The rows that a user would be shown no label for, by each of `ABSTENTIONS`."""
    others: tuple[str, ...] = ()
    """Answers that are not among `labels`, from a model that was made for other data."""

    @property
    def classes(self) -> tuple[str, ...]:
        return (*self.labels.classes, *self.others)

    @property
    def truth(self) -> np.ndarray:
        """The predicted class if it is any of the row's labels, and otherwise its main label."""
        return np.where(self.is_right(self.predicted), self.predicted, self.main)

    @property
    def score(self) -> np.ndarray:
        """The probability that any label applies."""
        if NONE not in self.classes:
            return np.ones(len(self.ids))
        return 1 - self.probabilities[:, self.classes.index(NONE)]

    @property
    def abstentions(self) -> dict[str, int]:
        return {f"{why}_rows": int(rows.sum()) for why, rows in self.abstained.items()}

    @property
    def has_probabilities(self) -> bool:
        return bool(np.isfinite(self.probabilities[0]).all())

    @property
    def is_multilabel(self) -> bool:
        return max(self.applies.sum(), self.answered.sum()) > len(self.ids)

    def is_right(self, answers: np.ndarray) -> np.ndarray:
        return self.applies[np.arange(len(self.ids)), answers]

    def questions(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """Truths and scores for "any label", or else for each label, or the second of two."""
        names = self.labels.names
        if self.labels.has_none:
            return {"any label": (~self.applies[:, len(names)], self.score)}
        columns = range(1 if len(names) == 2 else 0, len(names))
        return {names[i]: (self.applies[:, i], self.probabilities[:, i]) for i in columns}

    def curves(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """The questions that have an ROC and a PR curve."""
        return {
            name: (truth, scores)
            for name, (truth, scores) in self.questions().items()
            if 0 < truth.sum() < len(truth) and np.isfinite(scores[0])
        }

    def reliability(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each bin of the top probability, the totals of it, of right answers and of rows."""
        top = self.probabilities.max(axis=1)
        right = self.is_right(self.probabilities.argmax(axis=1))
        bins = (np.nan_to_num(top) * CALIBRATION_BINS).astype(int).clip(max=CALIBRATION_BINS - 1)
        confidence, hits, rows = (
            totals(weights, bins, CALIBRATION_BINS, each) for each in (top, right, 1)
        )
        return confidence, hits, rows

    @property
    def chance_calibration_error(self) -> float:
        """What a perfectly calibrated model would be expected to show on this few rows."""
        confidence, _, rows = self.reliability(self.unit_weights)
        variances = ratio(confidence * (rows - confidence), rows, 0.0).clip(min=0)
        return float(np.sqrt(2 / np.pi * variances).sum() / len(self.ids))

    def tallies(self, weights: np.ndarray, truth: np.ndarray) -> list[np.ndarray]:
        """For each class, the totals of right answers, of true rows and of answers."""
        counted = (truth, truth == self.predicted), (truth, 1), (self.predicted, 1)
        return [totals(weights, bins, len(self.classes), values) for bins, values in counted]

    @property
    def unit_weights(self) -> np.ndarray:
        """The weights that count each row once."""
        return np.ones((1, len(self.ids)))


def evaluate(
    model: Model,
    rows: Sequence[Row],
    labels: LabelSet | None = None,
    name: Callable[[str], str] = str,
) -> Evaluation:
    """The classifier's own answers, also where a notice or a doubt would be shown in their place.

    Where the rows' `labels` are not the model's, `name` gives their name for each of its own.
    """
    own = LabelSet(model.labels, model.manifest.has_none)
    classes = [*map(name, own.classes)]
    outputs = model.judge([row.text for row in rows])
    columns = outputs["probabilities"].astype(float)
    predicted = columns.argmax(axis=1)
    if own.has_none:
        score = outputs["score"][:, None].astype(float)
        columns = np.hstack([score * columns, 1 - score])
        flagged = outputs["score"] >= model.manifest.thresholds.flag
        predicted = np.where(flagged, predicted, len(own.names))
    probabilities: dict[str, Any] = defaultdict(float)
    for each, column in zip(classes, columns.T, strict=True):
        probabilities[each] += column
    unsure = outputs["flagged"] & (outputs["label"] == "")
    abstained = zip(ABSTENTIONS, (outputs["risk"], unsure, ~outputs["readable"]), strict=True)
    answers = [(classes[position],) for position in predicted]
    evaluation = scored(rows, labels or own, answers, probabilities, classes)
    return replace(evaluation, abstained=dict(abstained))


def scored(
    rows: Sequence[Row],
    labels: LabelSet,
    answers: Sequence[Sequence[str]],
    probabilities: Mapping[str, np.ndarray],
    possible: Sequence[str],
) -> Evaluation:
    """Each row's answers are among `possible`. The probabilities may be of "none" alone, or {}."""
    others = tuple(name for name in dict.fromkeys(possible) if name not in labels.classes)
    classes = {name: position for position, name in enumerate((*labels.classes, *others))}

    def marked(each_row: Sequence[Sequence[str] | None]) -> tuple[np.ndarray, np.ndarray]:
        given = [[classes[name] for name in names or [NONE]] for names in each_row]
        marks = np.zeros((len(rows), len(classes)), bool)
        marks[np.arange(len(rows)).repeat([*map(len, given)]), [*chain(*given)]] = True
        return marks, np.array([each[0] for each in given])

    absent = np.full(len(rows), 0.0 if probabilities.keys() - {NONE} else np.nan)
    columns = np.column_stack([probabilities.get(name, absent) for name in classes])
    numbers: dict[object, int] = {}
    groups = np.array([numbers.setdefault(row.writer, len(numbers)) for row in rows])
    ids = [row.id for row in rows]
    applies, main = marked([row.labels for row in rows])
    return Evaluation(labels, ids, groups, applies, main, *marked(answers), columns, {}, others)


def pooled(folds: Sequence[Evaluation]) -> Evaluation:
    """The rows of several folds as one evaluation. Each fold's writers are its own."""
    arrays: dict[str, Any] = {
        name: np.concatenate([getattr(fold, name) for fold in folds])
        for name in ("applies", "main", "answered", "predicted", "probabilities")
    }
    groups = np.concatenate([fold.groups * len(folds) + i for i, fold in enumerate(folds)])
    ids = [each for fold in folds for each in fold.ids]
    abstained = {
        why: np.concatenate([fold.abstained[why] for fold in folds]) for why in folds[0].abstained
    }
    return replace(folds[0], ids=ids, groups=groups, abstained=abstained, **arrays)


def class_key(name: str) -> str:
    return f"f1_{name}"


def weighted_measures(evaluation: Evaluation, weights: np.ndarray) -> dict[str, np.ndarray]:
    """Every measure, and each class's F1 under its `class_key`, for each weighting of the rows."""
    right, true, predicted = evaluation.tallies(weights, evaluation.truth)
    by_class = f1(right, true, predicted)
    curves = [areas(weights, *pair) for pair in evaluation.curves().values()]
    roc, pr = defined_mean(np.dstack(curves or [np.full((2, len(weights)), np.nan)]))
    confidence, hits, _ = evaluation.reliability(weights)
    rows = true.sum(axis=1)
    by_main = evaluation.tallies(weights, evaluation.main)
    labels = np.array(evaluation.classes) != NONE
    marks = evaluation.applies & evaluation.answered, evaluation.applies, evaluation.answered
    by_label = [weights @ csr_array(each & labels) for each in marks]
    return {
        "accuracy": right.sum(axis=1) / rows,
        "macro_f1": defined_mean(by_class),
        "roc_auc": roc,
        "pr_auc": pr,
        **agreement(right, true, predicted),
        "calibration_error": np.abs(confidence - hits).sum(axis=1) / rows,
        "main_accuracy": by_main[0].sum(axis=1) / rows,
        "main_macro_f1": defined_mean(f1(*by_main)),
        "multilabel_micro_f1": f1(*(each.sum(axis=1) for each in by_label)),
        "multilabel_macro_f1": defined_mean(f1(*by_label)),
        **{class_key(name): by_class[:, i] for i, name in enumerate(evaluation.labels.classes)},
    }


def measure(evaluation: Evaluation) -> dict[str, Any]:
    """Macro F1 is over the classes that the rows have. A measure that is undefined is NaN."""
    weights = evaluation.unit_weights
    figures = {k: v.item() for k, v in weighted_measures(evaluation, weights).items()}
    right, true, predicted = (t[0].tolist() for t in evaluation.tallies(weights, evaluation.truth))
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
    counts = {"rows": len(evaluation.ids), **evaluation.abstentions, "classes": by_class}
    return {key: figures[key] for key in MEASURES | STRICT_MEASURES} | counts
