"""What a person reads about a verdict, the same in every interface."""

from icodle.forms import are_forms, display_name
from icodle.judgements import TextVerdict, Verdict

SUPPORT_NOTICE = (
    "Some of this writing may be about suicide or self-harm. If that is how things are for you, "
    "you deserve support now: talk to someone you trust, or to a crisis line (988 in the US and "
    "Canada, 116\N{NO-BREAK SPACE}123 in the UK and Ireland, findahelpline.com elsewhere). If you "
    "are in danger, call your emergency number."
)
CAVEAT = (
    "This is an aid to reflection, not a diagnosis. It can be wrong, and it can miss words of "
    "suicide or self-harm."
)
RESEARCH_CAVEAT = "A research model's score of likeness to its training data. It is no diagnosis."
SEE_SUPPORT = "See the note on support"
UNREADABLE = "This could not be read: the model knows too few of its words."


def describe(verdict: Verdict) -> str:
    """The labels of a flagged verdict, in words."""
    names = [display_name(label) for label in verdict.candidates]
    if not verdict.label:
        return f"unsure which: {' or '.join(names)}"
    # The forms often come together, while other labels are usually rivals.
    return (" and " if are_forms(verdict.probabilities) else " or ").join(names)


def headline(analysis: TextVerdict, has_none: bool, research: bool) -> str:
    """The verdict on a text, for a reader who has not yet seen its marks."""
    if (notice := _notice(analysis, at_risk="Please read the note below.")) is not None:
        return notice
    if research and analysis.flagged:
        chance = analysis.score * max(analysis.probabilities.values())
        return f'May be like the data labelled "{analysis.candidates[0]}" ({chance:.0%})'
    if not has_none:
        chances = (f"{analysis.probabilities[label]:.0%}" for label in analysis.candidates)
        return f"{describe(analysis)} ({', '.join(chances)})"
    marked = sum(sentence.flagged for sentence in analysis.sentences)
    if marked > 1:
        return f"{marked} of {len(analysis.sentences)} sentences are marked."
    if analysis.flagged:
        shown = describe(analysis) if analysis.label else f"something, but {describe(analysis)}"
        return f"May show {shown} ({analysis.score:.0%})"
    return "Nothing stands out" + (" in the whole, but see the mark." if marked else ".")


def overall(analysis: TextVerdict) -> str:
    """What there is to say of the text as a whole, which its marks do not."""
    if (notice := _notice(analysis, at_risk="")) is not None:
        return notice
    if any(each.flagged for each in analysis.sentences) and are_forms(analysis.probabilities):
        return ""
    if analysis.flagged:
        return f"As a whole, this may be: {describe(analysis)}."
    return "Nothing stands out in the text as a whole."


def _notice(analysis: TextVerdict, at_risk: str) -> str | None:
    """What takes the place of a verdict, if anything does."""
    if not analysis.sentences:
        return "There is no text."
    if analysis.risk:
        return at_risk
    return None if analysis.readable else UNREADABLE
