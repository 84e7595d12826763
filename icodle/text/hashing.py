"""What a vocabulary stores in place of a word that it may not spell."""

import re
from itertools import cycle
from operator import mul

from icodle.text.rules import WORD

# No hash of Python's standard library is also a TensorFlow op, so this one is a weighted sum.
MODULUS = 2**31 - 1
WEIGHTS = tuple(pow(1_583_458_089, power, MODULUS) for power in range(1, 65))
MARK_PREFIX, SHORT_PREFIX, WORD_PREFIX = "#", "#s", "#w"
"""No token starts so and goes on. They keep what familiarity needs to know of a token."""
SHORT_LETTERS = 3

is_word = re.compile(WORD).search


def hashed(token: str) -> str:
    total = sum(map(mul, map(ord, token), cycle(WEIGHTS)))
    prefix = SHORT_PREFIX if is_short_word(token) else WORD_PREFIX
    return f"{prefix if is_word(token) else MARK_PREFIX}{total % MODULUS}"


def is_short_word(word: str) -> bool:
    """Of a word or its hash."""
    return len(word) <= SHORT_LETTERS or word.startswith(SHORT_PREFIX)


def is_hashed(word: str) -> bool:
    return word.startswith(MARK_PREFIX) and word != MARK_PREFIX
