"""Plain columns of text, for listings and logs that are read line by line."""

from collections.abc import Collection, Sequence
from itertools import zip_longest


def aligned(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> list[str]:
    """A line for each row. The columns in `left` are aligned left, and the others right."""
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    pads = [str.ljust if column in left else str.rjust for column in range(len(widths))]
    padded = ([pads[i](cell, widths[i]) for i, cell in enumerate(row)] for row in rows)
    return ["  ".join(cells).rstrip() for cells in padded]
