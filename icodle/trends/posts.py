"""The posts in a table, a journal file or a folder of journal files, read one at a time."""

import re
from collections.abc import Iterator
from itertools import chain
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
_SHORT_LINE_WITH_A_YEAR = re.compile(r"^(?=.{0,100}$)(.*\d\d.*)$", re.M)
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
    """A file is one entry, unless lines in it give dates: then each starts an entry."""
    folder = relative.parts[0] if len(relative.parts) > 1 else ""
    day = _date_in_name(relative)
    for _, text in read_documents(path):
        text, start = _OLD_MAC_LINE_END.sub("\n", text), 0
        if front := _FRONT_MATTER.match(text):
            start = front.end()
            day = next(filter(names_a_day, _DATE_FIELD.findall(front[2])), day)
        headings = _dated(_SHORT_LINE_WITH_A_YEAR, text, start)
        if not headings and not day:
            headings = _dated(_START_OF_A_LINE, text, start)
        for heading in headings:
            if _has_body(before := text[start : heading.start()]):
                yield Post(str(path), before.strip(), {"date": day, "folder": folder})
            day, start = heading[1].strip("# \r"), heading.end()
        yield Post(str(path), text[start:].strip(), {"date": day, "folder": folder})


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


def _has_body(text: str) -> bool:
    return any(line.strip(" -=*_") and line[0] != "#" for line in text.splitlines())
