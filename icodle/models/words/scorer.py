"""A trained network over word vectors, run by Keras."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import keras
import numpy as np

from icodle import arrays
from icodle.embeddings.backend import outputs, padded_batches
from icodle.embeddings.table import WordTable
from icodle.models.words import stages
from icodle.models.words.head import Head
from icodle.models.words.layers import Familiarity, Lookup
from icodle.models.words.quantized import measure_scales, quantized_logits
from icodle.models.words.second_stage import SecondStage
from icodle.text.vocabulary import Vocabulary

_SAMPLE = 10_000


@dataclass(frozen=True, eq=False)
class WordScorer:
    """Once saved, ONNX Runtime runs it instead."""

    table: WordTable
    head: Head
    second: SecondStage | None = None

    @property
    def tokenizer(self) -> Vocabulary:
        return self.table.vocabulary

    @cached_property
    def network(self) -> keras.Model:
        """Token ids -> a scorer's whole matrix, by the first stage."""
        ids = keras.Input((None,), dtype="int32")
        if self.head.scales:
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
            second = self.second.logits(ids.select(rows))
            logits[rows] = self.second.doubt.blend(arrays, logits[rows], second)
        return logits

    def quantized(self, texts: Sequence[str]) -> "WordScorer":
        """This CNN in 8 bits, with room for the values that texts like these give."""
        sample = texts[:: 1 + len(texts) // _SAMPLE]
        batches = ([ids] for _, ids in padded_batches(self.table.vocabulary.encode(sample)))
        scales = measure_scales([self.table.matrix], self.head, batches)
        return replace(self, head=replace(self.head, scales=scales))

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
