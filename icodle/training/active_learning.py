"""The unlabelled texts that are most worth labelling: a varied set of the least certain."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from sklearn.cluster import kmeans_plusplus

from icodle.data.documents import is_prose, read_passages
from icodle.data.duplicates import duplicate_key
from icodle.data.labels import label_key, main_class
from icodle.data.quick_model import class_scores, term_weights
from icodle.data.rows import Row
from icodle.data.settings import Columns
from icodle.data.sources import read_source
from icodle.errors import IcodleError
from icodle.inference.columns import remembered
from icodle.inference.manifest import ColumnNames
from icodle.inference.model import Model

CANDIDATES = 4
"""The least certain texts that are considered, for each one that is picked."""
SVM_C = 0.3


def read_pool(pool: Path, others: Sequence[str], names: ColumnNames) -> tuple[list[Row], list[Row]]:
    """The labelled rows of all these files, and a row of the pool for each text that has no label.

    Only the pool must have the headings for text and group, and only one file that for labels.
    """
    if is_prose(pool, names.text):
        rows = [Row(line.id, line.text, None) for line in read_passages(pool)]
    else:
        labels = remembered(names, pool).labels
        rows = read_source(str(pool), Columns(text=names.text, labels=labels, group=names.group))
    labelled = list(filter(_has_label, rows))
    for source in others:
        own = remembered(names, Path(source))
        found = read_source(source, Columns(text=own.text, labels=own.labels))
        if not any(map(_has_label, found)):
            raise IcodleError(
                f"{source}: no row has a label. Fill some in, or name their column with --labels."
            )
        labelled += filter(_has_label, found)
    if names.labels and not labelled:
        raise IcodleError(f'{pool}: no row has a label in a column called "{names.labels[0]}".')
    taken = [*labelled, *(row for row in rows if not _trains(row))]
    first: dict[str, Row | None] = {duplicate_key(row.text): None for row in taken}
    for row in rows:
        first.setdefault(duplicate_key(row.text), row)
    return list(filter(_trains, labelled)), list(filter(None, first.values()))


def _has_label(row: Row) -> bool:
    return row.labels is not None or bool(row.votes)


def _trains(row: Row) -> bool:
    return row.part in (None, "train")


def fitted_scores(rows: Sequence[Row], texts: Sequence[str]) -> np.ndarray | None:
    """(texts, classes), from a model of the labelled rows, if those have two classes or more."""
    classes, targets = np.unique([label_key(_class(row)) for row in rows], return_inverse=True)
    if len(classes) < 2:
        return None
    weights = term_weights([*(row.text for row in rows), *texts])
    known, unknown = weights[: len(rows)], weights[len(rows) :]
    # With classes weighted equally, the doubtful texts are those that may be of a rare one.
    return class_scores(known, targets, unknown, len(classes), C=SVM_C, class_weight="balanced")


def _class(row: Row) -> str:
    return max(row.votes, key=row.votes.__getitem__) if row.labels is None else main_class(row)


def model_scores(model: Model, texts: Iterable[str], left_out: Counter[str]) -> np.ndarray:
    """(texts, classes). A text that shows risk or cannot be read gets NaN, and is counted."""
    scores = []
    for each in model.analyze_many(texts):
        own = [1 - each.score, *(each.score * p for p in each.probabilities.values())]
        if each.risk or not each.readable:
            left_out["risk" if each.risk else "unreadable"] += 1
            own = [np.nan] * len(own)
        scores.append(own)
    return np.array(scores)


def most_worth_labelling(
    texts: Sequence[str], scores: np.ndarray, count: int, seed: int
) -> list[int]:
    """Positions of texts whose two likeliest classes are close, spread out by k-means++."""
    second, first = np.sort(scores, axis=1)[:, -2:].T
    usable = np.random.default_rng(seed).permutation(np.flatnonzero(~np.isnan(first)))
    candidates = usable[np.argsort((first - second)[usable], kind="stable")][: CANDIDATES * count]
    if len(candidates) <= count:
        return candidates.tolist()
    weights = term_weights([texts[position] for position in candidates])
    _, spread = kmeans_plusplus(weights, count, random_state=seed)
    # It repeats itself once the texts that are left have the same terms as those that it chose.
    return list(dict.fromkeys([*candidates[spread].tolist(), *candidates.tolist()]))[:count]
