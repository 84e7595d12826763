"""The texts to analyse in a file: one for each row of a table, or the whole of a text file."""

from collections.abc import Iterator
from pathlib import Path

from icodle.data.tables import (
    ID_COLUMNS,
    TEXT_COLUMNS,
    Record,
    cell_text,
    column_key,
    file_type,
    find_column,
    no_text_column,
    read_table,
)
from icodle.files import open_text

PROSE = (".txt", ".md", ".markdown", ".text")

Document = tuple[str, str]
"""An id and a text."""


def read_texts(path: Path, column: str | None = None) -> Iterator[tuple[Record, str]]:
    """Each row of a table, with its text."""
    wanted = (column_key(column),) if column else TEXT_COLUMNS
    key = None
    for record in read_table(path, wanted):
        if key not in record.cells and not (key := find_column(record.cells, wanted)):
            raise no_text_column(f"{path}, row {record.number}", record.cells, wanted)
        yield record, cell_text(record.cells[str(key)])


def row_id(record: Record) -> str:
    """The row's own id, or "" if it has none."""
    for name in ID_COLUMNS:
        if name in record.cells:
            return cell_text(record.cells[name]).strip()
    return ""


def read_documents(path: Path, column: str | None = None) -> Iterator[Document]:
    if file_type(path) in PROSE and not column:
        with open_text(path) as file:
            yield path.name, file.read()
    else:
        for position, (record, text) in enumerate(read_texts(path, column), 1):
            yield row_id(record) or str(position), text
