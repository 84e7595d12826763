"""Measuring a trained model on a labelled file."""

from pathlib import Path
from typing import Any

from icodle.data.labels import LabelSet, spell_labels
from icodle.data.renaming import check_old_names, rename_labels, renames_in
from icodle.data.rows import Row
from icodle.data.settings import Columns
from icodle.data.sources import read_source
from icodle.errors import IcodleError
from icodle.evaluation.destination import REPORT, check_folder, write
from icodle.evaluation.metrics import evaluate, measure
from icodle.evaluation.origin import seen_before
from icodle.evaluation.report import model_report
from icodle.files import write_json
from icodle.inference.model import Model
from icodle.output.folder import Output
from icodle.progress import note, recorded_caveats

METRICS = "metrics.json"


def evaluate_source(
    model: Model, source: str, columns: Columns, output: Output, *, show_text: bool = False
) -> dict[str, dict[str, Any]]:
    """Write metrics.json and report.html, and return the metrics."""
    check_folder(output, [METRICS, REPORT], quotes_text=show_text)
    with recorded_caveats() as skipped:
        rows, notes = _test_rows(model, source, columns)
    caveats = [seen] if (seen := seen_before(model, source, rows)) else []
    for each in notes + caveats:
        note(each)
    notes += skipped
    evaluation = evaluate(model, rows)
    metrics = {"test": measure(evaluation)}
    texts = [row.text for row in rows] if show_text else None
    report = model_report(model, {"test": evaluation}, texts=texts, notes=notes, caveats=caveats)
    with output.writing() as new:
        write_json(new / METRICS, metrics)
        write(new / REPORT, report)
    return metrics


def _test_rows(model: Model, source: str, columns: Columns) -> tuple[list[Row], list[str]]:
    """The rows to measure on, and sentences that say which they are."""
    every = read_source(source, columns)
    chosen = [row for row in every if row.part == "test"] or every
    labels = LabelSet(model.labels, model.manifest.has_none)
    check_old_names(every, columns.rename, columns.none, "--rename")
    rename = renames_in(every, model.manifest.columns.rename, columns.none) | columns.rename
    renamed = list(rename_labels(chosen, rename, columns.none))
    try:
        rows = spell_labels(renamed, labels, columns.none)
    except IcodleError as error:
        raise IcodleError(
            f"{str(error).partition(' A new label')[0]} Each must be a label of the model "
            f'"{model.manifest.name}". Give another with --model, a new name with --rename '
            'OLD=NEW, or a word for "no label" with --none.'
        ) from None
    if not renamed:
        raise IcodleError(f"{source}: the label of every row is dropped. Rename them instead.")
    if not rows:
        raise IcodleError(
            f'{source}: no row has a label. Call the column "labels", or name it with --labels.'
        )
    part = "the test part of " if len(chosen) < len(every) else ""
    notes = [f"Measured on {len(rows):,} rows of {part}{Path(source).name}."]
    if rename:
        changes = (f'"{old}" is {new or "dropped"}' for old, new in rename.items())
        notes.append(f"Renamed labels: {'; '.join(changes)}.")
    if dropped := len(chosen) - len(renamed):
        notes.append(f"Rows left out for a dropped label: {dropped:,}.")
    if blank := len(renamed) - len(rows):
        notes.append(f"Rows left out for a blank label: {blank:,}.")
    return rows, notes
