"""A column of dates and times, as numbers to sort by."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from icodle.errors import IcodleError

_NUMBER = re.compile(r"\d{1,19}(?:\.\d+)?")
_DAY_AND_MONTH = re.compile(r"\D*(\d\d?)[-/. ]+(\d\d?)[-/. ]+\d\d")
_LONGEST = 100
_FIX = "Write every date as in 2024-03-31 or 2024-03-31 18:05, or remove the dates."


def moments(spellings: Sequence[str], places: Sequence[str]) -> list[float]:
    """A column of plain numbers, such as Unix times, is taken as it is. A blank one is zeros."""
    spellings = [spelling.strip() for spelling in spellings]
    if not any(spellings) or all(map(_NUMBER.fullmatch, spellings)):
        return [float(spelling or 0) for spelling in spellings]
    day_first = _is_day_first(spellings, places)
    found = []
    for spelling, place in zip(spellings, places, strict=True):
        try:
            moment = _parse(spelling[:_LONGEST], day_first)
            found.append(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
        except (ValueError, OverflowError):
            raise IcodleError(f'{place}: "{spelling[:30]}" is not a date. {_FIX}') from None
    return found


def _parse(spelling: str, day_first: bool) -> datetime:
    from dateutil.parser import parse

    # The parser would read 2024-03-04 as the third of April too, and fill gaps from today.
    swap = day_first and bool(_DAY_AND_MONTH.match(spelling))
    return parse(spelling, default=datetime(2000, 1, 1), dayfirst=swap)


def _is_day_first(spellings: Sequence[str], places: Sequence[str]) -> bool:
    unequal = [
        (int(match[1]), int(match[2]), f'{place}: "{spelling[:30]}"')
        for spelling, place in zip(spellings, places, strict=True)
        if (match := _DAY_AND_MONTH.match(spelling)) and int(match[1]) != int(match[2])
    ]
    day_first = any(first > 12 for first, _, _ in unequal)
    if unequal and day_first == any(second > 12 for _, second, _ in unequal):
        raise IcodleError(
            f"{unequal[0][2]}: the dates do not agree on whether the day or the month comes "
            f"first, or do not show it. {_FIX}"
        )
    return day_first
