"""Sorting posts into groups by a column. Numbers are cut into bands."""

import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from icodle.data.tables import column_key, writer_key

NO_GROUP = -1
MAX_GROUPS = 12
MAX_UNBANDED = 6
"""A column with no more different numbers than this, such as a grade, is taken as it is."""

_CONTROLS = ("control", "controls", "healthy", "none", "no", "false", "0")
_NUMBER = re.compile(r"[-+]?\d{1,15}(?:\.\d+|,\d\d?)?(?:[eE][-+]?\d\d?)?")
# 1.234 is a decimal, and 1,234 is a thousand and more, as in English, unless the column has a 1,5.
_THOUSANDS = re.compile(r"([-+]?[1-9]\d{0,2}([,. '])\d{3}(?:\2\d{3}){0,3})((?!\2)[.,]\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?[\d.]+,\d\d?")


@dataclass(frozen=True, eq=False)
class Grouping:
    title: str
    names: Sequence[str]
    of_post: np.ndarray
    """Each post's position in `names`, or NO_GROUP."""
    reference: int = 0
    """The group that the others are compared with."""

    def against(self, name: str) -> "Grouping":
        keys = [column_key(each) for each in self.names]
        wanted = column_key(name)
        return replace(self, reference=keys.index(wanted)) if wanted in keys else self


class Names:
    """A column's cells as numbers. Spellings that differ in case or spacing are one name."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._positions: dict[str, int] = {}
        self._spellings: dict[str, int] = {}
        self._cells = array("i")

    def add(self, name: str) -> None:
        if (position := self._spellings.get(name)) is None:
            position = self._positions.setdefault(writer_key(name), len(self.names))
            self._spellings[name] = position
            if position == len(self.names):
                self.names.append(name)
        self._cells.append(position)

    def find(self, name: str) -> int | None:
        return self._positions.get(writer_key(name))

    def positions(self) -> np.ndarray:
        return np.array(self._cells)


def number(cell: str, decimal_commas: bool = False) -> float | None:
    cell = column_key(cell)
    if (decimal_commas or not _NUMBER.fullmatch(cell)) and (grouped := _THOUSANDS.fullmatch(cell)):
        cell = grouped[1].replace(grouped[2], "") + (grouped[3] or "").replace(",", ".")
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def group_by(
    title: str, values: Sequence[str], cells: np.ndarray, units: np.ndarray, edges: Sequence[float]
) -> Grouping:
    """`cells` gives each post's position in `values`, and `units` whose post it is."""
    used_by = np.unique(units.astype(np.int64) * len(values) + cells) % len(values)
    weights = np.bincount(used_by, minlength=len(values))
    used = [position for position in np.flatnonzero(weights).tolist() if values[position]]
    commas = any(_DECIMAL_COMMA.fullmatch(values[position]) for position in used)
    numbers = {p: found for p in used if (found := number(values[p], commas)) is not None}
    groups = _numeric_groups(numbers, weights, edges)
    words = sorted((p for p in used if p not in numbers), key=lambda p: -weights[p])
    room = max(MAX_GROUPS - len(groups), 1)
    kept = words if len(words) <= room else words[: room - 1]
    groups |= {values[p]: [p] for p in sorted(kept, key=lambda p: values[p].lower())}
    if rest := words[len(kept) :]:
        groups[f"({len(rest):,} others)"] = rest
    of_value = np.full(len(values), NO_GROUP, np.int32)
    for position, members in enumerate(groups.values()):
        of_value[members] = position
    names = list(groups)
    controls = [position for position, name in enumerate(names) if name.lower() in _CONTROLS]
    largest = names.index(values[kept[0]]) if kept and not numbers else 0
    return Grouping(title, names, of_value[cells], controls[0] if controls else largest)


def _numeric_groups(
    numbers: dict[int, float], weights: np.ndarray, edges: Sequence[float]
) -> dict[str, list[int]]:
    """Without edges, the bands hold about a quarter of the people each."""
    positions, amounts = np.array(list(numbers), int), np.array(list(numbers.values()))
    cuts = np.unique(edges or amounts)
    if not edges and len(cuts) > MAX_UNBANDED:
        quartiles = np.quantile(
            amounts, [0.25, 0.5, 0.75], weights=weights[positions], method="inverted_cdf"
        )
        # Each band ends on its quartile, and the last number cannot end a band below the last.
        cuts = cuts[np.minimum(np.searchsorted(cuts, quartiles) + 1, len(cuts) - 1)]
    bands = np.searchsorted(cuts, amounts, side="right")
    return {
        _span(amounts[bands == band]): positions[bands == band].tolist()
        for band in np.unique(bands)
    }


def _span(amounts: np.ndarray) -> str:
    low, high = f"{amounts.min():.15g}", f"{amounts.max():.15g}"
    return low if low == high else f"{low} to {high}"
