"""Precision and recall at each of several thresholds, to choose one by."""

import numpy as np

from icodle.evaluation.metrics import Evaluation
from icodle.inference.manifest import Thresholds
from icodle.reports.tables import Table

STEPS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def by_threshold(evaluation: Evaluation, own: Thresholds) -> list[dict[str, float]]:
    """Of the one question that there is, or else of naming the right label among many."""
    questions = evaluation.questions()
    if len(questions) == 1:
        ((hits, scores),) = questions.values()
        wanted = int(hits.sum())
    else:
        hits, wanted = evaluation.is_right(evaluation.predicted), len(evaluation.ids)
        scores = evaluation.probabilities.max(axis=1)
    records = []
    for threshold in sorted({*STEPS, *[own.flag] * evaluation.labels.has_none}):
        marked = scores >= np.float32(threshold)  # As a model compares them.
        rows, right = int(marked.sum()), int(hits[marked].sum())
        precision, recall = (right / each if each else np.nan for each in (rows, wanted))
        records.append(
            {"threshold": threshold, "precision": precision, "recall": recall, "marked": rows}
        )
    return records


def threshold_table(evaluation: Evaluation, own: Thresholds) -> Table:
    records = by_threshold(evaluation, own)
    questions, best = list(evaluation.questions()), None
    if evaluation.labels.has_none:
        best = [each["threshold"] for each in records].index(own.flag)
        caption = f"Telling any label from none, by the score. The model's own is {own.flag:.3f}."
    elif len(questions) == 1:
        caption = f'Finding "{questions[0]}", by its probability.'
    else:
        caption = "Naming a right label, if rows whose top probability is lower get no answer."
    rows = [list(each.values()) for each in records]
    return Table(list(records[0]), rows, f"Precision and recall by threshold. {caption}", best)
