"""Two logistic regressions over a peer's features: whether any form applies, and which."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from contenders import Task

FILE = "logistic.npz"
STRENGTHS = (0.3, 1, 3, 10, 30)


def train(task: Task, features: Any, dev_features: Any, folder: Path) -> None:
    from sklearn.linear_model import LogisticRegression

    from contenders.choosing import detection, naming

    def fits(features: Any, targets: np.ndarray) -> list[LogisticRegression]:
        return [
            LogisticRegression(C=c, class_weight="balanced", max_iter=1_000).fit(features, targets)
            for c in STRENGTHS
        ]

    targets, dev = np.array(task.targets), np.array(task.dev_targets)
    none = max(
        fits(features, targets == 0),
        key=lambda fit: detection(dev, -fit.decision_function(dev_features)),
    )
    which = max(
        fits(features[targets > 0], targets[targets > 0]),
        key=lambda fit: naming(dev, fit.decision_function(dev_features)),
    )
    weights = np.vstack([none.coef_, which.coef_]).T.astype(np.float32, order="C")
    np.savez(folder / FILE, weights=weights, biases=np.hstack([none.intercept_, which.intercept_]))


def load(folder: Path) -> Callable[[Any], np.ndarray]:
    """One matrix product does both, and spares the peer scikit-learn's checks of its input."""
    with np.load(folder / FILE) as stored:
        weights, biases = stored["weights"], stored["biases"]

    def classify(features: Any) -> np.ndarray:
        powers = np.exp(features @ weights + biases)
        none, forms = powers[:, :1], powers[:, 1:]
        return np.hstack([none / (1 + none), forms / forms.sum(axis=1, keepdims=True)])

    return classify
