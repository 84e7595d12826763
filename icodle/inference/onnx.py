"""A network over word vectors, run by ONNX Runtime, with no TensorFlow in the process."""

import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import ClassVar

import numpy as np
import onnxruntime

from icodle.text import vocabulary

FILE = "network.onnx"
BATCH_TOKENS = 4_096
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


class OnnxScorer:
    kind: ClassVar[str] = "words"
    FILES = (FILE, vocabulary.FILE, "vectors.npy", "network.json", "weights.npz")
    """The last three are for Keras: fine-tuning and the SavedModel start from them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.vocabulary = vocabulary.Vocabulary.load(folder)
        options = onnxruntime.SessionOptions()
        # The batches are too small to share out, so each core takes whole batches.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            (folder / FILE).read_bytes(), options, providers=["CPUExecutionProvider"]
        )

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        # Tokenising holds the interpreter's lock, which would stall the threads, so it goes first.
        ids = self.vocabulary.encode(texts)
        batches = list(ids.batches(BATCH_TOKENS))

        def run(rows: np.ndarray) -> np.ndarray:
            return self._session.run(None, {"ids": ids.padded(rows)})[0]

        if len(batches) == 1:
            return run(np.arange(len(ids)))
        with ThreadPoolExecutor(CORES) as pool:
            logits = np.concatenate(list(pool.map(run, batches)))
        # With whole columns side by side, NumPy is far quicker at a sum or maximum of each row.
        ordered = np.empty_like(logits, order="F")
        ordered[np.concatenate(batches)] = logits
        return ordered

    def save(self, folder: Path) -> None:
        for name in self.FILES:
            shutil.copyfile(self.folder / name, folder / name)

    @classmethod
    def load(cls, folder: Path) -> "OnnxScorer":
        return cls(folder)
