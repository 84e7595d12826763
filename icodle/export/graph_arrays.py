"""The twin of `icodle.arrays` in TensorFlow. Whole numbers are int64, as NumPy's are."""

from typing import Any

import tensorflow as tf

argmax, cumsum, exp, log = tf.argmax, tf.cumsum, tf.exp, tf.math.log
max, maximum, minimum, sum = tf.reduce_max, tf.maximum, tf.minimum, tf.reduce_sum
ones_like, zeros_like, take = tf.ones_like, tf.zeros_like, tf.gather


def where(condition: tf.Tensor, chosen: Any, other: Any) -> tf.Tensor:
    dtype = chosen.dtype if tf.is_tensor(chosen) else other.dtype
    return tf.where(condition, tf.cast(chosen, dtype), tf.cast(other, dtype))


def integers(values: Any) -> tf.Tensor:
    return tf.cast(values, tf.int64)


def floats(values: tf.Tensor) -> tf.Tensor:
    return tf.cast(values, tf.float32)


def size(values: tf.Tensor) -> tf.Tensor:
    return tf.size(values, tf.int64)


def arange(stop: tf.Tensor) -> tf.Tensor:
    return tf.range(stop, dtype=tf.int64)


def concatenate(parts: list, axis: int = 0) -> tf.Tensor:
    return tf.concat(parts, axis)


def flatnonzero(flags: tf.Tensor) -> tf.Tensor:
    return tf.where(flags)[:, 0]


def searchsorted(ordered: tf.Tensor, values: tf.Tensor) -> tf.Tensor:
    return tf.searchsorted(ordered, values, out_type=tf.int64)


def bincount(values: tf.Tensor, minlength: tf.Tensor) -> tf.Tensor:
    return tf.math.unsorted_segment_sum(tf.ones_like(values), values, minlength)


def repeat(values: tf.Tensor, counts: tf.Tensor) -> tf.Tensor:
    return tf.gather(values, _runs(counts))


def run_max(values: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
    return tf.math.unsorted_segment_max(values, _runs(lengths), size(lengths))


def run_sum(values: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
    return tf.math.unsorted_segment_sum(values, _runs(lengths), size(lengths))


def _runs(lengths: tf.Tensor) -> tf.Tensor:
    """The run that each row is in. `tf.repeat` takes memory for the longest times their number."""
    rows = tf.reduce_sum(lengths)
    return tf.cumsum(bincount(tf.cumsum(lengths), rows + 1))[:-1]
