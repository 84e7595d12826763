"""Shares of posts, and their intervals and differences. Each person counts once."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from icodle.trends.tally import SENTENCES, Tally

CONFIDENCE = 0.95
_TINY = 1e-18
"""A variance below this is rounding error."""


@dataclass(frozen=True, eq=False)
class Shares:
    """A row for each unit (a person, or a diary's entry) with a post that could be read."""

    units: np.ndarray
    posts: np.ndarray
    values: np.ndarray
    """(units, measures)."""

    def __len__(self) -> int:
        return len(self.units)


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


def shares(tally: Tally, units: np.ndarray, within: np.ndarray | bool = True) -> Shares:
    rows = np.flatnonzero(tally.read & within)
    found, unit, posts = np.unique(units[rows], return_inverse=True, return_counts=True)
    values = np.empty((len(found), len(tally.measures)))
    for position, measure in enumerate(tally.measures):
        if measure == SENTENCES:
            read = np.bincount(unit, tally.read_sentences[rows]).clip(min=1)
            values[:, position] = np.bincount(unit, tally.marked_sentences[rows]) / read
        else:
            values[:, position] = np.bincount(unit, tally.shown[rows, position]) / posts
    return Shares(found, posts, values)


def shares_by(tally: Tally, units: np.ndarray, groups: np.ndarray, count: int) -> list[Shares]:
    return [shares(tally, units, groups == group) for group in range(count)]


def mean(sample: Shares) -> Interval:
    """Wilson's interval on the effective sample size, after Korn and Graubard.

    Unlike a plain t interval, it stays within 0 and 1, and is not empty where nobody shows a form.
    """
    count = len(sample)
    missing = np.full(sample.values.shape[1], np.nan)
    if count < 2:
        return Interval(sample.values[0] if count else missing, missing, missing)
    share, variance = sample.values.mean(axis=0), sample.values.var(axis=0, ddof=1) / count
    varies = variance > _TINY
    size = np.where(varies, share * (1 - share) / np.where(varies, variance, 1), count)
    pull = _critical(count - 1) ** 2 / size.clip(count, sample.posts.sum())
    middle, half = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return Interval(share, *(((middle + s * half) / (1 + pull)).clip(0, 1) for s in (-1, 1)))


def effect(sample: Shares, reference: Shares) -> Effect:
    """Welch's comparison, which turns into a paired one as far as the same people are in both."""
    sizes = np.array([[len(sample)], [len(reference)]])
    difference = mean(sample).value - mean(reference).value
    if sizes.min() < 2:
        missing = np.full(len(difference), np.nan)
        return Effect(Interval(difference, missing, missing), Interval(*[missing] * 3), missing)
    ours, theirs = (_errors(each.values) for each in (sample, reference))
    _, here, there = np.intersect1d(sample.units, reference.units, return_indices=True)
    parts = np.array([(ours**2).sum(axis=0), (theirs**2).sum(axis=0)])
    variance = parts.sum(axis=0) - 2 * (ours[here] * theirs[there]).sum(axis=0)
    pooled = (parts * sizes * (sizes - 1)).sum(axis=0) / (sizes.sum() - 2)
    # Where nobody differs from anybody else, chance is judged by Agresti and Caffo's rule for
    # proportions, and g has no scale to be measured on.
    steadied = np.array([each.values.sum(axis=0) + 1 for each in (sample, reference)]) / (sizes + 2)
    steady_parts = steadied * (1 - steadied) / (sizes + 2)
    parts = np.where(variance > _TINY, parts, steady_parts)
    variance = np.where(variance > _TINY, variance, steady_parts.sum(axis=0))
    pooled = np.where(pooled > _TINY, pooled, np.nan)
    welch = parts.sum(axis=0) ** 2 / (parts**2 / (sizes - 1)).sum(axis=0)
    freedom = sizes.min() - 1 if len(here) else welch
    correction = 1 - 3 / (4 * sizes.sum() - 9)
    g = correction * difference / np.sqrt(pooled)
    g_variance = correction**2 * variance / pooled + g**2 / (2 * sizes.sum())
    return Effect(
        _around(difference, variance, freedom, limit=1),
        _around(g, g_variance, freedom, limit=np.inf),
        2 * stdtr(freedom, -abs(difference) / np.sqrt(variance)),
    )


def _errors(values: np.ndarray) -> np.ndarray:
    """Each unit's part in the mean's standard error: their squares add up to its square."""
    return (values - values.mean(axis=0)) / np.sqrt(len(values) * (len(values) - 1))


def _around(value: np.ndarray, variance: np.ndarray, freedom: np.ndarray, limit: float) -> Interval:
    margin = _critical(freedom) * np.sqrt(variance)
    return Interval(value, (value - margin).clip(min=-limit), (value + margin).clip(max=limit))


def _critical(freedom: np.ndarray | int) -> np.ndarray:
    return stdtrit(freedom, (1 + CONFIDENCE) / 2)
