"""Running every combination of an experiment's `compare:` section, and reporting on them."""

from pathlib import Path

from icodle.errors import IcodleError
from icodle.evaluation.destination import REPORT, check_folder, destination
from icodle.experiments.comparison.combinations import combinations
from icodle.experiments.plan import Plan
from icodle.experiments.unused import note_unused
from icodle.progress import working

RUNS = "runs"
FILES = ("results.csv", "results.md", "results.tex", "best.yaml", REPORT)


def compare(
    plan: Plan,
    out: Path | None = None,
    *,
    scheduler: str | None = None,
    workers: int = 1,
    show_text: bool = False,
) -> None:
    """Write the results to `out` (`results/NAME` by default), and print the tables."""
    name = plan.experiment.name
    output = destination(out, "compare", name, [plan.folder / name])
    folder = output.folder
    rows = combinations(plan)
    note_unused([row.first for row in rows if not row.reference])
    check_folder(output, FILES, quotes_text=show_text)

    from icodle.experiments.comparison.leaderboards import rank
    from icodle.experiments.comparison.report import show, write_results
    from icodle.experiments.comparison.runs import run_all

    with working("Comparing"):
        comparison = rank(rows, run_all(rows, folder / RUNS, scheduler, workers))
        with output.writing() as new:
            write_results(name, comparison, new, home=folder, show_text=show_text)
    show(comparison)
    print(folder)
    if all(row in comparison.failures for row in rows if not row.reference):
        raise IcodleError(f"Every combination failed. {comparison.failures[rows[0]]}")
