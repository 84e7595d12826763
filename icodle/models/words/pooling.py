"""From a vector for each token to one for the text, ignoring the padding."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from keras import KerasTensor

FAR_BELOW = 10_000.0
"""Taken from the padding, which would win a max-pool wherever the bias is positive."""


def max_over_time(vectors: "KerasTensor", mask: "KerasTensor") -> "KerasTensor":
    from keras import ops

    return ops.max(vectors + (mask - 1) * FAR_BELOW, axis=1)


def mean_over_time(vectors: "KerasTensor", mask: "KerasTensor") -> "KerasTensor":
    from keras import ops

    return ops.sum(vectors * mask, axis=1) / ops.sum(mask, axis=1)
