"""The training loop: batches of like length, and early stopping."""

import math
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any

import keras
import numpy as np
from keras import ops
from scipy.optimize import brentq

from icodle import progress
from icodle.embeddings.backend import COMPILES_EACH_SHAPE, ON_TENSORFLOW, outputs, padded_batch
from icodle.errors import IcodleError
from icodle.text.sequences import Sequences
from icodle.training.calibration import calibrate
from icodle.training.examples import Examples
from icodle.training.fitted import Epoch, Task
from icodle.training.optimizers import make_optimizer
from icodle.training.settings import TrainingSettings


@dataclass(frozen=True)
class Feed:
    """Examples, and the network's input for each."""

    inputs: Sequences
    examples: Examples


def start(seed: int) -> None:
    """Forget earlier networks, and make what follows repeatable."""
    keras.backend.clear_session(free_memory=False)
    keras.utils.set_random_seed(seed)
    if ON_TENSORFLOW:
        import tensorflow as tf

        tf.get_logger().setLevel("ERROR")
        if tf.config.list_physical_devices("GPU"):
            tf.config.experimental.enable_op_determinism()


def loss(packed: Any, logits: Any) -> Any:
    """`packed` is an example's targets followed by its three weights."""
    targets, weights = packed[:, :-3], packed[:, -3:]
    binary = ops.binary_crossentropy(targets[:, :2], logits[:, :2], from_logits=True)
    which = -ops.sum(targets[:, 2:] * ops.log_softmax(logits[:, 2:]), axis=1, keepdims=True)
    return ops.sum(ops.concatenate([binary, which], axis=1) * weights, axis=1)


def like_length_batches(
    lengths: np.ndarray, size: int, rng: np.random.Generator, max_tokens: float = math.inf
) -> list[np.ndarray]:
    """Shuffled batches that need little padding. Noise in the lengths changes them each epoch.

    A batch of over `max_tokens` is divided.
    """
    order = np.argsort(lengths * rng.uniform(0.85, 1.15, len(lengths)))
    batches = [
        part
        for rows in np.split(order, range(size, len(order), size))
        for part in np.array_split(
            rows, min(len(rows), 1 + int(len(rows) * lengths[rows].max() / max_tokens))
        )
    ]
    return [batches[position] for position in rng.permutation(len(batches))]


def draw_chances(weights: np.ndarray, size: int) -> np.ndarray:
    """Each example's chance of being among `size` drawn: in step with its weight, and at most 1."""
    if size >= len(weights):
        return np.ones_like(weights)
    weights = weights.clip(1e-6)
    scale = brentq(lambda scale: np.minimum(scale * weights, 1).sum() - size, 0, 2e6)
    return np.minimum(scale * weights, 1)


def fit(
    network: keras.Model,
    train: Feed,
    dev: Feed,
    settings: TrainingSettings,
    seed: int,
    *,
    pretrained: bool = False,
    max_tokens: float = math.inf,
) -> list[Epoch]:
    """Train the network, and leave it with the weights of its best epoch on dev data."""
    examples = train.examples.balanced(settings.balance)
    packed = np.hstack([examples.targets, examples.weights])
    size = min(len(examples), settings.epoch_size or len(examples))
    chances = draw_chances(train.examples.weights.max(axis=1), size)
    packed[:, -3:] /= chances[:, None]
    steps = math.ceil(size / settings.batch_size)
    optimizer = make_optimizer(settings, steps * settings.epochs)
    network.compile(optimizer, loss, jit_compile=COMPILES_EACH_SHAPE)
    train_on = _trainer(network, packed.shape[1], steps)
    rng = np.random.default_rng(seed)

    def dev_loss(weights: list[np.ndarray]) -> float:
        network.set_weights(weights)
        logits = outputs(network, dev.inputs)
        return calibrate(logits, dev.examples)[1] if np.isfinite(logits).all() else math.inf

    def batches(number: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        drawn = np.arange(size)
        if size < len(examples):
            drawn = np.argsort(rng.random(len(examples)) / chances)[:size]
        chosen = like_length_batches(
            train.inputs.lengths[drawn], settings.batch_size, rng, max_tokens
        )
        for positions in progress.track(chosen, f"Epoch {number}"):
            rows = drawn[positions]
            batch = padded_batch(train.inputs, rows, settings.batch_size)
            yield batch, np.pad(packed[rows], [(0, len(batch) - len(rows)), (0, 0)])

    history: list[Epoch] = []
    average: list[np.ndarray] = []
    best_weights = network.get_weights() if pretrained else []
    best_loss, best_number = dev_loss(best_weights) if pretrained else math.inf, 0
    for number in range(1, settings.epochs + 1):
        began = time.perf_counter()
        mean_loss = train_on(batches(number))
        seconds = time.perf_counter() - began
        latest = network.get_weights()
        # At a constant rate the weights keep circling a minimum, and their average lies nearer it.
        candidates = [latest]
        if settings.schedule == "constant":
            blended = [(2 * old + new) / 3 for old, new in zip(average, latest, strict=False)]
            candidates, average = [blended, latest] if blended else [latest], blended or latest
        # The latest weights go last, since training goes on from them.
        lowest, weights = min(((dev_loss(each), each) for each in candidates), key=itemgetter(0))
        epoch = Epoch(number, mean_loss, lowest, seconds)
        history.append(epoch)
        progress.note(str(epoch))
        if lowest < best_loss:
            best_loss, best_number, best_weights = lowest, number, weights
        elif number - best_number >= settings.patience:
            break
    if not best_weights:
        raise IcodleError("Training diverged. Lower training.learning_rate.")
    network.set_weights(best_weights)
    return history


def fit_task(
    network: keras.Model,
    encode: Callable[[Sequence[str]], Sequences],
    task: Task,
    **options: Any,
) -> list[Epoch]:
    """`fit`, for a network whose input is what `encode` makes of the task's texts."""
    train, dev = (Feed(encode(each.texts), each) for each in (task.train, task.dev))
    return fit(network, train, dev, task.training, task.seed, **options)


def _trainer(network: keras.Model, targets: int, steps: int) -> Callable[[Iterator], float]:
    """A function that trains the compiled network on an epoch's batches, and gives their loss."""
    if not ON_TENSORFLOW:
        fit_epoch = partial(network.fit, steps_per_epoch=steps, shuffle=False, verbose=0)
        return lambda batches: fit_epoch(batches).history["loss"][0]
    import tensorflow as tf

    # Keras's `fit` would trace the step twice, and its feeding costs a quarter of a small step.
    network.optimizer.build(network.trainable_variables)
    inputs = tf.TensorSpec(network.input_shape, network.input.dtype)
    function = tf.function(lambda *batch: network.train_step(batch), autograph=False)
    with warnings.catch_warnings():
        # BERT's pooler is part of the backbone, but nothing reads it.
        warnings.filterwarnings("ignore", "Gradients do not exist")
        step = function.get_concrete_function(inputs, tf.TensorSpec((None, targets)))

    def train_on(batches: Iterator) -> float:
        network.reset_metrics()
        for batch, packed in batches:
            logs = step(tf.constant(batch, inputs.dtype), tf.constant(packed, tf.float32))
        return float(logs["loss"])

    return train_on
