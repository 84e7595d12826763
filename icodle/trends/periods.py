"""Sorting posts into stretches of time."""

from collections.abc import Callable
from datetime import date

import numpy as np

from icodle.data.dates import UNDATED
from icodle.trends.groups import NO_GROUP, Grouping

MAX_PERIODS = 40
MIN_POSTS = 5
"""Periods are lengthened until they hold this many on average, as fewer are mostly noise."""

# For each length of period: a date's period as a number, and the name of a period's number.
_LENGTHS: dict[str, tuple[Callable[[date], int], Callable[[int], str]]] = {
    "day": (date.toordinal, lambda n: str(date.fromordinal(n))),
    "week": (lambda d: (d.toordinal() - 1) // 7, lambda n: str(date.fromordinal(n * 7 + 1))),
    "month": (lambda d: d.year * 12 + d.month - 1, lambda n: f"{n // 12}-{n % 12 + 1:02}"),
    "quarter": (lambda d: d.year * 4 + (d.month - 1) // 3, lambda n: f"{n // 4} Q{n % 4 + 1}"),
    "year": (lambda d: d.year, str),
}


def periods(days: np.ndarray) -> Grouping | None:
    """Every period from the first to the last, with posts or without. None if there is but one."""
    dated = days != UNDATED
    distinct, which = np.unique(days[dated], return_inverse=True)
    dates = [date.fromordinal(day) for day in distinct.tolist()]
    lengths = list(_LENGTHS)
    if all(each.day == 1 for each in dates):  # The dates may name only months.
        lengths = lengths[lengths.index("month") :]
    best = None
    for length in lengths if len(dates) > 1 else ():
        number, name = _LENGTHS[length]
        numbers = np.array([number(each) for each in dates])
        span = range(numbers[0], numbers[-1] + 1)
        if best and len(best.names) <= MAX_PERIODS and len(span) < 3:
            break
        of_post = np.full(len(days), NO_GROUP, np.int32)
        of_post[dated] = numbers[which] - span.start
        best = Grouping(length, [name(each) for each in span], of_post)
        if len(span) <= MAX_PERIODS and dated.sum() >= MIN_POSTS * len(set(numbers)):
            break
    return best


def halves(days: np.ndarray) -> Grouping:
    """The earlier and the later half of the dated posts, which are of two days or more."""
    dated = days[days != UNDATED]
    cut = max(np.sort(dated)[len(dated) // 2], dated[dated > dated.min()].min())
    start = date.fromordinal(cut)
    of_post = np.where(days == UNDATED, NO_GROUP, days >= cut)
    return Grouping("time", [f"Before {start}", f"From {start}"], of_post)
