"""A text's logits, from those of its sentences."""

import numpy as np

from icodle.inference.manifest import Manifest
from icodle.inference.verdicts import verdicts
from icodle.scoring import ANY, FAMILIARITY, RISK, WHICH

_NEVER = -1e4


def pool_sentences(logits: np.ndarray, counts: np.ndarray, manifest: Manifest) -> np.ndarray:
    """One row for each run of `counts` sentences. No run is empty.

    The score is the chance that any of the sentences above the threshold is right, or else the
    highest score. So a long text is never flagged for its length alone.
    """
    if len(logits) == len(counts):
        return logits.copy()
    starts = np.cumsum(counts) - counts
    outputs = verdicts(np, logits, manifest)
    score, readable = outputs["score"], outputs["readable"]
    evidence = logits.copy()
    evidence[~readable, ANY] = evidence[logits[:, FAMILIARITY] <= 0, RISK] = _NEVER
    pooled = np.maximum.reduceat(evidence, starts)

    platt = manifest.calibration.score
    hazards = np.logaddexp(0, platt.log_odds(evidence[:, ANY]))
    hazard = np.add.reduceat(hazards * (score >= manifest.thresholds.flag), starts)
    some = hazard > 0
    odds = hazard[some] + np.log(-np.expm1(-hazard[some]))
    pooled[some, ANY] = (odds - platt.bias) / platt.scale

    weights = (score * readable + 1e-6)[:, None] ** 2
    mixed = np.add.reduceat(weights * outputs["probabilities"], starts)
    pooled[:, WHICH] = np.log(mixed + 1e-36) * manifest.calibration.temperature
    return np.where(counts[:, None] == 1, logits[starts], pooled)


def with_wholes(
    sentences: np.ndarray,
    counts: np.ndarray,
    rows: list[int],
    wholes: np.ndarray,
    manifest: Manifest,
) -> tuple[np.ndarray, np.ndarray]:
    """The sentences' logits and the texts', where the texts at `rows` were also read whole.

    Risk that is seen either way counts for the text.
    """
    texts = pool_sentences(sentences, counts, manifest)
    if rows:
        in_a_sentence, seen = texts[rows, RISK], verdicts(np, texts[rows], manifest)["risk"]
        texts[rows] = wholes
        texts[rows, RISK] = np.maximum(wholes[:, RISK], in_a_sentence)
        texts[rows, FAMILIARITY] = np.where(seen, 1, wholes[:, FAMILIARITY])
        if manifest.unit == "sentence":
            # Where only the sentences together show risk, none of them is a thinking error.
            lift = np.full(len(counts), _NEVER, np.float32)
            lift[rows] = np.where(seen, _NEVER, wholes[:, RISK])
            sentences = sentences.copy()
            sentences[:, RISK] = np.maximum(sentences[:, RISK], np.repeat(lift, counts))
    return sentences, texts
