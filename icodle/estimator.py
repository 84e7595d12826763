"""icodle as a scikit-learn estimator."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from icodle import progress
from icodle.data.dataset import make_dataset
from icodle.data.labels import NONE, spell_labels
from icodle.data.rows import Row
from icodle.data.texts import as_texts
from icodle.errors import IcodleError
from icodle.experiments.plan import Plan
from icodle.experiments.run import run
from icodle.experiments.unused import note_unused
from icodle.export.folder import save_model
from icodle.inference.model import Model
from icodle.models.loading import load

_NEVER = -1
"""The column of zeros in `predict_proba`."""


class TextClassifier(ClassifierMixin, BaseEstimator):
    """Classifies raw texts. A tenth of them is held out for early stopping and calibration.

    `settings` takes any key of an experiment file, as in `{"training.epochs": 5}`.
    The fitted icodle.Model is `model_`. A text that it marks as `risk` gets no label.
    Spellings of one label, such as "Late" and "late ", are predicted as the commonest of them.
    """

    def __init__(
        self,
        model: str = "cnn",
        *,
        embedding: str | None = None,
        settings: dict[str, Any] | None = None,
        random_state: int = 1,
    ) -> None:
        self.model = model
        self.embedding = embedding
        self.settings = settings
        self.random_state = random_state

    def fit(self, X: Iterable[str], y: Iterable[Any], groups: Iterable[Any] | None = None) -> Self:
        texts, labels = list(as_texts(X)), list(y)
        if not all(isinstance(text, str) for text in texts):
            raise IcodleError("TextClassifier: X must be a list or column of texts, each a str.")
        if missing := [i for i, label in enumerate(labels) if _is_missing(label)]:
            raise IcodleError(
                f"TextClassifier: y has no label at position {missing[0]:,}. Drop such rows, or "
                'write "none" where no label applies.'
            )
        self.classes_, positions, counts = np.unique(
            labels, return_inverse=True, return_counts=True
        )
        writers = [None] * len(texts) if groups is None else [str(group) for group in groups]
        check_consistent_length(texts, positions, writers)
        changes = {"data.train": "texts", "model.type": self.model, "seed": self.random_state}
        changes |= {"embedding.source": self.embedding} if self.embedding else {}
        plan = Plan({}, place="TextClassifier").vary(changes | (self.settings or {}))
        note_unused([plan])
        experiment = plan.experiment
        if experiment.data.rename:
            raise plan.error("data.rename", "the classes are those of y. Rename them there.")

        classes = [Row("", "", (str(name),), source="y") for name in self.classes_]
        rows = [
            replace(classes[position], id=str(i), text=text, group=writer, number=i + 1)
            for i, (text, position, writer) in enumerate(
                zip(texts, positions, writers, strict=True)
            )
        ]
        dataset = make_dataset(rows, experiment.data, parts=("dev",))
        spelt = spell_labels(classes, dataset.labels, experiment.data.none)
        columns = [dataset.labels.classes.index((row.labels or [NONE])[0]) for row in spelt]
        commonest = {columns[i]: i for i in np.argsort(counts, kind="stable")}
        self._columns = [c if commonest[c] == i else _NEVER for i, c in enumerate(columns)]
        with progress.quiet():
            self.model_ = _as_if_saved(run(experiment, dataset).model)
        return self

    def predict_proba(self, X: Iterable[str]) -> np.ndarray:
        check_is_fitted(self)
        outputs = self.model_.judge(X)
        score = outputs["score"][:, None]
        if self.model_.manifest.has_none:
            score = score * ~outputs["risk"][:, None]
        every = np.hstack([score * outputs["probabilities"], 1 - score, np.zeros_like(score)])
        joint = every[:, self._columns]
        return joint / joint.sum(axis=1, keepdims=True)

    def predict(self, X: Iterable[str]) -> np.ndarray:
        probabilities = self.predict_proba(X)
        return self.classes_[probabilities.argmax(axis=1)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _is_missing(label: Any) -> bool:
    """None, NaN or pandas's NA, which cannot be compared."""
    return not isinstance(label, str) and str(label) in ("None", "nan", "<NA>")


def _as_if_saved(model: Model) -> Model:
    """Run as a loaded model is, from memory: a copy needs no folder."""
    with TemporaryDirectory() as folder:
        save_model(model, Path(folder), saved_model=False)
        return copy(replace(load(folder), folder=None))
