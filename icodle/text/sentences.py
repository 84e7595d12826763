"""From chunks to sentences, given what the reader's network says of each token.

Texts lie end to end, each followed by a chunk of GAP padding tokens. Every function takes `xp`, so
that the SavedModel runs this very code.
"""

from typing import Any, NamedTuple

import numpy as np

from icodle.text.chunks import continues, joint
from icodle.text.cleaning import PARAGRAPH, Edits, before_edits

MAX_WORDS = 64
"""A sentence model learns from a row of up to this many words whole."""
LONGEST_SENTENCE = 120
"""In chunks, which are mostly words and marks. A longer one is cut."""
GAP = 8
"""The network's widest dilation, so that it never sees from one text into the next."""

_CASES, _GAPS, _RUNS = 3, 4, 6
SHAPES = 1 + _CASES * _GAPS * _RUNS
_SHORT_RUN, _LONG_RUN = 24, 60
_SURE = 2.0
"""An end with this logit stands even beside a likelier one."""
_STOP_HINT = 1.0
"""For a stop before a space: to run past an end that the writer has shown is the worse fault."""
_LINE_HINTS = np.array([5, -1.5], np.float32)
"""For a line break that no stop follows, and for one that may only wrap a sentence."""
_BEFORE_TEXT = np.array([-10_000], np.float32)
"""The logit before the first token, as the padding gives it before any later text."""
_CASE_OF = np.array([bytes([b]).islower() + 2 * bytes([b]).isupper() for b in range(256)])
_IS_STOP = np.array([byte in b".!?" for byte in range(256)])


class Chunks(NamedTuple):
    starts: Any
    ends: Any
    """In bytes."""
    counts: Any
    """How many tokens each has."""
    closes_text: Any
    closes_paragraph: Any
    hints: Any
    """What is added to the logit that a sentence ends with it."""
    shapes: Any
    """What the token rules drop, or the network is too narrow to see, as a number below SHAPES."""


class Sentences(NamedTuple):
    counts: Any
    """How many each text has. One with no words has one, which is empty."""
    starts: Any
    ends: Any
    """In bytes."""
    tokens: Any
    """How many each has, with the gap that follows a text's last."""
    closes_text: Any


def is_short(text: str) -> bool:
    return len(text) <= 2 * MAX_WORDS or len(text.split(None, MAX_WORDS)) <= MAX_WORDS


def describe(xp: Any, data: Any, starts: Any, ends: Any, counts: Any) -> Chunks:
    """A shape holds a chunk's letter case, the space after it, and how far apart the stops are."""
    first = xp.integers(xp.take(data, starts))
    closes_text = first == 0
    breaks = _count_after(xp, starts, xp.flatnonzero(data == ord("\n")))
    breaks += 2 * _count_after(xp, starts, xp.flatnonzero(data == ord(PARAGRAPH)))
    gap = xp.integers(_next(xp, starts) != ends) + xp.minimum(breaks, 2)
    gap = xp.where(_next(xp, closes_text), _GAPS - 1, gap)
    closes_paragraph = gap == _GAPS - 1

    is_stop = xp.take(_IS_STOP, first)
    last_of_run = xp.flatnonzero(is_stop | closes_paragraph | closes_text)
    lengths = _lengths(xp, last_of_run)
    run = xp.integers(lengths > _SHORT_RUN) + xp.integers(lengths > _LONG_RUN)
    run = xp.repeat(2 * run + xp.integers(xp.take(is_stop, last_of_run)), lengths)
    hints = _STOP_HINT * xp.floats(is_stop & (gap > 0))
    hints += xp.floats(gap == 2) * xp.take(_LINE_HINTS, run % 2)
    shapes = (run * _GAPS + gap) * _CASES + xp.take(_CASE_OF, first)
    shapes = xp.where(closes_text, 0, shapes + 1)
    return Chunks(starts, ends, counts, closes_text, closes_paragraph, hints, shapes)


def find_sentences(xp: Any, chunks: Chunks, end_logits: Any, threshold: float) -> Sentences:
    """`end_logits` has, for each token, whether a sentence ends with it."""
    token_ends = xp.cumsum(chunks.counts)
    logits = xp.take(xp.concatenate([_BEFORE_TEXT, end_logits]), token_ends) + chunks.hints
    rival = xp.maximum(_next(xp, logits), xp.concatenate([logits[:1], logits[:-1]]))
    likely = (logits >= threshold) & (logits >= xp.minimum(rival, _SURE))
    # The chunk that closes a text belongs to its last sentence, so that no text has none.
    may_end = (chunks.counts > 0) & ~_next(xp, chunks.closes_text)
    ends = (likely | chunks.closes_paragraph) & may_end | chunks.closes_text

    lengths = _lengths(xp, xp.flatnonzero(ends))
    position = xp.arange(xp.size(ends)) + 1 - xp.repeat(xp.cumsum(lengths) - lengths, lengths)
    last = xp.flatnonzero(ends | (position % LONGEST_SENTENCE == 0) & may_end)

    first, closes_text = last + 1 - _lengths(xp, last), xp.take(chunks.closes_text, last)
    starts = xp.take(chunks.starts, first)
    last_word = xp.maximum(last - xp.integers(closes_text), first)
    is_empty = xp.take(chunks.closes_text, first)
    return Sentences(
        counts=_lengths(xp, xp.flatnonzero(closes_text)),
        starts=starts,
        ends=xp.where(is_empty, starts, xp.take(chunks.ends, last_word)),
        tokens=_lengths(xp, xp.take(token_ends, last) - 1),
        closes_text=closes_text,
    )


def own_spans(
    xp: Any, found: Sentences, data: Any, edits: list[Edits], sizes: Any
) -> tuple[Any, Any]:
    """Where each sentence starts and ends in its own text, in code points. An empty one has 0, 0.

    `data` is the clean UTF-8 that the edits made of texts of these sizes.
    """
    later_bytes = xp.flatnonzero(continues(data))
    spans = (each - xp.searchsorted(later_bytes, each) for each in (found.starts, found.ends))
    starts, ends = before_edits(xp, edits, *spans)
    sizes = sizes + len(joint(GAP))
    firsts = xp.repeat(xp.cumsum(sizes) - sizes + 1, found.counts)
    has_words = xp.integers(found.ends > found.starts)
    return (starts - firsts) * has_words, (ends - firsts) * has_words


def _next(xp: Any, values: Any) -> Any:
    return xp.concatenate([values[1:], values[-1:]])


def _lengths(xp: Any, lasts: Any) -> Any:
    """Of the runs that end at these positions."""
    return xp.concatenate([lasts[:1] + 1, lasts[1:] - lasts[:-1]])


def _count_after(xp: Any, starts: Any, offsets: Any) -> Any:
    """How many of the offsets lie between each chunk's start and the next one's."""
    return xp.bincount(xp.searchsorted(starts, offsets), minlength=xp.size(starts) + 1)[1:]
