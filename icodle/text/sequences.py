"""Texts as sequences of unequal length, and padded batches of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Sequences:
    """Text i is `values[starts[i] : starts[i] + lengths[i]]`: token ids, or token vectors."""

    values: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[np.ndarray]) -> "Sequences":
        lengths = np.array([len(row) for row in rows])
        return cls(np.concatenate(rows), np.cumsum(lengths) - lengths, lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[np.ndarray]:
        for start, length in zip(self.starts, self.lengths, strict=True):
            yield self.values[start : start + length]

    def select(self, rows: np.ndarray) -> "Sequences":
        return Sequences(self.values, self.starts[rows], self.lengths[rows])

    def joined(self, rows: np.ndarray) -> np.ndarray:
        """The values of these rows, end to end."""
        lengths = self.lengths[rows]
        jumps = np.repeat(self.starts[rows] + lengths - np.cumsum(lengths), lengths)
        return self.values[jumps + np.arange(len(jumps))]

    def padded(self, rows: np.ndarray, width: int = 0) -> np.ndarray:
        """(rows, tokens, ...), with zeros after each text's end."""
        lengths = self.lengths[rows]
        steps = np.arange(max(width, lengths.max(), 1))
        batch = self.values.take(self.starts[rows, None] + steps, axis=0, mode="clip")
        batch[steps >= lengths[:, None]] = 0
        return batch

    def batches(self, tokens: int, width: Callable[[int], int] = int) -> Iterator[np.ndarray]:
        """Row numbers in batches of like length, each of about `tokens` tokens once padded."""
        order = np.argsort(-self.lengths, kind="stable")
        while len(order):
            size = max(1, tokens // width(max(1, self.lengths[order[0]])))
            yield order[:size]
            order = order[size:]
