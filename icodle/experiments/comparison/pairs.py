"""Paired tests that matter whichever row wins: between embeddings, and of fine-tuning."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

from icodle.experiments.comparison.combinations import section
from icodle.experiments.comparison.leaderboards import Entry, Gap, Leaderboard, paired_tests


class Pair(NamedTuple):
    first: Entry
    second: Entry
    gap: Gap


def pairs(board: Leaderboard) -> dict[str, list[Pair]]:
    """By what they test. Each kind is a family of its own for Holm's method."""
    kinds = {"embedding": _embeddings(board), "fine-tuning": _fine_tuning(board)}
    tested = {kind: paired_tests(each) for kind, each in kinds.items()}
    return {
        kind: [Pair(*entries, gap) for entries, gap in gaps.items()]
        for kind, gaps in tested.items()
        if gaps
    }


def _embeddings(board: Leaderboard) -> list[tuple[Entry, Entry]]:
    """Every two entries that differ only in their embedding, with the better on dev first."""
    distinct = {entry.outcomes: entry for entry in board.distinct}
    groups: dict[str, dict[Entry, None]] = defaultdict(dict)
    for entry in board.entries:
        if not entry.combination.reference:
            rest = [each for each in entry.combination.choices if section(each) != "embedding"]
            groups[repr(rest)][distinct[entry.outcomes]] = None
    ranked = (sorted(group, key=lambda entry: -entry.dev_macro_f1) for group in groups.values())
    return [pair for group in ranked for pair in combinations(group, 2)]


def _fine_tuning(board: Leaderboard) -> list[tuple[Entry, Entry]]:
    fixed = {entry.combination.fixed: entry for entry in board.distinct if entry.combination.fixed}
    return [(e, fixed[e.combination.start]) for e in board.distinct if e.combination.start in fixed]
