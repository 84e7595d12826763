"""What every kind of model computes, before calibration."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

# The columns of a scorer's matrix.
ANY = 0  # logit: some label applies
RISK = 1  # logit: words of suicide or self-harm
WHICH = slice(2, -1)  # logits: which label, given that one applies
FAMILIARITY = -1  # the share of the words that the model knows; NO_WORDS if there are none

NO_WORDS = -1.0


class Scorer(Protocol):
    def logits(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, 2 + labels + 1)."""

    def save(self, folder: Path) -> None: ...


def assume_familiar(logits: np.ndarray, texts: Sequence[str]) -> np.ndarray:
    """Add the last column, for a scorer that has no vocabulary of whole words."""
    known = [1.0 if any(map(str.isalnum, text)) else NO_WORDS for text in texts]
    return np.column_stack([logits, known]).astype(np.float32)
