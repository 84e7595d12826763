"""What all of icodle's intervals have in common."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, stdtrit

CONFIDENCE = 0.95
ALPHA = 1 - CONFIDENCE


def critical_value(dof: ArrayLike = np.inf, alpha: ArrayLike = ALPHA) -> np.ndarray:
    """Student's, two-sided, for `dof` degrees of freedom. By default, the normal one."""
    return -stdtrit(dof, np.divide(alpha, 2))


def clopper_pearson(share: ArrayLike, size: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The exact interval of a share. `size` may be an effective one, and need not be whole."""
    hits = np.multiply(share, size)
    misses = np.subtract(size, hits)
    return (
        np.where(hits > 0, betaincinv(hits, misses + 1, ALPHA / 2), 0),
        np.where(misses > 0, betaincinv(hits + 1, misses, 1 - ALPHA / 2), 1),
    )
