"""A linear model that is fitted in moments, to say which rows need a person's attention.

It starts from no other model, so it suits any labels, and has seen none of the rows before.
"""

import warnings
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from icodle.text.settings import TextSettings
from icodle.text.vocabulary import blocks

MAX_TERMS = 30_000
_UNSEEN = -2.0


def term_weights(texts: Sequence[str]) -> Any:
    """(texts, terms), sparse: TF-IDF of words and word pairs."""
    tokenize = TextSettings().rules.tokenize
    vectorizer = TfidfVectorizer(analyzer=_terms, max_features=MAX_TERMS, sublinear_tf=True)
    return vectorizer.fit_transform(chain.from_iterable(tokenize(list(b)) for b in blocks(texts)))


def _terms(tokens: list[str]) -> list[str]:
    return [*tokens, *map(" ".join, pairwise(["", *tokens, ""]))]


def class_scores(
    known: Any, targets: np.ndarray, unknown: Any, classes: int, **settings: Any
) -> np.ndarray:
    """(unknown rows, classes): the decision values of a linear SVM with these `settings`."""
    scores = np.full((unknown.shape[0], classes), _UNSEEN)
    if len(met := np.unique(targets)) < 2:
        scores[:, met] = 0
        return scores
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm = LinearSVC(dual=True, random_state=0, **settings).fit(known, targets)
    values = svm.decision_function(unknown)
    scores[:, met] = values if values.ndim == 2 else np.column_stack([-values, values])
    return scores
