"""Where labelled rows come from: a user's table, a research format or a named data set."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from icodle.data import corpus, erisk, patternreframe, templates
from icodle.data.people import read_erisk, read_people
from icodle.data.rows import Row, read_rows
from icodle.data.settings import Columns
from icodle.data.tables import PARQUET, WORKBOOKS, file_type, read_lines
from icodle.decoding import open_text
from icodle.errors import IcodleError, suggest

NAMED: dict[str, Callable[[], Iterable[Row]]] = {
    "corpus": corpus.rows,
    "patternreframe": patternreframe.rows,
    "templates": templates.rows,
}
_LABELS_THEN_TEXT = re.compile(r"(__label__\S+(?:\s+__label__\S+)*|\d{1,3})(?: (.*))?", re.DOTALL)


def read_source(source: str, columns: Columns) -> list[Row]:
    """The rows of a file or a named data set, with their labels as written."""
    if source in NAMED:
        return list(NAMED[source]())
    path = Path(source)
    if erisk.xml_files(path):
        return read_erisk(path)
    if not path.is_file():
        nearby = [p.name for p in islice(path.parent.glob("*.*"), 20)] if path.suffix else []
        raise IcodleError(f"{source}: no such data file. {suggest(path.name, [*nearby, *NAMED])}")
    first = _first_line(path)
    if columns.unit == "person":
        rows = read_people(path, columns)
    elif '"marked_patterns"' in first:
        rows = list(patternreframe.read(path))
    elif _LABELS_THEN_TEXT.fullmatch(first) and not columns.text:
        rows = list(_read_labelled_lines(path))
    else:
        rows = list(read_rows(path, columns))
    if not rows:
        raise IcodleError(f"{path}: there are no rows with text in this file.")
    return [replace(row, source=path.name) for row in rows]


def _first_line(path: Path) -> str:
    if file_type(path) in (".csv", ".tsv", ".json", *WORKBOOKS, *PARQUET):
        return ""
    with open_text(path) as file:
        return next(filter(None, map(str.strip, read_lines(path, file))), "")


def _read_labelled_lines(path: Path) -> Iterator[Row]:
    """A label, a space and the text, as in Kim's data sets and fastText's."""
    with open_text(path) as file:
        for number, line in enumerate(map(str.strip, read_lines(path, file)), 1):
            if not line:
                continue
            if not (match := _LABELS_THEN_TEXT.fullmatch(line)):
                raise IcodleError(f"{path}, line {number}: expected a label, a space and the text.")
            if match[2]:
                labels = tuple(match[1].replace("__label__", "").split())
                yield Row(f"{path.name}:{number}", match[2], labels, number=number)
