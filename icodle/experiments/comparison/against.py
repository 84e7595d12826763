"""The rows of a comparison that are not trained: a model as it is, or answers made elsewhere."""

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from icodle import progress
from icodle.data.dataset import PARTS, Dataset, load_dataset, source_hashes
from icodle.data.settings import DataSettings
from icodle.errors import IcodleError
from icodle.evaluation.metrics import Evaluation, pooled
from icodle.evaluation.origin import seen_before
from icodle.evaluation.outside import evaluate_file
from icodle.evaluation.translation import evaluate_as_it_is, mismatch, translator
from icodle.experiments.comparison.combinations import Combination
from icodle.experiments.comparison.outcomes import Cost, Outcome, key_of_test, stored_cost
from icodle.experiments.executors import Failure
from icodle.experiments.plan import read_plan
from icodle.experiments.train import EXPERIMENT
from icodle.inference.model import Model
from icodle.models.loading import load


def fixed_outcomes(row: Combination) -> list[Outcome | Failure]:
    """For each fold."""
    assert row.fixed
    settings = row.first.experiment.data
    datasets = [load_dataset(plan.experiment.data) for plan in row.plans[0]]
    cost: Cost | None = None
    caveats: list[str | None] = []
    if Path(row.fixed).is_absolute() and Path(row.fixed).is_file():
        # A label that `keep` leaves out is a wrong answer, and no misspelling.
        every = load_dataset(settings.model_copy(update={"keep": ()})).labels
        folds, labels = [each.test for each in datasets], datasets[0].labels
        tests = evaluate_file(Path(row.fixed), folds, labels, translator(every, settings))
    else:
        model = load(row.fixed)
        if not (tests := _answers(model, datasets, settings)):
            own = ", ".join(model.labels)
            problem = f"{row.reference} has none of the data's labels, only {own}."
            if row.fixed in row.first.experiment.against:
                raise row.first.error("against", f"{problem} Give data.rename, or remove it.")
            return [Failure(problem)] * len(datasets)
        cost, caveats = stored_cost(model, datasets[0].test), [_leak(model, datasets, settings)]
    named = [f"For {row.reference}: {each}" for each in (*caveats, mismatch(pooled(tests))) if each]
    return [
        Outcome(test, None, key_of_test(dataset), math.nan, [], None, math.nan, 0, named, cost)
        for test, dataset in zip(tests, datasets, strict=True)
    ]


def _answers(model: Model, datasets: Sequence[Dataset], settings: DataSettings) -> list[Evaluation]:
    found = (evaluate_as_it_is(model, each.test, each.labels, settings) for each in datasets)
    return [each for each in found if each]


def _leak(model: Model, datasets: Sequence[Dataset], settings: DataSettings) -> str | None:
    """Counted, where the model's own data is still there. Often it had this very split."""
    rows = [row for each in datasets for row in each.test]
    with suppress(IcodleError), progress.quiet():
        assert model.folder
        own = read_plan(model.folder / EXPERIMENT).experiment.data
        if source_hashes(settings) == model.manifest.data:  # It may have moved, or be a DataFrame.
            own = own.model_copy(update={part: getattr(settings, part) for part in PARTS})
        if source_hashes(own) == model.manifest.data:
            dataset = load_dataset(own)
            learnt = {row.text for row in (*dataset.train, *dataset.dev)}
            count = sum(row.text in learnt for row in rows)
            flatter = f"{count:,} test rows were among its train or dev rows, which flatters it."
            return flatter if count else None
    for source in settings.test or settings.train:
        of_source = [row for row in rows if row.source == Path(source).name]
        if of_source and (seen := seen_before(model, source, of_source)):
            return seen
    return None
