"""A whole search, from an experiment to its folder of results."""

import math
import time
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import AcquireReturnProxy, FileLock, Timeout

from icodle import progress
from icodle.errors import IcodleError
from icodle.evaluation.destination import REPORT, check_folder, destination
from icodle.experiments.executors import Executor, Failure
from icodle.experiments.plan import Plan, write_experiment
from icodle.experiments.tuning.space import Space, as_yaml, read_space
from icodle.experiments.workers import open_executor
from icodle.imports import heavy_imports
from icodle.inference import manifest
from icodle.output.folder import Output

if TYPE_CHECKING:
    from icodle.experiments.tuning.trials import Trial, Trials
    from icodle.reports.tables import Table

DEFAULT_MINUTES = 10
"""The budget of a search with no `tune:` block."""
STORE = "finished-runs"
TRIALS, BEST, MODEL_FOLDER = "trials.csv", "best.yaml", "model"


def tune_output(plan: Plan, out: Path | None) -> Output:
    name = plan.experiment.name
    return destination(out, "tune", f"{name}-tuning", [plan.folder / name])


def tune(
    plan: Plan,
    out: Path,
    *,
    minutes: float | None = None,
    scheduler: str | None = None,
    workers: int = 1,
) -> list["Table"]:
    """Search, write the results, and return the tables of the trials and of the test."""
    if minutes is None:
        minutes = math.inf if plan.experiment.tune else DEFAULT_MINUTES
    deadline = time.monotonic() + 60 * minutes
    space = read_space(plan)
    with _lock_folder(tune_output(plan, out)), open_executor(scheduler, workers) as executor:
        trials, winner = run_trials(plan, space, executor, out, deadline)
        return _conclude(trials, winner, space, out)


def run_trials(
    plan: Plan, space: Space, executor: Executor, out: Path, deadline: float = math.inf
) -> tuple["Trials", "Trial"]:
    """Every trial and the winner. trials.csv grows as they finish, unless it is a report's."""
    from icodle.experiments.tuning.jobs import prepare

    preparing = executor.submit(prepare, plan)
    # These take seconds, during which the worker gets ready.
    with heavy_imports():
        from icodle.experiments.tuning.oracles import search
    from icodle.experiments.tuning.report import Report
    from icodle.experiments.tuning.scores import ScoreStore
    from icodle.experiments.tuning.trials import Trials

    if isinstance(held_out := executor.result(preparing), Failure):
        raise IcodleError(held_out.message)
    report, output = Report(plan.experiment, space), tune_output(plan, out)

    def on_finish(trials: "Trials", trial: "Trial") -> None:
        if not (out / REPORT).exists():
            with output.writing() as new:
                report.trials_table(trials.finished).write_csv(new / TRIALS)
        report.show_progress(trial, first=len(trials.finished) == 1)

    trials = Trials(plan, executor, ScoreStore(out / STORE), held_out, on_finish, deadline)
    changes = search(plan.experiment, space, trials.score)
    if changes is None:
        raise IcodleError(f"Every trial failed. The first: {trials.finished[0].failure}")
    return trials, trials.trial(changes)


def _conclude(trials: "Trials", winner: "Trial", space: Space, out: Path) -> list["Table"]:
    from icodle.experiments.tuning.finals import keep_winner, score_untuned
    from icodle.experiments.tuning.report import Report

    plan, executor, store = trials.plan, trials.executor, trials.store
    best, report = plan.vary(winner.changes), Report(plan.experiment, space)
    remark = None
    if trials.out_of_time:
        remark = "The budget ended the search early. Run the same command to go on."
        progress.note(remark)
    progress.note("Best: " + ", ".join(f"{k}={as_yaml(v)}" for k, v in winner.changes.items()))
    with keep_winner(best, executor, store, out / MODEL_FOLDER) as tuned:
        unchanged = best.experiment == plan.experiment
        tested = report.test_table(
            tuned if unchanged else score_untuned(plan, executor, store), tuned
        )
        with tune_output(plan, out).writing() as new:
            write_experiment(best.experiment, new / BEST, home=out)
            report.write(new, trials.finished, winner, tested, remark)
    return [report.trials_table(trials.finished, winner), tested]


def _lock_folder(output: Output) -> AcquireReturnProxy:
    """The folder must be free, or that of an earlier search which has ended."""
    check_folder(output, [TRIALS, REPORT, BEST], quotes_text=False)
    out, model = output.folder, output.folder / MODEL_FOLDER
    if model.exists() and not (output.earlier().files and (model / manifest.FILE).exists()):
        raise IcodleError(f"{model}: no search wrote this. Move it, or give another --out.")
    (out / STORE).mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(out / STORE / "lock", blocking=False).acquire()
    except Timeout:
        raise IcodleError(f"{out}: another search is running here. Give another --out.") from None
