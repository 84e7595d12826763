"""Frozen int8 MiniLM on ONNX Runtime, in batches of like length, with logistic regression."""

import os
import shutil
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from contenders import Predict, Task, logistic

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
NETWORK, TOKENIZER = Path("onnx/model_quantized.onnx"), Path("tokenizer.json")
BATCH = 32


def train(task: Task, folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    for file in (NETWORK, TOKENIZER):
        shutil.copyfile(hf_hub_download(REPOSITORY, file.as_posix()), folder / file.name)
    embed = encoder(folder)
    logistic.train(task, embed(task.texts), embed(task.dev_texts), folder, balanced=False)


def load(folder: Path) -> Predict:
    embed, classify = encoder(folder), logistic.load(folder)
    return lambda texts: classify(embed(texts))


def encoder(folder: Path) -> Predict:
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER.name))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = onnxruntime.InferenceSession(folder / NETWORK.name, options)

    def pooled(rows: list[list[int]]) -> np.ndarray:
        longest = max(map(len, rows))
        ids = np.array([row + [0] * (longest - len(row)) for row in rows])
        mask = np.sign(ids)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums = (mask[:, None].astype(np.float32) @ session.run(None, inputs)[0])[:, 0]
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    def embed(texts: list[str]) -> np.ndarray:
        ids = [each.ids for each in tokenizer.encode_batch_fast(texts)]
        order = np.argsort(list(map(len, ids)))
        batches = np.split(order, range(BATCH, len(order), BATCH))
        vectors = np.vstack([pooled([ids[row] for row in rows]) for rows in batches])
        return vectors[order.argsort()]

    return embed
