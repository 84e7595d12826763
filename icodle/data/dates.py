"""Dates as people spell them. Whether the day or the month comes first is settled for a column.

A day is its ordinal, and is the day as written: a time zone never moves a post to another day.
Only `sort_keys`, which puts posts in order, reads the time and its offset.
"""

import re
from array import array
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

import numpy as np

from icodle.errors import IcodleError

ORDERS = ("day-first", "month-first", "year-first")
UNDATED = 0
Readings = tuple[int, ...]
"""The day that a spelling means under each of `ORDERS`, or UNDATED where it can mean none."""

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_PARTS = {
    "Y": r"(?<!\d)(?P<y>(?:1[89]|20)\d\d)(?!\d)",
    "y": r"(?P<y>\d{4}|'?\d\d)(?!\d)",
    "m": r"(?P<m>\d\d?)(?!\d)",
    "d": r"(?<!\d)(?P<d>\d\d?)(?!\d)(?:st|nd|rd|th)?(?: of)?",
    "M": r"(?<![a-z])(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)(?![a-z])",
}


def _pattern(parts: str) -> re.Pattern[str]:
    return re.compile(r"[-/\\._, 年月]{0,3}".join(_PARTS[part] for part in parts))


_PLAIN = [
    re.compile(r"(?<!\d)(?P<y>(?:19|20)\d\d)(?P<m>[01]\d)(?P<d>[0-3]\d)(?:\d{4}|\d{6})?(?!\d)"),
    *map(_pattern, ("Ymd", "dMY", "MdY", "YMd", "YdM", "Mdy", "dMy")),
]
_WITHOUT_A_DAY = [*map(_pattern, ("Ym", "mY", "MY", "YM", "Y"))]
_NUMERIC = re.compile(r"(?<!\d)(\d\d?)([-/._ ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_TIME = re.compile(
    r"(?:(?<=\d)t|\b(?:at )?)(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?|(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?(?: ?(?:z|utc|[a-z]{1,3}t)\b)?"
    r"(?: ?(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?"
)
_TIME_WITHOUT_COLONS = re.compile(r"(?<=\d{8}t)(\d\d)(\d\d)(\d\d)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:e\+?\d\d?)?")
_WEEKDAY = re.compile(r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b")
_EXCEL_ZERO, _UNIX_ZERO = date(1899, 12, 30).toordinal(), date(1970, 1, 1).toordinal()
_MAX_CHARACTERS = 200
_DAY_SECONDS = 86_400


class DateError(IcodleError):
    """`fix` may name options of `icodle trends`, so other readers show only the `problem`."""

    def __init__(self, problem: str, fix: str = "") -> None:
        super().__init__(f"{problem} {fix}")
        self.problem = problem


class DateColumn:
    """Takes a column's dates one at a time, and then gives them all under the order that fits."""

    def __init__(self, order: str | None = None) -> None:
        self._order = order
        self._days = array("i")
        self._seen: set[Readings] = {(UNDATED,) * len(ORDERS)}
        self._ruled_out: dict[int, str] = {}
        self._ambiguous: dict[tuple[int, int], str] = {}

    def add(self, spelling: str, place: str) -> None:
        """A blank spelling is a post with no date."""
        days = read_date(spelling, self._order) if spelling else (UNDATED,) * len(ORDERS)
        if days is None or (spelling and not any(days)):
            kind = f"{self._order} date" if self._order else "date"
            raise DateError(
                f'{place}: "{spelling[:30]}" is not a {kind}.',
                "Write it as in 2024-03-31, or leave it blank; --no-dates leaves all dates out.",
            )
        self._days.extend(days)
        if days not in self._seen:
            self._seen.add(days)
            self._remember(days, f'{place}: "{spelling[:30]}"')

    def ordinals(self) -> np.ndarray:
        fitting = [order for order in range(len(ORDERS)) if order not in self._ruled_out]
        if not fitting:
            raise DateError(
                f"{self._ruled_out[0]} cannot be day-first, and {self._ruled_out[1]} cannot "
                "be month-first, but the day or the month must come first throughout.",
                "Write all the dates one way, as in 2024-03-31.",
            )
        for pair, example in self._ambiguous.items():
            if set(pair) <= set(fitting):
                options = " or ".join(f"--date-order {ORDERS[order]}" for order in fitting)
                raise DateError(
                    f"{example} is an ambiguous date, and no other shows whether the day or the "
                    "month comes first.",
                    f"Give {options}.",
                )
        if len(self._ruled_out.keys() & {0, 1}) == 1 and self._looks_half_converted():
            raise DateError(
                f"{self._ruled_out[1 if fitting[0] == 0 else 0]} is spelt unlike the dates with "
                "days up to 12, so a spreadsheet may have swapped their days and months.",
                f"Check them, and if they are right, give --date-order {ORDERS[fitting[0]]}.",
            )
        return np.array(self._days)[fitting[0] :: len(ORDERS)].copy()

    def _looks_half_converted(self) -> bool:
        """Excel converts the dates that fit its own order, and leaves the others as text."""
        either = [days for days in self._seen if days[0] and days[1]]
        converted = all(len(set(d)) == 1 and date.fromordinal(d[0]).day <= 12 for d in either)
        return converted and len(either) > 2

    def _remember(self, days: Readings, example: str) -> None:
        for order, day in enumerate(days):
            if day == UNDATED:
                self._ruled_out.setdefault(order, example)
            for other in range(order):
                if days[other] != day:
                    self._ambiguous.setdefault((other, order), example)


def sort_keys(spellings: Sequence[str], places: Sequence[str]) -> list[float]:
    """Numbers to sort a column by. One of plain numbers is taken as it is, and a blank one as 0."""
    spellings = [spelling.strip() for spelling in spellings]
    if not any(spellings) or all(map(_NUMBER.fullmatch, spellings)):
        return [_number(spelling or "0") for spelling in spellings]
    column = DateColumn()
    try:
        for spelling, place in zip(spellings, places, strict=True):
            if not spelling:
                raise DateError(f"{place}: the date is blank.")
            column.add(spelling, place)
        days = column.ordinals().tolist()
    except DateError as error:
        raise IcodleError(
            f"{error.problem} Write every date as in 2024-03-31 or 2024-03-31 18:05, or remove "
            "the dates."
        ) from None
    return [day * _DAY_SECONDS + _seconds(each) for day, each in zip(days, spellings, strict=True)]


def read_date(spelling: str, order: str | None = None) -> Readings | None:
    """The date that a cell or name holds, or None if nothing in it is shaped as one."""
    text = _without_time(spelling)
    if _NUMBER.fullmatch(text) and not _PLAIN[0].fullmatch(text) and (day := _serial_day(text)):
        return (day,) * len(ORDERS)
    return _read_spelt(text, order)


def names_a_day(text: str) -> bool:
    """Whether a day, with its month and year, stands anywhere in a file's name or a heading."""
    text = _without_time(text)
    return any(pattern.search(text) for pattern in (*_PLAIN, _NUMERIC)) and any(
        _read_spelt(text, None) or ()
    )


def day_in(text: str) -> str:
    """The day that a name or heading holds, as 2024-03-31 unless its order is in doubt."""
    if not names_a_day(text):
        return text
    days = _read_spelt(rest := _without_time(text), None) or ()
    numeric = len(set(days)) > 1 and _NUMERIC.search(rest)
    return numeric[0] if numeric else date.fromordinal(days[0]).isoformat()


def is_only_a_day(line: str) -> bool:
    """Whether a line holds a date and nothing else but its weekday, time and punctuation."""
    rest = _WEEKDAY.sub("", _without_time(line)).removeprefix("date:").strip(" ,.:-–*_=[]()")
    return any(pattern.fullmatch(rest) for pattern in (*_PLAIN, _NUMERIC)) and names_a_day(rest)


def _without_time(spelling: str) -> str:
    return " ".join(_TIME.sub(" ", spelling[:_MAX_CHARACTERS].lower()).split())


def _seconds(spelling: str) -> float:
    """Since midnight in UTC, which a time with no offset is taken to be in."""
    found = _TIME.search(_TIME_WITHOUT_COLONS.sub(r"\1:\2:\3", spelling[:_MAX_CHARACTERS].lower()))
    if not found:
        return 0
    hour, minute, second, hours, minutes = (
        _number(found[part] or "0") for part in ("hour", "minute", "second", "hours", "minutes")
    )
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "p")
    offset = (60 * hours + minutes) * (-1 if found["sign"] == "-" else 1)
    return 60 * (60 * hour + minute - offset) + second


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _serial_day(text: str) -> int:
    """Excel counts days, and Unix seconds or a thousandth, millionth or billionth of one."""
    number = _number(text)
    if 10_000 <= number < 80_000:
        return _EXCEL_ZERO + int(number)
    for unit in (1, 1e3, 1e6, 1e9):
        if 1e8 <= number / unit < 4e9:
            return _UNIX_ZERO + int(number / unit // _DAY_SECONDS)
    return UNDATED


@lru_cache(16_384)
def _read_spelt(text: str, order: str | None) -> Readings | None:
    numeric = _NUMERIC.search(text)
    for pattern in _PLAIN:
        if (found := pattern.search(text)) and not (numeric and numeric.start() < found.start()):
            return (_day(**found.groupdict()),) * len(ORDERS)
    if numeric:
        first, separator, second, third = numeric.groups()
        year_first = len(first) == len(third) == 2 and (order or separator == "-")
        days = (
            _day(third, second, first),
            _day(third, first, second),
            # 24-03-31 is a usual spelling, and 24/03/31 is not.
            _day(first, second, third) if year_first else UNDATED,
        )
        return (days[ORDERS.index(order)],) * len(ORDERS) if order else days
    for pattern in _WITHOUT_A_DAY:
        if found := pattern.fullmatch(text):
            return (_day(**found.groupdict()),) * len(ORDERS)
    return None


def _day(y: str, m: str = "1", d: str = "1") -> int:
    year = int(y.lstrip("'"))
    if year < 100:
        year += 2000 if year < 69 else 1900
    try:
        day = date(year, int(m) if m.isdigit() else _MONTHS.index(m[:3]) + 1, int(d))
    except ValueError:
        return UNDATED
    return day.toordinal() if 1800 <= year < 2100 else UNDATED
