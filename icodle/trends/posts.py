"""The posts in a table, a journal file or a folder of journal files, read one at a time."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from icodle.data.dates import is_only_a_day, names_a_day, read_date
from icodle.data.documents import PROSE, is_prose, read_documents, read_texts
from icodle.data.tables import cell_text, file_type
from icodle.errors import IcodleError
from icodle.files import visible_files

_BLANKS = {"", "na", "n/a", "nan", "nat", "null", "-", "–", "?", "unknown"}
_BLANKS |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}
_FRONT_MATTER = re.compile(r"---\r?\n((?:[\w-]+:.*\n|[ -]+ .*\n){1,50})---\r?\n")
_DATE_FIELD = re.compile(r"^(?:date|created):(.*)", re.M)
_SHORT_LINE_WITH_A_YEAR = re.compile(r"^(?=.{0,100}$).*\d\d.*$", re.M)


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
        start = 0
        if front := _FRONT_MATTER.match(text):
            start = front.end()
            day = next(filter(names_a_day, _DATE_FIELD.findall(front[1])), day)
        lines = _SHORT_LINE_WITH_A_YEAR.finditer(text, start)
        for heading in (line for line in lines if _is_date_heading(line[0])):
            if _has_body(before := text[start : heading.start()]):
                yield Post(str(path), before.strip(), {"date": day, "folder": folder})
            day, start = heading[0].strip("# \r"), heading.end()
        yield Post(str(path), text[start:].strip(), {"date": day, "folder": folder})


def _date_in_name(relative: Path) -> str:
    name = relative.name.removesuffix(".gz").rpartition(".")[0]
    for spelling in (name, (relative.parent / name).as_posix()):
        if names_a_day(spelling):
            return spelling
    # A short number is more likely a count of entries than a year or one of Excel's days.
    return name if len(name) > 5 and any(read_date(name) or ()) else ""


def _is_date_heading(line: str) -> bool:
    return names_a_day(line) if line.startswith("#") else is_only_a_day(line)


def _has_body(text: str) -> bool:
    return any(line.strip(" -=*_") and line[0] != "#" for line in text.splitlines())
