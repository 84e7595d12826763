"""report.html for one model."""

from collections.abc import Sequence
from typing import Any

from icodle.data.dataset import Dataset
from icodle.evaluation import charts
from icodle.evaluation.metrics import Evaluation
from icodle.evaluation.origin import describe
from icodle.evaluation.overview import class_counts, left_out, overview
from icodle.evaluation.summaries import class_table, data_caveats, mistakes_table, model_results
from icodle.evaluation.thresholds import threshold_table
from icodle.inference.model import Model
from icodle.reports.pages import Block, Section, page
from icodle.reports.tables import NumberText, Table
from icodle.text.settings import TextSettings
from icodle.training.fitted import Fitted


def model_report(
    model: Model,
    evaluations: dict[str, Evaluation],
    metrics: dict[str, dict[str, Any]],
    dataset: Dataset | None = None,
    fitted: Fitted | None = None,
    unused: int = 0,
    *,
    texts: Sequence[str] | None = None,
    notes: Sequence[str] = (),
    caveats: Sequence[str] = (),
) -> str:
    """The figures are of the test rows. The page has no row's text unless given `texts`."""
    first, name = evaluations["test"], model.manifest.name
    caveats = [*caveats, *(data_caveats(dataset) if dataset else ())]
    results = [*model_results(evaluations, metrics, caveats), class_table(first, metrics["test"])]
    curves = first.curves()
    figures = [
        charts.confusion(first, name),
        charts.roc(curves, name),
        charts.precision_recall(curves, name),
        charts.reliability(evaluations, name),
    ]
    sections = [
        Section("Results", [*notes, *results, threshold_table(first, model.manifest.thresholds)]),
        Section("Answers on the test rows", figures),
        Section("Most confident mistakes", [mistakes_table(first, texts)]),
    ]
    if dataset:
        chart = overview(dataset, TextSettings(**model.manifest.text))
        sections.append(Section("Data", [chart, class_counts(dataset), left_out(dataset, unused)]))
    if fitted:
        sections.append(Section("Training", _training(fitted, name)))
    about = f"It is a {model.manifest.unit} model with {len(first.labels.classes)} classes."
    return page(name, sections, f"{describe(model)} {about}")


def _training(fitted: Fitted, name: str) -> list[Block | None]:
    blocks: list[Block | None] = [charts.learning_curves({name: fitted.history})]
    if fitted.coverage is not None:
        blocks.append(f"The embedding had vectors for {fitted.coverage:.1%} of training tokens.")
    return blocks + [_details(title, rows) for title, rows in fitted.details.items() if rows]


def _details(title: str, records: list[dict[str, Any]]) -> Table:
    header = list(dict.fromkeys(key for record in records for key in record))
    # Three places would show a setting such as 0.0001 as zero.
    rows = [
        [NumberText(f"{v:.4g}") if isinstance(v, float) else v for v in map(record.get, header)]
        for record in records
    ]
    return Table(header, rows, title)
