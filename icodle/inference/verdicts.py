"""From logits to verdicts, for sentences and for texts.

`xp` is `icodle.arrays`, or its twin inside the SavedModel, so that both apply the very same rules.
"""

from collections.abc import Callable
from typing import Any

from icodle.inference.manifest import Manifest, Platt
from icodle.inference.reader import Findings, log_odds
from icodle.scoring import ANY, FAMILIARITY, RISK, WHICH
from icodle.text.sentences import Sentences

_SHORT = 300
"""In bytes: about 60 words."""
Outputs = dict[str, Any]
"""`label` is a position in the labels, or one past them for no label."""


def probability(xp: Any, logit: Any, platt: Platt) -> Any:
    return 1 / (1 + xp.exp(xp.minimum(-platt.log_odds(logit), 80.0)))


def softmax(xp: Any, logits: Any) -> Any:
    powers = xp.exp(logits - xp.max(logits, axis=1, keepdims=True))
    return powers / xp.sum(powers, axis=1, keepdims=True)


def verdicts(xp: Any, logits: Any, manifest: Manifest, findings: Findings | None) -> Outputs:
    """For texts that were each scored whole. `findings` are the reader's, of the same texts."""
    calibration, thresholds = manifest.calibration, manifest.thresholds
    familiarity = logits[:, FAMILIARITY]
    if findings and manifest.risk == "detector":
        familiarity = findings.familiarity(xp)
    if manifest.has_none:
        readable = familiarity >= thresholds.familiarity
        score = xp.where(readable, probability(xp, logits[:, ANY], calibration.score), 0.0)
    else:
        readable, score = familiarity >= 0, xp.ones_like(familiarity)
    risk = xp.zeros_like(readable)
    if manifest.risk == "own":
        likely = probability(xp, logits[:, RISK], calibration.risk) >= thresholds.risk
        risk = likely & (familiarity > 0)
    if findings and thresholds.detector is not None:
        risk |= (findings.risk >= log_odds(thresholds.detector)) & (findings.known > 0)
    probabilities = softmax(xp, logits[:, WHICH] / calibration.temperature)
    return _named(xp, manifest, score, readable, risk, probabilities)


def judge(
    xp: Any,
    manifest: Manifest,
    found: Sentences,
    findings: Findings,
    sentences: Outputs | None,
    whole_logits: Callable[[], Any],
    span_logits: Callable[[Any, Any], Any],
) -> Outputs:
    """For texts. Their sentences' verdicts are needed where `scores_sentences`.

    The functions score every text as it was given, and the clean text between pairs of offsets.
    """
    if sentences and manifest.unit == "sentence":
        return _pooled(xp, manifest, sentences, found, span_logits)
    whole = verdicts(xp, whole_logits(), manifest, findings.pooled(xp, found.counts))
    risk = whole["risk"]
    if sentences and manifest.risk == "own":
        risk |= _any(xp, sentences["risk"], found.counts)
    return _named(xp, manifest, whole["score"], whole["readable"], risk, whole["probabilities"])


def needs_reading(manifest: Manifest) -> bool:
    """Whether a text's verdict depends on the reader."""
    return manifest.unit == "sentence" or manifest.risk != "none"


def scores_sentences(manifest: Manifest) -> bool:
    """Whether a text's verdict depends on those of its sentences."""
    return manifest.unit == "sentence" or manifest.risk == "own"


def _pooled(
    xp: Any, manifest: Manifest, sentences: Outputs, found: Sentences, span_logits: Callable
) -> Outputs:
    """The score is the chance that any sentence above the threshold is right, or else the highest.

    So a text without risk is flagged just if a sentence is, and never for its length alone.
    """
    score, counts = sentences["score"], found.counts
    wrong = xp.where(score >= manifest.thresholds.flag, xp.maximum(1 - score, 1e-30), 1.0)
    any_right = 1 - xp.exp(xp.run_sum(xp.log(wrong), counts))
    weights = (score * xp.floats(sentences["readable"]) + 1e-6)[:, None] ** 2
    mixed = xp.run_sum(weights * sentences["probabilities"], counts) / xp.run_sum(weights, counts)
    readable, risk = (_any(xp, sentences[name], counts) for name in ("readable", "risk"))
    score = xp.maximum(any_right, xp.run_max(score, counts))

    # The form of a short thought often shows only in its sentences together.
    lasts = xp.cumsum(counts) - 1
    starts, ends = xp.take(found.starts, lasts + 1 - counts), xp.take(found.ends, lasts)
    reread = (counts > 1) & (ends - starts <= _SHORT) & (score >= manifest.thresholds.flag / 2)
    rows = xp.flatnonzero(reread)
    logits = span_logits(xp.take(starts, rows), xp.take(ends, rows))
    together = softmax(xp, logits[:, WHICH] / manifest.calibration.temperature)
    own = xp.arange(xp.size(counts))
    chosen = xp.where(reread, xp.size(counts) + xp.cumsum(xp.integers(reread)) - 1, own)
    probabilities = xp.take(xp.concatenate([mixed, together]), chosen)
    return _named(xp, manifest, score, readable, risk, probabilities)


def _any(xp: Any, flags: Any, counts: Any) -> Any:
    return xp.run_max(xp.integers(flags), counts) > 0


def _named(
    xp: Any, manifest: Manifest, score: Any, readable: Any, risk: Any, probabilities: Any
) -> Outputs:
    flagged = (score >= manifest.thresholds.flag) & readable & ~risk
    named = flagged & (xp.max(probabilities, axis=1) >= manifest.thresholds.label)
    return {
        "score": score,
        "flagged": flagged,
        "label": xp.where(named, xp.argmax(probabilities, axis=1), len(manifest.labels)),
        "risk": risk,
        "readable": readable,
        "probabilities": probabilities,
    }
