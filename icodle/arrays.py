"""NumPy, with the few operations that TensorFlow spells in another way.

A function that takes `xp` gets this module, or its twin for the SavedModel, so that both apply the
very same rules.
"""

import numpy as np

argmax, cumsum, exp, log = np.argmax, np.cumsum, np.exp, np.log
max, maximum, minimum, sum = np.max, np.maximum, np.minimum, np.sum
arange, concatenate, ones_like, zeros_like = np.arange, np.concatenate, np.ones_like, np.zeros_like
bincount, flatnonzero, searchsorted = np.bincount, np.flatnonzero, np.searchsorted
repeat, size, where = np.repeat, np.size, np.where


def integers(values: np.ndarray) -> np.ndarray:
    return values.astype(np.intp)


def floats(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32)


def take(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return values.take(rows, axis=0)


def run_max(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The maximum of each run of rows. No run is empty."""
    return np.maximum.reduceat(values, np.cumsum(lengths) - lengths)


def run_sum(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.add.reduceat(values, np.cumsum(lengths) - lengths)
