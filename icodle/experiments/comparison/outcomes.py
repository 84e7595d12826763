"""What a comparison keeps of one run: answers and timings, without the model or any text."""

import tempfile
import time
from dataclasses import dataclass, fields, replace
from pathlib import Path

from msgspec import structs

from icodle.data.dataset import Dataset
from icodle.data.rows import Row
from icodle.evaluation.metrics import Evaluation, evaluate, measure
from icodle.evaluation.summaries import data_caveats
from icodle.experiments.plan import Plan
from icodle.experiments.run import run
from icodle.export.folder import save_model
from icodle.files import fingerprint
from icodle.imports import resolve
from icodle.inference.manifest import FILE
from icodle.inference.model import Model
from icodle.models.loading import load
from icodle.training.fitted import Epoch

TIMED_TEXTS = 2_000
TIMED_ENCODER_TEXTS = 200


@dataclass(frozen=True)
class Cost:
    texts_per_second: float
    megabytes: float


@dataclass(frozen=True, eq=False)
class Outcome:
    """A row that is not trained has no dev rows, and NaN for their score and for `seconds`."""

    test: Evaluation
    dev: Evaluation | None
    test_key: str
    """Shared by runs that were tested on the same rows."""
    dev_macro_f1: float
    history: list[Epoch]
    coverage: float | None
    seconds: float
    unused: int
    caveats: list[str]
    cost: Cost | None


class TimedPlan(Plan):
    """A plan whose model is also saved, loaded and timed."""


def timed(plan: Plan) -> TimedPlan:
    return TimedPlan(*(getattr(plan, each.name) for each in fields(plan)))


def outcome_of(plan: Plan) -> Outcome:
    experiment = plan.experiment
    resolve(experiment.family.fit)  # Importing its libraries is no part of the training time.
    result = run(experiment)
    model, dataset = result.model, result.dataset
    dev = evaluate(model, dataset.dev)
    return Outcome(
        test=evaluate(model, dataset.test),
        dev=dev,
        test_key=key_of_test(dataset),
        dev_macro_f1=measure(dev)["macro_f1"],
        history=result.fitted.history,
        coverage=result.fitted.coverage,
        seconds=result.seconds,
        unused=result.unused,
        caveats=data_caveats(dataset),
        cost=_cost(model, dataset.test, experiment.embedding.contextual)
        if isinstance(plan, TimedPlan)
        else None,
    )


def key_of_test(dataset: Dataset) -> str:
    return fingerprint([(row.text, row.labels, row.group) for row in dataset.test])


def _without_detector(model: Model) -> Model:
    if model.manifest.risk != "detector":
        return model
    return replace(model, manifest=structs.replace(model.manifest, risk="none"))


def _cost(model: Model, rows: list[Row], is_encoder: bool) -> Cost:
    """Of the model as users load it."""
    with tempfile.TemporaryDirectory() as scratch:
        save_model(_without_detector(model), Path(scratch), saved_model=False)
        return stored_cost(load(scratch), rows, TIMED_ENCODER_TEXTS if is_encoder else TIMED_TEXTS)


def stored_cost(model: Model, rows: list[Row], most: int = TIMED_TEXTS) -> Cost:
    """The risk detector is the same for all, and is left out."""
    assert model.folder
    size = sum((model.folder / name).stat().st_size for name in (FILE, *model.manifest.files))
    model, texts = _without_detector(model), [row.text for row in rows[:: len(rows) // most + 1]]
    model.judge(texts[:16])
    seconds: list[float] = []
    while len(seconds) < 5 and sum(seconds) < 2:
        began = time.perf_counter()
        model.judge(texts)
        seconds.append(time.perf_counter() - began)
    return Cost(len(texts) / min(seconds), size / 1e6)
