"""A diary's entries and their dates: from a file's name, front matter and dated lines."""

import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from icodle.data.dates import day_in, is_only_a_day, names_a_day, read_date
from icodle.data.posts.post import Entry
from icodle.data.posts.rendering import HEADING

_HEADING_MARKS = ("#", HEADING)
_AROUND_A_HEADING = f"#{HEADING} \r"
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\r?\n(?=[\w -]+[:=])"
    r"((?>(?:[\w\"'-][\w \"'./-]*[:=]|[ \t#]|- ).*\n|\r?\n){1,200})(?:\1|\.\.\.) *(?:\r?\n|\Z)"
)
_DATE_FIELD = re.compile(r"^(?:date|created) *[:=](.*)", re.M | re.I)
_TITLE_FIELD = re.compile(
    r"^(?:title|subtitle|summary|description) *[:=](?: *[>|][+-]?)?(.*(?:\n[ \t].*)*)", re.M | re.I
)
_HEADING_OR_SHORT_LINE = re.compile(rf"^(?=[ \t]*[#{HEADING}]|.{{0,100}}$)(?=.*\d\d)(.*)$", re.M)
_END_OF_A_WORD = re.compile(r"(?<=\w)\b[*\])]*")
_LONGEST_DATE = 60
_NEAR_DAYS = 7
_START_OF_A_LINE = re.compile(r"^(.{5,40}?\d)[*\]]*(?::| [-–—]) ", re.M)
_NUMBER_OF_A_MONTH = re.compile(r"(?<=\d{4}/)\d\d?[-_. ]+(?=[A-Za-z]+/\d)")  # 2024/03 March/08


def front_matter(text: str, day: str) -> tuple[str, str, list[str]]:
    """The text after it, the file's date, and the words of its titles."""
    if not (front := _FRONT_MATTER.match(text)):
        return text, day, []
    dates = filter(names_a_day, _DATE_FIELD.findall(front[2]))
    titles = [" ".join(each.split()).strip("\"'") for each in _TITLE_FIELD.findall(front[2])]
    return text[front.end() :], day_in(next(dates, day)), titles


def split_entries(text: str, day: str, titles: Sequence[str]) -> list[Entry]:
    """A file is one entry, unless dated lines in it start others.

    Only dates are taken out: the words of a title or heading may be those that matter most.
    """
    if not (headings := _entry_headings(text, day)) and not titles:
        return [Entry(text.replace(HEADING, ""), day)]  # Unstripped, so offsets hold in a file.
    days = [heading[1].strip(_AROUND_A_HEADING) for heading in headings]
    starts = [0, *(heading.end() for heading in headings)]
    ends = [*(heading.start() for heading in headings), len(text)]
    opening, *bodies = (_body(text[start:end]) for start, end in zip(starts, ends, strict=True))
    top = [*map(_after_date, titles), opening]
    dated = [(each, [_after_date(each), body]) for each, body in zip(days, bodies, strict=True)]
    entries = [(each, parts) for each, parts in dated if any(parts)]
    lines = filter(str.strip, opening.splitlines())
    if entries and all(line.startswith(_HEADING_MARKS) for line in lines):
        entries[0][1][:0] = top  # A title above the first date is no entry of its own.
    else:
        # A date that signs off the only entry is that entry's.
        entries.insert(0, (days[0] if days and not entries and not day else day, top))
    return [Entry(_joined(parts), day_in(each)) for each, parts in entries]


def _joined(parts: list[str]) -> str:
    return "\n\n".join(dict.fromkeys(part.replace(HEADING, "") for part in parts if part))


def _entry_headings(text: str, day: str) -> list[re.Match[str]]:
    """The lines that start entries. In a file with a date of its own, others may only cite one."""
    headings = _dated(_HEADING_OR_SHORT_LINE, text)
    if not names_a_day(day):
        return headings or ([] if day else _dated(_START_OF_A_LINE, text))
    leading = [each for each in headings if _end_of_date(each[1].strip(_AROUND_A_HEADING))]
    if len(headings) - len(leading) > max(len(leading), 2):
        return headings  # As in an export, whose every entry is headed "Entry for 5 March 2024".
    return leading if len(leading) != 1 or _are_near(leading[0][1], day) else []


def _are_near(spelling: str, other: str) -> bool:
    pairs = product(read_date(spelling) or (), read_date(other) or ())
    return any(first and abs(first - second) <= _NEAR_DAYS for first, second in pairs)


def _end_of_date(heading: str) -> int:
    """Where the date that opens a heading ends, or 0 if none opens it."""
    ends = [found.end() for found in _END_OF_A_WORD.finditer(heading[:_LONGEST_DATE])]
    return next((end for end in reversed(ends) if is_only_a_day(heading[:end])), 0)


def _after_date(heading: str) -> str:
    return heading[_end_of_date(heading) :].lstrip(" ,.:|-–—*_=")


def _body(text: str) -> str:
    """A rule or an underline alone is no text."""
    return text.strip() if text.strip(" \t\r\n-=*_") else ""


def date_in_name(relative: Path) -> str:
    name = relative.name.removesuffix(".gz").rpartition(".")[0]
    for spelling in (name, _NUMBER_OF_A_MONTH.sub("", (relative.parent / name).as_posix())):
        if names_a_day(spelling):
            return day_in(spelling)
    # A short number is more likely a count of entries than a year or one of Excel's days.
    return name if len(name) > 5 and any(read_date(name) or ()) else ""


def _dated(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    return [
        found
        for found in pattern.finditer(text)
        if (names_a_day if found[1].lstrip().startswith(_HEADING_MARKS) else is_only_a_day)(
            found[1]
        )
    ]
