"""Vectors of whole texts that were computed elsewhere: a table of text and vector."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from string import digits
from typing import Any

import numpy as np

from icodle.data.columns import TEXT_COLUMNS
from icodle.data.tables import cell_text, find_column, no_text_column, read_table
from icodle.errors import IcodleError

VECTOR_COLUMNS = ("vector", "embedding", "vectors", "embeddings")


def _key(text: str) -> str:
    """Saving a table often changes its line ends and outer spaces."""
    return " ".join(text.split())


@dataclass(frozen=True, eq=False, repr=False)
class SentenceVectors:
    path: Path
    by_text: dict[str, np.ndarray]

    @property
    def width(self) -> int:
        return len(next(iter(self.by_text.values())))

    def __contains__(self, text: str) -> bool:
        return _key(text) in self.by_text

    def lookup(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, width)."""
        if missing := sum(text not in self for text in texts):
            raise IcodleError(
                f"{self.path}: no vector for {missing:,} of {len(texts):,} texts. Add them to the "
                "table. `analyze` also needs a vector for each sentence of a text."
            )
        return np.stack([self.by_text[_key(text)] for text in texts])


def read_sentence_vectors(path: Path) -> SentenceVectors:
    """The last is remembered, so that the runs of a comparison share it."""
    if not path.is_file():
        raise IcodleError(f"{path}: no such table of vectors.")
    return _read(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _read(path: Path, _modified: int) -> SentenceVectors:
    by_text: dict[str, np.ndarray] = {}
    width = 0
    for number, cells in read_table(path):
        place = f"{path}, row {number}"
        if not (column := find_column(cells, TEXT_COLUMNS)):
            raise no_text_column(place, cells, TEXT_COLUMNS)
        if not (text := _key(cell_text(cells[column]))):
            continue
        vector = _vector(cells, place)
        if len(vector) != (width := width or len(vector)):
            raise IcodleError(f"{place}: {len(vector)} numbers, but the rows above have {width}.")
        by_text.setdefault(text, vector)
    if not by_text:
        raise IcodleError(f"{path}: there are no rows with text in this file.")
    return SentenceVectors(path, by_text)


def _vector(cells: dict[str, Any], place: str) -> np.ndarray:
    if column := find_column(cells, VECTOR_COLUMNS):
        numbers = cells[column]
    elif len(numbers := [cells[name] for name in _numbered(cells)]) < 2:
        raise IcodleError(
            f'{place}: found no column called "vector", nor numbered ones such as v0 and v1.'
        )
    if isinstance(numbers, str):
        numbers = numbers.strip("[]() ").replace(",", " ").split()
    try:
        vector = np.array(numbers, np.float32)
    except (ValueError, TypeError):
        vector = np.empty(0, np.float32)
    if vector.ndim != 1 or not len(vector) or not np.isfinite(vector).all():
        raise IcodleError(
            f"{place}: the vector is not a whole list of numbers. pandas shortens an array "
            'with "..." as it saves it, so make each a list first.'
        )
    return vector


def _numbered(columns: Iterable[str]) -> list[str]:
    """The largest series of columns, in order, which leaves out such as "Unnamed: 0"."""
    series: defaultdict[str, list[str]] = defaultdict(list)
    for name in columns:
        if (stem := name.rstrip(digits)) != name:
            series[stem].append(name)
    largest: list[str] = max(series.values(), key=len, default=[])
    return sorted(largest, key=lambda name: (len(name), name))
