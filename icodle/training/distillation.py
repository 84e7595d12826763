"""A student's examples: the labelled ones, and many more that a teacher has scored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import expit

from icodle import progress
from icodle.data.documents import read_passages
from icodle.data.duplicates import plain
from icodle.files import cache_folder, fingerprint, staged
from icodle.inference.model import Model
from icodle.inference.verdicts import softmax
from icodle.scoring import ANY, RISK, WHICH
from icodle.text.sentences import is_short, split_sentences
from icodle.training.augmentation import augment, neighbours
from icodle.training.examples import WHICH_WEIGHT, Examples
from icodle.training.fitted import Task
from icodle.training.settings import DistillationSettings
from icodle.training.tables import word_table

_BLOCK = 200_000
_CERTAIN = 20.0
_LEAST_WHICH_WEIGHT = 0.1


def distil(
    task: Task, settings: DistillationSettings, unit: str, teacher: Callable[[], Model], key: str
) -> Task:
    """The task with more examples. `teacher` is called only for scores not cached under `key`."""
    texts, writers = student_texts(task, settings, unit)
    progress.note(f"The teacher scores {len(texts):,} texts.")
    logits = _scores(texts, teacher, key)
    return replace(task, train=taught(task.train, texts, writers, logits, settings.temperature))


def student_texts(
    task: Task, settings: DistillationSettings, unit: str
) -> tuple[list[str], list[str]]:
    """The labelled, unlabelled and altered texts, with none from dev or test, and their writers."""
    labelled = task.train
    held_out = [row.text for row in (*task.dataset.dev, *task.dataset.test)]
    seen = {plain(piece) for text in held_out for piece in (text, *split_sentences(text))}
    found = {t: by for t, by in _unlabelled(settings.unlabelled, unit) if plain(t) not in seen}
    texts, writers = [*labelled.texts, *found], [*labelled.writers, *found.values()]
    if settings.augmented:
        table, _ = word_table(replace(task, train=replace(labelled, texts=texts, writers=writers)))
        weights = labelled.weights.max(axis=1).tolist()
        copies = augment(labelled.texts, weights, neighbours(table), settings.augmented, seed=0)
        texts += [copy for copy in dict.fromkeys(copies) if plain(copy) not in seen]
    return texts, writers


def taught(
    labelled: Examples, texts: list[str], writers: list[str], logits: np.ndarray, temperature: float
) -> Examples:
    """The texts with the teacher's targets, and then the labelled ones again with their own."""
    soft = logits / temperature
    targets = np.hstack([expit(soft[:, :2]), softmax(np, soft[:, 2:])])
    weights = np.ones((len(texts), 3), np.float32) * labelled.weights.any(axis=0)
    weights[:, WHICH_WEIGHT] = expit(logits[:, ANY]).clip(_LEAST_WHICH_WEIGHT)
    return Examples(
        texts + labelled.texts,
        writers,
        np.vstack([targets, labelled.targets]),
        np.vstack([weights, labelled.weights]),
        labelled.unused,
    )


def _unlabelled(sources: Sequence[str], unit: str) -> Iterator[tuple[str, str]]:
    """Texts and their writers. A sentence model gets a long text's sentences."""
    for source in sources:
        for _, text, writer in read_passages(Path(source)):
            whole = unit != "sentence" or is_short(text)
            pieces = [text] if whole else filter(is_short, split_sentences(text))
            yield from ((piece, writer or text) for piece in pieces)


def _scores(texts: list[str], teacher: Callable[[], Model], key: str) -> np.ndarray:
    """Calibrated logits, cached a block at a time so that an interrupted run goes on."""
    blocks = []
    for start in progress.track(range(0, len(texts), _BLOCK), "Teacher"):
        block = texts[start : start + _BLOCK]
        path = cache_folder("scores") / f"{fingerprint(key, block)}.npy"
        if not path.exists():
            with staged(path) as new:
                np.save(new, _calibrated(teacher(), block).astype(np.float16))
        blocks.append(np.load(path))
    return np.vstack(blocks, dtype=np.float32)


def _calibrated(teacher: Model, texts: list[str]) -> np.ndarray:
    logits, calibration = teacher.logits(texts), teacher.manifest.calibration
    present = calibration.score.log_odds(logits[:, ANY])
    return np.column_stack(
        [
            present if teacher.manifest.has_none else np.full_like(present, _CERTAIN),
            calibration.risk.log_odds(logits[:, RISK]),
            logits[:, WHICH] / calibration.temperature,
        ]
    )
