"""Trained networks, run by Keras."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import keras
import numpy as np

from icodle import arrays, stages
from icodle.embeddings.backend import outputs, padded_batches
from icodle.embeddings.encoder import Encoder
from icodle.embeddings.table import WordTable
from icodle.networks.head import Head
from icodle.networks.layers import Familiarity, Lookup
from icodle.networks.quantized import measure_steps, quantized_logits
from icodle.networks.second_stage import SecondStage
from icodle.scoring import assume_familiar


@dataclass(frozen=True, eq=False)
class WordScorer:
    """A network over word vectors. Once saved, ONNX Runtime runs it instead."""

    kind: ClassVar[str] = "words"
    table: WordTable
    head: Head
    second: SecondStage | None = None

    @cached_property
    def network(self) -> keras.Model:
        """Token ids -> a scorer's whole matrix, by the first stage."""
        ids = keras.Input((None,), dtype="int32")
        if self.head.steps:
            logits = quantized_logits([self.table.matrix], self.head, [ids])
        else:
            logits = self.head.over_ids(ids, Lookup(self.table.matrix)(ids))
        familiarity = Familiarity(self.table.vocabulary)(ids)
        return keras.Model(ids, keras.layers.Concatenate()([logits, familiarity]))

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        ids = self.table.vocabulary.encode(texts)
        logits = outputs(self.network, ids)
        if self.second:
            rows = self.second.doubt.rows(arrays, logits, ids.lengths)
            second = outputs(self.second.network, ids.select(rows))
            logits[rows] = self.second.doubt.blend(arrays, logits[rows], second)
        return logits

    def quantized(self, sample: Sequence[str]) -> "WordScorer":
        """This CNN in 8 bits, with room for the values that texts like these give."""
        batches = ([ids] for _, ids in padded_batches(self.table.vocabulary.encode(sample)))
        steps = measure_steps([self.table.matrix], self.head, batches)
        return replace(self, head=replace(self.head, steps=steps))

    def save(self, folder: Path) -> None:
        self.table.save(folder)
        self.head.save(folder)
        if self.second:
            self.second.save(folder / stages.FOLDER)

    @classmethod
    def load(cls, folder: Path) -> "WordScorer":
        home = folder / stages.FOLDER
        second = SecondStage.load(home) if (home / stages.FILE).exists() else None
        return cls(WordTable.load(folder), Head.load(folder), second)


@dataclass(frozen=True, eq=False)
class EncoderScorer:
    """A network over a BERT-style encoder, frozen or fine-tuned."""

    kind: ClassVar[str] = "encoder"
    encoder: Encoder
    head: Head

    @cached_property
    def network(self) -> keras.Model:
        """Token ids -> logits."""
        ids = keras.Input((None,), dtype="int32")
        return keras.Model(ids, self.head.over_ids(ids, self.encoder.network(ids)))

    @cached_property
    def over_vectors(self) -> keras.Model:
        return self.head.over_vectors()

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        if self.encoder.cache_name:
            logits = outputs(self.over_vectors, self.encoder.token_vectors(texts))
        else:
            logits = outputs(self.network, self.encoder.encode(texts))
        return assume_familiar(logits, texts)

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)
        self.head.save(folder)

    @classmethod
    def load(cls, folder: Path) -> "EncoderScorer":
        return cls(Encoder.load(folder), Head.load(folder))
