"""Where labelled rows come from: a user's table, a research format or a named data set."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from icodle.data import corpus, erisk, patternreframe, templates
from icodle.data.people import read_erisk, read_people
from icodle.data.rows import Row, read_rows
from icodle.data.settings import Columns
from icodle.data.tables import file_type, read_lines
from icodle.decoding import is_pipe, open_text
from icodle.errors import IcodleError, suggest
from icodle.file_types import PARQUET, WORKBOOKS

NAMED: dict[str, Callable[[], Iterable[Row]]] = {
    "corpus": corpus.rows,
    "patternreframe": patternreframe.rows,
    "templates": templates.rows,
}
_NUMBER_THEN_TEXT = re.compile(r"(\d{1,3})(?: (.*))?", re.DOTALL)
# fastText takes a label anywhere in the line, and its own scripts put a comma after each.
_FASTTEXT_LABEL = re.compile(r"(?<![^\s,])__label__(\S+?)(?:,(?=__label__)|,?(?:\s[\s,]*|$))")


def read_source(source: str, columns: Columns) -> list[Row]:
    """The rows of a file or a named data set, with their labels as written."""
    if source in NAMED:
        return list(NAMED[source]())
    path = Path(source)
    if erisk.person_files(path):
        return read_erisk(path)
    if not path.is_file() and not is_pipe(path):
        raise IcodleError(no_such_file(source, NAMED))
    first = _first_line(path)
    if columns.unit == "person":
        rows = read_people(path, columns)
    elif '"marked_patterns"' in first:
        rows = list(patternreframe.read(path))
    elif _labels_and_text(first) and not first.startswith(("{", "[{")) and not columns.text:
        rows = list(_read_labelled_lines(path))
    else:
        rows = list(read_rows(path, columns))
    if not rows:
        raise IcodleError(f"{path}: there are no rows with text in this file.")
    return [replace(row, source=path.name) for row in rows]


def no_such_file(source: str, names: Collection[str] = ()) -> str:
    path = Path(source)
    nearby = [p.name for p in islice(path.parent.glob("*.*"), 20)] if path.suffix else []
    known = [*nearby, *names]
    hint = suggest(path.name, known) if names or get_close_matches(path.name, known) else ""
    return f"{source}: no such data file. {hint}".strip()


def _first_line(path: Path) -> str:
    if file_type(path) in (".csv", ".json", *WORKBOOKS, *PARQUET):
        return ""
    with open_text(path) as file:
        first = next(filter(None, map(str.strip, read_lines(path, file))), "")
    return first if file_type(path) != ".tsv" or first.startswith("__label__") else ""


def _labels_and_text(line: str) -> tuple[tuple[str, ...], str] | None:
    if labels := _FASTTEXT_LABEL.findall(line):
        return tuple(labels), _FASTTEXT_LABEL.sub("", line).strip()
    numbered = _NUMBER_THEN_TEXT.fullmatch(line)
    return ((numbered[1],), numbered[2] or "") if numbered else None


def _read_labelled_lines(path: Path) -> Iterator[Row]:
    """A label, a space and the text, as in Kim's data sets and fastText's."""
    with open_text(path) as file:
        for number, line in enumerate(map(str.strip, read_lines(path, file)), 1):
            if not line:
                continue
            if not (found := _labels_and_text(line)):
                raise IcodleError(f"{path}, line {number}: expected a label, a space and the text.")
            labels, text = found
            if text:
                yield Row(f"{path.name}:{number}", text, labels, number=number)
