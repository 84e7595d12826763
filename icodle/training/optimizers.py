"""Keras optimizers that update only the batch's rows of a word table."""

from functools import cache
from typing import Any

import keras
from keras import ops

from icodle.embeddings.backend import ON_TENSORFLOW, TABLE
from icodle.training.settings import TrainingSettings

_USUAL_RATES = {"adadelta": 1.0, "adagrad": 0.05, "sgd": 0.1, "adamax": 0.002}
_USUAL_TABLE_RATE = 0.001
_DECAY = 0.999


class _RowUpdates:
    """Gives the table Adam's step without its momentum.

    Momentum only spreads a row's step over the batches that follow, and is the reason that Adam
    must visit every row every time.
    """

    table_rate_ratio: float
    iterations: Any

    def build(self: Any, variables: list) -> None:
        table = next((each for each in variables if each.name == TABLE), None)
        self.table_key = None if table is None else self._var_key(table)
        super().build(variables)  # type: ignore[misc]
        if table is not None:
            self.squares = self.add_variable_from_reference(table, "squares")

    def update_step(self: Any, gradient: Any, variable: Any, learning_rate: Any) -> None:
        if self._var_key(variable) != self.table_key:
            super().update_step(gradient, variable, learning_rate)  # type: ignore[misc]
        elif ON_TENSORFLOW:
            import tensorflow as tf

            rows, positions = tf.unique(gradient.indices)
            summed = tf.math.unsorted_segment_sum(gradient.values, positions, tf.size(rows))
            squares, step = self._step(summed, tf.gather(self.squares.value, rows), learning_rate)
            self.assign(self.squares, tf.IndexedSlices(squares, rows))
            self.assign_sub(variable, tf.IndexedSlices(step, rows))
        else:
            before = ops.convert_to_tensor(self.squares)
            squares, step = self._step(gradient, before, learning_rate)
            self.assign(self.squares, ops.where(gradient == 0, before, squares))
            self.assign_sub(variable, step)

    def _step(self, gradient: Any, squares: Any, learning_rate: Any) -> tuple[Any, Any]:
        squares = _DECAY * squares + (1 - _DECAY) * gradient**2
        correction = ops.sqrt(1 - _DECAY ** ops.cast(self.iterations + 1, "float32"))
        rate = learning_rate * self.table_rate_ratio * correction
        return squares, rate * gradient / (ops.sqrt(squares) + 1e-7)


@cache
def _with_row_updates(name: str) -> type:
    return type(name, (_RowUpdates, type(keras.optimizers.get(name))), {})


def make_optimizer(settings: TrainingSettings, steps: int) -> keras.optimizers.Optimizer:
    rate = settings.learning_rate or _USUAL_RATES.get(settings.optimizer, 0.001)
    warmup = max(1, steps // 16)
    decay = keras.optimizers.schedules.CosineDecay(
        0.0, max(1, steps - warmup), warmup_target=rate, warmup_steps=warmup
    )
    optimizer = _with_row_updates(settings.optimizer)(
        decay if settings.schedule == "decay" else rate
    )
    optimizer.exclude_from_weight_decay(var_names=[TABLE])
    table_rate = settings.vector_learning_rate
    optimizer.table_rate_ratio = (_USUAL_TABLE_RATE if table_rate is None else table_rate) / rate
    return optimizer
