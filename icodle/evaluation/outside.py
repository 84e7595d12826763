"""Answers that were made elsewhere, as by a language model: a table of id and label."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from icodle.data.columns import ID_COLUMNS, LABEL_COLUMNS
from icodle.data.documents import row_id
from icodle.data.labels import NONE, LabelSet
from icodle.data.rows import Row, label_names
from icodle.data.tables import Record, cell_text, find_column, read_table
from icodle.errors import IcodleError, suggest
from icodle.evaluation.metrics import Evaluation, scored
from icodle.evaluation.translation import DROPPED

# Beside one of the first, `label` is the truth, as in predictions.csv.
_ANSWER_COLUMNS = (
    *("predicted", "prediction", "predictions", "pred", "predicted label", "pred label", "y pred"),
    *LABEL_COLUMNS,
    "answer",
)
Classes = Callable[[str], tuple[str, ...] | None]


@dataclass(frozen=True)
class _Answer:
    classes: tuple[str, ...]
    probabilities: dict[str, float]


def evaluate_file(
    path: Path, folds: Sequence[Sequence[Row]], labels: LabelSet, classes: Classes
) -> list[Evaluation]:
    """An evaluation for each fold's test rows. `classes` is from `translator`."""
    wanted = [row.id for rows in folds for row in rows]
    answers = _read(path, wanted, labels, classes)
    columns = dict.fromkeys(name for each in answers.values() for name in each.probabilities)
    for name, each in answers.items():
        if each.probabilities.keys() != columns.keys():
            raise IcodleError(
                f'{path}: the id "{name}" lacks scores that other rows have. Fill them in, or '
                "remove their columns."
            )
    if NONE in columns:
        _check_scores(path, list(answers.values()))
    possible = [*columns, *(name for each in answers.values() for name in each.classes)]
    evaluations = []
    for rows in folds:
        own = [answers[_key(row.id)] for row in rows]
        probabilities = {c: np.array([each.probabilities[c] for each in own]) for c in columns}
        given = [each.classes for each in own]
        evaluations.append(scored(rows, labels, given, probabilities, possible))
    return evaluations


def _key(name: str) -> str:
    """pandas writes 7 as 7.0 beside blanks, and icodle puts an apostrophe before = and -."""
    return name.removeprefix("'").removesuffix(".0")


def _read(path: Path, ids: list[str], labels: LabelSet, classes: Classes) -> dict[str, _Answer]:
    wanted = Counter(map(_key, ids))
    if len(wanted) < len(ids):
        raise IcodleError(
            f'{path}: its answers cannot be matched, as several test rows have the id "'
            f'{wanted.most_common(1)[0][0]}". Give each row of the data an id of its own.'
        )
    answers: dict[str, _Answer] = {}
    example = ""
    for record in read_table(path, ID_COLUMNS):
        if not find_column(record.cells, ID_COLUMNS):
            raise IcodleError(f'{path}, row {record.number}: there is no column called "id".')
        if (key := _key(row_id(record))) not in wanted:
            example = example or key
            continue
        try:
            answer = _answer(record, labels, classes)
            if answers.setdefault(key, answer) != answer:
                raise ValueError(f'the id "{key}" has another answer above. Keep one of them.')
        except ValueError as error:
            raise IcodleError(f"{path}, row {record.number}: {error}") from None
    if missing := [name for name in ids if _key(name) not in answers]:
        own = f' Its own ids are like "{example[:40]}".' if example and not answers else ""
        raise IcodleError(
            f"{path}: this lacks {len(missing):,} of the {len(ids):,} test ids, such as "
            f'"{missing[0]}".{own} Every test row needs an answer. Answer all the rows of the '
            "data, or run compare without this file and take the test ids from predictions.csv."
        )
    return answers


def _answer(record: Record, labels: LabelSet, classes: Classes) -> _Answer:
    cells = record.cells
    if not (column := find_column(cells, _ANSWER_COLUMNS)):
        raise ValueError('there is no column called "label" or "predicted".')
    # In icodle's own results, no label is a blank.
    written = label_names(cells[column]) or [NONE] * ("flagged" in cells)
    if not written:
        raise ValueError('the label is blank. Write "none" where no label applies.')
    names: list[str] = []
    for spelling in written:
        if (found := classes(spelling)) is None:
            hint = suggest(spelling.lower(), labels.classes)
            raise ValueError(f'unknown label "{spelling[:60]}". {hint}')
        names += found
    own = tuple(name for name in dict.fromkeys(names) if name != NONE)
    answer = _Answer(own or (NONE if names else DROPPED,), {})
    return replace(answer, probabilities=_probabilities(cells, labels, classes))


def _probabilities(cells: dict[str, Any], labels: LabelSet, classes: Classes) -> dict[str, float]:
    """Without `p_none`, the labels share out `score`, as in `Model.predict`."""
    given: dict[str, float] = defaultdict(float)
    for column in cells:
        found = classes(column[2:]) if column.startswith("p ") else None
        if found is not None and (number := _number(cells, column)) is not None:
            given[found[0] if found else DROPPED] += number
    score = _number(cells, "score") if labels.has_none else None
    if len(missing := set(labels.classes) - given.keys()) == 1 and score is None:
        given[missing.pop()] = max(1 - sum(given.values()), 0)
    total = sum(given.values())
    if not (total and given.keys() >= set(labels.names)):
        return {} if score is None else {NONE: 1 - score}
    if score is None or NONE in given:
        # Dividing by a sum that is 1 but for rounding would break ties between scores.
        return {name: each / (round(total, 6) or total) for name, each in given.items()}
    return {name: score * each / total for name, each in given.items()} | {NONE: 1 - score}


def _number(cells: dict[str, Any], column: str) -> float | None:
    if not (text := cell_text(cells.get(column)).strip().replace(",", ".")):
        return None
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = np.nan
    if not 0 <= number <= 1:
        raise ValueError(f'"{column}" is a probability from 0 to 1, but got "{text[:20]}".')
    return number


def _check_scores(path: Path, answers: Sequence[_Answer]) -> None:
    """Refuse each answer's confidence, which would give a wrong ROC curve in silence."""
    none, labelled = (
        [1 - each.probabilities[NONE] for each in answers if (each.classes == (NONE,)) == side]
        for side in (True, False)
    )
    if none and labelled and np.quantile(none, 0.25) > 0.5 and max(none) >= min(labelled):
        raise IcodleError(
            f'{path}: rows that are answered "none" have a high "score", which is to be the '
            "probability that any label applies. For those rows, give 1 minus the confidence, "
            "or rename the column."
        )
