"""The `sentences` of an entry that is labelled sentence by sentence."""

from typing import Literal

import msgspec

_RISK = {"risk": 1.0, "topic": 0.4}
_LEANING_CERTAINTY = 0.7


class LabelledSentence(msgspec.Struct, frozen=True):
    start: int
    end: int
    kind: Literal["plain", "leaning", "clear", "risk", "topic"] | None = None
    """`topic` is suicide or self-harm that is someone else's, denied or doubtful."""
    labels: tuple[str, ...] = ()

    @property
    def known_labels(self) -> tuple[str, ...] | None:
        """None where it is distorted, but no form is named."""
        return None if self.kind in ("leaning", "clear") and not self.labels else self.labels

    @property
    def certainty(self) -> float:
        return _LEANING_CERTAINTY if self.kind == "leaning" else 1.0

    @property
    def risk(self) -> float | None:
        return _RISK.get(self.kind, 0.0) if self.kind else None


def labelled_sentences(cell: list, text: str) -> list[LabelledSentence]:
    try:
        sentences = msgspec.convert(cell, list[LabelledSentence])
    except msgspec.ValidationError as error:
        raise ValueError(f"each of the sentences needs start, end and labels. {error}.") from None
    if not all(0 <= each.start < each.end <= len(text) for each in sentences):
        raise ValueError(f"each sentence's start and end must lie within {len(text)} characters.")
    return sentences
