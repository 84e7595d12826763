"""Measuring a trained model on a labelled file."""

from pathlib import Path
from typing import Any, NamedTuple

from icodle.data.labels import LabelSet, spell_labels
from icodle.data.renaming import check_old_names, rename_labels, renames_in
from icodle.data.rows import Row
from icodle.data.settings import Columns
from icodle.data.sources import read_source
from icodle.errors import IcodleError
from icodle.evaluation.destination import REPORT, check_folder, destination, write
from icodle.evaluation.fine_tuning import BEFORE, before_and_after
from icodle.evaluation.intervals import TESTED, bootstrap, flat, samples
from icodle.evaluation.metrics import Evaluation, evaluate, measure
from icodle.evaluation.origin import seen_before, started_from
from icodle.evaluation.predictions import PREDICTIONS, Answers, write_predictions
from icodle.evaluation.report import model_report
from icodle.evaluation.summaries import model_results
from icodle.evaluation.thresholds import by_threshold, threshold_table
from icodle.files import BUNDLED, sha256, write_json
from icodle.inference.columns import remembered
from icodle.inference.model import Model
from icodle.models.loading import load
from icodle.output.folder import Output
from icodle.progress import note, recorded_caveats
from icodle.reports.tables import Table
from icodle.settings import FRAMES_PREFIX

METRICS = "metrics.json"


class Result(NamedTuple):
    folder: Path
    metrics: dict[str, dict[str, Any]]
    tables: list[Table]


def evaluate_source(
    model: Model, source: str, given: Columns, out: Path | None, show_text: bool = False
) -> Result:
    """Write to `out`, or results/MODEL-on-FILE. The model's own columns fill in `given`."""
    name, output = model.manifest.name, _destination(model, Path(source), out)
    check_folder(output, [METRICS, PREDICTIONS, REPORT], quotes_text=show_text)
    trained = remembered(model.manifest.columns, Path(source))
    columns = Columns(
        text=given.text or trained.text,
        labels=given.labels or trained.labels,
        group=trained.group,
        none=(*given.none, *trained.none),
        rename=given.rename,
        unit=model.manifest.unit,
    )
    with recorded_caveats() as skipped:
        rows, notes = _test_rows(model, source, columns)
    for each in notes:
        note(each)
    evaluations, caveats = _beside_start(model, rows, columns)
    caveats += filter(None, [seen_before(model, source, rows)])
    metrics = _measures(evaluations)
    metrics["test"]["thresholds"] = by_threshold(evaluations["test"], model.manifest.thresholds)
    texts = [row.text for row in rows] if show_text else None
    notes += skipped
    report = model_report(model, evaluations, metrics, texts=texts, notes=notes, caveats=caveats)
    answers = [Answers(name + k.removeprefix("test"), "test", v) for k, v in evaluations.items()]
    with output.writing() as new:
        write_json(new / METRICS, metrics)
        write_predictions(new / PREDICTIONS, answers)
        write(new / REPORT, report)
    thresholds = threshold_table(evaluations["test"], model.manifest.thresholds)
    return Result(
        output.folder, metrics, [*model_results(evaluations, metrics, caveats), thresholds]
    )


def _destination(model: Model, source: Path, out: Path | None) -> Output:
    name = Path(model.manifest.name).name
    folder = Path(name) if model.folder in (None, BUNDLED) else Path(model.folder or "")
    # A DataFrame has no lasting path, so its content tells it from another.
    content = sha256(source)[:8] if source.parent.name.startswith(FRAMES_PREFIX) else None
    sources = [Path(source.name) if content else source, folder]
    return destination(out, "evaluate", f"{name}-on-{source.stem}", sources, content)


def _beside_start(
    model: Model, rows: list[Row], columns: Columns
) -> tuple[dict[str, Evaluation], list[str]]:
    evaluations = {"test": evaluate(model, rows)}
    if not (start := started_from(model.folder)):
        return evaluations, []
    try:
        base = load(start)
    except IcodleError:
        return evaluations, [f'It started from "{Path(start).name}", which is no longer there.']
    renames = {"rename": model.manifest.columns.rename | columns.rename}
    before, caveats = before_and_after(base, model, rows, columns.model_copy(update=renames))
    return evaluations | before, caveats


def _measures(evaluations: dict[str, Evaluation]) -> dict[str, dict[str, Any]]:
    """With intervals, and for a starting model, the paired test of its gap."""
    sampled = {part: samples([each], [[bootstrap(each)]]) for part, each in evaluations.items()}
    metrics = {
        part: measure(evaluations[part]) | flat({k: v.estimate() for k, v in each.items()})
        for part, each in sampled.items()
    }
    if BEFORE in sampled:
        gap, p = sampled[BEFORE][TESTED].versus(sampled["test"][TESTED])
        metrics[BEFORE] |= flat({"gap": gap}) | {"p_value": p}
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
