"""After the search: the winner's model folder, and the only reading of the test split."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from icodle import progress
from icodle.errors import IcodleError
from icodle.experiments.executors import Executor, Failure
from icodle.experiments.plan import Plan, write_experiment
from icodle.experiments.train import EXPERIMENT, new_model_folder
from icodle.experiments.tuning.jobs import final_model, final_test
from icodle.experiments.tuning.scores import Scores, ScoreStore
from icodle.files import sha256, staged, write_files
from icodle.inference import manifest


@contextmanager
def keep_winner(
    plan: Plan, executor: Executor, store: ScoreStore, folder: Path
) -> Iterator[Scores]:
    """Its test scores. Its folder is put in place when the block ends, unless it is there."""
    experiment = plan.experiment

    def key(model: Path) -> str:
        return store.key(experiment, (experiment.name, sha256(model / manifest.FILE)))

    if (folder / manifest.FILE).exists() and (outcome := store.get(key(folder))):
        yield outcome
        return
    progress.note("Training the winner for its model folder.")
    files = executor.result(executor.submit(final_model, plan))
    if isinstance(files, Failure):
        raise IcodleError(f"The winner could not be trained again: {files.message}")
    with staged(folder) as winner:
        with new_model_folder(winner, overwrite=False) as new:
            write_files(new, files)
            write_experiment(experiment, new / EXPERIMENT, home=folder)
        outcome = Scores.of(json.loads(files["metrics.json"])["test"])
        store.put(key(winner), outcome)
        yield outcome
        _set_aside(folder)


def score_untuned(plan: Plan, executor: Executor, store: ScoreStore) -> Scores | Failure:
    key = store.key(plan.experiment, "test")
    if outcome := store.get(key):
        return outcome
    progress.note("Training the untuned model, to compare.")
    result = executor.result(executor.submit(final_test, plan))
    if isinstance(result, Scores):
        store.put(key, result)
    return result


def _set_aside(folder: Path) -> None:
    if folder.exists():
        names = (folder.with_name(f"earlier-{folder.name}-{number}") for number in count(1))
        moved = folder.rename(next(name for name in names if not name.exists()))
        progress.note(f"The earlier winner is now in {moved}.")
