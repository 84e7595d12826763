"""What the journal page says about a verdict, in plain words."""

from icodle.inference.analysis import Analysis
from icodle.judgements import Sentence
from icodle.reports.marks import Mark
from icodle.reports.wording import UNREADABLE, describe, overall


def summary(analysis: Analysis, marks: list[Mark]) -> str:
    if not analysis.sentences:
        return ""
    count = sum(bool(mark.labels) for mark in marks)
    counted = {0: "", 1: "1 sentence is marked."}.get(count, f"{count} sentences are marked.")
    support = "Please read the note on support." if analysis.risk else ""
    return " ".join(filter(None, [support, counted, overall(analysis)])) or "No marks are left."


def certainty(sentence: Sentence, has_none: bool) -> str:
    if not sentence.readable:
        return UNREADABLE
    if not sentence.flagged:
        return "The model did not mark this sentence."
    which = max(sentence.probabilities.values())
    if not has_none:
        label = "this label" if len(sentence.candidates) == 1 else "the first label"
        return f"The model is {_sureness(which)} of {label}."
    opening = f"The model is {_sureness(sentence.score)} that there is something here"
    if not sentence.label:
        return f"{opening}, but cannot tell which kind."
    if len(sentence.candidates) > 1:
        return f"{opening}, and sees more than one kind."
    if _sureness(which) == _sureness(sentence.score):
        return f"The model is {_sureness(which)} of this."
    return f"{opening}, and {_sureness(which)} which kind."


def feedback(analysis: Analysis) -> tuple[str, str]:
    """On a rational response: its state, and what to tell the person."""
    if analysis.risk:
        return "risk", "Please read the note on support."
    if flagged := [sentence for sentence in analysis.sentences if sentence.flagged]:
        name = describe(flagged[0]).removeprefix("unsure which: ")
        return (
            "flagged",
            f"This may still hold a distortion ({name}). Is there a fairer way to put it?",
        )
    if not analysis.readable:
        return "unreadable", UNREADABLE
    return "clear", "No distortion stands out. What matters is whether you believe it."


def _sureness(probability: float) -> str:
    if probability >= 0.9:
        return "quite sure"
    return "fairly sure" if probability >= 0.65 else "not very sure"
