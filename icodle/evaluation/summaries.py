"""One model's results as tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from icodle.evaluation.metrics import MEASURES, Evaluation
from icodle.evaluation.tables import Table
from icodle.forms import display_name

MISTAKES = 20
MOST_QUOTED = 600


def results_table(metrics: Mapping[str, Mapping[str, Any]]) -> Table:
    """A row for each split, from what `measure` gave."""
    rows = [[part, *(each[key] for key in ("rows", *MEASURES))] for part, each in metrics.items()]
    return Table(["split", "rows", *MEASURES.values()], rows)


def class_table(measures: Mapping[str, Any]) -> Table:
    rows = [[display_name(name), *each.values()] for name, each in measures["classes"].items()]
    return Table(["class", "precision", "recall", "F1", "rows"], rows)


def mistakes_table(evaluation: Evaluation, texts: Sequence[str] | None = None) -> Table | None:
    """With `texts`, one for each of the evaluation's rows, it quotes them."""
    wrong = np.flatnonzero(evaluation.truth != evaluation.predicted)
    confidence = evaluation.probabilities[np.arange(len(evaluation.ids)), evaluation.predicted]
    names = np.array([display_name(name) for name in evaluation.labels.classes], object)
    rows = [
        [
            evaluation.ids[row],
            "; ".join(names[evaluation.applies[row]]),
            names[evaluation.predicted[row]],
            confidence[row],
            *([_quoted(texts[row])] if texts else []),
        ]
        for row in wrong[np.argsort(-confidence[wrong], kind="stable")][:MISTAKES]
    ]
    header = ["row id", "labelled", "predicted", "probability", *(["text"] if texts else [])]
    caption = f"The surest {len(rows)} of {len(wrong):,} mistakes. Some may be wrong labels."
    return Table(header, rows, caption) if rows else None


def _quoted(text: str) -> str:
    return text if len(text) <= MOST_QUOTED else f"{text[:MOST_QUOTED]}…"
