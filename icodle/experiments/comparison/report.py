"""The files of a comparison, and what it prints."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, product
from pathlib import Path

from icodle.data.dataset import load_dataset
from icodle.evaluation.destination import REPORT, write
from icodle.evaluation.overview import class_counts, left_out, overview
from icodle.evaluation.predictions import PREDICTIONS, Answers, write_predictions
from icodle.evaluation.summaries import how_measured, mistakes_table
from icodle.experiments.comparison import tables
from icodle.experiments.comparison.charts import leaderboard_charts
from icodle.experiments.comparison.leaderboards import Comparison, Leaderboard
from icodle.experiments.comparison.outcomes import Outcome
from icodle.experiments.plan import write_experiment
from icodle.experiments.schema import Experiment
from icodle.files import write_files
from icodle.reports.charts import Chart
from icodle.reports.pages import Section, page
from icodle.reports.tables import Table, markdown_text

BEST = "best.yaml"
PAIRS = "pairs.csv"
_FLOATS = 24
"""LaTeX stops when 52 tables are waiting for a page."""


def titled_tables(comparison: Comparison) -> dict[str, list[Table]]:
    titled = {
        f"Results{suffix}": tables.leaderboard_tables(board)
        for suffix, board in _suffixes(comparison).items()
    }
    return titled | ({"Failed": [tables.failures_table(comparison)]} if comparison.failures else {})


def show(comparison: Comparison) -> None:
    for title, group in titled_tables(comparison).items():
        print(title)
        for table in group:
            table.show()
            print()


def write_results(
    name: str, comparison: Comparison, folder: Path, *, home: Path, show_text: bool
) -> None:
    """Fill an empty folder, whose files will be moved to `home`."""
    titled = titled_tables(comparison)
    tables.sheet(comparison).write_csv(folder / "results.csv")
    write_predictions(folder / PREDICTIONS, list(_answers(comparison)))
    if (tested := tables.pairs_sheet(comparison)).rows:
        tested.write_csv(folder / PAIRS)
    markdown, latex = [f"# {markdown_text(name)}\n"], ["% Needs \\usepackage{booktabs,graphicx}.\n"]
    for title, group in titled.items():
        markdown += [f"## {markdown_text(title)}\n", *(table.markdown() for table in group)]
        latex += [replace(each, caption=f"{title}. {each.caption}").latex() for each in group]
    for position in range(_FLOATS, len(latex), _FLOATS):
        latex[position] += "\\clearpage\n"
    write(folder / "results.md", "\n".join(markdown))
    write(folder / "results.tex", "\n".join(latex))
    if comparison.leaderboards:
        # Scores on different rows cannot be ranked, so this is the best on the first test set.
        best = comparison.leaderboards[0].best.combination.first.experiment
        write_experiment(best, folder / BEST, home)

    sections = [Section(title, group) for title, group in titled.items()]
    figures: dict[str, Chart | None] = {}
    for number, (suffix, board) in enumerate(_suffixes(comparison).items(), 1):
        own, drawn = _details(board, suffix, show_text)
        sections += own
        figures |= {f"{key}-{number}" if suffix else key: chart for key, chart in drawn.items()}
    write(folder / REPORT, page(name, sections, "A comparison of models."))
    for (key, chart), format in product(figures.items(), ("pdf", "png")):
        if chart:
            write_files(folder, {f"figures/{key}.{format}": chart.image(format)})


def _answers(comparison: Comparison) -> Iterator[Answers]:
    """Under the names of results.csv. Seeds that share a run have it once."""
    for entry in (entry for board in comparison.leaderboards for entry in board.entries):
        row = entry.combination
        experiments: dict[Outcome, Experiment] = {}
        for plan, run in zip(chain(*row.plans), chain(*entry.outcomes), strict=True):
            experiments.setdefault(run, plan.experiment)
        for run, experiment in experiments.items():
            seed = None if row.fixed else experiment.seed
            fold = experiment.data.fold if experiment.data.folds else None
            yield Answers(row.name, "test", run.test, seed, fold)
            if run.dev:
                yield Answers(row.name, "dev", run.dev, seed, fold)


def _suffixes(comparison: Comparison) -> dict[str, Leaderboard]:
    """Each leaderboard, by the end of its headings."""
    several = len(comparison.leaderboards) > 1
    return {
        f" (test set {number}: {tables.title(board)})" if several else "": board
        for number, board in enumerate(comparison.leaderboards, 1)
    }


def _details(
    board: Leaderboard, suffix: str, show_text: bool
) -> tuple[list[Section], dict[str, Chart | None]]:
    best = board.best
    experiment = best.combination.first.experiment
    dataset = load_dataset(experiment.data)
    drawn, data = leaderboard_charts(board), overview(dataset, experiment.text)
    folds = best.combination.plans[0] if show_text else []
    texts = [row.text for plan in folds for row in load_dataset(plan.experiment.data).test]
    which = f"Curves and matrices are of the first seed. {how_measured(best.answers)}"
    mistakes = mistakes_table(best.answers, texts)
    fold = f"This is fold {experiment.data.fold}." if experiment.data.folds else None
    unused = left_out(dataset, best.runs[0].unused)
    return [
        Section(f"Figures{suffix}", [which, *drawn.values()]),
        Section(
            f"Most confident mistakes{suffix}", [f"Of {best.name}." if mistakes else None, mistakes]
        ),
        Section(f"Data{suffix}", [data, class_counts(dataset), unused, fold]),
    ], drawn | {"data": data}
