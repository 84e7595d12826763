"""Intervals and paired tests that count test-sample noise as well as seeds and folds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from icodle.evaluation.metrics import Evaluation, weighted_measures
from icodle.evaluation.weighted import defined_mean

CONFIDENCE = 0.95
RESAMPLES = 1_000
_AT_ONCE = 50
# With no mistake in n rows, the bootstrap sees no noise, yet the true rate may be 3/n.
_LEAST_ERROR = 1.5


@dataclass(frozen=True)
class Estimate:
    mean: float
    error: float
    """The standard error. NaN where the test rows are all one writer's."""
    freedom: float

    @property
    def margin(self) -> float:
        return float(stats.t.ppf((1 + CONFIDENCE) / 2, self.freedom) * self.error)

    @property
    def p(self) -> float:
        """Two-sided, against a true value of zero."""
        return float(2 * stats.t.sf(abs(self.mean) / self.error, self.freedom))


@dataclass(frozen=True, eq=False)
class Sample:
    """One measure of one model."""

    values: np.ndarray
    """(seeds, folds, 1 + resamples): on the test rows, and then on each resample of them."""
    rows: int
    """How many test rows the measure rests on, over all folds."""
    writers: int
    """How many writers one test split has."""
    folds: int | None = None
    """How many folds the data was cut into, whether or not all were run."""

    def minus(self, other: "Sample") -> "Sample":
        """The paired differences. Both must have the same test rows."""
        return replace(self, values=self.values - other.values)

    def estimate(self) -> Estimate:
        # A fold that lacks a class says nothing of it.
        values = self.values[:, np.isfinite(self.values[:, :, 0]).all(axis=0)]
        if not values.size:
            return Estimate(math.nan, math.nan, 1)
        runs = values[:, :, 0]
        seeds, folds = runs.shape
        if self.writers < 2 and folds < 2:
            return Estimate(float(runs.mean()), math.nan, 1)
        resampled = values[:, :, 1:].mean(axis=0)
        noise = defined_mean((resampled - defined_mean(resampled)[:, None]) ** 2).mean()
        noise *= self.writers / max(self.writers - 1, 1)
        if self.folds and folds > 1:
            # Nadeau and Bengio's (2003) correction, since the folds share training rows. The
            # spread of folds includes test noise, but a few folds may agree by chance.
            spread = max(runs.mean(axis=0).var(ddof=1), noise)
            parts = [((1 / folds + 1 / (self.folds - 1)) * spread, folds - 1)]
        else:
            parts = [(noise, self.writers - 1)]
        parts[0] = (max(parts[0][0], (_LEAST_ERROR / self.rows) ** 2), parts[0][1])
        if seeds > 1:
            parts.append((runs.mean(axis=1).var(ddof=1) / seeds, seeds - 1))
        variance = sum(part for part, _ in parts)
        freedom = variance**2 / sum(part**2 / own for part, own in parts)  # Satterthwaite's.
        return Estimate(float(runs.mean()), math.sqrt(variance), float(freedom))


def bootstrap(evaluation: Evaluation) -> dict[str, np.ndarray]:
    """Each measure on the rows, and then on resamples of their writers.

    The same rows always get the same resamples, so that two models' results are paired.
    """
    writers, groups = np.unique(evaluation.groups, return_inverse=True)
    rng = np.random.default_rng(0)
    chances = np.full(len(writers), 1 / len(writers))
    batches = [weighted_measures(evaluation, evaluation.evenly)]
    for _ in range(RESAMPLES // _AT_ONCE):
        drawn = rng.multinomial(len(writers), chances, _AT_ONCE).astype(float)
        batches.append(weighted_measures(evaluation, drawn[:, groups]))
    return {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them all is kept to the level."""
    order = np.argsort(p_values)
    scaled = np.array(p_values, float)[order] * np.arange(len(order), 0, -1)
    return np.maximum.accumulate(scaled).clip(max=1)[np.argsort(order)].tolist()
