"""Running Keras networks on batches of varying length, on any backend."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import keras
import numpy as np

from icodle.text.sequences import Sequences

ON_TENSORFLOW = keras.backend.backend() == "tensorflow"
COMPILES_EACH_SHAPE = keras.backend.backend() == "jax"
BATCH_TOKENS = 32_768 if COMPILES_EACH_SHAPE else 2_048
TABLE = "word_table"
"""The name of a weight that the optimizer updates a row at a time."""


def gradient(function: Callable[[Any], Any], point: Any) -> Any:
    """Keras has no op for this."""
    if not ON_TENSORFLOW:
        import jax

        return jax.grad(function)(point)
    import tensorflow as tf

    with tf.GradientTape(watch_accessed_variables=False) as tape:
        tape.watch(point)
        value = function(point)
    return tape.gradient(value, point)


def padded_width(length: int) -> int:
    """JAX compiles a network again for each new shape, so there it gets only a few."""
    if not COMPILES_EACH_SHAPE:
        return int(length)
    return 32 if length <= 32 else 4 ** max(3, math.ceil(math.log2(length) / 2))


def padded_batch(inputs: Sequences, rows: np.ndarray, size: int) -> np.ndarray:
    """The rows, repeated up to `size` where the backend wants a fixed shape."""
    rows = np.resize(rows, size) if COMPILES_EACH_SHAPE else rows
    return inputs.padded(rows, padded_width(inputs.lengths[rows].max()))


def padded_batches(inputs: Sequences) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Row numbers, and a batch that begins with those rows."""
    for rows in inputs.batches(BATCH_TOKENS, padded_width):
        size = max(1, BATCH_TOKENS // max(1, padded_width(inputs.lengths[rows[0]])))
        yield rows, padded_batch(inputs, rows, size)


def apply(network: keras.Model, inputs: Sequences) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Row numbers and the network's output for them, a batch at a time."""
    network.jit_compile = COMPILES_EACH_SHAPE
    for rows, batch in padded_batches(inputs):
        yield rows, network.predict_on_batch(batch)[: len(rows)]


def outputs(network: keras.Model, inputs: Sequences) -> np.ndarray:
    """(texts, outputs)."""
    result = np.empty((len(inputs), network.output_shape[-1]), np.float32)
    for rows, batch in apply(network, inputs):
        result[rows] = batch
    return result
