"""Measures under many weightings of the rows at once, which is what makes a bootstrap quick.

`weights` is (weightings, rows), and each result has a value for each weighting. A value that is
undefined is NaN. The definitions are scikit-learn's.
"""

import numpy as np
from scipy.sparse import csr_array


def totals(
    weights: np.ndarray, bins: np.ndarray, size: int, values: np.ndarray | int = 1
) -> np.ndarray:
    """(weightings, size): the weighted sum of the rows' values in each bin."""
    rows = len(bins)
    return weights @ csr_array((np.ones(rows) * values, bins, np.arange(rows + 1)), (rows, size))


def ratio(top: np.ndarray, bottom: np.ndarray, undefined: float = np.nan) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(top.shape, undefined), where=bottom > 0)


def defined_mean(values: np.ndarray) -> np.ndarray:
    """Over the last axis, leaving out NaN."""
    return ratio(np.nansum(values, axis=-1), np.isfinite(values).sum(axis=-1))


def f1(right: np.ndarray, true: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """From counts. It is undefined for a class that no row has."""
    return ratio(2 * right, (true + predicted) * (true > 0))


def agreement(right: np.ndarray, true: np.ndarray, predicted: np.ndarray) -> dict[str, np.ndarray]:
    """From each class's counts of right answers, of true rows and of predictions."""
    rows = true.sum(axis=1)
    chance = (true * predicted).sum(axis=1)
    gain = right.sum(axis=1) * rows - chance
    spread = (rows**2 - (true**2).sum(axis=1)) * (rows**2 - (predicted**2).sum(axis=1))
    return {"mcc": ratio(gain, np.sqrt(spread), 0.0), "kappa": ratio(gain, rows**2 - chance)}


def areas(weights: np.ndarray, truth: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """(2, weightings): the area under the ROC curve, and the average precision."""
    levels, ranks = np.unique(-scores, return_inverse=True)
    positives, negatives = (totals(weights, ranks, len(levels), side) for side in (truth, ~truth))
    tp, fp = positives.cumsum(axis=1), negatives.cumsum(axis=1)
    roc = ratio((negatives * (tp - positives / 2)).sum(axis=1), tp[:, -1] * fp[:, -1])
    precision = ratio((positives * ratio(tp, tp + fp, 0.0)).sum(axis=1), tp[:, -1])
    return np.stack([roc, precision])
