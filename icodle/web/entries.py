"""A journal entry's marks, as the model made them and the person corrected them."""

from bisect import bisect_left
from typing import NamedTuple

import msgspec

from icodle.forms import display_name
from icodle.inference.analysis import Analysis
from icodle.judgements import Sentence
from icodle.reports.marks import Mark, mark_of
from icodle.web.messages import LIMITS, Refusal, check_limit
from icodle.web.site import Site


class Placed(NamedTuple):
    """A sentence on the page, which counts positions in UTF-16 units."""

    sentence: Sentence
    start: int
    end: int
    correction: tuple[str, ...] | None

    @property
    def mark(self) -> Mark | None:
        if self.correction is None:
            return mark_of(self.sentence)
        if not self.correction:
            return Mark(self.sentence, "rejected", "Set aside by you")
        names = " and ".join(map(display_name, self.correction))
        return Mark(self.sentence, "label", f"✓ {names}", self.correction)


class Entry(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    text: str
    corrections: dict[int, tuple[str, ...]] = {}
    """The labels that the person chose, by a position in the sentence. No labels reject a mark."""

    def analyze(self, site: Site) -> Analysis:
        check_limit(len(self.text), LIMITS.characters, "characters")
        if not set().union(*self.corrections.values()) <= set(site.model.labels):
            raise Refusal(400, "The site's model has changed. Reload the page.")
        return site.model.analyze(self.text)

    def place(self, analysis: Analysis) -> list[Placed]:
        pairs = [at for at, character in enumerate(self.text) if character > "\uffff"]
        corrected = sorted(self.corrections)
        placed = []
        for sentence in analysis.sentences:
            start, end = (at + bisect_left(pairs, at) for at in (sentence.start, sentence.end))
            inside = corrected[bisect_left(corrected, start) : bisect_left(corrected, end)]
            # No correction turns words of suicide or self-harm into a thinking error.
            correction = self.corrections[inside[0]] if inside and not sentence.risk else None
            placed.append(Placed(sentence, start, end, correction))
        return placed
