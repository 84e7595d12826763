"""The second stage in 8 bits, written once in ONNX's operators for both runtimes to follow.

Were one value to round the other way in one runtime, the difference would spread through the later
layers. So every step gives the same bits everywhere: sums are of whole numbers, steps are powers of
two, no two inexact operations follow one another that an optimiser could reorder, softmax reads a
table, and layer normalisation takes its sums in float64.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from onnx import TensorProto

from icodle.models.words.bert import GELU_SLOPE, LEADING, Bert, Block
from icodle.models.words.quantized import MAX_WEIGHT

Operator = Callable[..., Any]
"""Applies an ONNX operator, given its name, its inputs and its attributes."""

_EXP_STEPS = 32
_EXP = np.round(1023 * np.exp(np.arange(256) / -_EXP_STEPS)).astype(np.float32)
"""Softmax's weight, by a score's distance below the highest. The last is 0, for the padding."""
_FAR_BELOW = np.float32(2**20)


class Grid(NamedTuple):
    """A byte stands for `(byte - zero_point) * step`."""

    step: float
    zero_point: int

    @property
    def constants(self) -> tuple[np.float32, np.uint8]:
        return np.float32(self.step), np.uint8(self.zero_point)

    @classmethod
    def fitting(cls, values: np.ndarray) -> "Grid":
        """The one with the least squared error, which may clip a few outliers."""
        widest = 2 ** np.ceil(np.log2(max(abs(values).max(), 1e-6) / 127))
        outliers, rounded = values[abs(values) > widest], np.count_nonzero(values)

        def error(grid: Grid) -> float:
            low, high = (np.array([0, 255]) - grid.zero_point) * grid.step
            clipped = np.square(outliers - outliers.clip(low, high)).sum()
            return clipped + rounded * grid.step**2 / 12

        steps = (widest / 2 ** np.arange(4)).tolist()
        return min(
            (cls(*each) for each in product(steps, (128, 8, 32, 64, 96, 160, 192))), key=error
        )


def in_bytes(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A matrix as whole numbers, and each column's scale. A vector stays, with a scale of 1."""
    if weights.ndim == 1:
        return weights, np.ones((), np.float32)
    # With few digits in a scale, rounded weights give that very scale again.
    scale = (abs(weights).max(axis=0) / MAX_WEIGHT).clip(1e-4).astype(np.float16)
    return np.round(weights / scale).astype(np.int8), scale.astype(np.float32)


@dataclass(frozen=True)
class QuantizedBert:
    op: Operator
    next_grid: Callable[[Any], Grid]
    """That of each tensor that is rounded, in turn."""

    def __call__(self, bert: Bert, ids: Any) -> Any:
        """The twin of `Bert.call`."""
        op, front = self.op, np.array([0, LEADING, 0, 0])
        present = op("Pad", op("Min", ids, np.int32(1)), front, np.int32(1))
        table, scale = in_bytes(_arrays(bert.words.weights)[0])
        words = self._floats(op("Gather", table, op("Pad", ids, front, np.int32(0))))
        steps = op("CumSum", present, np.int32(1), exclusive=1)
        positions = op("Gather", *_arrays([bert.positions]), steps)
        vectors = self._norm(bert.norm, op("Add", op("Mul", words, scale), positions))

        present = op("Reshape", self._floats(present), np.array([0, 1, -1]))
        for block in bert.blocks:
            vectors = self._block(block, vectors, present)
        kernel, bias = _arrays(bert.logits.weights)
        return op("Add", op("MatMul", op("Reshape", vectors, np.array([0, -1])), kernel), bias)

    def _block(self, block: Block, vectors: Any, present: Any) -> Any:
        op, (query, key, value, output, widen, narrow) = self.op, block.dense
        every = own = self._rounded(vectors)
        if block.last:
            sums = op("MatMul", present, op("DequantizeLinear", every[0], *every[1].constants))
            vectors = op("Div", sums, op("ReduceSum", present, np.array([2])))
            own = self._rounded(vectors)
        padding = op("Mul", op("Sub", present, np.float32(1)), _FAR_BELOW)
        padding = op("Reshape", padding, np.array([0, 1, 1, -1]))

        def by_head(layer: Any, inputs: tuple[Any, Grid], order: list[int]) -> Any:
            whole, grid = self._rounded(self._dense(layer, *inputs))
            whole = op("Reshape", whole, np.array([0, 0, block.heads, -1]))
            return op("DequantizeLinear", op("Transpose", whole, perm=order), *grid.constants)

        scores = op("MatMul", by_head(query, own, [0, 2, 1, 3]), by_head(key, every, [0, 2, 3, 1]))
        weights = self._exp(op("Add", scores, padding), (block.width // block.heads) ** -0.5)
        mixed = op("MatMul", weights, by_head(value, every, [0, 2, 1, 3]))
        mixed, grid = self._rounded(op("Div", mixed, op("ReduceSum", weights, np.array([3]))))
        mixed = op("Reshape", op("Transpose", mixed, perm=[0, 2, 1, 3]), np.array([0, 0, -1]))
        vectors = self._norm(block.norms[0], op("Add", self._dense(output, mixed, grid), vectors))

        wide = self._dense(widen, *self._rounded(vectors), times=GELU_SLOPE)
        active = op("Mul", wide, op("HardSigmoid", wide, alpha=1.0, beta=0.5))
        narrowed = self._dense(narrow, *self._rounded(active), given=GELU_SLOPE)
        return self._norm(block.norms[1], op("Add", narrowed, vectors))

    def _exp(self, scores: Any, scale: float) -> Any:
        op = self.op
        distance = op("Sub", op("ReduceMax", scores, axes=[3]), scores)
        distance = op("Mul", distance, np.float32(scale * _EXP_STEPS))
        rows = op(
            "Cast", op("QuantizeLinear", distance, *Grid(1, 0).constants), to=TensorProto.INT32
        )
        return op("Gather", _EXP, rows)

    def _rounded(self, values: Any) -> tuple[Any, Grid]:
        grid = self.next_grid(values)
        return self.op("QuantizeLinear", values, *grid.constants), grid

    def _dense(self, layer: Any, whole: Any, grid: Grid, times: float = 1, given: float = 1) -> Any:
        """`times` the layer's output, from `given` times its input."""
        kernel, bias = _arrays(layer.weights)
        kernel, scale = in_bytes(kernel)
        unit = scale * (grid.step / given)
        sums = self.op("MatMulInteger", whole, kernel, grid.constants[1])
        sums = self.op("Add", sums, np.round(bias / unit).clip(-(2**23), 2**23).astype(np.int32))
        return self.op("Mul", self._floats(sums), unit * times)

    def _norm(self, layer: Any, vectors: Any) -> Any:
        op, (scale, bias) = self.op, _arrays(layer.weights)
        doubles = op("Cast", vectors, to=TensorProto.DOUBLE)
        mean = op("ReduceMean", doubles, axes=[2])
        square = op("Mul", op("ReduceSumSquare", doubles, axes=[2]), np.float64(1 / len(scale)))
        variance = op("Add", op("Sub", square, op("Mul", mean, mean)), np.float64(layer.epsilon))
        divisor = op("Mul", self._floats(op("Sqrt", variance)), 1 / scale)
        return op("Add", op("Div", op("Sub", vectors, self._floats(mean)), divisor), bias)

    def _floats(self, values: Any) -> Any:
        return self.op("Cast", values, to=TensorProto.FLOAT)


def _arrays(variables: list) -> list[np.ndarray]:
    with tf.init_scope():  # A graph may be being traced, and takes them as constants.
        return [variable.numpy() for variable in variables]
