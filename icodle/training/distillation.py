"""A student's examples: the labelled ones, and many more that a teacher has scored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from icodle import progress
from icodle.data.documents import read_passages
from icodle.data.duplicates import duplicate_key
from icodle.files import cache_folder, fingerprint, staged
from icodle.inference.model import Model
from icodle.inference.reader import split_sentences
from icodle.inference.verdicts import softmax
from icodle.scoring import ANY, RISK, WHICH
from icodle.text.privacy import Writer
from icodle.text.sentences import is_short
from icodle.training.augmentation import augment, neighbours, unpunctuated
from icodle.training.examples import WHICH_WEIGHT, Examples
from icodle.training.fitted import Task
from icodle.training.settings import DistillationSettings
from icodle.training.tables import word_table

_BLOCK = 5_000
_CERTAIN = 20.0
_SMOOTHING = 0.005
_MIN_WHICH_WEIGHT = 0.1


def distil(
    task: Task, settings: DistillationSettings, unit: str, teacher: Callable[[], Model], key: str
) -> Task:
    """The task with more examples. `teacher` is called only for scores not cached under `key`."""
    texts, writers = student_texts(task, settings, unit)
    trusted = {row.text for row in task.dataset.train if row.source in settings.trusted}
    scored = np.ones(len(texts), bool)
    scored[: len(task.train)] = [text not in trusted for text in task.train.texts]
    progress.note(f"The teacher scores {scored.sum():,} texts.")
    logits = np.empty((len(texts), task.train.targets.shape[1]), np.float32)
    logits[: len(task.train)] = _as_logits(task.train.targets)
    logits[scored] = _scores(list(compress(texts, scored)), teacher, key)
    examples = taught(task.train, texts, writers, logits, settings.temperature)
    return replace(task, train=_with_unpunctuated(examples, settings.unpunctuated))


def student_texts(
    task: Task, settings: DistillationSettings, unit: str
) -> tuple[list[str], list[Writer]]:
    """The labelled, unlabelled and altered texts, with none from dev or test, and their writers."""
    labelled = task.train
    held_out = [row.text for row in (*task.dataset.dev, *task.dataset.test)]
    seen = set(map(duplicate_key, chain(held_out, *split_sentences(held_out))))
    found = {
        t: by for t, by in _unlabelled(settings.unlabelled, unit) if duplicate_key(t) not in seen
    }
    texts, writers = [*labelled.texts, *found], [*labelled.writers, *found.values()]
    if settings.augmented:
        table, _ = word_table(replace(task, train=replace(labelled, texts=texts, writers=writers)))
        weights = labelled.weights.max(axis=1).tolist()
        near = neighbours(table.vocabulary.spellings(texts), table.matrix)
        copies = augment(labelled.texts, weights, near, settings.augmented, seed=0)
        texts += [copy for copy in dict.fromkeys(copies) if duplicate_key(copy) not in seen]
    return texts, writers


def taught(
    labelled: Examples,
    texts: list[str],
    writers: list[Writer],
    logits: np.ndarray,
    temperature: float,
) -> Examples:
    """The texts with the teacher's targets. The labelled ones, which come first, add their own."""
    targets, weights = soft_examples(logits, labelled.weights.any(axis=0), temperature)
    own = slice(len(labelled))
    weights[own] += labelled.weights
    shares = labelled.weights / weights[own].clip(1e-9)
    by_column = shares[:, np.arange(targets.shape[1]).clip(max=WHICH_WEIGHT)]
    targets[own] += by_column * (labelled.targets - targets[own])
    return Examples(texts, writers, targets, weights, labelled.unused)


def soft_examples(
    logits: np.ndarray, known: ArrayLike, temperature: float
) -> tuple[np.ndarray, np.ndarray]:
    """Targets and weights from calibrated logits. `known` says which of the three are learnt."""
    soft = logits / temperature
    weights = np.ones((len(logits), 3), np.float32) * np.asarray(known)
    weights[:, WHICH_WEIGHT] = expit(logits[:, ANY]).clip(_MIN_WHICH_WEIGHT)
    return np.hstack([expit(soft[:, :2]), softmax(np, soft[:, 2:])]), weights


def _as_logits(targets: np.ndarray) -> np.ndarray:
    smoothed = targets.clip(_SMOOTHING, 1 - _SMOOTHING)
    return np.hstack([logit(smoothed[:, :2]), np.log(smoothed[:, 2:])])


def _with_unpunctuated(examples: Examples, share: float) -> Examples:
    """The teacher has read the marks, so it knows what a copy without them means."""
    rows = np.flatnonzero(np.random.default_rng(0).random(len(examples)) < share)
    return replace(
        examples,
        texts=[*examples.texts, *(unpunctuated(examples.texts[row]) for row in rows)],
        targets=np.vstack([examples.targets, examples.targets[rows]]),
        weights=np.vstack([examples.weights, examples.weights[rows]]),
    )


def _unlabelled(sources: Sequence[str], unit: str) -> Iterator[tuple[str, Writer]]:
    """Texts and their writers. A sentence model gets a long text's sentences."""
    for source in sources:
        passages = list(read_passages(Path(source)))
        long = [text for _, text, _ in passages if unit == "sentence" and not is_short(text)]
        split = dict(zip(long, split_sentences(long), strict=True))
        for _, text, writer in passages:
            pieces = filter(is_short, split[text]) if text in split else [text]
            yield from ((piece, Writer(writer or text, bool(writer))) for piece in pieces)


def _scores(texts: list[str], teacher: Callable[[], Model], key: str) -> np.ndarray:
    """Calibrated logits, cached by each text's hash so that a run that stops or changes goes on."""
    folder = cache_folder("scores") / key
    known: dict[str, np.ndarray] = {}
    for path in folder.glob("*.npz"):
        with np.load(path) as stored:
            known.update(zip(stored["hashes"].tolist(), stored["logits"], strict=True))
    hashes = list(map(fingerprint, texts))
    new = {each: text for each, text in zip(hashes, texts, strict=True) if each not in known}
    waiting = list(new)
    for start in progress.track(range(0, len(waiting), _BLOCK), "Teacher"):
        block = waiting[start : start + _BLOCK]
        logits = calibrated_logits(teacher(), [new[each] for each in block]).astype(np.float16)
        with staged(folder / f"{fingerprint(block)}.npz") as path:
            np.savez(path, hashes=block, logits=logits)
        known.update(zip(block, logits, strict=True))
    return np.array([known[each] for each in hashes], np.float32)


def calibrated_logits(teacher: Model, texts: list[str]) -> np.ndarray:
    logits, calibration = teacher.logits(texts), teacher.manifest.calibration
    present = calibration.score.log_odds(logits[:, ANY])
    return np.column_stack(
        [
            present if teacher.manifest.has_none else np.full_like(present, _CERTAIN),
            calibration.risk.log_odds(logits[:, RISK]),
            logits[:, WHICH] / calibration.temperature,
        ]
    )
