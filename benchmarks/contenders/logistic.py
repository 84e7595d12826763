"""Two logistic regressions over a peer's features: whether any form applies, and which."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from contenders import Task

FILE = "logistic.npz"
STRENGTHS = (0.3, 1, 3, 10, 30)


def train(
    task: Task, features: Any, dev_features: Any, folder: Path, balanced: bool = True
) -> None:
    """If `balanced`, every class counts the same in fitting and choosing, and otherwise every row.

    Quality on dev data says which suits a peer.
    """
    from sklearn.linear_model import LogisticRegression

    from contenders.choosing import detection, naming

    def fits(features: Any, targets: np.ndarray) -> list[LogisticRegression]:
        options = {"class_weight": "balanced" if balanced else None, "max_iter": 1_000}
        return [LogisticRegression(C=c, **options).fit(features, targets) for c in STRENGTHS]

    def merit(fit: LogisticRegression) -> float:
        if balanced:
            return naming(dev, fit.decision_function(dev_features))
        return fit.score(dev_features[dev > 0], dev[dev > 0])

    targets, dev = np.array(task.targets), np.array(task.dev_targets)
    none = max(
        fits(features, targets == 0),
        key=lambda fit: detection(dev, -fit.decision_function(dev_features)),
    )
    which = max(fits(features[targets > 0], targets[targets > 0]), key=merit)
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
