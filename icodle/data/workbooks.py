"""The sheets of an Excel or ODS workbook, as their writer sees them."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from python_calamine import CalamineSheet, MergedCellsNotSupported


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
