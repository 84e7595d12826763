"""From a vector for each token to one for the text, ignoring the padding."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from keras import KerasTensor

_FAR_BELOW = 100.0


def max_over_time(vectors: "KerasTensor", mask: "KerasTensor") -> "KerasTensor":
    from keras import ops

    # Padding would win the max-pool wherever the bias is positive.
    return ops.max(vectors + (mask - 1) * _FAR_BELOW, axis=1)


def mean_over_time(vectors: "KerasTensor", mask: "KerasTensor") -> "KerasTensor":
    from keras import ops

    return ops.sum(vectors * mask, axis=1) / ops.sum(mask, axis=1)
