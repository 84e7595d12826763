"""The posts in a table, a journal file or a folder of journal files, read one at a time."""

import re
from collections.abc import Iterator
from itertools import chain, product
from pathlib import Path
from typing import Any, NamedTuple

from icodle.data.dates import is_only_a_day, names_a_day, read_date
from icodle.data.documents import PROSE, is_prose, read_documents, read_texts
from icodle.data.tables import SPREADSHEET_ERRORS, cell_text, file_type
from icodle.errors import IcodleError
from icodle.files import visible_files

_BLANKS = {"", "na", "n/a", "nan", "nat", "null", "-", "–", "?", "unknown", *SPREADSHEET_ERRORS}
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\r?\n(?=[\w -]+[:=])"
    r"((?>(?:[\w-][\w -]*[:=]|[ \t]|- ).*\n|\r?\n){1,50})\1 *(?:\r?\n|\Z)"
)
_DATE_FIELD = re.compile(r"^(?:date|created) *[:=](.*)", re.M | re.I)
_TITLE_FIELD = re.compile(
    r"^(?:title|subtitle|summary|description) *[:=](?: *[>|][+-]?)?(.*(?:\n[ \t].*)*)", re.M | re.I
)
_HEADING_OR_SHORT_LINE = re.compile(r"^(?=[ \t]*#|.{0,100}$)(?=.*\d\d)(.*)$", re.M)
_END_OF_A_WORD = re.compile(r"(?<=\w)\b[*\])]*")
_LONGEST_DATE = 60
_NEAR_DAYS = 7
_START_OF_A_LINE = re.compile(r"^(.{5,40}?\d)[*\]]*(?::| [-–—]) ", re.M)
_NUMBER_OF_A_MONTH = re.compile(r"(?<=\d{4}/)\d\d?[-_. ]+(?=[A-Za-z]+/\d)")  # 2024/03 March/08
_OLD_MAC_LINE_END = re.compile(r"\r(?!\n)")


class Post(NamedTuple):
    place: str
    """Where a message should say that it is."""
    text: str
    cells: dict[str, Any]
    """A journal's entry has `date`, and `folder`: the first folder on its path."""

    def cell(self, column: str | None) -> str:
        return cell_text(self.cells.get(column or "")).strip()

    def value(self, column: str | None) -> str:
        """The cell, or "" where it says that it has no value."""
        cell = self.cell(column)
        return "" if cell.lower() in _BLANKS else cell


def read_posts(source: Path, column: str | None = None) -> Iterator[Post]:
    if source.is_dir():
        journals, _ = list_folder(source)
        return chain.from_iterable(_entries(path, path.relative_to(source)) for path in journals)
    if is_prose(source, column):
        return _entries(source, Path(source.name))
    row = f"{source}, row "
    return (Post(f"{row}{r.number}", text, r.cells) for r, text in read_texts(source, column))


def list_folder(folder: Path) -> tuple[list[Path], list[Path]]:
    """The journal files under it, and the files of other types. Hidden files are neither."""
    files = visible_files(folder)
    journals = [path for path in files if file_type(path) in PROSE]
    if not journals:
        raise IcodleError(f"{folder}: no .txt or .md file is in this folder. Name a table instead.")
    return journals, [path for path in files if file_type(path) not in PROSE]


def _entries(path: Path, relative: Path) -> Iterator[Post]:
    folder = relative.parts[0] if len(relative.parts) > 1 else ""
    day = _date_in_name(relative)
    for _, text in read_documents(path):
        entries = _split(_OLD_MAC_LINE_END.sub("\n", text), day)
        yield from (Post(str(path), entry, {"date": d, "folder": folder}) for d, entry in entries)
        day = entries[-1][0]  # A long file comes in pieces.


def _split(text: str, day: str) -> list[tuple[str, str]]:
    """Each entry's date and text. A file is one entry, unless dated lines in it start others.

    Only dates are taken out: the words of a title or heading may be those that matter most.
    """
    titles: list[str] = []
    start = 0
    if front := _FRONT_MATTER.match(text):
        start = front.end()
        day = next(filter(names_a_day, _DATE_FIELD.findall(front[2])), day)
        titles = [" ".join(each.split()).strip("\"'") for each in _TITLE_FIELD.findall(front[2])]
    headings = _entry_headings(text, start, day)
    days = [heading[1].strip("# \r") for heading in headings]
    starts = [start, *(heading.end() for heading in headings)]
    ends = [*(heading.start() for heading in headings), len(text)]
    opening, *bodies = (_body(text[start:end]) for start, end in zip(starts, ends, strict=True))
    top = [*map(_after_date, titles), opening]
    dated = [(each, [_after_date(each), body]) for each, body in zip(days, bodies, strict=True)]
    entries = [(each, parts) for each, parts in dated if any(parts)]
    if entries and all(line.startswith("#") for line in opening.splitlines() if line.strip()):
        entries[0][1][:0] = top  # A title above the first date is no entry of its own.
    else:
        # A date that signs off the only entry is that entry's.
        entries.insert(0, (days[0] if days and not entries and not day else day, top))
    return [(each, "\n\n".join(dict.fromkeys(filter(None, parts)))) for each, parts in entries]


def _entry_headings(text: str, start: int, day: str) -> list[re.Match[str]]:
    """The lines that start entries. In a file with a date of its own, others may only cite one."""
    headings = _dated(_HEADING_OR_SHORT_LINE, text, start)
    if not names_a_day(day):
        return headings or ([] if day else _dated(_START_OF_A_LINE, text, start))
    leading = [each for each in headings if _end_of_date(each[1].strip("# \r"))]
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


def _date_in_name(relative: Path) -> str:
    name = relative.name.removesuffix(".gz").rpartition(".")[0]
    for spelling in (name, _NUMBER_OF_A_MONTH.sub("", (relative.parent / name).as_posix())):
        if names_a_day(spelling):
            return spelling
    # A short number is more likely a count of entries than a year or one of Excel's days.
    return name if len(name) > 5 and any(read_date(name) or ()) else ""


def _dated(pattern: re.Pattern[str], text: str, start: int) -> list[re.Match[str]]:
    return [
        found
        for found in pattern.finditer(text, start)
        if (names_a_day if found[1].lstrip().startswith("#") else is_only_a_day)(found[1])
    ]
