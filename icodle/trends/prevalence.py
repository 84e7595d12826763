"""Shares of posts, and their intervals and differences. Each person counts once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtr

from icodle.evaluation.confidence import clopper_pearson, critical_value
from icodle.evaluation.weighted import ratio
from icodle.trends.tally import SENTENCES, Tally

_EPSILON = 1e-18
"""A variance below this is rounding error."""


@dataclass(frozen=True, eq=False)
class Shares:
    """A row for each unit (a person, or a diary's entry) with a post that could be read."""

    units: np.ndarray
    posts: np.ndarray
    values: np.ndarray
    """(units, measures)."""
    sizes: np.ndarray
    """(units, measures): how many posts or sentences each value is a share of."""
    one_writer: bool = False
    """Then each sentence counts once, so that the mean is that writer's own share."""

    def __len__(self) -> int:
        return len(self.units)

    @property
    def weights(self) -> np.ndarray:
        weights = self.sizes if self.one_writer else np.ones_like(self.sizes)
        return weights / weights.sum(axis=0)

    @cached_property
    def mean(self) -> np.ndarray:
        weighted = (self.weights * self.values).sum(axis=0).clip(0, 1)
        return weighted if len(self) else np.full_like(weighted, np.nan)

    @cached_property
    def count(self) -> np.ndarray:
        """Kish's effective number of units."""
        return 1 / (self.weights**2).sum(axis=0)

    @property
    def dof(self) -> np.ndarray:
        return (self.count - 1).clip(min=1)

    @property
    def errors(self) -> np.ndarray:
        """Each unit's part in the mean's standard error: their squares add up to its square."""
        weights = self.weights
        return weights * (self.values - self.mean) / np.sqrt(1 - weights)

    @cached_property
    def variance(self) -> np.ndarray:
        """Between units."""
        return (self.errors**2).sum(axis=0) * self.count


@dataclass(frozen=True, eq=False)
class Interval:
    """The arrays have a value for each measure, which is NaN where too few people give one."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, eq=False)
class Effect:
    difference: Interval
    hedges_g: Interval
    p: np.ndarray


def shares(
    tally: Tally, units: np.ndarray, within: np.ndarray | bool = True, *, one_writer: bool = False
) -> Shares:
    rows = np.flatnonzero(tally.read & within)
    found, unit, posts = np.unique(units[rows], return_inverse=True, return_counts=True)
    values = np.empty((len(found), len(tally.measures)))
    sizes = np.empty(values.shape, np.int32)
    for position, measure in enumerate(tally.measures):
        if measure == SENTENCES:
            hits, size = tally.marked_sentences, np.bincount(unit, tally.read_sentences[rows])
        else:
            hits, size = tally.shown[:, position], posts
        values[:, position], sizes[:, position] = np.bincount(unit, hits[rows]) / size, size
    return Shares(found, posts, values, sizes, one_writer)


def mean(sample: Shares) -> Interval:
    """Korn and Graubard's interval: Clopper and Pearson's, on the effective sample size."""
    share = sample.mean
    if len(sample) < 2:
        return _without_interval(share)
    # At 1, each unit shows a form always or never. A few such writers hold most of a rare form,
    # and a small sample often has none of them, so two are added to it.
    dispersion = ratio(sample.variance, share * (1 - share), 1.0)
    dispersion = (sample.dof * dispersion + 2) / (sample.dof + 2)
    dispersion *= (critical_value(sample.dof) / critical_value()) ** 2
    return Interval(share, *clopper_pearson(share, sample.count / dispersion.clip(max=1)))


def effect(sample: Shares, reference: Shares) -> Effect:
    """Welch's comparison, which turns into a paired one as far as the same people are in both.

    A small group often has nobody who shows a rare form, and Welch's test takes that lack of
    spread for certainty. So no variance is taken to be less than chance alone would give.
    """
    difference, both = sample.mean - reference.mean, (sample, reference)
    if min(map(len, both)) < 2:
        missing = np.full(len(difference), np.nan)
        return Effect(_without_interval(difference), _without_interval(missing), missing)
    counts, dofs, variances = np.stack([(s.count, s.dof, s.variance) for s in both], 1)
    pooled = np.average(variances, axis=0, weights=dofs)
    binomial = _binomial_variances(sample, reference)
    parts = np.maximum(np.maximum(variances, pooled) / counts, binomial)
    _, here, there = np.intersect1d(sample.units, reference.units, return_indices=True)
    covariance = (sample.errors[here] * reference.errors[there]).sum(axis=0)
    correlation = ratio(covariance, np.sqrt((variances / counts).prod(axis=0).clip(min=_EPSILON)))
    variance = parts.sum(axis=0) - 2 * correlation * np.sqrt(parts.prod(axis=0))
    # The last keeps t to about what an exact test allows so few units, however alike they are.
    variance = np.max([variance, binomial.sum(axis=0), difference**2 / counts.prod(axis=0)], axis=0)
    welch = parts.sum(axis=0) ** 2 / (parts**2 / dofs).sum(axis=0)
    dof = dofs.min(axis=0) if len(here) else welch

    # Where nobody differs from anybody else, g has no scale to be measured on.
    deviation = np.sqrt(np.where(pooled > _EPSILON, pooled, np.nan))
    scale = (1 - 3 / (4 * dofs.sum(axis=0) - 1)) / deviation
    g = scale * difference
    g_variance = scale**2 * variance + g**2 / (2 * counts.sum(axis=0))
    return Effect(
        _around(difference, variance, dof, limit=1),
        _around(g, g_variance, dof, limit=np.inf),
        2 * stdtr(dof, -abs(difference) / np.sqrt(variance)),
    )


def _binomial_variances(*samples: Shares) -> np.ndarray:
    """Of each mean, if everyone were alike. It is large for a group that wrote little."""
    total = sum(each.mean * each.count for each in samples)
    share = (total + 0.5) / (sum(each.count for each in samples) + 1)
    return share * (1 - share) * np.array([(s.weights**2 / s.sizes).sum(axis=0) for s in samples])


def _without_interval(value: np.ndarray) -> Interval:
    return Interval(value, *np.full((2, len(value)), np.nan))


def _around(value: np.ndarray, variance: np.ndarray, dof: np.ndarray, limit: float) -> Interval:
    margin = critical_value(dof) * np.sqrt(variance)
    return Interval(value, (value - margin).clip(min=-limit), (value + margin).clip(max=limit))
