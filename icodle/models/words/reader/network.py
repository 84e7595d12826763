"""The reader's network: a CNN that gives each token the columns of `icodle.inference.reader`."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import keras
import numpy as np
from keras import ops

from icodle.models.words.head import Head
from icodle.models.words.layers import Lookup, Mask, word_counts
from icodle.models.words.pooling import FAR_BELOW
from icodle.models.words.quantized import quantized_logits
from icodle.text.vocabulary import Vocabulary

TABLES_FILE = "vectors.npz"


@dataclass(frozen=True, eq=False)
class ReaderNetwork:
    vocabulary: Vocabulary
    matrices: list[np.ndarray]
    """The vectors of words and of shapes, in float16's precision."""
    head: Head
    second: ClassVar[None] = None

    @cached_property
    def network(self) -> keras.Model:
        """(batch, tokens) ids and shapes -> (batch, tokens, 4)."""
        inputs = [keras.Input((None,), dtype="int32") for _ in self.matrices]
        logits = quantized_logits(self.matrices, self.head, inputs)
        logits += (Mask(pooled=False)(inputs[0]) - 1) * FAR_BELOW
        counts = Lookup(word_counts(self.vocabulary))(inputs[0])
        return keras.Model(inputs, ops.concatenate([logits, counts], axis=2))

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder)
        self.head.save(folder)
        np.savez(folder / TABLES_FILE, *(matrix.astype(np.float16) for matrix in self.matrices))

    @classmethod
    def load(cls, folder: Path) -> "ReaderNetwork":
        with np.load(folder / TABLES_FILE) as stored:
            matrices = [matrix.astype(np.float32) for matrix in stored.values()]
        return cls(Vocabulary.load(folder), matrices, Head.load(folder, per_token=True))
