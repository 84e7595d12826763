"""Running every combination of an experiment's `compare:` section, and reporting on them."""

from pathlib import Path
from typing import TYPE_CHECKING

from icodle.errors import IcodleError
from icodle.evaluation.destination import REPORT, check_folder, destination
from icodle.experiments.comparison.combinations import combinations
from icodle.experiments.inputs import explain_missing
from icodle.experiments.plan import Plan
from icodle.experiments.unused import note_unused
from icodle.progress import note, working

if TYPE_CHECKING:
    from icodle.reports.tables import Table

RUNS = "runs"
FILES = ("results.csv", "results.md", "results.tex", "predictions.csv", "best.yaml", REPORT)


def compare(
    plan: Plan,
    out: Path | None = None,
    *,
    scheduler: str | None = None,
    workers: int = 1,
    show_text: bool = False,
    prints: bool = True,
) -> "Table":
    """Write the results to `out` (`results/NAME` by default), and return results.csv."""
    name = plan.experiment.name
    output = destination(out, "compare", name, [plan.folder / name])
    folder = output.folder
    rows = combinations(plan)
    explain_missing([row.first for row in rows if not row.reference])
    note_unused([row.first for row in rows if not row.reference])
    check_folder(output, FILES, quotes_text=show_text)

    from icodle.experiments.comparison.leaderboards import rank
    from icodle.experiments.comparison.report import show, write_results
    from icodle.experiments.comparison.runs import run_all
    from icodle.experiments.comparison.tables import caveats, sheet

    with working("Comparing"):
        comparison = rank(rows, run_all(rows, folder / RUNS, scheduler, workers))
        with output.writing() as new:
            write_results(name, comparison, new, home=folder, show_text=show_text)
    if prints:
        show(comparison)
        print(folder)
    else:
        said = [each for board in comparison.leaderboards for each in caveats(board)]
        note("\n".join([*said, f"Wrote {folder}."]))
    if all(row in comparison.failures for row in rows if not row.reference):
        raise IcodleError(f"Every combination failed. {comparison.failures[rows[0]]}")
    return sheet(comparison)
