"""Two scikit-learn classifiers over one feature matrix: whether a label applies, and which."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from icodle.errors import IcodleError
from icodle.models.linear.features import (
    Features,
    GivenVectors,
    PooledEncoder,
    PooledWords,
    TermCounts,
)
from icodle.scoring import assume_familiar

FILE = "classifiers.skops"
FEATURES: dict[str, Any] = {
    kind.__name__: kind for kind in (TermCounts, PooledWords, PooledEncoder, GivenVectors)
}
_UNSEEN = -20.0
_TRUSTED = ["sklearn.tree._tree.Tree"]


def class_logits(classifier: Any, matrix: Any, classes: int) -> np.ndarray:
    """(rows, classes), whichever classes the classifier met."""
    logits = np.full((matrix.shape[0], classes), _UNSEEN)
    if hasattr(classifier, "decision_function"):
        margins = classifier.decision_function(matrix)
        met = margins if margins.ndim == 2 else np.column_stack([-margins, margins]) / 2
    elif hasattr(classifier, "predict_joint_log_proba"):
        met = classifier.predict_log_proba(matrix).clip(min=_UNSEEN)
    else:
        met = np.log(classifier.predict_proba(matrix) + 1e-3)
    logits[:, classifier.classes_] = met
    return logits


@dataclass(frozen=True, eq=False)
class BaselineScorer:
    extractors: ClassVar[dict[str, Any]] = FEATURES
    features: Features
    scaler: Any
    any_label: Any
    which_label: Any
    labels: int

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        return assume_familiar(self.matrix_logits(self.features.transform(texts)), texts)

    def matrix_logits(self, matrix: Any) -> np.ndarray:
        matrix = self.scaler.transform(matrix) if self.scaler else matrix
        present = np.diff(class_logits(self.any_label, matrix, 2), axis=1)
        which = class_logits(self.which_label, matrix, self.labels)
        return np.hstack([present, np.full_like(present, _UNSEEN), which])

    def save(self, folder: Path) -> None:
        import skops.io

        self.features.save(folder)
        skops.io.dump(vars(self) | {"features": type(self.features).__name__}, folder / FILE)

    @classmethod
    def load(cls, folder: Path) -> "BaselineScorer":
        import skops.io

        try:
            stored = skops.io.load(folder / FILE, trusted=_TRUSTED)
        except skops.io.exceptions.UntrustedTypesFoundException as error:
            raise IcodleError(f"{folder / FILE}: not loaded, as it may run code. {error}") from None
        return cls(**stored | {"features": cls.extractors[stored["features"]].load(folder)})
