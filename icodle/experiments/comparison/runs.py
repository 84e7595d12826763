"""Making each run of a comparison once, whatever the rows share and however often it stops."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from icodle import progress
from icodle.data.dataset import load_dataset
from icodle.experiments.comparison.against import fixed_outcomes
from icodle.experiments.comparison.combinations import Combination
from icodle.experiments.comparison.outcomes import Outcome, outcome_of, timed
from icodle.experiments.executors import Failure
from icodle.experiments.identity import run_key
from icodle.experiments.plan import Plan
from icodle.experiments.store import RunStore
from icodle.experiments.workers import open_executor

Results = list[list[Outcome | Failure]]
"""For each seed, for each fold. Runs that are the same share one object."""


def run_all(
    rows: Sequence[Combination], folder: Path, scheduler: str | None, workers: int
) -> list[Results]:
    """The fixed rows come first, so that a mistake in one is reported before any run."""
    results: dict[Combination, Results] = {}
    shared: dict[object, Results] = {}
    for row in (row for row in rows if row.fixed):
        folds = fixed_outcomes(row)
        tests = tuple(each.test_key if isinstance(each, Outcome) else None for each in folds)
        results[row] = shared.setdefault((row.fixed, tests), [folds])
    trained = [row for row in rows if not row.fixed]
    results |= zip(trained, _train_all(trained, folder, scheduler, workers), strict=True)
    return [results[row] for row in rows]


def _train_all(
    rows: Sequence[Combination], folder: Path, scheduler: str | None, workers: int
) -> list[Results]:
    """Finished runs are kept in `folder`. Failed ones are tried again next time."""
    keys, store = _keys(rows), RunStore(folder, Outcome)
    plans: dict[str, Plan] = {}
    names: dict[str, str] = {}
    for row, own in zip(rows, keys, strict=True):
        for key, plan in zip(chain(*own), chain(*row.plans), strict=True):
            plans.setdefault(key, plan)
            names.setdefault(key, _run_name(row, plan))
    # With sentence vectors, the speed and size would leave out the encoder that made them.
    firsts = {own[0][0] for own in keys if not plans[own[0][0]].experiment.reads_sentence_vectors}
    results: dict[str, Outcome | Failure] = {}
    for key in plans:
        if (stored := store.get(key)) and (stored.cost or key not in firsts):
            results[key] = stored
    waiting = [key for key in plans if key not in results]
    progress.note(f"{len(rows)} rows need {len(plans)} runs, of which {len(results)} are stored.")
    if waiting:
        folder.mkdir(parents=True, exist_ok=True)
        jobs = [timed(plans[key]) if key in firsts else plans[key] for key in waiting]
        with open_executor(scheduler, workers) as executor:
            for position, result in executor.map(outcome_of, jobs):
                key = waiting[position]
                results[key] = result
                if isinstance(result, Outcome):
                    store.put(key, result)
                progress.note(f"[{len(results)}/{len(plans)}] {names[key]}: {_summary(result)}")
    return [[[results[key] for key in folds] for folds in own] for own in keys]


def _keys(rows: Sequence[Combination]) -> list[list[list[str]]]:
    """This reads all the data, so a mistake in it is reported before any run."""
    settings = {repr(row.first.experiment.data): row.first.experiment.data for row in rows}
    datasets = {key: load_dataset(each) for key, each in settings.items()}
    return [
        [
            [run_key(plan.experiment, datasets[repr(row.first.experiment.data)]) for plan in folds]
            for folds in row.plans
        ]
        for row in rows
    ]


def _run_name(row: Combination, plan: Plan) -> str:
    seed = f", seed {plan.experiment.seed}" if len(row.plans) > 1 else ""
    fold = f", fold {plan.experiment.data.fold}" if plan.experiment.data.folds else ""
    return f"{row.name}{seed}{fold}"


def _summary(result: Outcome | Failure) -> str:
    if isinstance(result, Failure):
        return f"failed. {result.message}"
    return f"dev macro F1 {result.dev_macro_f1:.3f}, {result.seconds:.1f} s"
