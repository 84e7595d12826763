"""One model's results as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from icodle.data.dataset import Dataset
from icodle.evaluation.metrics import MEASURES, Evaluation, measure
from icodle.forms import display_name
from icodle.reports.tables import Table

MISTAKES = 20
MAX_QUOTED = 600


def model_results(evaluations: Mapping[str, Evaluation], caveats: Sequence[str]) -> Table:
    """The same in a report and in a card."""
    table = results_table({part: measure(each) for part, each in evaluations.items()}, caveats)
    dev = "Calibration and thresholds were chosen on the dev rows, so quote the test row. "
    return replace(table, caption=dev * ("dev" in evaluations) + how_measured(evaluations["test"]))


def results_table(metrics: Mapping[str, Mapping[str, Any]], caveats: Sequence[str] = ()) -> Table:
    """A row for each split, from what `measure` gave."""
    rows = [[part, *(each[key] for key in ("rows", *MEASURES))] for part, each in metrics.items()]
    own = (abstention_caveat(each, part) for part, each in metrics.items())
    header = ["split", "rows", *MEASURES.values()]
    return Table(header, rows, caveats=[*caveats, *filter(None, own)])


def abstention_caveat(measures: Mapping[str, Any], part: str) -> str:
    """The rows on which what is scored is not what a user would be shown."""
    risk, unsure, unreadable = (measures[f"{why}_rows"] for why in ("risk", "unsure", "unreadable"))
    if not (risk or unsure or unreadable):
        return ""
    return (
        f"Of the {measures['rows']:,} {part} rows, {risk:,} may show risk, {unsure:,} are unsure "
        f"and {unreadable:,} unreadable. A user is shown no label for those, but the classifier's "
        "own answers are scored here."
    )


def data_caveats(dataset: Dataset) -> list[str]:
    """Without the rows' ids, which may name people."""
    return [f"{leak.summary}, so scores on {leak.part} may be too high." for leak in dataset.leaks]


def how_measured(evaluation: Evaluation) -> str:
    areas = (
        "ROC and PR AUC are for telling any label from none."
        if evaluation.labels.has_none
        else "ROC and PR AUC are for each label against the rest, averaged."
        if len(evaluation.labels.names) > 2
        else f'ROC and PR AUC take "{evaluation.labels.names[-1]}" as the positive class.'
    )
    return (
        "An answer is right if it is any of the row's labels. Macro F1 is over the classes that "
        f"the rows have. {areas} On this many test rows, chance alone gives a calibration error of "
        f"about {evaluation.chance_calibration_error:.3f}."
    )


def class_table(evaluation: Evaluation) -> Table:
    classes = measure(evaluation)["classes"]
    rows = [[display_name(name), *each.values()] for name, each in classes.items()]
    caption = "Each class, on the test rows."
    if (evaluation.applies.sum(axis=1) > 1).any():
        caption += (
            " A row with several labels is counted under its main one, but is scored, and placed "
            "in the confusion matrix, under whichever of them the model gave."
        )
    return Table(["class", "precision", "recall", "F1", "rows"], rows, caption)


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
    return text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED]}…"
