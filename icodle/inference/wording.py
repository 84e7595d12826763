"""What a person reads about a verdict, the same in every interface."""

from icodle.forms import are_forms, display_name
from icodle.inference.analysis import Verdict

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
UNREADABLE = "This could not be read: the model knows too few of its words."


def describe(verdict: Verdict) -> str:
    """The labels of a flagged verdict, in words."""
    names = [display_name(label) for label in verdict.candidates]
    if not verdict.label:
        return f"unsure which: {' or '.join(names)}"
    # The forms often come together, while other labels are usually rivals.
    return (" and " if are_forms(verdict.probabilities) else " or ").join(names)
