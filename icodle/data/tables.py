"""Tables as people save them, read a row at a time."""

import csv
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec

from icodle.errors import IcodleError
from icodle.files import open_text

TEXT_COLUMNS = (
    *("text", "sentence", "thought", "automatic thought", "patient question", "entry"),
    *("content", "body", "message", "comment", "post", "review", "tweet", "statement"),
)
ID_COLUMNS = ("id", "id number", "row id")
MOST_CHARACTERS = 5_000_000
"""The longest text that icodle reads."""

_HEAD_ROWS = 40
csv.field_size_limit(MOST_CHARACTERS)


class Record(NamedTuple):
    number: int
    """The row or line, as an editor shows it."""
    cells: dict[str, Any]
    """By `column_key`. A blank cell is "" or None; the word "None" is a word."""


def column_key(name: object) -> str:
    return " ".join(str(name).replace("_", " ").lower().split())


def find_column(cells: Collection[str], names: Iterable[str]) -> str | None:
    """The first of `names` that the table has."""
    return next((name for name in names if name in cells), None)


def cell_text(cell: Any) -> str:
    """A cell as its writer saw it: a spreadsheet stores 7 as 7.0."""
    if isinstance(cell, str):
        return cell
    if cell is None or cell != cell:
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def file_type(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_table(path: Path, text_columns: Collection[str] = TEXT_COLUMNS) -> Iterator[Record]:
    """The rows of a table, whose header is the row that names one of `text_columns`."""
    suffix = file_type(path)
    if suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
        yield from _read_workbook(path, text_columns)
    elif suffix in (".parquet", ".pq"):
        yield from _read_parquet(path)
    else:
        with open_text(path) as file:
            head = list(islice(file, _HEAD_ROWS))
            first = "".join(head).lstrip()
            if suffix == ".json" and first.startswith("["):
                yield from _read_objects(path, _decode(path, 1, first + file.read()))
            elif first.startswith("{"):
                yield from _read_objects(path, _json_lines(path, chain(head, file)))
            else:
                yield from _read_delimited(path, head, file, text_columns)


def no_text_column(place: object, found: Iterable[object], wanted: Collection[str]) -> IcodleError:
    columns = ", ".join(f'"{str(name)[:30]}"' for name in islice(found, 12)) or "nothing"
    return IcodleError(
        f'{place}: found no column called "{next(iter(wanted))}", only {columns}. Rename the '
        "column of text, or name it with data.text (--column on the command line)."
    )


def _decode(path: Path, number: int, text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise IcodleError(f"{path}, line {number}: {error}. Mend the JSON there.") from None


def _json_lines(path: Path, lines: Iterable[str]) -> Iterator[Any]:
    for number, line in enumerate(lines, 1):
        yield {} if line.isspace() else _decode(path, number, line)


def _read_objects(path: Path, objects: Iterable[Any]) -> Iterator[Record]:
    names: tuple[str, ...] = ()
    keys: list[str] = []
    for number, cells in enumerate(objects, 1):
        if not isinstance(cells, dict):
            raise IcodleError(f'{path}, row {number}: expected an object, as in {{"text": "..."}}.')
        if cells:
            if tuple(cells) != names:
                names, keys = tuple(cells), [column_key(name) for name in cells]
            yield Record(number, dict(zip(keys, cells.values(), strict=True)))


def _read_parquet(path: Path) -> Iterator[Record]:
    import polars as pl

    try:
        frames = pl.scan_parquet(path, glob=False).collect_batches(chunk_size=20_000)
        yield from _read_objects(path, (row for f in frames for row in f.iter_rows(named=True)))
    except pl.exceptions.PolarsError as error:
        raise IcodleError(f"{path}: not a readable Parquet file ({error}).") from None


def _read_workbook(path: Path, text_columns: Collection[str]) -> Iterator[Record]:
    """Every sheet that has a column of text."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
            sheets = {
                name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                for name in book.sheet_names
            }
    except CalamineError as error:
        raise IcodleError(f"{path}: not a readable workbook ({error}).") from None
    tables = {name: rows for name, rows in sheets.items() if _header(rows, text_columns)}
    for name, rows in (tables or dict(islice(sheets.items(), 1))).items():
        for record in _read_grid(path, iter(rows), text_columns):
            yield Record(record.number, {"sheet": name} | record.cells)


def _read_delimited(
    path: Path, head: list[str], rest: IO[str], text_columns: Collection[str]
) -> Iterator[Record]:
    def fit(separator: str) -> tuple[int, int]:
        rows = list(csv.reader(head, delimiter=separator, skipinitialspace=True))
        return len(_header(rows, text_columns)), len(rows[0]) if rows else 0

    try:
        separator = max(",;\t|", key=fit)
        lone = fit(separator)[0] == 1
    except csv.Error as error:
        raise IcodleError(f"{path}: {error}. Is this a CSV file?") from None
    if lone:  # A table of one column needs no quotes around its commas.
        separator = "\x1f"
    reader = csv.reader(chain(head, rest), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from _read_grid(path, reader, text_columns)
    except csv.Error as error:
        raise IcodleError(
            f"{path}, line {reader.line_num}: {error}. A quotation mark on or above this line is "
            'not closed, or not doubled ("") inside a quoted cell.'
        ) from None


def _header(rows: list[list[Any]], text_columns: Collection[str]) -> list[Any]:
    """The fullest of the first rows that names a column of text; a title is less full."""
    named = [row for row in rows[:_HEAD_ROWS] if any(column_key(c) in text_columns for c in row)]
    return max(named, key=lambda row: sum(cell != "" for cell in row), default=[])


def _read_grid(
    path: Path, rows: Iterator[list[Any]], text_columns: Collection[str]
) -> Iterator[Record]:
    head = list(islice(rows, _HEAD_ROWS))
    if not (header := _header(head, text_columns)):
        fullest = max(head, key=lambda row: sum(cell != "" for cell in row), default=[])
        raise no_text_column(path, fullest, text_columns)
    keys = [column_key(cell_text(name)) for name in header]
    if twice := next((key for key in keys if key and keys.count(key) > 1), None):
        raise IcodleError(f'{path}: two columns are called "{twice}". Rename one of them.')
    start = head.index(header) + 1
    blank = [""] * len(keys)
    for number, row in enumerate(chain(head[start:], rows), start + 1):
        if len(row) > len(keys) and "".join(row[len(keys) :]).strip():
            raise IcodleError(
                f"{path}, row {number}: {len(row)} cells under {len(keys)} headings. "
                "Put quotation marks around text that holds the separator."
            )
        if row != header and any(cell_text(cell).strip() for cell in row):
            yield Record(number, dict(zip(keys, row + blank, strict=False)))
