"""A trained network over an encoder, run by Keras."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import keras
import numpy as np

from icodle.embeddings.backend import outputs
from icodle.embeddings.encoder import Encoder
from icodle.models.words.head import Head
from icodle.scoring import assume_familiar


@dataclass(frozen=True, eq=False)
class EncoderScorer:
    """A network over a BERT-style encoder, frozen or fine-tuned."""

    encoder: Encoder
    head: Head
    second: ClassVar[None] = None

    @property
    def tokenizer(self) -> Encoder:
        return self.encoder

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
