"""The benchmark's splits, its measure of quality, and real sentences to time."""

import random
from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
import score
from contenders import Task

from icodle.data.dataset import PARTS, Dataset
from icodle.data.documents import read_passages
from icodle.data.labels import NONE
from icodle.inference.model import Model
from icodle.inference.reader import bundled_reader, split_sentences
from icodle.text.sentences import is_short
from icodle.training.examples import WHICH_WEIGHT, Examples, make_examples


def full_path(name: str) -> Path:
    return Path(name).resolve()


def add_arguments(parser: ArgumentParser, *, texts: bool = False) -> None:
    parser.add_argument("data", type=full_path, help="the folder of train, dev and test.jsonl")
    if texts:
        parser.add_argument("--texts", type=full_path, help="DATA/../unlabelled/sentences.txt.gz")


def split_files(data: Path) -> dict[str, str]:
    """As the `data:` section of an experiment."""
    return {part: str(data / f"{part}.jsonl") for part in PARTS}


def real_sentences(data: Path, texts: Path | None) -> list[str]:
    """Those of the unlabelled texts and the training split: distinct, and shuffled."""
    files = texts or data.parent / "unlabelled" / "sentences.txt.gz", data / "train.jsonl"
    passages = [passage.text for file in files for passage in read_passages(file)]
    sentences = list(dict.fromkeys(chain(*split_sentences(passages))))
    random.Random(0).shuffle(sentences)
    return sentences


def peer_task(dataset: Dataset) -> Task:
    """The examples that icodle would train on, each with the one class that it most favours."""
    names = np.array([NONE, *dataset.labels.names])

    def named(examples: Examples) -> list[str]:
        labelled = examples.weights[:, WHICH_WEIGHT] > 0
        return names[(examples.targets[:, 2:].argmax(axis=1) + 1) * labelled].tolist()

    train, dev = (
        make_examples(r, dataset.labels, "sentence") for r in (dataset.train, dataset.dev)
    )
    classes = [NONE, *sorted({*named(train), *named(dev)} - {NONE})]
    targets, dev_targets = ([classes.index(name) for name in named(e)] for e in (train, dev))
    return Task(train.texts, targets, dev.texts, dev_targets, classes)


@dataclass(frozen=True)
class Judge:
    """Quality on the test split, by the benchmark's own script."""

    data: Path

    def of_model(self, model: Model) -> float:
        analyses = model.analyze_many((row["id"], row["text"]) for row in self._rows)
        return self._quality([analysis.to_dict() for analysis in analyses])

    def of_peer(self, predict: Callable[[list[str]], np.ndarray], classes: list[str]) -> float:
        """A short text is taken whole, and a long one by its highest sentence."""
        texts = [row["text"] for row in self._rows]
        pieces = sorted({*texts, *chain(*split_sentences(texts))})
        scores = dict(zip(pieces, predict(pieces).tolist(), strict=True))

        def result(name: str, text: str) -> dict:
            sentences = [
                {"start": start, "end": end, "score": 1 - scores[text[start:end]][0]}
                for start, end in zip(*bundled_reader().read([text]).spans(), strict=True)
            ]
            none, *forms = scores[text]
            highest = 1 - none if is_short(text) else max(each["score"] for each in sentences)
            verdict = {
                "id": name,
                "score": highest,
                "flagged": highest >= 0.5,
                "sentences": sentences,
            }
            return verdict | {"probabilities": dict(zip(classes[1:], forms, strict=True))}

        return self._quality([result(row["id"], row["text"]) for row in self._rows])

    def _quality(self, results: list[dict]) -> float:
        return score.score(self._rows, results)["quality"]

    @cached_property
    def _rows(self) -> list[dict]:
        return score.read(self.data / "test.jsonl")
