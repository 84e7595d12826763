"""fastText's supervised model of words and word pairs, on text prepared as its tutorial does."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

import fasttext
import numpy as np

from contenders import Predict, Task

FILE = "model.bin"
LABEL = "__label__"
# The default of two million buckets would make the file 400 MB.
SETTINGS = {"wordNgrams": 2, "dim": 50, "bucket": 200_000, "thread": 1, "verbose": 0}
CANDIDATES = [{"epoch": epochs, "lr": rate} for epochs in (5, 10, 25) for rate in (0.2, 0.7)]
REPLACEMENTS = {"\n": " ", "’": "'"} | {mark: f" {mark} " for mark in ".,!?'\"()/:;"}


def train(task: Task, folder: Path) -> None:
    from contenders.choosing import merit

    pairs = zip(task.targets, prepared(task.texts), strict=True)
    lines = [f"{LABEL}{target} {text}\n" for target, text in pairs]
    random.Random(0).shuffle(lines)
    dev = prepared(task.dev_texts)
    with TemporaryDirectory() as scratch:
        file = Path(scratch, "train.txt")
        file.write_text("".join(lines), encoding="utf-8")
        models = (fasttext.train_supervised(str(file), **SETTINGS, **each) for each in CANDIDATES)
        best = max(models, key=lambda m: merit(task.dev_targets, as_matrix(m.predict(dev, k=-1))))
    best.save_model(str(folder / FILE))


def load(folder: Path) -> Predict:
    model = fasttext.load_model(str(folder / FILE))
    return lambda texts: model.predict(prepared(texts), k=-1)


def prepared(texts: list[str]) -> list[str]:
    joined = "\0".join(texts).lower()
    for old, new in REPLACEMENTS.items():
        joined = joined.replace(old, new)
    return joined.split("\0")


def as_matrix(ranked: tuple[list, list]) -> np.ndarray:
    """From fastText's own output, with the likeliest label first. This step is not timed."""
    labels, probabilities = ranked
    targets = np.array([[int(label.removeprefix(LABEL)) for label in row] for row in labels])
    return np.take_along_axis(np.array(probabilities), targets.argsort(axis=1), axis=1)
