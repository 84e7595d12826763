"""Stratified splits that keep groups and near-duplicates on one side."""

from collections.abc import Sequence

import numpy as np

from icodle.data.duplicates import clusters, near_duplicates
from icodle.data.labels import main_class
from icodle.data.rows import Row
from icodle.data.settings import DataSettings


def split(
    rows: Sequence[Row], settings: DataSettings, wanted: Sequence[str]
) -> tuple[dict[str, list[Row]], int]:
    """The rows of each part, and how many were kept out of training so as not to leak.

    Rows that a source fixes as dev or test are never trained on. The `wanted` parts that have no
    files of their own are drawn from the loose rows, or with none of those, from the train rows.
    """
    parts = {part: [row for row in rows if row.part == part] for part in ("dev", "test")}
    pool = [row for row in rows if row.part in (None, "train")]
    loose = np.array([row.part is None for row in pool], bool)
    if settings.folds:
        parts["test"] = []
    needed = [p for p in wanted if not getattr(settings, p) and (loose.any() or not parts[p])]
    if not needed or not pool:
        return parts | {"train": pool}, 0

    groups = split_groups(pool, settings.split_by)
    movable = loose if loose.any() else ~loose
    free, moved = np.ones(len(pool), bool), 0
    for part in needed:
        if not len(positions := np.flatnonzero(free & movable)):
            break
        if part == "test" and settings.folds:
            shares, chosen = [1 / settings.folds] * settings.folds, settings.fold
        else:
            share = min(getattr(settings, f"{part}_share") * movable.sum() / len(positions), 0.9)
            shares, chosen = [1 - share, share], 1
        side = stratified_split(
            [pool[i] for i in positions], groups[positions], shares, settings.split_seed
        )
        taken = positions[side == chosen]
        parts[part] += [pool[i] for i in taken]
        moved += len(taken)
        free &= ~np.isin(groups, groups[taken])
    train = [pool[i] for i in np.flatnonzero(free)]
    return parts | {"train": train}, len(pool) - len(train) - moved


def split_groups(rows: Sequence[Row], split_by: str) -> np.ndarray:
    """For each row, a number that it shares with every row that must stay on its side."""
    if split_by == "row":
        return np.arange(len(rows))
    first: dict[str, int] = {}
    grouped = [(first.setdefault(row.group, i), i) for i, row in enumerate(rows) if row.group]
    return clusters(len(rows), [*grouped, *near_duplicates([row.text for row in rows])])


def stratified_split(
    rows: Sequence[Row], groups: np.ndarray, shares: Sequence[float], seed: int
) -> np.ndarray:
    """For each row, its side: a position in `shares`.

    Groups are assigned in random order, the very large ones first, each to the side that is
    furthest short of its share of the group's classes.
    """
    _, classes = np.unique([main_class(row) for row in rows], return_inverse=True)
    _, groups = np.unique(groups, return_inverse=True)
    counts = np.zeros((groups.max() + 1, classes.max() + 1), np.int32)
    np.add.at(counts, (groups, classes), 1)
    wanted = np.outer(shares, counts.sum(axis=0))
    held = np.zeros_like(wanted)
    order = np.random.default_rng(seed).permutation(len(counts))
    large = counts.sum(axis=1) > max(1, len(rows) * min(shares) / 4)
    side = np.zeros(len(counts), int)
    for number in order[np.argsort(~large[order], kind="stable")]:
        side[number] = (((held + counts[number] / 2) / wanted) @ counts[number]).argmin()
        held[side[number]] += counts[number]
    return side[groups]


def sample(rows: Sequence[Row], size: int, seed: int) -> list[Row]:
    """At most `size` rows in their order: one of each class, and then classes in proportion.

    With one seed, a smaller sample lies within a larger, which steadies a learning curve.
    """
    classes = np.array([main_class(row) for row in rows])
    order = np.random.default_rng(seed).permutation(len(rows))
    rank = np.zeros(len(rows))
    for name in set(classes):
        members = order[classes[order] == name]
        rank[members] = np.arange(len(members)) / len(members)
    return [rows[i] for i in np.sort(order[np.argsort(rank[order], kind="stable")[:size]])]
