"""Every figure that the report and the CSV files give."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from icodle.evaluation.confidence import ALPHA
from icodle.forms import are_forms
from icodle.inference.model import Model
from icodle.trends.groups import Grouping
from icodle.trends.metadata import Metadata
from icodle.trends.periods import halves, periods
from icodle.trends.prevalence import Effect, Interval, Shares, effect, mean, shares
from icodle.trends.tally import Tally

MAX_DRAWN = 12


@dataclass(frozen=True, eq=False)
class Comparison:
    grouping: Grouping
    samples: Sequence[Shares]
    means: Sequence[Interval]
    effects: dict[int, Effect]
    """By group, for all but the reference."""

    def is_significant(self, group: int, measure: int) -> bool:
        """Whether a difference stands, given how many were looked at (Bonferroni's rule)."""
        tests = sum(len(each.p) for each in self.effects.values())
        return bool(self.effects[group].p[measure] * tests < ALPHA)


@dataclass(frozen=True, eq=False)
class Findings:
    model: Model
    metadata: Metadata
    tally: Tally
    everyone: Shares
    overall: Interval
    comparisons: Sequence[Comparison]
    periods: Grouping | None
    change: Comparison | None

    @property
    def order(self) -> list[int]:
        """The measures, with the labels among them sorted, the most common first."""
        labels = self.tally.labels
        ranked = iter(sorted(labels, key=lambda position: -self.overall.value[position]))
        return [next(ranked) if p in labels else p for p in range(len(self.tally.measures))]

    @property
    def drawn(self) -> list[int]:
        """The measures that a figure has room for."""
        measures = self.tally.measures
        return [p for p in self.order if p == 0 or measures[p].is_label][:MAX_DRAWN]

    @property
    def noun(self) -> str:
        return "form" if are_forms(self.model.labels) else "label"

    @property
    def posts(self) -> str:
        return "entries" if self.metadata.is_diary else "posts"

    @property
    def units(self) -> str:
        return "entries" if self.metadata.is_diary else "people"

    def name(self, measure: int) -> str:
        return self.tally.measures[measure].name

    def over_time(self, within: np.ndarray | bool = True) -> list[Interval]:
        assert self.periods
        return list(map(mean, _samples(self.tally, self.metadata, self.periods, within)))


def find(model: Model, metadata: Metadata, tally: Tally) -> Findings:
    def compare(grouping: Grouping) -> Comparison:
        samples = _samples(tally, metadata, grouping)
        effects = {
            group: effect(sample, samples[grouping.reference])
            for group, sample in enumerate(samples)
            if group != grouping.reference
        }
        return Comparison(grouping, samples, [mean(sample) for sample in samples], effects)

    everyone = shares(tally, metadata.units, one_writer=metadata.is_diary)
    stretches = periods(metadata.day)
    comparisons = [compare(grouping) for grouping in metadata.groupings]
    change = compare(halves(metadata.day)) if stretches else None
    return Findings(
        model, metadata, tally, everyone, mean(everyone), comparisons, stretches, change
    )


def _samples(
    tally: Tally, metadata: Metadata, grouping: Grouping, within: np.ndarray | bool = True
) -> list[Shares]:
    members = (within & (grouping.of_post == group) for group in range(len(grouping.names)))
    return [shares(tally, metadata.units, each, one_writer=metadata.is_diary) for each in members]
