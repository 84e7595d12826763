"""A saved network over word vectors, run by ONNX Runtime."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from icodle import arrays
from icodle.inference.onnx import BATCH_TOKENS, FILE, on_every_core, open_session
from icodle.models.words import stages
from icodle.text import vocabulary
from icodle.text.sequences import Sequences

SECOND_BATCH_TOKENS = 256


def _outputs(session: onnxruntime.InferenceSession, ids: Sequences, tokens: int) -> np.ndarray:
    batches = list(ids.batches(tokens))
    logits = on_every_core(lambda rows: session.run(None, {"ids": ids.padded(rows)})[0], batches)
    # With whole columns side by side, NumPy is far quicker at a sum or maximum of each row.
    ordered = np.empty_like(logits, order="F")
    ordered[np.concatenate(batches)] = logits
    return ordered


class OnnxScorer:
    FILES = (FILE, vocabulary.FILE, "vectors.npy", "network.json", "weights.npz")
    """The last three are for Keras: fine-tuning and the SavedModel start from them."""

    def __init__(self, folder: Path, *, second_stage: bool) -> None:
        self.folder = folder
        self.vocabulary = vocabulary.Vocabulary.load(folder)
        self._session = open_session(folder)
        self.doubt: stages.Doubt | None = None
        if second_stage:
            self.doubt = stages.Doubt.load(folder / stages.FOLDER)
            self._second = open_session(folder / stages.FOLDER)

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        # Tokenising holds the interpreter's lock, which would stall the threads, so it goes first.
        ids = self.vocabulary.encode(texts)
        logits = _outputs(self._session, ids, BATCH_TOKENS)
        if self.doubt and len(rows := self.doubt.rows(arrays, logits, ids.lengths)):
            second = _outputs(self._second, ids.select(rows), SECOND_BATCH_TOKENS)
            logits[rows] = self.doubt.blend(arrays, logits[rows], second)
        return logits

    def first_stage(self) -> "OnnxScorer":
        return OnnxScorer(self.folder, second_stage=False)

    def save(self, folder: Path) -> None:
        for name in self.FILES:
            shutil.copyfile(self.folder / name, folder / name)
        if self.doubt:
            shutil.copytree(self.folder / stages.FOLDER, folder / stages.FOLDER)

    @classmethod
    def load(cls, folder: Path) -> "OnnxScorer":
        return cls(folder, second_stage=(folder / stages.FOLDER / stages.FILE).exists())
