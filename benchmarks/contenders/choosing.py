"""What a peer's settings and epochs are chosen by, on dev data."""

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score


def detection(targets: np.ndarray, scores: np.ndarray) -> float:
    return roc_auc_score(targets > 0, scores)


def naming(targets: np.ndarray, forms: np.ndarray) -> float:
    """`forms` ranks the classes after "none"."""
    rows = targets > 0
    return f1_score(targets[rows], forms[rows].argmax(axis=1) + 1, average="macro")


def merit(targets: list[int], matrix: np.ndarray) -> float:
    """Like the benchmark's quality, it is half detection and half naming."""
    return detection(np.array(targets), -matrix[:, 0]) + naming(np.array(targets), matrix[:, 1:])
