"""The data's names for the answers of a model or a file that was not made from it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

import numpy as np

from icodle.data.labels import NONE, LabelSet, spell_labels
from icodle.data.renaming import renamer
from icodle.data.rows import Row
from icodle.data.settings import Columns
from icodle.errors import IcodleError
from icodle.evaluation.metrics import Evaluation, evaluate
from icodle.forms import find_form, form_called
from icodle.inference.model import Model

DROPPED = "a dropped label"


def translator(labels: LabelSet, columns: Columns) -> Callable[[str], tuple[str, ...] | None]:
    """From an answer as written to its classes: () if it is dropped, or None if unknown."""
    renamed, known = renamer(columns.rename, columns.none), LabelSet(labels.names, has_none=True)

    @cache
    def classes(spelling: str) -> tuple[str, ...] | None:
        if not (names := renamed(spelling)):
            return ()
        # A form goes where its narrower names went, as mind reading and fortune telling may have.
        own = form_called(spelling)
        kin = {new for old, new in columns.rename.items() if own and find_form(old) == own}
        for each in (names, *[(new,) for new in kin if new and len(kin) == 1]):
            with suppress(IcodleError):
                return spell_labels([Row("", "", each)], known, columns.none)[0].labels or (NONE,)
        return (form,) if (form := find_form(spelling)) else None

    return classes


def evaluate_as_it_is(
    model: Model, rows: Sequence[Row], labels: LabelSet, columns: Columns
) -> Evaluation | None:
    """None if the model has none of the labels. An answer that the rows lack is wrong."""
    classes = translator(labels, columns)

    def name(own: str) -> str:
        if own in labels.classes or (found := classes(own)) is None:
            return own
        return found[0] if found else DROPPED

    if set(labels.names).isdisjoint(map(name, model.labels)):
        return None
    return evaluate(model, rows, labels, name)


def mismatch(evaluation: Evaluation) -> str:
    """A caveat, where the answers and the rows do not have the same classes."""
    sentences, classes = [], np.array(evaluation.classes)
    beyond = evaluation.predicted[evaluation.predicted >= len(evaluation.labels.classes)]
    if names := ", ".join(classes[np.unique(beyond)]):
        sentences.append(f"Answers that the data lacks ({names}) count as wrong: {len(beyond):,}.")
    never = evaluation.applies.any(axis=0) & ~evaluation.probabilities.any(axis=0)
    if names := ", ".join(classes[never & ~evaluation.answered.any(axis=0)]):
        sentences.append(f"It never answers {names}.")
    return " ".join(sentences)
