"""The sheets of an Excel or ODS workbook, as their writer sees them."""

import zipfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from icodle.data.unpacking import check_unpacks
from icodle.errors import IcodleError

MAX_UNPACKED_BYTES = 500_000_000


def read_sheets(path: Path) -> dict[str, CalamineSheet]:
    """By name. A hidden sheet is mostly an old copy or a list of choices, and is left out."""
    try:
        with path.open("rb") as file:
            if zipfile.is_zipfile(file):
                _check_size(path, zipfile.ZipFile(file))
            check_unpacks(path, "workbook")
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        merged = path.suffix.lower() != ".ods"
        return {name: book.get_sheet_by_name(name, load_merged_cells=merged) for name in shown}
    except (CalamineError, NotImplementedError, UnicodeDecodeError, zipfile.BadZipFile) as error:
        raise IcodleError(
            f"{path}: not a readable workbook ({error}). Save it again as .xlsx or as CSV."
        ) from None


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    cells = (member for member in archive.infolist() if member.filename.endswith(".xml"))
    if sum(member.file_size for member in cells) > MAX_UNPACKED_BYTES:
        raise IcodleError(
            f"{path}: unpacked, this is over {MAX_UNPACKED_BYTES:,} bytes, which is the limit. "
            "Save it as CSV."
        )


def sheet_rows(sheet: CalamineSheet, except_columns: Collection[int] = ()) -> Iterator[list[Any]]:
    """From row 1. A cell that is merged down a column, such as a writer's name, fills each row."""
    if not sheet.start:
        return
    last_rows: dict[int, dict[int, int]] = {}
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            last_rows.setdefault(top, {})[left - sheet.start[1]] = bottom
    merged: dict[int, tuple[int, Any]] = {}
    for number, row in enumerate(sheet.iter_rows()):
        for column, bottom in last_rows.get(number, {}).items():
            if 0 <= column < len(row) and column not in except_columns:
                merged[column] = bottom, row[column]
        for column, (bottom, cell) in merged.items():
            if number <= bottom:
                row[column] = cell
        yield row
