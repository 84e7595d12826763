"""A student's examples: the labelled ones, and many more that a teacher has scored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from icodle import progress
from icodle.data.documents import PROSE, read_documents
from icodle.data.duplicates import plain
from icodle.data.tables import file_type
from icodle.files import cache_folder, fingerprint, staged
from icodle.inference.model import Model
from icodle.inference.verdicts import probability, softmax
from icodle.scoring import ANY, RISK, WHICH
from icodle.text.sentences import is_short, split_sentences
from icodle.training.augmentation import augment, neighbours
from icodle.training.examples import Examples
from icodle.training.fitted import Task
from icodle.training.settings import DistillationSettings
from icodle.training.tables import word_table

_BLOCK = 200_000
_LEAST_WHICH_WEIGHT = 0.1


def distil(
    task: Task, settings: DistillationSettings, unit: str, teacher: Callable[[], Model], key: str
) -> Task:
    """The task with more examples. `teacher` is called only for scores not cached under `key`."""
    labelled = task.train
    held_out = [row.text for row in (*task.dataset.dev, *task.dataset.test)]
    seen = {plain(piece) for text in held_out for piece in (text, *split_sentences(text))}
    found = {
        t: writer for t, writer in _unlabelled(settings.unlabelled, unit) if plain(t) not in seen
    }
    texts, writers = [*labelled.texts, *found], [*labelled.writers, *found.values()]

    if settings.augmented:
        table, _ = word_table(replace(task, train=replace(labelled, texts=texts, writers=writers)))
        weights = labelled.weights.max(axis=1).tolist()
        copies = augment(labelled.texts, weights, neighbours(table), settings.augmented, seed=0)
        texts += [copy for copy in dict.fromkeys(copies) if plain(copy) not in seen]
    progress.note(f"The teacher scores {len(texts):,} texts.")

    logits = _scores(texts, teacher, key)
    soft = logits / settings.temperature
    targets = np.hstack([1 / (1 + np.exp(-soft[:, :2])), softmax(np, soft[:, 2:])])
    present = 1 / (1 + np.exp(-logits[:, ANY]))
    has_none, learns_risk = labelled.weights[:, :2].any(axis=0)
    weights = np.column_stack(
        np.broadcast_arrays(has_none, learns_risk, present.clip(_LEAST_WHICH_WEIGHT))
    ).astype(np.float32)
    # The labelled rows come a second time, with their own targets.
    examples = Examples(
        texts + labelled.texts,
        writers,
        np.vstack([targets, labelled.targets]),
        np.vstack([weights, labelled.weights]),
        labelled.unused,
    )
    return replace(task, train=examples)


def _unlabelled(sources: Sequence[str], unit: str) -> Iterator[tuple[str, str]]:
    """Texts and their writers. Each line of a text file stands alone."""
    for path in map(Path, sources):
        for _, document in read_documents(path):
            for text in document.splitlines() if file_type(path) in PROSE else [document]:
                whole = unit != "sentence" or is_short(text)
                pieces = [text] if whole else filter(is_short, split_sentences(text))
                yield from ((piece, text) for piece in pieces if piece.strip())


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
    present = probability(np, logits[:, ANY], calibration.score) if teacher.manifest.has_none else 1
    both = np.column_stack(
        np.broadcast_arrays(present, probability(np, logits[:, RISK], calibration.risk))
    )
    both = both.clip(1e-6, 1 - 1e-6)
    return np.hstack([np.log(both / (1 - both)), logits[:, WHICH] / calibration.temperature])
