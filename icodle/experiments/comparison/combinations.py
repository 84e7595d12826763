"""From a `compare:` section to the rows of the table, and the runs behind each."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import PurePath
from typing import Any

from icodle.evaluation.origin import started_from
from icodle.experiments.plan import Plan
from icodle.inference.folder import model_folder

MAX_RUNS = 5_000
_REPEATS = ("seed", "data.fold")
"""Their values are averaged into one row."""
_SECTIONS = ("data", "text", "embedding", "model", "training", "thresholds")
_SELF_EXPLANATORY = ("model.type", "embedding.source", "data.train")
_PLAIN = dict.fromkeys(
    ["embedding", "training", "thresholds", "start_from", "distillation", "quantize", "risk"]
) | dict.fromkeys(["second_stage", "reader"])
REFERENCES: dict[str, dict[str, Any]] = {
    "TF-IDF baseline": {"model": {"type": "logistic", "features": "tfidf"}},
    "majority baseline": {"model": {"type": "majority"}, "text": {"min_count": 1}},
}


@dataclass(frozen=True)
class Choice:
    """One value of one key under `compare:`."""

    key: str
    changes: dict[str, Any]
    name: str
    """Short, and clear without the key."""
    cell: str | float
    """For the key's own column."""


@dataclass(frozen=True, eq=False)
class Combination:
    choices: tuple[Choice, ...]
    plans: list[list[Plan]]
    """For each seed, for each fold."""
    reference: str | None = None
    """Its name, if it is a baseline or is not trained."""
    fixed: str | None = None
    """The model or the file of answers of a row that is not trained. Its plans give the data."""

    @property
    def start(self) -> str | None:
        """The model that it is fine-tuned from."""
        if self.fixed:
            return started_from(model_folder(self.fixed))
        return self.first.experiment.start_from

    @property
    def first(self) -> Plan:
        return self.plans[0][0]

    @property
    def name(self) -> str:
        names = [self.reference, *(choice.name for choice in self.choices)]
        return ", ".join(filter(None, names)) or self.first.experiment.model.type


def combinations(plan: Plan) -> list[Combination]:
    """The user's rows, and then for each choice of data, the fixed rows and the baselines."""
    varied = {key: _distinct(values) for key, values in plan.experiment.compare.items()}
    if "name" in varied:
        raise plan.error("compare.name", "rows are named by their settings. Remove this.")
    if "against" in varied:
        raise plan.error("compare.against", "this goes at the top level, beside compare.")
    runs = math.prod(map(len, varied.values()))
    runs *= 1 if "data.fold" in varied else plan.experiment.data.folds or 1
    if runs > MAX_RUNS:
        raise plan.error("compare", f"{runs:,} runs; the limit is {MAX_RUNS:,}. Vary less.")
    axes = [_choices(key, values) for key, values in varied.items() if key not in _REPEATS]
    rows = [Combination(each, _repeated(_chosen(plan, each), varied)) for each in product(*axes)]
    fixed = _fixed(plan, rows)
    for choices in product(*(axis for axis in axes if section(axis[0]) == "data")):
        for source, name in fixed.items():
            folds = _repeated(_chosen(plan, choices), varied)[:1]
            rows.append(Combination(choices, folds, name, source))
        for name, changes in REFERENCES.items():
            reference = _chosen(plan, choices).vary(_PLAIN | changes)
            rows.append(Combination(choices, _repeated(reference, varied), name))
    return rows


def section(choice: Choice) -> str:
    return choice.key.partition(".")[0]


def _fixed(plan: Plan, rows: Sequence[Combination]) -> dict[str, str]:
    """The name of each source under `against:`, and of each model that a row starts from."""
    listed = plan.experiment.against
    for source in listed:
        if not model_folder(source).is_absolute() or not model_folder(source).exists():
            raise plan.error("against", f'"{source}" is no file, model folder, bundled or fast.')
    starts = [started_from(model_folder(source)) for source in listed]
    starts = [each for each in starts if each and model_folder(each).is_dir()]
    sources = list(dict.fromkeys(filter(None, [*listed, *starts, *(row.start for row in rows)])))
    short = [PurePath(source).name for source in sources]
    taken = {text for row in rows for text in (row.name, *(each.name for each in row.choices))}
    names = {}
    for source, name in zip(sources, short, strict=True):
        if short.count(name) > 1 and source != name:
            name = os.path.relpath(source, plan.folder)
        names[source] = f"{name} (as it is)" if name in taken else name
    return names


def _distinct(values: Sequence[Any]) -> list[Any]:
    """A seed that is listed twice must not count as two that agree."""
    return list({repr(value): value for value in values}.values())


def _chosen(plan: Plan, choices: Sequence[Choice]) -> Plan:
    """Whole sections come first, so that single keys refine them."""
    for choice in sorted(choices, key=lambda each: each.key.count(".")):
        varied = plan.vary(choice.changes)
        line = plan.lines.get(f"compare.{choice.key}")
        lines = dict.fromkeys(choice.changes, line) if line else {}
        plan = replace(varied, lines=varied.lines | lines)
    return plan


def _repeated(plan: Plan, varied: Mapping[str, list[Any]]) -> list[list[Plan]]:
    folds = varied.get("data.fold", range(plan.experiment.data.folds or 1))
    seeds = varied.get("seed", [plan.experiment.seed])
    plans = [[plan.vary({"seed": seed, "data.fold": fold}) for fold in folds] for seed in seeds]
    _ = [each.experiment for row in plans for each in row]
    return plans


def _choices(key: str, values: list[Any]) -> list[Choice]:
    """A whole section changes the keys that it names, and leaves the rest as they are written."""
    changes = [
        {f"{key}.{name}": each for name, each in value.items()}
        if key in _SECTIONS and isinstance(value, dict)
        else {key: value}
        for value in values
    ]
    names = [_name(each, changes, short=True) for each in changes]
    if len(set(names)) < len(names):
        names = [_name(each, changes, short=False) for each in changes]
    return [
        Choice(key, change, name, name if isinstance(value, dict) else _cell(value))
        for value, change, name in zip(values, changes, names, strict=True)
    ]


def _name(changes: dict[str, Any], siblings: list[dict[str, Any]], *, short: bool) -> str:
    """What sets these changes apart from their siblings."""
    words = []
    for key in sorted(changes, key=lambda key: key not in _SELF_EXPLANATORY):
        shared = all(key in other and other[key] == changes[key] for other in siblings)
        if key in _SELF_EXPLANATORY:
            words.append(_text(changes[key], short))
        elif not shared or len(changes) == 1:
            words.append(f"{key.rpartition('.')[2]}={_text(changes[key], short)}")
    return " ".join(words) or "default"


def _cell(value: Any) -> str | float:
    return value if type(value) in (int, float) else _text(value, short=False)


def _text(value: Any, short: bool) -> str:
    match value:
        case dict():
            return "{" + " ".join(f"{k}={_text(v, short)}" for k, v in value.items()) + "}"
        case list():
            return "[" + ",".join(_text(each, short) for each in value) + "]"
        case str():
            return PurePath(value).name if short else value
        case None:
            return "null"
        case _:
            return str(value).lower()
