"""What a search may vary."""

import json
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from icodle.experiments.inputs import explain_missing
from icodle.experiments.plan import Plan
from icodle.experiments.search_settings import Range
from icodle.experiments.unused import note_unused
from icodle.models.registry import SearchSpace

Space = dict[str, list[Any] | Range]
"""By dotted key, in the order of the search."""

MAX_VALUES = 100


def read_space(plan: Plan) -> Space:
    """The `tune:` block with every value checked, or else the search for the model's type."""
    experiment = plan.experiment
    written = experiment.tune or _default_search(plan)
    space = {key: _dimension(plan, key, values) for key, values in written.items()}
    first = {key: values_of(each)[0] for key, each in space.items()}
    lines = {key: plan.lines[f"tune.{key}"] for key in space if f"tune.{key}" in plan.lines}
    plans = [
        replace(plan.vary(first | {key: value}), lines=lines)
        for key, each in space.items()
        for value in values_of(each)
    ]
    _ = [each.experiment for each in plans]
    explain_missing(plans or [plan])
    note_unused(plans or [plan])
    if experiment.search.method == "hyperband":
        if "training.epochs" in space:
            raise plan.error("tune.training.epochs", "Hyperband sets the epochs. Remove this line.")
        if not experiment.model.has_epochs:
            raise plan.error("search.method", "Hyperband needs a network. Choose another method.")
    return space


def values_of(dimension: list[Any] | Range) -> list[Any]:
    if isinstance(dimension, Range):
        return _distinct([dimension.at(i / (dimension.steps - 1)) for i in range(dimension.steps)])
    return dimension


def as_yaml(value: Any) -> str:
    """As it would be written in YAML."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _distinct(values: list[Any]) -> list[Any]:
    return [value for position, value in enumerate(values) if value not in values[:position]]


def _dimension(plan: Plan, key: str, values: Any) -> list[Any] | Range:
    place = f"tune.{key}"
    if key.partition(".")[0] in ("name", "compare", "tune", "search"):
        raise plan.error(place, "this is no setting of a model. Remove it from tune.")
    if isinstance(values, dict):
        try:
            return Range.model_validate(values)
        except ValidationError:
            raise plan.error(
                place,
                "expected a dotted key with a list, as in training.batch_size: [10, 25], or with "
                "a range, as in {min: 0.001, max: 0.1, log: true}. min must be below max, and "
                "above 0 with log.",
            ) from None
    listed = values if isinstance(values, list) else [values]
    if not 0 < len(listed) <= MAX_VALUES:
        raise plan.error(place, f"list from 1 to {MAX_VALUES} values, or give a range.")
    return _distinct(listed)


def _default_search(plan: Plan) -> SearchSpace:
    """Each list starts from the experiment's own value, so the search can only gain on dev data."""
    experiment = plan.experiment
    others = experiment.family.search_space(experiment.model)
    if experiment.start_from:
        others = {key: each for key, each in others.items() if key.startswith("training.")}
    own = experiment.model_dump(mode="json")
    return {
        key: [own[key.partition(".")[0]][key.partition(".")[2]], *values]
        for key, values in others.items()
        if key != "training.vector_learning_rate"
        or (experiment.embedding.trainable and not experiment.embedding.contextual)
        if key != "training.epochs" or experiment.search.method != "hyperband"
    }
