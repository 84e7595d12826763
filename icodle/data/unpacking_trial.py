"""The script that `unpacking` runs. It prints the size of a file's values, or what is wrong."""

import pickle
import re
import sys
import zipfile
from pathlib import Path
from typing import Any

_ROW_BYTES = 200
"""About what a row takes in Python, apart from its text."""


def read_sheets(path: Path) -> dict[str, Any]:
    """By name. A hidden sheet is mostly an old copy or a list of choices, and is left out."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    merged = path.suffix.lower() != ".ods"
    return {name: book.get_sheet_by_name(name, load_merged_cells=merged) for name in shown}


def _workbook_bytes(path: Path, limit: int) -> int:
    """Calamine copies a value into each of its cells, so the watch on memory measures it."""
    members = zipfile.ZipFile(path).infolist() if zipfile.is_zipfile(path) else []
    if (size := sum(each.file_size for each in members if each.filename.endswith(".xml"))) > limit:
        return size
    return _ROW_BYTES * sum(sheet.height for sheet in read_sheets(path).values())


def _parquet_bytes(path: Path, limit: int) -> int:
    """Arrow may hold a repeated value once, so the size is taken from Python's copies."""
    from arro3.io import read_parquet

    promised = _promised_rows(path)
    count, size = 0, _ROW_BYTES * promised
    for batch in read_parquet(path):
        count += batch.num_rows
        size += sum(len(pickle.dumps(column.to_pylist())) for column in batch.columns)
        if size > limit:
            return size
    if count < promised:
        raise ValueError(f"damaged: it has {count:,} of its {promised:,} rows")
    return size


def _promised_rows(path: Path) -> int:
    """arro3 may skip a damaged page in silence, and does not give the footer's `num_rows`."""
    with path.open("rb") as file:
        end = file.seek(max(path.stat().st_size - 8, 0))
        file.seek(max(end - int.from_bytes(file.read(4), "little"), 0))
        # In Thrift's compact protocol: the schema's end, a zigzag varint, the row groups' start.
        found = re.search(rb"\0\x16([\x80-\xff]{0,9}[\0-\x7f])\x19", file.read(2**24))
    return sum((byte & 127) << 7 * n for n, byte in enumerate(found[1])) // 2 if found else 0


if __name__ == "__main__":
    kind, path, limit = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    try:
        output = str((_workbook_bytes if kind == "workbook" else _parquet_bytes)(path, limit))
    except Exception as error:
        output = f"{type(error).__name__}: {error}".splitlines()[0]
    sys.stdout.buffer.write(output.encode(errors="replace"))
