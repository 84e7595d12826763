"""Cutting texts into chunks that can be tokenised alone, and finding those that repeat.

A string and a dictionary lookup for every word would cost more than the network does, so this
works on the texts' bytes, and makes an object only for each distinct chunk.
"""

from collections.abc import Sequence
from string import ascii_letters, digits

import numpy as np

from icodle.text.rules import PLAIN_MARKS

END_OF_TEXT = "\0"

_SPACE, _LETTER, _MARK, _OTHER = 0b00, 0b01, 0b10, 0b11
"""Two bytes in a row are in one chunk where their kinds share a bit."""
_KIND_OF = (
    dict.fromkeys(b" \n", _SPACE)
    | dict.fromkeys((ascii_letters + digits).encode(), _LETTER)
    | dict.fromkeys(PLAIN_MARKS.encode(), _MARK)
)
_KINDS = bytes(_KIND_OF.get(byte, _OTHER) for byte in range(256))
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2 ** 64 over the golden ratio.


def cut(texts: Sequence[str], *, lowercase: bool) -> tuple[list[bytes], np.ndarray]:
    """Chunks in UTF-8, few of them alike, and which of them the texts consist of, in order.

    END_OF_TEXT follows each text as a chunk of its own.
    """
    joined = f" {END_OF_TEXT} ".join([*texts, " " * 8])
    data = b" " + joined.encode(errors="surrogatepass")
    if data.count(END_OF_TEXT.encode()) != len(texts):
        return cut([text.replace(END_OF_TEXT, " ") for text in texts], lowercase=lowercase)
    data = data.lower() if lowercase else data
    kinds = np.frombuffer(data.translate(_KINDS), np.uint8)
    apart = kinds[:-1] & kinds[1:] == 0
    starts = np.flatnonzero(apart & (kinds[1:] != _SPACE)) + 1
    ends = np.flatnonzero(apart & (kinds[:-1] != _SPACE)) + 1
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
