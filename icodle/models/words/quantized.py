"""A CNN's convolutions in whole numbers of 8 bits, which a CPU multiplies four times as fast.

Each value is a whole number times a power of two, and every sum fits a float32. So Keras, in
floats, and ONNX Runtime, in integers, give the very same result.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from keras import ops

from icodle.embeddings.backend import COMPILES_EACH_SHAPE
from icodle.models.words.head import Head, QuantizationScales
from icodle.models.words.layers import Convolution, Lookup, Mask, side_by_side

NAME = "quantized"
UINT8_MAX = 255
ZERO_POINT = 64
"""The byte that stands for 0 in a token's vector. It is low, as each convolution only adds."""
MAX_WEIGHT = 64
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
        """`given` and `wanted` are the scales of its input and its output."""
        kernel, bias = layer.get_weights()
        kernel, bias = kernel * given[:, None] / wanted, bias / wanted
        least = np.maximum(abs(kernel).max(axis=(0, 1)) / MAX_WEIGHT, abs(bias) / 2**21)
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
    """(batch, tokens) ids into each table -> what the head's CNN and its ReLU give, rounded.

    A token's vector is its rows of the tables, side by side.
    """

    def __init__(self, matrices: Sequence[np.ndarray], head: Head) -> None:
        super().__init__(name=NAME)
        assert head.scales
        self.per_token = head.per_token
        given, self.scales = np.array(head.scales.vectors), np.array(head.scales.features)
        edges = np.cumsum([matrix.shape[1] for matrix in matrices])[:-1]
        self.tables = [
            np.round(matrix / scales).clip(-ZERO_POINT, UINT8_MAX - ZERO_POINT)
            for matrix, scales in zip(matrices, np.split(given, edges), strict=True)
        ]
        context, last = _convolutions(head)
        self.context = [Filters.of(layer, given, given) for layer in context]
        self.last = [
            Filters.of(layer, given, wanted)
            for layer, wanted in zip(last, np.split(self.scales, len(last)), strict=True)
        ]
        self._lookups = [Lookup(table) for table in self.tables]
        self._mask = Mask(pooled=not self.per_token)
        self._context = [filters.layer() for filters in self.context]
        self._last = [filters.layer() for filters in self.last]
        self.built = True

    @property
    def layers(self) -> list[Convolution]:
        """For `prepare_export`, which looks inside this as inside a model."""
        return [*self._context, *self._last]

    def compute_output_shape(self, shapes: list) -> tuple:
        return (*shapes[0][: 1 + self.per_token], len(self.scales))

    def call(self, ids: list) -> Any:
        vectors, mask = side_by_side(self._lookups, ids), self._mask(ids[0])
        for layer in self._context:
            vectors = ops.minimum(
                vectors + ops.round(ops.relu(layer(vectors, mask))), UINT8_MAX - ZERO_POINT
            )
        maps = [layer(vectors, mask) for layer in self._last]
        features = ops.concatenate(maps if self.per_token else [ops.max(m, 1) for m in maps], -1)
        return ops.clip(ops.round(features), 0, UINT8_MAX) * self.scales.astype(np.float32)


def quantized_logits(matrices: Sequence[np.ndarray], head: Head, ids: list) -> Any:
    top = keras.Model(head.pooled, head.network.output)
    return top(QuantizedCnn(matrices, head)(ids))


def measure_scales(
    matrices: Sequence[np.ndarray], head: Head, sample: Iterable[list[np.ndarray]]
) -> QuantizationScales:
    """The finest scales at which 8 bits hold the values that some batches of ids give."""
    vectors = _convolutions(head)[1][0].input[0]
    features = ops.max(head.pooled, axis=1) if head.per_token else head.pooled
    maxima = keras.Model(head.network.input, ops.concatenate([ops.max(vectors, 1), features], 1))
    ids = [keras.Input((None,), dtype="int32") for _ in matrices]
    inputs = [side_by_side(list(map(Lookup, matrices)), ids), Mask()(ids[0])]
    probe = keras.Model(ids, maxima(inputs))
    probe.jit_compile = COMPILES_EACH_SHAPE
    seen = np.max([probe.predict_on_batch(batch).max(axis=0) for batch in sample], axis=0)
    highest, features = np.split(seen, [vectors.shape[-1]])
    highest = np.maximum(highest, np.hstack([matrix.max(axis=0) for matrix in matrices]))
    lowest = np.hstack([matrix.min(axis=0) for matrix in matrices])
    return QuantizationScales(
        np.maximum(highest / (UINT8_MAX - ZERO_POINT), -lowest / ZERO_POINT).tolist(),
        # A filter that was rarely active on the sample may yet rise as high as the others.
        (features.clip(max(np.median(features) / 2, 1e-3)) / UINT8_MAX).tolist(),
    )


def _convolutions(head: Head) -> tuple[list[Convolution], list[Convolution]]:
    """The residual ones, and those that are pooled."""
    layers = [layer for layer in head.network.layers if isinstance(layer, Convolution)]
    residual = len(head.settings.dilations)  # type: ignore[attr-defined]
    return layers[:residual], layers[residual:]
