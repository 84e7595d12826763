"""Fitting a scikit-learn model, with a grid search on dev data."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import StandardScaler

from icodle import progress
from icodle.embeddings.sentence_vectors import read_sentence_vectors
from icodle.errors import IcodleError
from icodle.imports import heavy_imports
from icodle.models.linear.features import (
    Features,
    GivenVectors,
    PooledEncoder,
    PooledWords,
    TermCounts,
)
from icodle.models.linear.scorer import BaselineScorer
from icodle.scoring import ANY
from icodle.training.calibration import calibrate
from icodle.training.examples import WHICH_WEIGHT
from icodle.training.fitted import Fitted, Task
from icodle.training.tables import word_table


def fit_baseline(task: Task) -> Fitted:
    return fit_classifiers(task, *make_features(task))


def make_features(task: Task) -> tuple[Features, float | None]:
    """The features, and the embedding's coverage if they use one."""
    if not task.model.reads_embedding:
        return TermCounts.fit(task.train.texts, task.train.writers, task.text, task.model), None
    if task.embedding.of_sentences:
        return _given_vectors(task), 1.0
    if task.embedding.contextual:
        with heavy_imports():
            from icodle.embeddings.encoder import open_encoder

        return PooledEncoder(open_encoder(task.embedding.source), task.embedding.pooling), 1.0
    table, coverage = word_table(task)
    return PooledWords(table), coverage


def _given_vectors(task: Task) -> GivenVectors:
    table = read_sentence_vectors(Path(task.embedding.source))
    rows = [row for part in task.dataset.parts.values() for row in part]
    if missing := [row.id for row in rows if row.text not in table]:
        raise IcodleError(
            f"{table.path}: no vector for {len(missing):,} of the {len(rows):,} rows of train, dev "
            f"and test. The first is {missing[0]}. Add each text to the table, as the data has it."
        )
    return GivenVectors(lambda: table, table.width)


def fit_classifiers(task: Task, features: Features, coverage: float | None) -> Fitted:
    train = task.train.balanced(task.training.balance)
    matrix, dev_matrix = features.transform(train.texts), features.transform(task.dev.texts)
    scalers = {"tfidf": TfidfTransformer(sublinear_tf=True), "pooled": StandardScaler()}
    if scaler := scalers.get(task.model.features):
        matrix = scaler.fit_transform(matrix)

    def classifier(point: dict[str, Any], classes: np.ndarray, weights: np.ndarray) -> Any:
        rows = np.flatnonzero(weights)
        if len(set(classes[rows])) < 2:
            return DummyClassifier().fit([[0]], classes[rows[:1]] if len(rows) else [1])
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            estimator = task.model.estimator(point, task.seed)
            return estimator.fit(matrix[rows], classes[rows], sample_weight=weights[rows])

    tried = []
    for point in progress.track(list(task.model.grid()), "Grid search"):
        scorer = BaselineScorer(
            features,
            scaler,
            classifier(point, (train.targets[:, ANY] >= 0.5).astype(int), train.weights[:, ANY]),
            classifier(point, train.targets[:, 2:].argmax(axis=1), train.weights[:, WHICH_WEIGHT]),
            task.labels,
        )
        tried.append((calibrate(scorer.matrix_logits(dev_matrix), task.dev)[1], point, scorer))
    searched = [point | {"dev loss": loss} for loss, point, _ in tried]
    details = {"Grid search": searched} if len(tried) > 1 else {}
    return Fitted(min(tried, key=lambda each: each[0])[2], coverage=coverage, details=details)
