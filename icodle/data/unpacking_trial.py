"""The script that `unpacking` runs. It prints the size of a file's values, or what is wrong."""

import sys
from pathlib import Path
from typing import Any

_ROW_BYTES = 200
"""About what a row takes in Python, apart from its text."""


def _workbook_bytes(path: Path) -> int:
    """Calamine copies a value into each of its cells, so the watch on memory measures it."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    return _ROW_BYTES * sum(sheet.height for sheet in list(map(book.get_sheet_by_name, shown)))


def _parquet_bytes(path: Path, limit: int) -> int:
    import polars as pl

    table = pl.scan_parquet(path, glob=False)
    promised = table.select(pl.len()).collect().item()
    count, size = 0, _ROW_BYTES * promised
    for frame in table.collect_batches(chunk_size=20_000) if size <= limit else ():
        count += len(frame)
        size += sum(map(_value_bytes, frame.get_columns()))
        if size > limit:
            break
    # After a panic in one of its threads, Polars just stops giving batches.
    if size <= limit and count < promised:
        raise ValueError(f"damaged after row {count:,} of {promised:,}")
    return size


def _value_bytes(column: Any) -> int:
    """Polars holds a repeated value once, and Python once for each row."""
    import polars as pl

    if column.dtype == pl.Struct:
        return sum(map(_value_bytes, column.struct.unnest().get_columns()))
    if column.dtype.is_nested():
        return _value_bytes(column.explode())
    if column.dtype in (pl.Categorical, pl.Enum):
        column = column.cast(pl.String)
    if column.dtype in (pl.String, pl.Binary):
        return column.cast(pl.Binary).bin.size().cast(pl.Int64).sum()
    return column.estimated_size()


if __name__ == "__main__":
    kind, path, limit = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    try:
        said = str(_workbook_bytes(path) if kind == "workbook" else _parquet_bytes(path, limit))
    except Exception as error:
        said = f"{type(error).__name__}: {error}".splitlines()[0]
    sys.stdout.buffer.write(said.encode(errors="replace"))
