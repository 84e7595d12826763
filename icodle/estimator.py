"""icodle as a scikit-learn estimator."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from icodle import progress
from icodle.data.dataset import make_dataset
from icodle.data.labels import NONE, spell_labels
from icodle.data.rows import Row
from icodle.experiments.plan import Plan
from icodle.experiments.run import run


class TextClassifier(ClassifierMixin, BaseEstimator):
    """Classifies raw texts. A tenth of them is held out for early stopping and calibration.

    `settings` takes any key of an experiment file, as in `{"training.epochs": 5}`.
    The fitted icodle.Model is `model_`.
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
        texts = list(X)
        self.classes_, positions = np.unique(list(y), return_inverse=True)
        writers = [None] * len(texts) if groups is None else [str(group) for group in groups]
        check_consistent_length(texts, positions, writers)
        changes = {"data.train": "texts", "model.type": self.model, "seed": self.random_state}
        changes |= {"embedding.source": self.embedding} if self.embedding else {}
        experiment = (
            Plan({}, place="TextClassifier").vary(changes | (self.settings or {})).experiment
        )

        classes = [Row("", "", (str(name),), source="y") for name in self.classes_]
        rows = [
            replace(classes[position], id=str(i), text=text, group=writer, number=i + 1)
            for i, (text, position, writer) in enumerate(
                zip(texts, positions, writers, strict=True)
            )
        ]
        dataset = make_dataset(rows, experiment.data, parts=("dev",))
        spelt = spell_labels(classes, dataset.labels, experiment.data.none)
        self._columns = [dataset.labels.classes.index((row.labels or [NONE])[0]) for row in spelt]
        with progress.quiet():
            self.model_ = run(experiment, dataset).model
        return self

    def predict_proba(self, X: Iterable[str]) -> np.ndarray:
        check_is_fitted(self)
        outputs = self.model_.judge(X)
        score = outputs["score"][:, None]
        joint = np.hstack([score * outputs["probabilities"], 1 - score])[:, self._columns]
        return joint / joint.sum(axis=1, keepdims=True)

    def predict(self, X: Iterable[str]) -> np.ndarray:
        probabilities = self.predict_proba(X)
        return self.classes_[probabilities.argmax(axis=1)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
