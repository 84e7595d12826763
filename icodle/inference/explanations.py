"""The words behind a verdict: those whose removal weakens it most. Any scorer can answer that."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from icodle.inference.manifest import Manifest
from icodle.inference.verdicts import softmax
from icodle.judgements import Word
from icodle.scoring import ANY, WHICH
from icodle.text.sentences import MAX_WORDS

MAX_SHOWN = 5
MIN_SHARE = 0.08
_WORD = re.compile(r"\w+(?:['’]\w+)*")


def explain(
    logits: Callable[[Sequence[str]], np.ndarray], manifest: Manifest, text: str, offset: int = 0
) -> list[Word]:
    """The weightiest words for the text's likeliest label, weightiest first."""
    words = [match.span() for match in _WORD.finditer(text)]
    if not words:
        return []
    label = logits([text])[0, WHICH].argmax()

    def evidence(texts: list[str]) -> np.ndarray:
        scored = logits(texts)
        which = softmax(np, scored[:, WHICH] / manifest.calibration.temperature)[:, label]
        return np.log(which + 1e-30) + manifest.has_none * scored[:, ANY]

    # Removing each word of a long text in turn would take quadratic time.
    passages = [words[start : start + MAX_WORDS] for start in range(0, len(words), MAX_WORDS)]
    first, last = 0, len(text)
    if len(passages) > 1:
        words = passages[evidence([text[p[0][0] : p[-1][1]] for p in passages]).argmax()]
        first, last = words[0][0], words[-1][1]

    found = evidence([text[first:last], *(text[first:s] + text[e:last] for s, e in words)])
    drops = np.maximum(found[0] - found[1:], 0)
    shares = drops / max(drops.sum(), 1e-9)
    shown = [
        i for i in np.argsort(-shares)[:MAX_SHOWN] if shares[i] >= min(MIN_SHARE, shares.max())
    ]
    return [
        Word(
            offset + words[i][0],
            offset + words[i][1],
            text[slice(*words[i])],
            round(float(shares[i]), 3),
        )
        for i in shown
        if shares[i] > 0
    ]
