"""From runs to rows: estimates, the winner on dev data, and paired tests against it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from statistics import fmean

from icodle.evaluation.intervals import TESTED, Estimate, Sample, bootstrap, holm, samples
from icodle.evaluation.metrics import Evaluation, pooled
from icodle.experiments.comparison.combinations import Combination
from icodle.experiments.comparison.outcomes import Cost, Outcome
from icodle.experiments.comparison.runs import Results
from icodle.experiments.executors import Failure


@dataclass(frozen=True, eq=False)
class Entry:
    """A combination whose runs all finished."""

    combination: Combination
    name: str
    """Without the choices that made no difference, such as an embedding under TF-IDF."""
    outcomes: tuple[tuple[Outcome, ...], ...]
    """For each seed, for each fold."""
    samples: dict[str, Sample]

    @property
    def runs(self) -> list[Outcome]:
        return list(dict.fromkeys(each for folds in self.outcomes for each in folds))

    @property
    def dev_macro_f1(self) -> float:
        return fmean(each.dev_macro_f1 for each in self.runs)

    @property
    def seconds(self) -> float:
        return fmean(each.seconds for each in self.runs)

    @property
    def coverage(self) -> float | None:
        shares = [each.coverage for each in self.runs if each.coverage is not None]
        return fmean(shares) if shares else None

    @property
    def cost(self) -> Cost | None:
        return self.runs[0].cost

    @cached_property
    def answers(self) -> Evaluation:
        """Of the first seed, over all folds."""
        return pooled([each.test for each in self.outcomes[0]])

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {key: sample.estimate() for key, sample in self.samples.items()}


@dataclass(frozen=True)
class Gap:
    """An entry's test score minus another's."""

    difference: Estimate
    p: float
    """Adjusted for the number of such tests."""


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """The entries that were tested on the same rows. No others can be compared."""

    entries: list[Entry]

    @cached_property
    def best(self) -> Entry:
        trained = [entry for entry in self.entries if not entry.combination.fixed]
        return max(trained, key=lambda entry: entry.dev_macro_f1)

    @cached_property
    def distinct(self) -> list[Entry]:
        """Without the entries that repeat an earlier one's runs."""
        first: dict[object, Entry] = {}
        for entry in self.entries:
            first.setdefault(entry.outcomes, entry)
        return list(first.values())

    @cached_property
    def shown(self) -> list[Entry]:
        """The distinct entries, and the reference rows even where they repeat one."""
        return [e for e in self.entries if e.combination.reference or e in self.distinct]

    def gap(self, entry: Entry) -> Gap | None:
        return self._gaps.get(entry.outcomes)

    @cached_property
    def _gaps(self) -> dict[object, Gap]:
        gaps = paired_tests([(each, self.best) for each in self.distinct if each is not self.best])
        return {entry.outcomes: gap for (entry, _), gap in gaps.items()}


def paired_tests(pairs: Sequence[tuple[Entry, Entry]]) -> dict[tuple[Entry, Entry], Gap]:
    """Of the pairs that have enough writers for one."""
    every = {(a, b): a.samples[TESTED].versus(b.samples[TESTED]) for a, b in pairs}
    found = {key: (gap, p) for key, (gap, p) in every.items() if math.isfinite(p)}
    adjusted = holm([p for _, p in found.values()])
    return {key: Gap(found[key][0], p) for key, p in zip(found, adjusted, strict=True)}


@dataclass(frozen=True)
class Comparison:
    combinations: Sequence[Combination]
    leaderboards: list[Leaderboard]
    failures: dict[Combination, str]


def rank(combinations: Sequence[Combination], results: Sequence[Results]) -> Comparison:
    """A row fails if any of its runs does, as the mean of the survivors would flatter it."""
    resample = cache(bootstrap)
    by_test: dict[object, list[Entry]] = defaultdict(list)
    failures, names = {}, _names(combinations, results)
    for combination, own in zip(combinations, results, strict=True):
        if failed := [each for folds in own for each in folds if isinstance(each, Failure)]:
            failures[combination] = failed[0].message
            continue
        outcomes = tuple(tuple(o for o in folds if isinstance(o, Outcome)) for folds in own)
        resampled = [[resample(each.test) for each in folds] for folds in outcomes]
        tests = [each.test for each in outcomes[0]]
        measures = samples(tests, resampled, combination.first.experiment.data.folds)
        test = tuple(each.test_key for each in outcomes[0])
        by_test[test].append(Entry(combination, names[combination], outcomes, measures))
    boards = []
    for entries in by_test.values():
        if all(each.combination.fixed for each in entries):
            failures |= {each.combination: "No trained row finished." for each in entries}
        else:
            boards.append(Leaderboard(entries))
    return Comparison(combinations, boards, failures)


def _names(rows: Sequence[Combination], results: Sequence[Results]) -> dict[Combination, str]:
    """Rows that share all their runs are named by the choices that they have in common."""
    twins = defaultdict(list)
    for row, own in zip(rows, results, strict=True):
        twins[row.reference, *(id(each) for folds in own for each in folds)].append(row)
    names: dict[Combination, str] = {}
    for first, *others in twins.values():
        shared = tuple(c for c in first.choices if all(c in other.choices for other in others))
        names |= dict.fromkeys([first, *others], replace(first, choices=shared).name)
    return names
