"""Stratified splits that keep groups and near-duplicates on one side."""

from collections.abc import Sequence

import numpy as np

from icodle.data.duplicates import clusters, near_duplicates
from icodle.data.labels import main_class
from icodle.data.rows import Row


def blocks(rows: Sequence[Row]) -> np.ndarray:
    """For each row, a number that it shares with every row that must stay on its side."""
    first: dict[str, int] = {}
    grouped = [(first.setdefault(row.group, i), i) for i, row in enumerate(rows) if row.group]
    return clusters(len(rows), [*grouped, *near_duplicates([row.text for row in rows])])


def deal(rows: Sequence[Row], block: np.ndarray, shares: Sequence[float], seed: int) -> np.ndarray:
    """For each row, its side: a position in `shares`.

    Blocks are dealt in random order, the very large ones first, each to the side that is
    furthest short of its share of the block's classes.
    """
    _, classes = np.unique([main_class(row) for row in rows], return_inverse=True)
    _, block = np.unique(block, return_inverse=True)
    counts = np.zeros((block.max() + 1, classes.max() + 1), np.int32)
    np.add.at(counts, (block, classes), 1)
    wanted = np.outer(shares, counts.sum(axis=0))
    held = np.zeros_like(wanted)
    order = np.random.default_rng(seed).permutation(len(counts))
    large = counts.sum(axis=1) > max(1, len(rows) * min(shares) / 4)
    side = np.zeros(len(counts), int)
    for number in order[np.argsort(~large[order], kind="stable")]:
        side[number] = (((held + counts[number] / 2) / wanted) @ counts[number]).argmin()
        held[side[number]] += counts[number]
    return side[block]


def sample(rows: Sequence[Row], size: int, seed: int) -> list[Row]:
    """At most `size` rows in their order: one of each class, and then classes in proportion.

    With one seed, a smaller sample lies within a larger, which steadies a learning curve.
    """
    classes = np.array([main_class(row) for row in rows])
    order = np.random.default_rng(seed).permutation(len(rows))
    turn = np.zeros(len(rows))
    for name in set(classes):
        members = order[classes[order] == name]
        turn[members] = np.arange(len(members)) / len(members)
    return [rows[i] for i in np.sort(order[np.argsort(turn[order], kind="stable")[:size]])]
