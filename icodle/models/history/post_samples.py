"""Histories as batches of bounded size, however much a person wrote."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from icodle.text.sequences import Sequences


@dataclass(frozen=True)
class PostSamples(Sequences):
    """People as sequences of posts. `values` has a row of targets for each post.

    `lengths` says how many of a person's `counts` posts a batch holds, in their order.
    """

    counts: np.ndarray
    ids: Sequences
    """Of each post."""
    tokens: int
    rng: np.random.Generator | None
    """Without one, a person always gives the same sample, as comparing epochs requires."""

    def padded(self, rows: np.ndarray, width: int = 0) -> np.ndarray:
        """(people, posts, tokens + 1 + targets): a run of the post's ids, a one, its targets."""
        posts = max(width, self.lengths[rows].max())
        batch = np.zeros((len(rows), posts, self.tokens + 1 + self.values.shape[1]), np.float32)
        for person, row in zip(batch, rows, strict=True):
            rng = self.rng or np.random.default_rng(row)
            drawn = rng.choice(self.counts[row], self.lengths[row], replace=False)
            chosen = self.starts[row] + np.sort(drawn)
            lengths = np.minimum(self.ids.lengths[chosen], self.tokens)
            offsets = rng.integers(self.ids.lengths[chosen] - lengths + 1)
            runs = Sequences(self.ids.values, self.ids.starts[chosen] + offsets, lengths)
            ids = runs.padded(np.arange(len(chosen)), self.tokens)
            person[: len(chosen)] = np.hstack([ids, np.ones((len(chosen), 1)), self.values[chosen]])
        return batch

    def batches(self, tokens: int, width: Callable[[int], int] = int) -> Iterator[np.ndarray]:
        return super().batches(tokens // self.tokens, width)
