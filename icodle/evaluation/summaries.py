"""One model's results as tables."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np

from icodle.data.dataset import Dataset
from icodle.evaluation.confidence import CONFIDENCE
from icodle.evaluation.intervals import Estimate
from icodle.evaluation.metrics import ABSTENTIONS, MEASURES, STRICT_MEASURES, Evaluation, class_key
from icodle.forms import display_name
from icodle.reports.tables import Cell, NumberText, Table, with_interval

MISTAKES = 20
MAX_QUOTED = 600
HEADLINE = {key: MEASURES[key] for key in ("accuracy", "macro_f1", "roc_auc")}
_INTERVALS = f"With {CONFIDENCE:.0%} intervals (test writers resampled). "
_STRICT = (
    "Stricter measures for rows with several labels: only the main label is right, or each label "
    "is to be found. Multi-label F1 leaves out none, and a model names one label at most."
)


def model_results(
    evaluations: Mapping[str, Evaluation],
    metrics: Mapping[str, Mapping[str, Any]],
    caveats: Sequence[str] = (),
) -> list[Table]:
    """The same in a report, a card and a terminal. `metrics` has each evaluation's measures."""
    test = evaluations["test"]
    has_intervals = "accuracy_low" in metrics["test"]
    first = results_table(metrics, caveats, HEADLINE if has_intervals else MEASURES)
    dev = "Calibration and thresholds were chosen on the dev rows, so quote the test row. "
    caption = dev * ("dev" in evaluations) + _INTERVALS * has_intervals + how_measured(test)
    gaps = [
        f"Macro F1 before fine-tuning, minus after: {_cell(each, 'gap')}; in a paired test, p is "
        f"{p_value(each['p_value'])}."
        for each in metrics.values()
        if np.isfinite(each.get("p_value", np.nan))
    ]
    return [replace(first, caption=" ".join([*gaps, caption]))] + [
        Table(["split", *headings.values()], _rows(metrics, headings), caption)
        for caption, headings in further_measures([test]).items()
        if has_intervals or headings is STRICT_MEASURES
    ]


def further_measures(evaluations: Sequence[Evaluation]) -> dict[str, dict[str, str]]:
    """The headings of each table after the headline, by its caption."""
    rest = {key: heading for key, heading in MEASURES.items() if key not in HEADLINE}
    strict = {_STRICT: STRICT_MEASURES} if any(each.is_multilabel for each in evaluations) else {}
    return {"Other test measures.": rest} | strict


def results_table(
    metrics: Mapping[str, Mapping[str, Any]],
    caveats: Sequence[str] = (),
    headings: Mapping[str, str] = MEASURES,
) -> Table:
    """A row for each split, from what `measure` gave."""
    own = (abstention_caveat(each, part) for part, each in metrics.items())
    header, rows = ["split", "rows", *headings.values()], _rows(metrics, ["rows", *headings])
    return Table(header, rows, caveats=[*caveats, *filter(None, own)])


def _rows(metrics: Mapping[str, Mapping[str, Any]], keys: Collection[str]) -> list[list[Cell]]:
    return [[part, *(_cell(each, key) for key in keys)] for part, each in metrics.items()]


def _cell(measures: Mapping[str, Any], key: str) -> Cell:
    if f"{key}_low" not in measures:
        return measures[key]
    return interval(Estimate(measures[key], measures[f"{key}_low"], measures[f"{key}_high"]))


def interval(estimate: Estimate | None) -> NumberText | None:
    return with_interval("{:z.3f} ({:z.3f}, {:z.3f})", *astuple(estimate)) if estimate else None


def p_value(p: float) -> NumberText:
    return NumberText("<0.001" if p < 1e-3 else f"{p:.3f}")


def abstention_caveat(measures: Mapping[str, Any], part: str) -> str:
    """The rows on which what is scored is not what a user would be shown."""
    risk, unsure, unreadable = (measures[f"{why}_rows"] for why in ABSTENTIONS)
    if not (risk or unsure or unreadable):
        return ""
    return (
        f"Of the {measures['rows']:,} {part} rows, {risk:,} may show risk, {unsure:,} are unsure "
        f"and {unreadable:,} unreadable. A user is shown no label for those, but the classifier's "
        "own answers are scored here."
    )


def data_caveats(dataset: Dataset) -> list[str]:
    """Without the rows' ids, which may name people."""
    leaks = [f"{leak.summary}, so scores on {leak.part} may be too high." for leak in dataset.leaks]
    return leaks + corpus_caveats(dataset)


def corpus_caveats(dataset: Dataset) -> list[str]:
    caveat = (
        "Test rows come from icodle's corpus, which a language model wrote and labelled. Scores "
        "on it are no measure of accuracy on people's writing, where they are usually lower."
    )
    return [caveat] if any(row.source == "corpus" for row in dataset.test) else []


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


def class_table(evaluation: Evaluation, measures: Mapping[str, Any]) -> Table:
    rows = []
    for name, each in measures["classes"].items():
        f1 = _cell(measures, class_key(name)) if class_key(name) in measures else each["f1"]
        rows.append([display_name(name), each["precision"], each["recall"], f1, each["rows"]])
    caption = "Each class, on the test rows."
    if evaluation.is_multilabel:
        caption += (
            " A row with several labels is counted under its main one, but is scored, and placed "
            "in the confusion matrix, under whichever of them the model gave."
        )
    return Table(["class", "precision", "recall", "F1", "rows"], rows, caption)


def mistakes_table(evaluation: Evaluation, texts: Sequence[str] | None = None) -> Table | None:
    """With `texts`, one for each of the evaluation's rows, it quotes them."""
    wrong = np.flatnonzero(evaluation.truth != evaluation.predicted)
    confidence = evaluation.probabilities[np.arange(len(evaluation.ids)), evaluation.predicted]
    names = np.array([display_name(name) for name in evaluation.classes], object)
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
