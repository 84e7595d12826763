"""A CNN's convolutions in whole numbers of 8 bits, which a CPU multiplies four times as fast.

Each value is a whole number times a power of two, and every sum fits a float32. So Keras, in
floats, and ONNX Runtime, in integers, give the very same result.
"""

from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from keras import ops

from icodle.embeddings.backend import outputs
from icodle.networks.head import Head, Steps
from icodle.networks.layers import Convolution, Lookup, Mask
from icodle.text.sequences import Sequences

NAME = "quantized"
MOST = 255
ZERO = 64
"""The byte that stands for 0 in a token's vector. It is low, as each convolution only adds."""
_LARGEST_WEIGHT = 64
"""Without VNNI, x86 sums two products in 16 bits, which larger weights could overflow."""


@dataclass(frozen=True)
class Filters:
    """A convolution whose output is (vectors * kernel + bias) times `unit`."""

    kernel: np.ndarray
    bias: np.ndarray
    unit: np.ndarray
    dilation: int

    @classmethod
    def of(cls, layer: Convolution, given: np.ndarray, wanted: np.ndarray) -> "Filters":
        """`given` and `wanted` are the steps of its input and its output."""
        kernel, bias = layer.get_weights()
        kernel, bias = kernel * given[:, None] / wanted, bias / wanted
        least = np.maximum(abs(kernel).max(axis=(0, 1)) / _LARGEST_WEIGHT, abs(bias) / 2**21)
        unit = 2 ** np.ceil(np.log2(least.clip(2**-12)))
        return cls(np.round(kernel / unit), np.round(bias / unit), unit, layer.dilation)

    def layer(self) -> Convolution:
        width, channels, filters = self.kernel.shape
        layer = Convolution(filters, width, self.dilation)
        layer.build((None, None, channels), (None, None, 1))
        # With half a unit more, no output is a tie that the least error could round either way.
        layer.set_weights([self.kernel * self.unit, (self.bias + 0.5) * self.unit])
        return layer


class QuantizedCnn(keras.layers.Layer):
    """(batch, tokens) ids -> (batch, features): what `cnn.encode` and its ReLU give, rounded."""

    def __init__(self, matrix: np.ndarray, head: Head) -> None:
        super().__init__(name=NAME)
        assert head.steps
        given, self.steps = np.array(head.steps.vectors), np.array(head.steps.features)
        self.table = np.round(matrix / given).clip(-ZERO, MOST - ZERO)
        context, last = _convolutions(head)
        self.context = [Filters.of(layer, given, given) for layer in context]
        self.last = [
            Filters.of(layer, given, wanted)
            for layer, wanted in zip(last, np.split(self.steps, len(last)), strict=True)
        ]
        self._lookup, self._mask = Lookup(self.table), Mask()
        self._context = [filters.layer() for filters in self.context]
        self._last = [filters.layer() for filters in self.last]
        self.built = True

    def compute_output_shape(self, shape: tuple) -> tuple:
        return (shape[0], len(self.steps))

    def call(self, ids: Any) -> Any:
        vectors, mask = self._lookup(ids), self._mask(ids)
        for layer in self._context:
            vectors = ops.minimum(vectors + ops.round(ops.relu(layer(vectors, mask))), MOST - ZERO)
        pooled = ops.concatenate([ops.max(layer(vectors, mask), 1) for layer in self._last], 1)
        return ops.clip(ops.round(pooled), 0, MOST) * self.steps.astype(np.float32)


def measure_steps(matrix: np.ndarray, head: Head, sample: Sequences) -> Steps:
    """The finest steps at which 8 bits hold the values that a sample of token ids gives."""
    vectors = _convolutions(head)[1][0].input[0]
    maxima = ops.concatenate([ops.max(vectors, axis=1), head.pooled], axis=1)
    ids = keras.Input((None,), dtype="int32")
    probe = keras.Model(head.network.input, maxima)([Lookup(matrix)(ids), Mask()(ids)])
    seen = outputs(keras.Model(ids, probe), sample).max(axis=0)
    highest, features = np.split(seen, [matrix.shape[1]])
    highest = np.maximum(highest, matrix.max(axis=0))
    return Steps(
        np.maximum(highest / (MOST - ZERO), -matrix.min(axis=0) / ZERO).tolist(),
        # A filter that the sample hardly woke may yet rise as high as the others.
        (features.clip(max(np.median(features) / 2, 1e-3)) / MOST).tolist(),
    )


def _convolutions(head: Head) -> tuple[list[Convolution], list[Convolution]]:
    """The residual ones, and those that are pooled."""
    layers = [layer for layer in head.network.layers if isinstance(layer, Convolution)]
    residual = len(head.settings.dilations)  # type: ignore[attr-defined]
    return layers[:residual], layers[residual:]
