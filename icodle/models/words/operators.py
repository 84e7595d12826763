"""The ONNX operators of `QuantizedBert`, in TensorFlow. Bytes and sums are held as floats."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf
from onnx.helper import tensor_dtype_to_np_dtype


def _reshape(values: tf.Tensor, shape: np.ndarray) -> tf.Tensor:
    """In ONNX, a 0 keeps that dimension."""
    own = tf.shape(values)
    return tf.reshape(values, [size or own[axis] for axis, size in enumerate(shape.tolist())])


def _matmul_integer(whole: tf.Tensor, kernel: np.ndarray, zero_point: np.uint8) -> tf.Tensor:
    return tf.tensordot(whole - float(zero_point), tf.cast(kernel, tf.float32), 1)


def _quantize(values: tf.Tensor, step: np.float32, zero_point: np.uint8) -> tf.Tensor:
    return tf.clip_by_value(tf.math.rint(values * (1 / step)) + float(zero_point), 0, 255)


_OPERATORS: dict[str, Callable[..., tf.Tensor]] = {
    "Add": lambda first, second: first + tf.cast(second, first.dtype),
    "Cast": lambda values, to: tf.cast(values, tensor_dtype_to_np_dtype(to)),
    "CumSum": lambda values, axis, exclusive: tf.cumsum(values, axis, bool(exclusive)),
    "DequantizeLinear": lambda whole, step, zero_point: (whole - float(zero_point)) * step,
    "Div": tf.divide,
    "Gather": tf.gather,
    "HardSigmoid": lambda values, alpha, beta: tf.clip_by_value(alpha * values + beta, 0, 1),
    "MatMul": tf.matmul,
    "MatMulInteger": _matmul_integer,
    "Min": tf.minimum,
    "Mul": tf.multiply,
    "Pad": lambda values, pads, fill: tf.pad(values, pads.reshape(2, -1).T, constant_values=fill),
    "QuantizeLinear": _quantize,
    "ReduceMax": lambda values, axes: tf.reduce_max(values, axes, keepdims=True),
    "ReduceMean": lambda values, axes: tf.reduce_mean(values, axes, keepdims=True),
    "ReduceSumSquare": lambda values, axes: tf.reduce_sum(values * values, axes, keepdims=True),
    "ReduceSum": lambda values, axes: tf.reduce_sum(values, axes, keepdims=True),
    "Reshape": _reshape,
    "Sqrt": tf.sqrt,
    "Sub": tf.subtract,
    "Transpose": tf.transpose,
}


def tensorflow_operator(name: str, *inputs: Any, **attributes: Any) -> tf.Tensor:
    return _OPERATORS[name](*inputs, **attributes)
