"""predictions.csv: each answer behind the measures, with no text."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from icodle.data.spreadsheets import write_csv
from icodle.evaluation.metrics import ABSTENTIONS, Evaluation

PREDICTIONS = "predictions.csv"


class Answers(NamedTuple):
    row: str
    """Its name in the table of results."""
    split: str
    evaluation: Evaluation
    seed: int | None = None
    fold: int | None = None


def write_predictions(path: Path, parts: Sequence[Answers]) -> None:
    classes = list(dict.fromkeys(name for part in parts for name in part.evaluation.classes))
    header = ["row", "id", "split", "label", "predicted", "score", *(f"p_{c}" for c in classes)]
    header += ["seed", "fold", "writer", *ABSTENTIONS]
    write_csv(path, header, chain.from_iterable(_lines(part, classes) for part in parts))


def _lines(part: Answers, classes: Sequence[str]) -> Iterator[tuple]:
    own, blank = part.evaluation, repeat(None)
    probabilities = dict(zip(own.classes, own.probabilities.T, strict=True))
    absent = repeat(0.0) if own.has_probabilities else blank

    def numbers(column: np.ndarray) -> Any:
        return blank if np.isnan(column[0]) else column.tolist()

    return zip(
        repeat(part.row),
        own.ids,
        repeat(part.split),
        _names(own.classes, own.main, own.applies),
        _names(own.classes, own.predicted, own.answered),
        numbers(own.score),
        *(numbers(probabilities[name]) if name in probabilities else absent for name in classes),
        repeat(part.seed),
        repeat(part.fold),
        own.groups.tolist(),
        *(numbers(own.abstained[why] * 1) if own.abstained else blank for why in ABSTENTIONS),
    )


def _names(classes: Sequence[str], first: np.ndarray, marks: np.ndarray) -> list[str]:
    """Each row's classes, joined as in a labelled table, with its first class first."""
    cells = [classes[position] for position in first]
    for row, position in zip(*marks.nonzero(), strict=True):
        if position != first[row]:
            cells[row] += f";{classes[position]}"
    return cells
