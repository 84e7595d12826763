"""Running trials: each is one set of changes, scored on every fold and seed."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from functools import partial
from statistics import fmean
from typing import Any

from icodle.errors import IcodleError
from icodle.experiments.executors import Executor, Failure
from icodle.experiments.plan import Plan
from icodle.experiments.tuning.jobs import TrialPlan, score
from icodle.experiments.tuning.scores import Scores, ScoreStore

EXPORT_SECONDS = 20
"""Kept back from a budget, besides the time of the two final runs."""


@dataclass(eq=False)
class Trial:
    number: int
    changes: dict[str, Any]
    runs: dict[str, TrialPlan]
    """By their keys in the store."""
    outcomes: dict[str, Scores] = field(default_factory=dict)
    failure: str = ""
    resumed: bool = False

    @property
    def finished(self) -> bool:
        return bool(self.failure) or len(self.outcomes) == len(self.runs)

    def scores(self, metric: str) -> list[float]:
        """One for each fold and seed, or none if any run failed."""
        runs = () if self.failure else self.runs
        return [self.outcomes[key].measures.get(metric, math.nan) for key in runs]

    def mean(self, metric: str) -> float | None:
        return None if self.failure else fmean(self.scores(metric))


@dataclass
class Trials:
    plan: Plan
    executor: Executor
    store: ScoreStore
    held_out: str
    on_finish: Callable[["Trials", Trial], None]
    deadline: float = math.inf
    """By `time.monotonic`."""
    out_of_time: bool = False
    _known: dict[object, Trial] = field(default_factory=dict)

    @property
    def finished(self) -> list[Trial]:
        return [trial for trial in self._known.values() if trial.finished]

    def score(self, proposals: list[dict[str, Any]]) -> list[list[float] | None]:
        """The scores of each, or None where the time ran out."""
        trials = [self.trial(changes) for changes in proposals]
        started: list[tuple[Trial, str]] = []
        plans = self._plans(list(dict.fromkeys(trials)), started)
        for position, result in self.executor.map(partial(score, self.held_out), plans):
            trial, key = started[position]
            if isinstance(result, Scores):
                self.store.put(key, result)
            self._record(trial, key, result)
        metric = self.plan.experiment.search.metric
        return [trial.scores(metric) if trial.finished else None for trial in trials]

    def trial(self, changes: dict[str, Any]) -> Trial:
        """Changes that come to the same settings are one trial."""
        failure = ""
        try:
            runs = {self.store.key(p.experiment, p.fold): p for p in self._runs(changes)}
        except IcodleError as error:
            runs, failure = {}, str(error)
        name = tuple(runs) or repr(changes)
        if name not in self._known:
            self._known[name] = Trial(len(self._known) + 1, changes, runs, failure=failure)
            if failure:
                self.on_finish(self, self._known[name])
        return self._known[name]

    def _runs(self, changes: dict[str, Any]) -> Iterator[TrialPlan]:
        varied, experiment = self.plan.vary(changes), self.plan.experiment
        folds = experiment.search_folds
        for fold in [(number, folds) for number in range(folds)] if folds else [None]:
            for extra in range(experiment.search.seeds):
                seeded = varied.vary({"seed": (varied.experiment.seed + extra) % 2**31})
                yield TrialPlan(
                    **{f.name: getattr(seeded, f.name) for f in fields(Plan)}, fold=fold
                )

    def _plans(self, trials: list[Trial], started: list[tuple[Trial, str]]) -> Iterator[Plan]:
        """The runs that the store lacks, for as long as there is time."""
        runs = [(trial, key) for trial in trials if not trial.finished for key in trial.runs]
        for trial, key in runs:
            if trial.failure:
                continue
            if outcome := self.store.get(key):
                trial.resumed = True
                self._record(trial, key, outcome)
            elif self._has_time():
                started.append((trial, key))
                yield trial.runs[key]
            else:
                self.out_of_time = True

    def _has_time(self) -> bool:
        """For one more run and the two final ones. Some trial must succeed, whatever the time."""
        good = [trial for trial in self.finished if not trial.failure]
        seconds = [outcome.seconds for trial in good for outcome in trial.outcomes.values()]
        return not good or time.monotonic() + 3 * fmean(seconds) + EXPORT_SECONDS < self.deadline

    def _record(self, trial: Trial, key: str, result: Scores | Failure) -> None:
        if trial.failure:
            return
        metric = self.plan.experiment.search.metric
        if isinstance(result, Failure):
            trial.failure = result.message
        elif metric not in result.measures:
            trial.failure = f"{metric} is undefined on these rows. Choose another search.metric."
        else:
            trial.outcomes[key] = result
        if trial.finished:
            self.on_finish(self, trial)
