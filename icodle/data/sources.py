"""Where labelled rows come from: a user's table, a research format or a named data set."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from icodle.data import corpus, patternreframe
from icodle.data.rows import Row, read_rows
from icodle.data.settings import Columns
from icodle.data.tables import file_type
from icodle.errors import IcodleError, suggest
from icodle.files import open_text

NAMED = {"corpus": corpus.rows}
_LABEL_THEN_TEXT = re.compile(r"(?:__label__(\S+)|(\d{1,3}))(?: (.*))?", re.DOTALL)
_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".pq")


def read_source(source: str, columns: Columns) -> list[Row]:
    """The rows of a file or a named data set, with their labels as written."""
    if source in NAMED:
        return list(NAMED[source]())
    path = Path(source)
    if not path.is_file():
        nearby = [p.name for p in islice(path.parent.glob("*.*"), 20)] if path.suffix else []
        raise IcodleError(f"{source}: no such data file. {suggest(path.name, [*nearby, *NAMED])}")
    first = _first_line(path)
    if '"marked_patterns"' in first:
        rows = list(patternreframe.read(path))
    elif _LABEL_THEN_TEXT.fullmatch(first) and not columns.text:
        rows = list(_read_labelled_lines(path))
    else:
        rows = list(read_rows(path, columns))
    if not rows:
        raise IcodleError(f"{path}: there are no rows with text in this file.")
    return [replace(row, source=path.name) for row in rows]


def _first_line(path: Path) -> str:
    if file_type(path) in _TABLES:
        return ""
    with open_text(path) as file:
        return file.readline().strip()


def _read_labelled_lines(path: Path) -> Iterator[Row]:
    """A label, a space and the text, as in Kim's data sets and fastText's."""
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            if not (match := _LABEL_THEN_TEXT.fullmatch(line.strip())):
                raise IcodleError(f"{path}, line {number}: expected a label, a space and the text.")
            if match[3]:
                yield Row(f"{path.name}:{number}", match[3], (match[1] or match[2],), number=number)
