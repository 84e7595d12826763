"""The texts in a file: one for each row of a table, or the whole of a text file."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from icodle.data.columns import GROUP_COLUMNS, ID_COLUMNS, TEXT_COLUMNS
from icodle.data.tables import (
    MAX_CHARACTERS,
    NoTextColumn,
    Record,
    cell_text,
    column_key,
    file_type,
    find_column,
    holds_table,
    may_hold_table,
    no_text_column,
    read_lines,
    read_table,
    writer_key,
)
from icodle.decoding import is_pipe, open_text
from icodle.errors import IcodleError
from icodle.file_types import PROSE

PIECE_CHARACTERS = 200_000
"""A text file past MAX_CHARACTERS is read in pieces of at most this length."""


class Passage(NamedTuple):
    id: str
    text: str
    group: str | None


def is_prose(path: Path, column: str | None = None) -> bool:
    if is_pipe(path):  # Its name says nothing, so any sign of a table counts.
        return not column and not may_hold_table(path)
    return file_type(path) in PROSE and not column and not holds_table(path)


def read_texts(path: Path, column: str | None = None) -> Iterator[tuple[Record, str]]:
    """Each row of a table, with its text."""
    wanted: tuple[str, ...] = (column_key(column),) if column else TEXT_COLUMNS
    key = None
    for record in read_table(path, wanted):
        if not key:
            wanted = _numbers_last(wanted, record)
        if not (key := find_column(record.cells, wanted)):
            raise no_text_column(f"{path}, row {record.number}", record.cells, wanted)
        if not isinstance(text := record.cells[key], str) and isinstance(text, dict | list):
            raise IcodleError(
                f'{path}, row {record.number}: "{key}" holds several values, not one text. Save '
                'an object for each row, as pandas does with orient="records".'
            )
        yield record, cell_text(text)
    if not key:
        raise NoTextColumn(f"{path}: there are no rows in this table. Check that it was saved.")


def _numbers_last(names: tuple[str, ...], first: Record) -> tuple[str, ...]:
    """A column such as "entry" or "post" may number the rows, with their text in another."""
    return tuple(sorted(names, key=lambda name: cell_text(first.cells.get(name)).isdigit()))


def row_id(record: Record) -> str:
    """The row's own id, or "" if it has none."""
    for name in ID_COLUMNS:
        if name in record.cells:
            return cell_text(record.cells[name]).strip()
    return ""


def row_number(record: Record) -> str:
    """As an editor shows it, after its sheet if there are several."""
    sheet = f"{record.cells['sheet']}:" if "sheet" in record.cells else ""
    return f"{sheet}{record.number}"


def cited_id(file: str, record: Record) -> str:
    return row_id(record) or f"{file}:{row_number(record)}"


def read_passages(path: Path, column: str | None = None) -> Iterator[Passage]:
    """Texts to learn from: each row of a table, or each line of a text file, that has any."""
    if is_prose(path, column):
        with open_text(path) as file:
            for number, line in enumerate(read_lines(path, file), 1):
                if text := line.strip():
                    yield Passage(f"{path.name}:{number}", text, None)
        return
    for record, text in read_texts(path, column):
        if text.strip():
            group = record.cells.get(find_column(record.cells, GROUP_COLUMNS) or "")
            yield Passage(cited_id(path.name, record), text, writer_key(group) or None)


def read_pieces(path: Path) -> Iterator[tuple[int | None, str]]:
    """A text file whole, or else in pieces, each with the offset at which it starts."""
    with open_text(path) as file:
        rest = file.read(MAX_CHARACTERS + 1)
        if len(rest) <= MAX_CHARACTERS:
            yield None, rest
            return
        offset = 0
        while rest:
            cut = _end_of_piece(rest)
            yield offset, rest[:cut]
            offset += cut
            rest = rest[cut:] + file.read(cut)


def _end_of_piece(text: str) -> int:
    if len(text) > PIECE_CHARACTERS:
        for gap in ("\n\n", "\r\n\r\n", "\n", ". ", " "):
            if (found := text.rfind(gap, PIECE_CHARACTERS // 2, PIECE_CHARACTERS)) >= 0:
                return found + len(gap)
    return PIECE_CHARACTERS
