"""Tables as people save them, read a row at a time."""

import csv
import json
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from statistics import median_low
from typing import IO, Any, NamedTuple
from unicodedata import normalize

import msgspec

from icodle import progress
from icodle.data.columns import BESIDE_TEXT, TEXT_COLUMNS
from icodle.data.stray_quotes import swallows_rows
from icodle.data.unpacking import check_unpacks
from icodle.data.unpacking_trial import read_sheets
from icodle.decoding import open_text, read_whole
from icodle.errors import IcodleError
from icodle.file_types import PARQUET, WORKBOOKS

MAX_CHARACTERS = 5_000_000
"""The longest text, or row of a table, that icodle reads."""
MAX_COLUMNS = 20_000
MAX_JSON_CHARACTERS = 200_000_000
SPREADSHEET_ERRORS = frozenset(("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"))

_HEAD_ROWS = 40
_JSON_START = re.compile(r'(\[\s*)?\{\s*"')
_TOTALS = re.compile(r"(?i)((?:grand |sub-?)?totals?|sum):?\s*\d[\d\s.,%]*")
_INVISIBLE = "\ufeff\u200b\u200e\u200f"
_TOO_LONG = f"over {MAX_CHARACTERS:,} characters, which is the limit. Split it into several rows."
csv.field_size_limit(MAX_CHARACTERS)


class NoTextColumn(IcodleError):
    pass


class Record(NamedTuple):
    number: int
    """The row or line, as an editor shows it."""
    cells: dict[str, Any]
    """By `column_key`. A blank cell is "" or None; the word "None" is a word."""


def column_key(name: object) -> str:
    plain = normalize("NFKC", str(name)).strip(_INVISIBLE)
    return " ".join(plain.replace("_", " ").lower().split())


def find_column(cells: Collection[str], names: Iterable[str]) -> str | None:
    """The first of `names` that the table has."""
    for name in names:
        if name in cells:
            return name
    return None


def cell_text(cell: Any) -> str:
    """A cell as its writer saw it: a spreadsheet stores 7 as 7.0."""
    if isinstance(cell, str):
        return cell
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def writer_key(cell: Any) -> str:
    """The same for "Ann L." and "ann l", and for 7 and the 7.0 that pandas writes beside blanks."""
    return column_key(cell_text(cell)).removesuffix(".0").rstrip(".")


def file_type(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_table(path: Path, text_columns: Collection[str] = TEXT_COLUMNS) -> Iterator[Record]:
    """The rows of a table, whose header is the row that names one of `text_columns`."""
    suffix = file_type(path)
    if suffix in WORKBOOKS:
        yield from _read_workbook(path, text_columns)
    elif suffix in PARQUET:
        yield from _read_parquet(path)
    else:
        with open_text(path) as file:
            start = _start(file)
            if start.startswith("[") and (
                suffix in (".json", ".jsonl") or _JSON_START.match(start)
            ):
                yield from _read_objects(path, _whole_json(path))
            elif suffix == ".json" and start.partition("\n")[0].strip() == "{":
                yield from _read_objects(path, [_whole_json(path)])
            elif suffix in (".json", ".jsonl") or start.startswith("{"):
                yield from _read_objects(path, _json_lines(path, file))
            else:
                yield from _read_delimited(path, file, text_columns)


def holds_table(path: Path) -> bool:
    """Whether a text file plainly starts as a table, as Excel's "Unicode Text" does."""
    with open_text(path) as file:
        first = next(iter(_start(file).splitlines()), "")
    if first.startswith('{"'):
        return any(f'"{name}":' in first.lower() for name in TEXT_COLUMNS)
    rows = [next(csv.reader([first], delimiter=separator)) for separator in "\t,;"]
    return _names_two_columns(max(rows, key=len), TEXT_COLUMNS) or (
        len(rows[0]) > 1 and _find_header(rows[:1], TEXT_COLUMNS) is not None
    )


def may_hold_table(path: Path) -> bool:
    """Whether it starts as JSON or with a heading for text, or has a header under a title."""
    with open_text(path) as file:
        start = _start(file)
    head = start.splitlines()[:_HEAD_ROWS]
    rows = list(csv.reader(head, delimiter=_separator(head, TEXT_COLUMNS)))
    top = _find_header(rows, TEXT_COLUMNS)
    has_header = top is not None and (top == 0 or _names_two_columns(rows[top], TEXT_COLUMNS))
    return has_header or bool(_JSON_START.match(start))


def no_text_column(place: object, found: Iterable[object], wanted: Collection[str]) -> IcodleError:
    columns = ", ".join(
        json.dumps(str(name)[:30], ensure_ascii=False) for name in islice(found, 12)
    )
    return NoTextColumn(
        f'{place}: found no column called "{next(iter(wanted))}", only {columns}. Rename the '
        "column of text, or name it with data.text (--column on the command line). If the table "
        "has no header, add a first row of headings, such as text and labels."
    )


def read_lines(path: Path, file: IO[str]) -> Iterator[str]:
    """The lines from the top. One that is too long is refused before it is read whole."""
    file.seek(0)
    for number, line in enumerate(iter(partial(file.readline, MAX_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_CHARACTERS:
            raise IcodleError(f"{path}, line {number}: this line is {_TOO_LONG}")
        # Files that were joined end to end each bring their byte-order mark.
        yield line.removeprefix("\ufeff")


def _start(file: IO[str]) -> str:
    start = file.read(4096).lstrip()
    file.seek(0)
    return start


def decode_json(path: Path, text: str, line: int = 1) -> Any:
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(text)
    try:
        # Python writes NaN for a blank, and a program that cuts a text may leave half an emoji.
        lenient = json.dumps(json.loads(text), ensure_ascii=False)
        return json.loads(lenient.encode(errors="replace"))
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        problem = getattr(error, "msg", error)
        raise IcodleError(f"{path}, line {line}: not valid JSON ({problem}). Mend it.") from None


def _whole_json(path: Path) -> Any:
    fix = "Save it as JSON Lines, with an object on each line."
    return decode_json(path, read_whole(path, MAX_JSON_CHARACTERS, fix))


def _json_lines(path: Path, file: IO[str]) -> Iterator[Any]:
    for number, line in enumerate(map(str.rstrip, read_lines(path, file)), 1):
        yield decode_json(path, line, number) if line else {}


def _read_objects(path: Path, objects: Iterable[Any]) -> Iterator[Record]:
    names: tuple[str, ...] = ()
    keys: list[str] = []
    for number, cells in enumerate(objects, 1):
        if not isinstance(cells, dict):
            raise IcodleError(f'{path}, row {number}: expected an object, as in {{"text": "..."}}.')
        if cells:
            if tuple(cells) != names:
                names, keys = tuple(cells), [column_key(name) for name in cells]
                same = keys == list(names)
            yield Record(number, cells if same else dict(zip(keys, cells.values(), strict=True)))


def _read_parquet(path: Path) -> Iterator[Record]:
    try:
        from arro3.io import read_parquet
    except ModuleNotFoundError:
        raise IcodleError(f"{path}: to read Parquet, run: pip install arro3-io") from None

    check_unpacks(path, "Parquet file")
    batches = (batch.to_struct_array().to_pylist() for batch in read_parquet(path))
    return _read_objects(path, chain.from_iterable(batches))


def _read_workbook(path: Path, text_columns: Collection[str]) -> Iterator[Record]:
    """Every sheet that has a column of text. Where there are several, a `sheet` cell says which."""
    from icodle.data.workbooks import sheet_rows

    def rows(name: str, once: Collection[int] = ()) -> Iterator[list[str]]:
        return ([*map(cell_text, row)] for row in sheet_rows(sheets[name], once))

    check_unpacks(path, "workbook")
    sheets = read_sheets(path)
    heads = {name: list(islice(rows(name), _HEAD_ROWS)) for name in sheets}
    tables = [name for name in sheets if _find_header(heads[name], text_columns) is not None]
    if len(tables) > 1:
        progress.note(f"{path}: reading the sheets {', '.join(tables)}. Hide any to leave it out.")
    for name in tables or [name for name in sheets if heads[name]][:1]:
        # A text that is merged over several rows is still one text.
        header = heads[name][_find_header(heads[name], text_columns) or 0]
        texts = [column for column, cell in enumerate(header) if column_key(cell) in text_columns]
        for record in _read_grid(path, rows(name, texts), text_columns):
            if len(tables) > 1:
                record.cells.setdefault("sheet", name)
            yield record


def _read_delimited(path: Path, file: IO[str], text_columns: Collection[str]) -> Iterator[Record]:
    starts = [line[:20_000] for line in islice(read_lines(path, file), _HEAD_ROWS)]
    separator = _separator(starts, text_columns)
    quoted = separator != "\t" or not _quotes_are_text(path, file)
    return _read_grid(path, _split_rows(path, file, separator, quoted), text_columns)


def _split_rows(path: Path, file: IO[str], separator: str, quoted: bool) -> Iterator[list[str]]:
    size = done = 0
    earlier: deque[list[str]] = deque(maxlen=_HEAD_ROWS)

    def lines() -> Iterator[str]:
        nonlocal size
        for line in read_lines(path, file):
            if (size := size + len(line)) > MAX_CHARACTERS:
                raise IcodleError(
                    f"{path}, line {done + 1}: a quotation mark is not closed, or else this row "
                    f"is {_TOO_LONG}"
                )
            yield line

    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        lines(), delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    try:
        for row in reader:
            if len(row) > MAX_COLUMNS:
                raise IcodleError(
                    f"{path}, line {done + 1}: over {MAX_COLUMNS:,} cells, which is the limit. "
                    "Remove the columns that are not needed."
                )
            if reader.line_num > done + 1 and swallows_rows(row, earlier, separator):
                raise IcodleError(
                    f"{path}, line {done + 1}: a quotation mark opens here and closes on line "
                    f"{reader.line_num}, which would make these rows one text. Remove it. If "
                    "they are one text, save the table as .xlsx or JSON Lines."
                )
            earlier.append(row)
            size, done = 0, reader.line_num
            yield row
    except csv.Error:
        raise IcodleError(
            f"{path}, line {done + 1}: a quotation mark in this row is not closed, or is not "
            'doubled ("") inside a quoted cell.'
        ) from None


def _separator(head: list[str], text_columns: Collection[str]) -> str:
    """The one that gives the widest header, or failing that the widest first row."""

    def fit(separator: str) -> tuple[int, int]:
        rows = list(csv.reader(head, delimiter=separator, skipinitialspace=True))
        header = _find_header(rows, text_columns)
        return 0 if header is None else len(rows[header]), len(rows[0]) if rows else 0

    best = max(",;\t|", key=fit)
    # A table of one column needs no quotes around its commas.
    return "\x1f" if fit(best)[0] == 1 else best


def _quotes_are_text(path: Path, file: IO[str]) -> bool:
    """Programs often write TSV with no quoting, where a cell may open with a quotation mark."""
    try:
        for _ in _split_rows(path, file, "\t", quoted=True):
            pass
    except IcodleError:
        return len({line.count("\t") for line in read_lines(path, file) if line.strip()}) == 1
    return False


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _names_two_columns(row: list[str], text_columns: Collection[str]) -> bool:
    keys = set(map(column_key, row))
    return not keys.isdisjoint(text_columns) and not keys.isdisjoint(BESIDE_TEXT)


def _find_header(rows: list[list[str]], text_columns: Collection[str]) -> int | None:
    """The position of the first row that names a column of text, and is no title or data."""
    found = [
        position
        for position, row in enumerate(rows[:_HEAD_ROWS])
        if any(column_key(cell) in text_columns for cell in row)
        # A row of data may hold such a word too, but then the row above it is as full.
        and (
            not position
            or _filled(rows[position - 1]) < max(_filled(row), 2)
            or _names_two_columns(row, text_columns)
        )
    ]
    return min(found, key=lambda position: _filled(rows[position]) < 2, default=None)


def _read_grid(
    path: Path, rows: Iterator[list[str]], text_columns: Collection[str]
) -> Iterator[Record]:
    head = list(islice(rows, _HEAD_ROWS))
    if not any(map(_filled, head)) and not any(map(_filled, rows)):
        return
    if (top := _find_header(head, text_columns)) is None:
        raise no_text_column(path, max(head, key=_filled), text_columns)
    header, width = head[top], len(head[top])
    keys = [column_key(name) for name in header]
    if twice := [key for key, count in Counter(keys).items() if key and count > 1]:
        raise IcodleError(f'{path}: two columns are called "{twice[0]}". Rename one of them.')
    # Some programs end every row with a separator. In one row, a spare cell means a split text.
    usual = median_low([len(row) for row in head[top + 1 :] if _filled(row)] or [width])
    headings = {*header, *keys, *map(str.title, keys), *map(str.upper, keys)}
    for number, row in enumerate(chain(head[top + 1 :], rows), top + 2):
        if not (joined := "".join(row).strip()):
            continue
        if (totals := _TOTALS.fullmatch(joined)) and totals[1] in (c.strip(" :") for c in row):
            progress.caveat(f"{path.name}, row {number}: left out, as a row of totals.")
            continue
        if headings.issuperset(row) and sorted(again := [*map(column_key, row)]) == sorted(keys):
            keys = again  # Another file was joined on here, perhaps with its columns swapped.
            continue
        if len(row) != width:
            if _filled(row[width:]) or (len(row) > max(width, usual) and row[width - 1].strip()):
                raise IcodleError(
                    f"{path}, row {number}: {len(row)} cells under {width} headings. "
                    "Put quotation marks around text that holds the separator."
                )
            row += [""] * (width - len(row))
        yield Record(number, dict(zip(keys, row)))  # noqa: B905 (The keyword is slow.)
