"""The error that a user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches


class IcodleError(ValueError):
    """A mistake in the user's input. The message gives the place, the problem and the fix."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    options = list(known)
    if near := get_close_matches(word, options, n=1):
        return f'Did you mean "{near[0]}"?'
    return f"Choose from: {', '.join(options)}."
