"""The figures as CSV, with shares from 0 to 1."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from icodle.data.spreadsheets import write_csv
from icodle.trends.findings import Findings
from icodle.trends.prevalence import shares

BY_PERSON = "prevalence.csv"
OVER_TIME = "prevalence-over-time.csv"
BY_GROUP = "prevalence-by-group.csv"
_COUNTS = ("posts", "read_posts", "unreadable_posts", "empty_posts", "risk_posts")
_EFFECTS = (
    *("column", "group", "against", "measure", "units", "read_posts", "share", "low", "high"),
    *("difference", "difference_low", "difference_high", "g", "g_low", "g_high", "p"),
)
Row = list[object]


def write_sheets(found: Findings, folder: Path) -> None:
    keys = [measure.key for measure in found.tally.measures]
    titles = [grouping.title for grouping in found.metadata.groupings]
    write_csv(folder / BY_PERSON, ["user", *titles, *_COUNTS, *keys], _by_person(found))
    if found.periods:
        header = ["user", found.periods.title, *_COUNTS, *keys]
        write_csv(folder / OVER_TIME, header, _over_time(found))
    if found.comparisons:
        write_csv(folder / BY_GROUP, _EFFECTS, _by_group(found))


def _by_person(found: Findings) -> Iterator[Row]:
    metadata = found.metadata
    columns = []
    for grouping in metadata.groupings:
        groups: list[list[str]] = [[] for _ in metadata.people]
        pairs = metadata.person * len(grouping.names) + grouping.of_post
        for pair in np.unique(pairs[grouping.of_post >= 0]).tolist():
            person, group = divmod(pair, len(grouping.names))
            groups[person].append(grouping.names[group])
        columns.append(groups)
    for person, cells in _counted(found, metadata.person):
        yield [metadata.people[person], *("; ".join(each[person]) for each in columns), *cells]


def _over_time(found: Findings) -> Iterator[Row]:
    assert found.periods
    names, period = found.periods.names, found.periods.of_post
    pairs = np.where(period >= 0, found.metadata.person * len(names) + period, -1)
    for pair, cells in _counted(found, pairs):
        if pair >= 0:
            yield [found.metadata.people[pair // len(names)], names[pair % len(names)], *cells]


def _counted(found: Findings, keys: np.ndarray) -> Iterator[tuple[int, Row]]:
    """The counts and shares of the posts under each key."""
    tally = found.tally
    distinct, which = np.unique(keys, return_inverse=True)
    kinds = (None, tally.read, ~tally.read & ~tally.empty, tally.empty, tally.risk)
    counts = np.transpose([np.bincount(which, kind) for kind in kinds]).astype(int)
    values = iter(shares(tally, which).values.round(6))
    for key, own in zip(distinct.tolist(), counts, strict=True):
        cells = next(values).tolist() if own[1] else [None] * len(tally.measures)
        yield key, [*own.tolist(), *cells]


def _by_group(found: Findings) -> Iterator[Row]:
    for comparison in found.comparisons:
        grouping = comparison.grouping
        for group, sample in enumerate(comparison.samples):
            effect = comparison.effects.get(group)
            intervals = [comparison.means[group]]
            intervals += [effect.difference, effect.hedges_g] if effect else []
            columns = [part for each in intervals for part in (each.value, each.low, each.high)]
            columns += [effect.p] if effect else []
            names = [grouping.title, grouping.names[group], grouping.names[grouping.reference]]
            for measure, numbers in zip(found.tally.measures, np.transpose(columns), strict=True):
                cells = [None if np.isnan(each) else float(f"{each:.6g}") for each in numbers]
                row: Row = [*names, measure.key, len(sample), int(sample.posts.sum()), *cells]
                yield row + [None] * (len(_EFFECTS) - len(row))
