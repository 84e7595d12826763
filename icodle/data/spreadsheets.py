"""CSV output that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from icodle.files import staged

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_rows(file: IO[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    csv.writer(file).writerows(
        [f"'{c}" if isinstance(c, str) and c.startswith(_FORMULA_STARTS) else c for c in row]
        for row in rows
    )


def write_csv(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], encoding: str = "utf-8"
) -> None:
    with staged(path) as new, new.open("w", encoding=encoding, newline="") as file:
        write_rows(file, [header])
        write_rows(file, rows)


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """For a person to open. Excel needs the byte-order mark to read UTF-8."""
    write_csv(path, header, rows, "utf-8-sig")
