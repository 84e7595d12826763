"""Fitting the holographic model of posts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from icodle import progress
from icodle.data.labels import main_class
from icodle.errors import IcodleError
from icodle.models.holographic.lexical import Lexical, WordLists, measure
from icodle.models.holographic.scorer import DistortionScores, PostFeatures, PostScorer
from icodle.models.linear.fit import fit_classifiers, make_features
from icodle.models.loading import load
from icodle.text.markup import plain_text
from icodle.training.examples import Examples
from icodle.training.fitted import Fitted, Task


def fit_holographic(task: Task) -> Fitted:
    settings, word_lists = task.model, task.model.word_lists()
    posts = [plain_text(text) for text in task.train.texts]
    kept = np.array([len(post.split()) >= settings.min_words for post in posts])
    train = _only(task.train, kept, settings.min_words)
    short = int((~kept).sum())
    progress.note(f"Posts left out of training for under {settings.min_words} words: {short:,}.")

    pooled, coverage = make_features(task)
    parts = [pooled]
    if settings.lexical != "none":
        dimensions = settings.dimensions if settings.lexical == "bound" else None
        parts.append(Lexical.fit(posts, word_lists, dimensions))
    if settings.distortions:
        parts.append(DistortionScores(load()))
    fitted = fit_classifiers(replace(task, train=train), PostFeatures(parts), coverage)

    counts = {"posts": len(posts), f"left out, under {settings.min_words} words": short}
    details = {
        "Training posts, once cleaned": [counts],
        "Each feature by class, on the training rows: mean ± deviation": _by_class(
            task, word_lists
        ),
    }
    return Fitted(PostScorer(**vars(fitted.scorer)), [], coverage, details | fitted.details)


def _only(examples: Examples, kept: np.ndarray, min_words: int) -> Examples:
    if len(np.unique(examples.targets[kept], axis=0)) < 2:
        raise IcodleError(
            f"Fewer than two classes have a post of {min_words} words. Lower model.min_words."
        )
    return replace(examples, weights=examples.weights * kept[:, None])


def _by_class(task: Task, word_lists: WordLists) -> list[dict[str, Any]]:
    rows = task.dataset.train
    values = measure([plain_text(row.text) for row in rows], word_lists)
    values[:, :-1] *= 100
    names = [*(f"{name.replace('_', ' ')} (% of words)" for name in word_lists), "words"]
    classes = np.array([main_class(row) for row in rows])
    return [
        {"class": name, "posts": len(own)} | _spreads(names, own)
        for name in task.dataset.labels.classes
        if len(own := values[classes == name])
    ]


def _spreads(names: Sequence[str], values: np.ndarray) -> dict[str, str]:
    columns = zip(names, values.T, strict=True)
    return {name: f"{column.mean():.1f} ± {column.std():.1f}" for name, column in columns}
