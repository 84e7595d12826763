"""What keeps a fine-tuned model like its base, on the kinds of text that the new rows lack."""

import random
from dataclasses import replace

import numpy as np

from icodle.data import corpus
from icodle.data.duplicates import duplicate_key
from icodle.data.labels import LabelSet
from icodle.data.rows import Row
from icodle.inference.manifest import Manifest
from icodle.inference.model import Model
from icodle.scoring import ANY
from icodle.training.distillation import calibrated_logits, soft_examples
from icodle.training.examples import WHICH_WEIGHT, Examples
from icodle.training.fitted import Task

REHEARSED = 3_000
"""How many corpus sentences."""
MIN_DEV = 100
"""Examples with a label, and as many without, from which dev data can better a calibration."""


def continues(base: Manifest, labels: LabelSet) -> bool:
    """Whether a model of these labels answers the same question as its base."""
    return LabelSet(base.labels, base.has_none) == labels


def with_rehearsal(task: Task, base: Model) -> Task:
    """For the ten forms, the task with corpus sentences as the base model scores them."""
    labels = task.dataset.labels
    if not (labels.are_forms and continues(base.manifest, labels)):
        return task
    given = {duplicate_key(row.text) for rows in task.dataset.parts.values() for row in rows}
    texts = [row.text for row in corpus.rows() if row.part == "train"]
    texts = [
        text
        for text in random.Random(0).sample(texts, REHEARSED)
        if duplicate_key(text) not in given
    ]
    if not texts:
        return task
    known = [labels.has_none, base.manifest.risk == "own", True]
    targets, weights = soft_examples(calibrated_logits(base, texts), known, temperature=1)
    # Balanced together with the new rows, the base's scores would shift.
    own = task.train.balanced(task.training.balance)
    train = replace(
        own,
        texts=[*own.texts, *texts],
        targets=np.vstack([own.targets, targets]),
        weights=np.vstack([own.weights, weights]),
    )
    return replace(task, train=train, training=task.training.model_copy(update={"balance": 0}))


def can_recalibrate(dev: Examples) -> bool:
    labelled = int(np.count_nonzero(dev.weights[:, WHICH_WEIGHT]))
    unlabelled = len(dev) - labelled if dev.weights[:, ANY].any() else MIN_DEV
    return min(labelled, unlabelled) >= MIN_DEV


def undistorted_rows() -> list[Row]:
    """The corpus's test rows with no distortion or risk, which are never rehearsed."""
    return [row for row in corpus.rows() if row.part == "test" and not (row.labels or row.risk)]
