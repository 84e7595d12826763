"""Training the usual Keras network, with class weights and its best epoch on dev data."""

import time
from collections.abc import Callable
from typing import Any

import keras
import numpy as np
from contenders import Task
from contenders.choosing import merit

from icodle import progress


def fit(
    network: keras.Model, encode: Callable[[list[str]], Any], task: Task, epochs: int, batch: int
) -> tuple[list[float], int]:
    """The seconds of each epoch, without its check on dev data, and the best epoch's number."""
    ids, dev_ids, targets = encode(task.texts), encode(task.dev_texts), np.array(task.targets)
    class_weights, seconds, merits, weights = task.class_weights, [], [], []
    for number in range(1, epochs + 1):
        began = time.perf_counter()
        network.fit(ids, targets, batch_size=batch, class_weight=class_weights, verbose=0)
        seconds.append(time.perf_counter() - began)
        merits.append(merit(task.dev_targets, network.predict(dev_ids, 256, verbose=0)))
        weights.append(network.get_weights())
        progress.note(f"Usual Keras, epoch {number}: dev {merits[-1]:.3f}, {seconds[-1]:.1f} s")
    best = int(np.argmax(merits))
    network.set_weights(weights[best])
    return seconds, best + 1
