"""Which words and phrases of the training text a model folder or a report may spell."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

from icodle.text.vocabulary import shared_terms

if TYPE_CHECKING:  # The inference install has no pydantic.
    from icodle.text.settings import TextSettings


class Writer(NamedTuple):
    key: str
    known: bool
    """Otherwise the key is only a row or an entry, and one person may have written them all."""


def spellable(
    documents: Iterable[Iterable[str]], writers: Sequence[Writer], text: "TextSettings"
) -> set[str]:
    """The terms that several known writers used, or any several if the text is public."""
    counted = [writer.known or text.public for writer in writers]
    own = compress(documents, counted), compress(writers, counted)
    return set(shared_terms(*own, text.min_count))
