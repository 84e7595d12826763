"""Fitting the model of a person's history, with distortions as an auxiliary task."""

from collections import Counter
from dataclasses import replace
from typing import Any

import keras
import numpy as np
from keras import ops

from icodle.data.labels import NONE
from icodle.data.people import split_posts
from icodle.embeddings.encoder import Encoder, fetch_encoder
from icodle.embeddings.table import WordTable
from icodle.errors import IcodleError
from icodle.inference.model import FAST
from icodle.models.encoder.transformer import TransformerSettings
from icodle.models.history.post_samples import PostSamples
from icodle.models.history.scorer import HistoryScorer, over_ids, token_ids
from icodle.models.loading import load
from icodle.models.words.layers import Lookup
from icodle.training import fitting
from icodle.training.examples import Examples
from icodle.training.fitted import Fitted, Task
from icodle.training.tables import word_table


class MultiTask(keras.layers.Layer):
    """A batch of `PostSamples` -> each person's logits. It adds the distortion head's loss."""

    def __init__(self, scorer: HistoryScorer, tokens: keras.layers.Layer, targets: int) -> None:
        super().__init__()
        self.encoder, self.person = over_ids(tokens, scorer.post), scorer.person
        self.run, self.share = scorer.settings.sampled_tokens, scorer.settings.distortion_weight
        self.width = scorer.post.output_shape[-1]
        if self.share:
            self.distortions = keras.layers.Dense(targets - 3)
            self.distortions.build((None, self.width))
        self.built = True

    def compute_output_shape(self, shape: tuple) -> tuple:
        return self.person.output_shape[0]

    def call(self, batch: Any, training: bool = False) -> Any:
        posts = ops.reshape(batch, (-1, batch.shape[-1]))
        vectors = self.encoder(ops.cast(posts[:, : self.run], "int32"), training=training)
        if self.share:
            targets = posts[:, self.run + 1 :]
            losses = fitting.loss(targets, self.distortions(vectors))
            self.add_loss(self.share * ops.sum(losses) / ops.maximum(ops.sum(targets[:, -3]), 1))
        marked = ops.concatenate([vectors, posts[:, self.run, None]], axis=1)
        people = ops.reshape(marked, (ops.shape(batch)[0], -1, self.width + 1))
        return self.person(people, training=training)[0]


def fit_history(task: Task) -> Fitted:
    settings, training = task.model, task.training
    embedding, coverage = _embedding(task)
    fitting.start(task.seed)
    scorer = HistoryScorer.new(settings, embedding, task.labels)
    if isinstance(embedding, WordTable):
        tokens = Lookup(embedding.matrix, trainable=bool(task.embedding.trainable))
    else:
        tokens = embedding.network
        tokens.trainable = settings.fine_tunes_encoder
        if tokens.trainable and not training.learning_rate:
            rate = TransformerSettings.defaults["training.learning_rate"]
            training = training.model_copy(update={"learning_rate": rate})

    train = _samples(task.train, scorer, np.random.default_rng(task.seed))
    dev, details = _samples(task.dev, scorer, None), {}
    if settings.distortion_weight:
        targets, counts = pseudo_targets(_posts(task.train), settings.confidence)
        train = replace(train, values=targets)
        dev = replace(dev, values=np.zeros((len(dev.values), targets.shape[1])))
        details["Pseudo-labels of the training posts"] = [
            {"pseudo-label": name, "posts": count} for name, count in counts.most_common()
        ]

    batch = keras.Input((None, settings.sampled_tokens + 1 + train.values.shape[1]))
    network = keras.Model(batch, MultiTask(scorer, tokens, train.values.shape[1])(batch))
    feeds = fitting.Feed(train, task.train), fitting.Feed(dev, task.dev)
    epochs = fitting.fit(network, *feeds, training, task.seed)
    if isinstance(embedding, WordTable):
        scorer = replace(scorer, embedding=replace(embedding, matrix=tokens.get_weights()[0]))
    return Fitted(scorer, epochs, coverage, details)


def pseudo_targets(posts: list[str], confidence: float) -> tuple[np.ndarray, Counter[str]]:
    """The bundled model's scores, packed for `fitting.loss`, and a count of the labels.

    A post counts only if the model is sure either way. Words of risk are never a distortion.
    """
    outputs = load(FAST).predict(posts)
    score, usable = outputs["score"], outputs["readable"] & ~outputs["risk"]
    distorted = usable & (score >= confidence) & (outputs["label"] != "")
    known = distorted | (usable & (1 - score >= confidence))
    nothing = np.zeros_like(score)
    targets = np.column_stack([score, nothing, outputs["probabilities"], known, nothing, distorted])
    names = np.select([distorted, known], [outputs["label"], NONE], "(left out)")
    return targets, Counter(names.tolist())


def _embedding(task: Task) -> tuple[WordTable | Encoder, float]:
    encoder = task.model.encoder
    if task.embedding.contextual:
        return fetch_encoder(
            task.embedding.source, dtype=getattr(encoder, "precision", "float32")
        ), 1.0
    if task.embedding.trainable == "both":
        raise IcodleError("history has one channel. Set embedding.trainable to true or false.")
    return word_table(task)


def _posts(examples: Examples) -> list[str]:
    return [post for history in examples.texts for post in split_posts(history)]


def _samples(
    examples: Examples, scorer: HistoryScorer, rng: np.random.Generator | None
) -> PostSamples:
    counts = np.array([len(split_posts(history)) for history in examples.texts])
    return PostSamples(
        values=np.zeros((counts.sum(), 0)),
        starts=np.cumsum(counts) - counts,
        lengths=np.minimum(counts, scorer.settings.sampled_posts),
        counts=counts,
        ids=token_ids(scorer.embedding, _posts(examples)),
        tokens=scorer.settings.sampled_tokens,
        rng=rng,
    )
