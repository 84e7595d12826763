"""A trained second stage: a small BERT in 8 bits, which checks the sentences that are in doubt."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import tensorflow as tf

from icodle.embeddings.backend import BATCH_TOKENS
from icodle.files import write_json
from icodle.models.words import stages
from icodle.models.words.bert import Bert, Shape
from icodle.models.words.head import SHAPE_FILE, WEIGHTS_FILE
from icodle.models.words.operators import tensorflow_operator
from icodle.models.words.quantized_bert import Grid, Operator, QuantizedBert, in_bytes
from icodle.text.sequences import Sequences


class _Stored(msgspec.Struct):
    shape: Shape
    grids: list[Grid]


@dataclass(frozen=True, eq=False)
class SecondStage:
    bert: Bert
    """Its weights are rounded, as they are stored."""
    grids: list[Grid]
    doubt: stages.Doubt

    @classmethod
    def quantizing(cls, trained: Bert, sample: np.ndarray, doubt: stages.Doubt) -> "SecondStage":
        """With room for the values that this batch of ids gives."""
        bert, grids = Bert(trained.shape), []
        bert.set_weights([np.multiply(*in_bytes(each)) for each in trained.get_weights()])

        def fitted_grid(values: Any) -> Grid:
            grids.append(Grid.fitting(values.numpy()))
            return grids[-1]

        QuantizedBert(tensorflow_operator, fitted_grid)(bert, sample)
        return cls(bert, grids, doubt)

    def apply(self, ids: Any, op: Operator = tensorflow_operator) -> Any:
        """(batch, tokens) ids -> (batch, outputs) logits."""
        grids = iter(self.grids)
        return QuantizedBert(op, lambda _: next(grids))(self.bert, ids)

    @cached_property
    def _traced(self) -> Any:
        signature = [tf.TensorSpec([None, None], tf.int32)]
        return tf.function(lambda batch: self.apply(batch), signature, autograph=False)

    def logits(self, ids: Sequences) -> np.ndarray:
        logits = np.empty((len(ids), self.bert.shape.outputs), np.float32)
        for rows in ids.batches(BATCH_TOKENS):
            logits[rows] = self._traced(ids.padded(rows))
        return logits

    def save(self, folder: Path) -> None:
        folder.mkdir()
        write_json(folder / SHAPE_FILE, _Stored(self.bert.shape, self.grids))
        write_json(folder / stages.FILE, self.doubt)
        pairs = map(in_bytes, self.bert.get_weights())
        np.savez(folder / WEIGHTS_FILE, *(array for pair in pairs for array in pair))

    @classmethod
    def load(cls, folder: Path) -> "SecondStage":
        stored = msgspec.json.decode((folder / SHAPE_FILE).read_bytes(), type=_Stored)
        with np.load(folder / WEIGHTS_FILE) as weights:
            arrays = list(weights.values())
        bert = Bert(stored.shape)
        bert.set_weights(list(map(np.multiply, arrays[::2], arrays[1::2])))
        return cls(bert, stored.grids, stages.Doubt.load(folder))
