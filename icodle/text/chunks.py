"""Cutting texts into chunks that can be tokenised alone, and finding those that repeat.

A string and a dictionary lookup for every word would cost more than the network does, so this
works on the texts' bytes, and makes an object only for each distinct chunk.
"""

from collections.abc import Sequence
from string import ascii_letters, digits
from typing import Any

import numpy as np

from icodle import arrays
from icodle.text.rules import PLAIN_MARKS

END_OF_TEXT = "\0"
LONGEST_CHUNK = 100
"""In bytes. Sentences end only between chunks, so a longer one could make a sentence endless."""

_SPACE, _LETTER, _MARK, _OTHER = 0b00, 0b01, 0b10, 0b11
"""Two bytes in a row are in one chunk where their kinds share a bit."""
_KIND_OF = (
    dict.fromkeys(b" \n\f", _SPACE)
    | dict.fromkeys((ascii_letters + digits).encode(), _LETTER)
    | dict.fromkeys(PLAIN_MARKS.encode(), _MARK)
)
KINDS = bytes(_KIND_OF.get(byte, _OTHER) for byte in range(256))
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2 ** 64 over the golden ratio.


def joint(ends: int) -> str:
    return f"\n{END_OF_TEXT * ends} \n"


def join(texts: Sequence[str], ends: int = 1) -> str:
    """Each text on a line of its own, and then a chunk of that many END_OF_TEXT."""
    joined = joint(ends).join([*texts, " " * 8])
    if joined.count(END_OF_TEXT) != ends * len(texts):
        return join([text.replace(END_OF_TEXT, " ") for text in texts], ends)
    return "\n" + joined


def kinds_of(data: bytes) -> np.ndarray:
    return np.frombuffer(data.translate(KINDS), np.uint8)


def bounds(xp: Any, kinds: Any) -> tuple[Any, Any]:
    """Where each chunk starts and ends, given the kind of each byte of joined texts."""
    apart = (kinds[:-1] & kinds[1:]) == 0
    starts = xp.flatnonzero(apart & (kinds[1:] != _SPACE)) + 1
    return starts, xp.flatnonzero(apart & (kinds[:-1] != _SPACE)) + 1


def shortened(xp: Any, data: Any, starts: Any, ends: Any) -> tuple[Any, Any]:
    """The bounds, with each long chunk cut into pieces between its characters."""
    pieces = (ends - starts - 1) // LONGEST_CHUNK + 1
    if xp is arrays and not (pieces > 1).any():
        return starts, ends
    cuts = xp.repeat(starts - LONGEST_CHUNK * (xp.cumsum(pieces) - pieces), pieces)
    cuts += LONGEST_CHUNK * xp.arange(xp.size(cuts))
    starts, ends = cuts, xp.minimum(cuts + LONGEST_CHUNK, xp.repeat(ends, pieces))
    for _ in range(3):
        starts += xp.integers(continues(xp.take(data, starts)))
        ends += xp.integers(continues(xp.take(data, ends)))
    kept = xp.flatnonzero(starts < ends)
    return xp.take(starts, kept), xp.take(ends, kept)


def continues(data: Any) -> Any:
    """Whether each byte of UTF-8 is a later one of its character."""
    return (data >= 0x80) & (data < 0xC0)


def distinct(data: bytes, starts: np.ndarray, ends: np.ndarray) -> tuple[list[bytes], np.ndarray]:
    """Chunks, few of them alike, and which of them stands at each place."""
    chosen, positions = _nearly_unique(_keys(data, starts, ends - starts))
    spans = zip(starts[chosen].tolist(), ends[chosen].tolist(), strict=True)
    return [data[start:end] for start, end in spans], positions


def _keys(data: bytes, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """A chunk of up to 8 bytes is its own key, in the high bytes. A longer one gets its place."""
    eight_from: np.ndarray = np.ndarray(len(data) - 7, "<i8", data, strides=1)
    return np.where(sizes <= 8, eight_from[starts] << (64 - 8 * sizes), starts)


def _nearly_unique(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Like `np.unique`'s index and inverse, with no sort. A key that loses its slot is repeated."""
    bits, own = len(keys).bit_length() + 1, np.arange(len(keys))
    slots = (keys.view(np.uint64) * _SCATTER >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(1 << bits, np.int32)
    table[slots] = own
    alike = table[slots].astype(np.intp)
    alike = np.where(keys[alike] == keys, alike, own)
    chosen = np.flatnonzero(alike == own)
    own[chosen] = np.arange(len(chosen))
    return chosen, own[alike]
