"""keras-tuner's oracles, and ours, which tunes one setting at a time.

An oracle sees a list as a position in it and a range as a share of it, since `Choice` refuses
mixed types, lists and null. It is never reloaded: given the same scores, it retraces its steps.
"""

import math
import random
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from itertools import count, islice, takewhile
from statistics import fmean, stdev
from typing import Any

import keras_tuner
from keras_tuner.engine.base_tuner import BaseTuner
from keras_tuner.oracles import BayesianOptimizationOracle, HyperbandOracle, RandomSearchOracle
from scipy.stats import t
from sklearn.exceptions import ConvergenceWarning

from icodle.evaluation.confidence import CONFIDENCE
from icodle.experiments.schema import Experiment
from icodle.experiments.search_settings import Range
from icodle.experiments.tuning.space import Space, values_of

Changes = dict[str, Any]
Scores = list[float]
"""One for each fold and seed. A trial that failed has none."""

BAYESIAN_ROUND = 4
"""Fixed, so that the search does not depend on the number of workers."""


def beats(challenger: Scores, incumbent: Scores) -> bool:
    """With several scores, by a one-sided t-test paired by fold, or else by seed."""
    if not challenger or not incumbent:
        return bool(challenger)
    gains = [new - old for new, old in zip(challenger, incumbent, strict=True)]
    if len(gains) == 1:
        return gains[0] > 0
    return fmean(gains) > t.ppf(CONFIDENCE, len(gains) - 1) * stdev(gains) / len(gains) ** 0.5


class OneAtATimeOracle(keras_tuner.Oracle):
    """Tries each value of one setting, fixes the best, and goes on to the next."""

    def __init__(self, passes: int, **options: Any) -> None:
        super().__init__(**options)
        self._stages = list(self.hyperparameters.space) * passes
        self._current = {each.name: each.values[0] for each in self.hyperparameters.space}

    def populate_space(self, trial_id: str) -> dict[str, Any]:
        while self._stages:
            for values in self._candidates():
                if not self._trial(values):
                    return {"status": "RUNNING", "values": values}
            if self.ongoing_trials:
                return {"status": "IDLE"}
            self._current = self._leader().hyperparameters.values
            self._stages.pop(0)
        return {"status": "STOPPED"}

    def get_best_trials(self, num_trials: int = 1) -> list[Any]:
        return [self._leader()]

    def _candidates(self) -> list[dict[str, int]]:
        others = [self._current | {s.name: v} for s in self._stages[:1] for v in s.values]
        return [self._current, *others]

    def _trial(self, values: dict[str, int]) -> Any:
        return next((t for t in self.trials.values() if t.hyperparameters.values == values), None)

    def _leader(self) -> Any:
        incumbent, *others = filter(None, map(self._trial, self._candidates()))
        better = [each for each in others if beats(_scores(each), _scores(incumbent))]
        return max(better, key=lambda each: each.score, default=incumbent)


class _Bayesian(BayesianOptimizationOracle):
    def populate_space(self, trial_id: str) -> dict[str, Any]:
        """Over lists, the most promising point is often one that has been tried."""
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            answer = super().populate_space(trial_id)
        if answer["values"] in [each.hyperparameters.values for each in self.trials.values()]:
            self.num_initial_points = math.inf  # Initial points are random, and new.
            answer = super().populate_space(trial_id)
            self.num_initial_points = BAYESIAN_ROUND
        return answer


class _Hyperband(HyperbandOracle):
    def _random_values(self) -> dict[str, Any]:
        """Once all combinations are used, it goes through them again. Otherwise it would stop."""
        while not (values := super()._random_values()):
            self._tried_so_far.clear()
        return values

    def end_trial(self, trial: Any) -> None:
        """A failure ranks last. Left with no score, it would hold back its round's best."""
        if trial.status == "FAILED":
            self.update_trial(trial.trial_id, {"score": -math.inf})
            trial.status = "COMPLETED"
        super().end_trial(trial)


def search(
    experiment: Experiment, space: Space, score: Callable[[list[Changes]], list[Scores | None]]
) -> Changes | None:
    """The winner, or None if every trial failed. A score of None ends the search."""
    settings = experiment.search
    if settings.method == "one_at_a_time":
        space = {key: values_of(each) for key, each in space.items()}
    oracle = _oracle(experiment, space)
    at_once = BAYESIAN_ROUND if settings.method == "bayesian" else None
    with tempfile.TemporaryDirectory() as scratch:
        BaseTuner(oracle, directory=scratch)  # An oracle gets its folder from a tuner.
        while trials := list(islice(_proposals(oracle), at_once)):
            results = score([_changes(trial, space) for trial in trials])
            for trial, scores in zip(trials, results, strict=True):
                _report_scores(oracle, trial, _by_fold(scores or [], experiment))
            if None in results:
                break
    (best,) = oracle.get_best_trials()
    return _changes(best, space) if _scores(best) else None


def _by_fold(scores: Scores, experiment: Experiment) -> Scores:
    """A fold's seeds are scored on the same rows, so together they are one piece of evidence."""
    seeds = experiment.search.seeds if experiment.search_folds else 1
    return [fmean(scores[start : start + seeds]) for start in range(0, len(scores), seeds)]


def _oracle(experiment: Experiment, space: Space) -> Any:
    settings, dimensions = experiment.search, keras_tuner.HyperParameters()
    for key, each in space.items():
        if isinstance(each, Range):
            dimensions.Float(key, 0, 1)
        else:
            dimensions.Choice(key, list(range(len(each))))
    options = {
        "objective": keras_tuner.Objective("score", "max"),
        "hyperparameters": dimensions,
        # keras-tuner takes 0 as no seed, and counts up, so near seeds would share their trials.
        "seed": random.Random(experiment.seed).randrange(1, 2**31),
        "max_consecutive_failed_trials": sys.maxsize,
    }
    match settings.method:
        case "one_at_a_time":
            oracle = OneAtATimeOracle(settings.passes, **options)
        case "random":
            oracle = RandomSearchOracle(max_trials=settings.trials, **options)
        case "bayesian":
            oracle = _Bayesian(
                max_trials=settings.trials, num_initial_points=BAYESIAN_ROUND, **options
            )
        case "hyperband":
            oracle = _Hyperband(max_epochs=experiment.training.epochs, **options)
    oracle.verbose = 0
    return oracle


def _proposals(oracle: Any) -> Iterator[Any]:
    """The trials that can start before any more scores are known."""
    asked = (oracle.create_trial(f"tuner{number}") for number in count())
    return takewhile(lambda trial: trial.status == "RUNNING", asked)


def _changes(trial: Any, space: Space) -> Changes:
    values = trial.hyperparameters.values
    changes = {
        key: each.at(float(values[key])) if isinstance(each, Range) else each[values[key]]
        for key, each in space.items()
    }
    if "tuner/epochs" in values:
        changes["training.epochs"] = values["tuner/epochs"]
    return changes


def _report_scores(oracle: Any, trial: Any, scores: Scores) -> None:
    for step, score in enumerate(scores):
        oracle.update_trial(trial.trial_id, {"score": fmean(scores), "run": score}, step)
    trial.status = "COMPLETED" if scores else "FAILED"
    oracle.end_trial(trial)


def _scores(trial: Any) -> Scores:
    history = trial.metrics.get_history("run") if trial.metrics.exists("run") else []
    return [each.mean() for each in history]
