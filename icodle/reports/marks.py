"""Which sentences are marked, and as what. Every output names a mark as well as colouring it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from icodle.judgements import Sentence, TextVerdict
from icodle.reports.wording import SEE_SUPPORT, describe

MIN_LETTERS = 12
"""An unreadable sentence shorter than this, such as a name or a date, is not worth a mark."""


@dataclass(frozen=True)
class Mark:
    sentence: Sentence
    kind: Literal["label", "unsure", "risk", "unreadable", "rejected"]
    name: str
    labels: tuple[str, ...] = ()


def mark_of(sentence: Sentence) -> Mark | None:
    if sentence.risk:
        return Mark(sentence, "risk", SEE_SUPPORT)
    if sentence.flagged:
        kind: Literal["label", "unsure"] = "label" if sentence.label else "unsure"
        return Mark(sentence, kind, describe(sentence), tuple(sentence.candidates))
    if not sentence.readable and sum(map(str.isalpha, sentence.text)) >= MIN_LETTERS:
        return Mark(sentence, "unreadable", "Could not be read")
    return None


def marks_of(analysis: TextVerdict) -> list[Mark]:
    return [mark for sentence in analysis.sentences if (mark := mark_of(sentence))]


def labels_shown(analysis: TextVerdict) -> list[str]:
    return [label for sentence in analysis.sentences for label in sentence.candidates]


def splice(text: str, spans: Iterable[tuple[int, int, str]], escape: Callable[[str], str]) -> str:
    """The text, escaped, with each span replaced. Spans come in order."""
    pieces, position = [], 0
    for start, end, replacement in spans:
        pieces += [escape(text[position:start]), replacement]
        position = end
    return "".join([*pieces, escape(text[position:])])
