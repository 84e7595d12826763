"""Intervals and paired tests that count test-sample noise as well as seeds and folds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from icodle.evaluation.confidence import ALPHA, clopper_pearson, critical_value
from icodle.evaluation.metrics import (
    MEASURES,
    STRICT_MEASURES,
    Evaluation,
    class_key,
    pooled,
    weighted_measures,
)
from icodle.evaluation.weighted import defined_mean

TESTED = "macro_f1"
"""The measure of the paired tests."""
RESAMPLES = 1_000
# With this many writers a margin is under .01, so a twentieth of it is not worth a long wait.
_MANY_WRITERS, _FEW_RESAMPLES = 10_000, 200
_BATCH_SIZE = 50
# With no mistake in n rows, the bootstrap sees no noise, yet the true rate may be 3/n.
_MIN_ERROR = 1.5
_SIGNED = ("mcc", "kappa")
_P_VALUES = np.geomspace(1, 1e-16, 200)


@dataclass(frozen=True)
class Estimate:
    """The ends of the interval are NaN where the test rows are mostly one writer's."""

    mean: float
    low: float = math.nan
    high: float = math.nan


@dataclass(frozen=True, eq=False)
class Sample:
    """One measure of one model."""

    values: np.ndarray
    """(seeds, folds, 1 + resamples): on the test rows, and then on each resample of them."""
    rows: float
    """How many test rows the measure rests on, over all folds."""
    writers: float
    """The effective number of writers in one test split."""
    folds: int | None = None
    """How many folds the data was cut into, whether or not all were run."""
    lowest: float = 0
    """The measure ranges from this to 1."""
    bias: float = 0
    """How much too high chance makes it on this few rows, at most."""

    def estimate(self) -> Estimate:
        """The interval is that of a share with the same margin, and so stays within the range."""
        mean, margin = self._mean(), self._margin(ALPHA)
        if math.isnan(margin):
            return Estimate(mean)
        span = 1 - self.lowest
        share = (mean - self.lowest) / span
        smoothed = (share * self.rows + 2) / (self.rows + 4)  # Or a perfect score has no size.
        size = smoothed * (1 - smoothed) * (critical_value() * span / margin) ** 2
        low, high = (self.lowest + span * float(end) for end in clopper_pearson(share, size))
        return Estimate(mean, max(low - self.bias, self.lowest), high)

    def versus(self, other: "Sample") -> tuple[Estimate, float]:
        """The paired difference, and its two-sided p. Both must have the same test rows."""
        # With one seed on a side, as a fixed model has, it is set against each of the other's.
        paired = replace(self, values=self.values - other.values)
        mean, margin, span = paired._mean(), paired._margin(ALPHA), 1 - self.lowest
        if math.isnan(margin):
            return Estimate(mean), math.nan
        p = math.exp(np.interp(abs(mean), paired._margin(_P_VALUES), np.log(_P_VALUES)))
        return Estimate(mean, *np.clip([mean - margin, mean + margin], -span, span).tolist()), p

    @property
    def _defined(self) -> np.ndarray:
        """A fold that lacks a class says nothing of it."""
        return self.values[:, np.isfinite(self.values[:, :, 0]).all(axis=0)]

    def _mean(self) -> float:
        return float(defined_mean(self._defined[:, :, 0].reshape(1, -1))[0])

    def _margin(self, alpha: float | np.ndarray) -> np.ndarray:
        """Banerjee's (1961) sum. Satterthwaite's would overrate two seeds that agree by chance."""
        values = self._defined
        runs = values[:, :, 0]
        seeds, folds = runs.shape
        if not folds or (self.writers < 2 and folds < 2):
            return np.array(math.nan)
        resampled = values[:, :, 1:].mean(axis=0)
        noise = defined_mean((resampled - defined_mean(resampled)[:, None]) ** 2).mean()
        dof = max(self.writers - 1, 1)
        noise *= self.writers / dof
        if self.folds and folds > 1:
            # Nadeau and Bengio's (2003) correction, since the folds share training rows. The
            # spread of folds includes test noise, but a few folds may agree by chance.
            spread = max(runs.mean(axis=0).var(ddof=1), noise)
            noise, dof = (1 / folds + 1 / (self.folds - 1)) * spread, folds - 1
        parts = [(max(noise, (_MIN_ERROR / self.rows) ** 2), dof)]
        if seeds > 1:
            parts.append((runs.mean(axis=1).var(ddof=1) / seeds, seeds - 1))
        return np.sqrt(sum(part * critical_value(own, alpha) ** 2 for part, own in parts))


def samples(
    tests: Sequence[Evaluation],
    resampled: Sequence[Sequence[dict[str, np.ndarray]]],
    folds: int | None = None,
) -> dict[str, Sample]:
    """By measure. `tests` has each fold, and `resampled` its `bootstrap` for each seed."""
    rows = _rows_behind(pooled(tests))
    # Kish's count, by which a few prolific writers among many are worth only a few.
    writers = min(len(test.ids) ** 2 / (np.bincount(test.groups) ** 2).sum() for test in tests)
    size = min(len(fold[TESTED]) for fold in resampled[0])
    chance = float(np.mean([test.chance_calibration_error for test in tests]))
    return {
        key: Sample(
            np.array([[fold[key][:size] for fold in seed] for seed in resampled]),
            rows[key],
            writers,
            folds,
            lowest=-1 if key in _SIGNED else 0,
            bias=chance if key == "calibration_error" else 0,
        )
        for key in rows
    }


def flat(estimates: Mapping[str, Estimate]) -> dict[str, float]:
    """As results.csv and metrics.json name them."""
    return {
        key + end: value
        for key, each in estimates.items()
        for end, value in (("", each.mean), ("_low", each.low), ("_high", each.high))
    }


def _rows_behind(evaluation: Evaluation) -> dict[str, float]:
    """By measure. A mean over classes rests on few rows if any of its classes does."""

    def of_mean(sizes: Sequence[int]) -> float:
        sizes = [size for size in sizes if size] or [0]
        # With fewer rows, the least error would be more than any share's.
        return len(sizes) / np.linalg.norm(1 / np.maximum(sizes, 2 * _MIN_ERROR)).item()

    in_class = evaluation.applies.sum(axis=0).tolist()
    in_label = in_class[: len(evaluation.labels.names)]
    rows: dict[str, float] = dict.fromkeys(MEASURES | STRICT_MEASURES, len(evaluation.ids))
    rows["macro_f1"] = of_mean(in_class)
    rows["main_macro_f1"] = of_mean(np.bincount(evaluation.main).tolist())
    rows["multilabel_micro_f1"], rows["multilabel_macro_f1"] = sum(in_label), of_mean(in_label)
    if sides := [min(truth.sum(), (~truth).sum()) for truth, _ in evaluation.curves().values()]:
        rows["roc_auc"] = rows["pr_auc"] = of_mean(sides)
    return rows | {class_key(name): in_class[i] for i, name in enumerate(evaluation.labels.classes)}


def bootstrap(evaluation: Evaluation) -> dict[str, np.ndarray]:
    """Each measure on the rows, and then on resamples of their writers.

    The same rows always get the same resamples, so that two models' results are paired.
    """
    writers, groups = np.unique(evaluation.groups, return_inverse=True)
    rng = np.random.default_rng(0)
    chances = np.full(len(writers), 1 / len(writers))
    batches = [weighted_measures(evaluation, evaluation.unit_weights)]
    for _ in range((RESAMPLES if len(writers) < _MANY_WRITERS else _FEW_RESAMPLES) // _BATCH_SIZE):
        drawn = rng.multinomial(len(writers), chances, _BATCH_SIZE).astype(float)
        batches.append(weighted_measures(evaluation, drawn[:, groups]))
    return {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, adjusted by Holm's method to control the family-wise error rate."""
    order = np.argsort(p_values)
    scaled = np.array(p_values, float)[order] * np.arange(len(order), 0, -1)
    return np.maximum.accumulate(scaled).clip(max=1)[np.argsort(order)].tolist()
