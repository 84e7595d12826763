"""Adversarial training on word vectors (Miyato, Dai and Goodfellow 2017)."""

from collections.abc import Callable
from typing import Any

import keras
from keras import ops

from icodle.embeddings.backend import gradient
from icodle.embeddings.table import SPREAD
from icodle.models.words.head import Head
from icodle.training.fitted import Task
from icodle.training.fitting import loss
from icodle.training.settings import TrainingSettings

DEFAULT = 0.15
MIN_EXAMPLES, MAX_EXAMPLES = 1_000, 10_000
"""On fewer it only slows learning. On more, overfitting is too slight to repay twice the time."""
RANDOM_VECTOR_RATE = 0.003
"""At the usual rate, random vectors take too many epochs to outgrow the moves."""


def with_adversarial_defaults(task: Task) -> TrainingSettings:
    """For a network that is trained from the start."""
    chosen = task.training.model_dump(exclude_none=True)
    if task.model.type == "cnn" and MIN_EXAMPLES <= len(task.train) <= MAX_EXAMPLES:
        chosen.setdefault("adversarial", DEFAULT)
    if chosen.get("adversarial") and task.embedding.source == "random":
        chosen.setdefault("vector_learning_rate", RANDOM_VECTOR_RATE)
    return TrainingSettings(**chosen)


class WordNetwork(keras.Model):
    """Ids -> logits. It learns from each text's vectors, moved the way that most raises its loss.

    `adversarial` is the length of a text's whole move, as a share of a typical vector's.
    """

    def __init__(self, embed: Callable[[Any], Any], head: Head, adversarial: float) -> None:
        ids = keras.Input((None,), dtype="int32")
        super().__init__(ids, head.over_ids(ids, embed(ids)))
        self.embed, self.head, self.adversarial = embed, head, adversarial

    def compute_loss(
        self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None, training: bool = True
    ) -> Any:
        if self.adversarial:
            vectors = self.embed(x)
            uphill = gradient(lambda at: ops.sum(loss(y, self.head.over_ids(x, at))), vectors)
            uphill *= ops.cast(x > 0, uphill.dtype)[..., None]
            length = ops.sqrt(ops.sum(uphill**2, axis=(1, 2), keepdims=True) + 1e-30)
            step = self.adversarial * SPREAD * vectors.shape[-1] ** 0.5
            moved = vectors + ops.stop_gradient(step * uphill / length)
            y_pred = self.head.over_ids(x, moved, training=True)
        return super().compute_loss(x, y, y_pred, sample_weight, training)
