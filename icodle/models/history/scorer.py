"""From a person's posts to one answer: a shared encoder, then an LSTM with attention."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import keras
import numpy as np
from keras import layers, ops

from icodle.data.people import split_posts
from icodle.embeddings.backend import apply, outputs
from icodle.embeddings.encoder import FOLDER, Encoder
from icodle.embeddings.table import WordTable
from icodle.files import write_json
from icodle.models.history.settings import HistorySettings
from icodle.models.words.head import SHAPE_FILE, WEIGHTS_FILE, features
from icodle.models.words.layers import Lookup, Mask
from icodle.scoring import assume_familiar
from icodle.text.sequences import Sequences

_NO_ATTENTION = -1e4


def post_network(settings: HistorySettings, width: int) -> keras.Model:
    """(posts, tokens, width) and (posts, tokens, 1) -> (posts, features)."""
    inputs = [keras.Input((None, width)), keras.Input((None, 1))]
    return keras.Model(inputs, features(inputs[0], inputs[1], settings.encoder))


def person_network(settings: HistorySettings, width: int, labels: int) -> keras.Model:
    """(people, posts, width + 1) -> (people, 2 + labels) logits and (people, posts) attention.

    The last column is one for a post and zero for padding, which the LSTM meets last.
    """
    posts = keras.Input((None, width + 1))
    states = layers.LSTM(settings.units, return_sequences=True)(posts[..., :-1])
    salience = layers.Dense(1, use_bias=False)(layers.Dense(settings.units, "tanh")(states))
    attention = ops.softmax(salience + (1 - posts[..., -1:]) * _NO_ATTENTION, axis=1)
    person = layers.Dropout(settings.dropout)(ops.sum(states * attention, axis=1))
    return keras.Model(posts, [layers.Dense(2 + labels)(person), ops.squeeze(attention, -1)])


def token_ids(embedding: WordTable | Encoder, posts: Sequence[str]) -> Sequences:
    return (embedding.vocabulary if isinstance(embedding, WordTable) else embedding).encode(posts)


def over_ids(tokens: keras.layers.Layer, post: keras.Model) -> keras.Model:
    """(posts, tokens) ids -> (posts, features)."""
    ids = keras.Input((None,), dtype="int32")
    return keras.Model(ids, post([tokens(ids), Mask()(ids)]))


@dataclass(frozen=True, eq=False)
class HistoryScorer:
    """Posts are encoded a batch at a time, so a history takes only one vector for each."""

    settings: HistorySettings
    embedding: WordTable | Encoder
    post: keras.Model
    person: keras.Model

    @classmethod
    def new(
        cls, settings: HistorySettings, embedding: WordTable | Encoder, labels: int
    ) -> "HistoryScorer":
        width = embedding.matrix.shape[1] if isinstance(embedding, WordTable) else embedding.width
        post = post_network(settings, width)
        person = person_network(settings, post.output_shape[-1], labels)
        return cls(settings, embedding, post, person)

    @cached_property
    def _encoder(self) -> keras.Model:
        own = self.embedding
        return over_ids(
            Lookup(own.matrix) if isinstance(own, WordTable) else own.network, self.post
        )

    @cached_property
    def _answers(self) -> keras.Model:
        """The logits and then the attention, as one matrix."""
        return keras.Model(self.person.input, ops.concatenate(self.person.outputs, axis=1))

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        return self.attend(texts)[0]

    def attend(self, histories: Sequence[str]) -> tuple[np.ndarray, list[np.ndarray]]:
        """A scorer's matrix, and for each history the attention that each of its posts got."""
        posts = [split_posts(history) for history in histories]
        ids = token_ids(self.embedding, [post for own in posts for post in own])
        vectors = np.pad(outputs(self._encoder, ids), [(0, 0), (0, 1)], constant_values=1)
        counts = np.array([len(own) for own in posts])
        people = Sequences(vectors, np.cumsum(counts) - counts, counts)
        answers: list = [None] * len(histories)
        for rows, batch in apply(self._answers, people):
            for row, answer in zip(rows, batch, strict=True):
                answers[row] = answer
        width = self.person.output_shape[0][-1]
        attention = [each[width:][:count] for each, count in zip(answers, counts, strict=True)]
        return assume_familiar(np.stack([each[:width] for each in answers]), histories), attention

    def save(self, folder: Path) -> None:
        self.embedding.save(folder)
        labels = self.person.output_shape[0][-1] - 2
        write_json(folder / SHAPE_FILE, {"settings": self.settings.model_dump(), "labels": labels})
        np.savez(folder / WEIGHTS_FILE, *self.post.get_weights(), *self.person.get_weights())

    @classmethod
    def load(cls, folder: Path) -> "HistoryScorer":
        shape = json.loads((folder / SHAPE_FILE).read_bytes())
        embedding = Encoder.load(folder) if (folder / FOLDER).is_dir() else WordTable.load(folder)
        scorer = cls.new(HistorySettings(**shape["settings"]), embedding, shape["labels"])
        with np.load(folder / WEIGHTS_FILE) as stored:
            weights, cut = list(stored.values()), len(scorer.post.weights)
        scorer.post.set_weights(weights[:cut])
        scorer.person.set_weights(weights[cut:])
        return scorer
