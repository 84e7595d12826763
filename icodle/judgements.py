"""The records of what a model says: of a text, of its sentences and of their words."""

import msgspec


class Word(msgspec.Struct, gc=False):
    start: int
    end: int
    text: str
    weight: float
    """Its share of the evidence for the verdict."""


class Verdict(msgspec.Struct, gc=False):
    score: float
    flagged: bool
    label: str | None
    risk: bool
    readable: bool
    candidates: list[str]
    """If flagged, the labels that may apply, the likeliest first."""
    probabilities: dict[str, float]


class Sentence(Verdict, omit_defaults=True):
    start: int
    end: int
    text: str
    words: list[Word] | None = None
    """The words behind the verdict, where an explanation was asked for."""


class TextVerdict(Verdict):
    id: str | None
    sentences: list[Sentence]
