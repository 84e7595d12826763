"""Two stray quotation marks make valid CSV, in which one cell holds all the rows between them."""

import re
from collections.abc import Sequence

_NUMBERED_WORD = re.compile(r"\b[^\W\d]*+\d\w*")
_SHORT_VALUE = re.compile(r"\w[\w./:-]{0,39}")


def swallows_rows(row: list[str], earlier: Sequence[list[str]], separator: str) -> bool:
    """Whether most lines of this row split into cells, and these fit the table's columns."""
    lines = [line for line in re.split(r"[\r\n]+", separator.join(row)) if line.strip()]
    # In prose, a comma comes before a space or inside a number.
    between_cells = re.compile(rf"{re.escape(separator)}(?! |(?<=\d,)\d{{3}}\b)")
    split = [cells for line in lines if len(cells := between_cells.split(line)) >= len(row)]
    if len(lines) < 2 or 2 * len(split) <= len(lines):
        return False
    text = next(column for column, cell in enumerate(row) if "\n" in cell or "\r" in cell)
    # The text may hold separators, so the columns after it are counted from the right.
    for column in (*range(text), *range(text + 1 - len(row), 0)):
        values = [cells[column] for cells in (split[1:] if column >= 0 else split[:-1])]
        usual = {_shape(other[column]) for other in (row, *earlier) if len(other) == len(row)}
        if any(value and _shape(value) in usual for value in values):
            return True
        if len(values) > 1 and all(_is_like(value, row[column]) for value in values):
            return True
    return False


def _shape(value: str) -> str:
    """The same for all the ids or dates of a column."""
    return _NUMBERED_WORD.sub("0", value)


def _is_like(value: str, other: str) -> bool:
    are_short = _SHORT_VALUE.fullmatch(value) and _SHORT_VALUE.fullmatch(other)
    return bool(are_short) and value[0].isdigit() == other[0].isdigit()
