"""Krippendorff's alpha: how much more raters agree than they would by chance."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

from icodle.data.rows import Row


@dataclass(frozen=True)
class Agreement:
    rows: int
    """Those with two raters or more. The others say nothing of agreement."""
    assumed: int
    """Of those, the rows whose number of raters is taken to be their number of votes."""
    overall: float | None
    """None where every rater always chose the same, as is a label's."""
    labels: dict[str, float | None]


def agreement(rows: Iterable[Row]) -> Agreement:
    """A label's alpha is on whether each rater chose it, and the overall one pools those.

    Two ratings are then as far apart as the number of labels that they differ in. Where each rater
    chooses one label, that gives nominal alpha.
    """
    observed: dict[str, float] = defaultdict(float)
    chosen: dict[str, float] = defaultdict(float)
    rated = assumed = ratings = 0
    for row in rows:
        raters, votes = _choices(row)
        if raters < 2:
            continue
        rated, ratings = rated + 1, ratings + raters
        assumed += not (row.ratings or row.raters)
        for name, count in votes.items():
            chosen[name] += count
            observed[name] += count * (raters - count) / (raters - 1)
    expected = {name: count * (ratings - count) / (ratings - 1) for name, count in chosen.items()}
    overall = _alpha(sum(observed.values()), sum(expected.values()))
    return Agreement(rated, assumed, overall, {n: _alpha(observed[n], expected[n]) for n in chosen})


def _choices(row: Row) -> tuple[int, Mapping[str, float]]:
    """The number of raters, and how many of them chose each label."""
    if row.ratings:
        return len(row.ratings), Counter(chain(*row.ratings))
    if not row.votes or any(count % 1 for count in row.votes.values()):  # Shares count nobody.
        return 0, {}
    raters = row.raters or int(sum(row.votes.values()))
    # A rater may have chosen two labels that are now one.
    return raters, {name: min(count, raters) for name, count in row.votes.items()}


def _alpha(observed: float, expected: float) -> float | None:
    return 1 - observed / expected if expected else None
