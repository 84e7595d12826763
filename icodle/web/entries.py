"""A journal entry's marks, as the model made them and the person corrected them."""

import msgspec

from icodle.forms import display_name
from icodle.inference.analysis import Analysis
from icodle.judgements import Sentence
from icodle.reports.marks import Mark, mark_of
from icodle.web.messages import LIMITS, Refusal, check_limit
from icodle.web.site import Site


class Entry(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    text: str
    corrections: dict[str, tuple[str, ...]] = {}
    """The labels that the person chose, by sentence. With none, the mark is rejected."""

    def analyze(self, site: Site) -> Analysis:
        check_limit(len(self.text), LIMITS.explained_characters, "characters")
        if not set().union(*self.corrections.values()) <= set(site.model.labels):
            raise Refusal(400, "The site's model has changed. Save your writing, and reload.")
        return site.model.analyze(self.text)

    def mark(self, sentence: Sentence) -> Mark | None:
        chosen = self.corrections.get(sentence.text)
        # No correction turns words of suicide or self-harm into a thinking error.
        if chosen is None or sentence.risk:
            return mark_of(sentence)
        if not chosen:
            return Mark(sentence, "rejected", "Set aside by you")
        return Mark(sentence, "label", "✓ " + " and ".join(map(display_name, chosen)), chosen)
