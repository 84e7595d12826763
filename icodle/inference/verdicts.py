"""From logits to verdicts.

`xp` is numpy, or keras.ops inside the SavedModel, so that both apply the very same rules.
"""

from typing import Any

from icodle.inference.manifest import Manifest, Platt
from icodle.scoring import ANY, FAMILIARITY, RISK, WHICH


def with_detector(xp: Any, own: Any, detector: Any) -> Any:
    """A scorer's matrix, with risk and familiarity taken from the risk detector's."""
    columns = [own[:, ANY:RISK], detector[:, RISK : RISK + 1], own[:, WHICH]]
    return xp.concatenate([*columns, detector[:, FAMILIARITY:]], axis=1)


def probability(xp: Any, logit: Any, platt: Platt) -> Any:
    return 1 / (1 + xp.exp(xp.minimum(-platt.log_odds(logit), 80.0)))


def softmax(xp: Any, logits: Any) -> Any:
    powers = xp.exp(logits - xp.max(logits, axis=1, keepdims=True))
    return powers / xp.sum(powers, axis=1, keepdims=True)


def verdicts(xp: Any, logits: Any, manifest: Manifest) -> dict[str, Any]:
    """The model's outputs. `label` is a position in the labels, or one past them for no label."""
    calibration, thresholds = manifest.calibration, manifest.thresholds
    readable = logits[:, FAMILIARITY] >= thresholds.familiarity
    if manifest.has_none:
        score = xp.where(readable, probability(xp, logits[:, ANY], calibration.score), 0.0)
    else:
        score = xp.ones_like(logits[:, ANY])
    if manifest.risk == "none":
        risk = xp.zeros_like(readable)
    else:
        likely = probability(xp, logits[:, RISK], calibration.risk) >= thresholds.risk
        risk = likely & (logits[:, FAMILIARITY] > 0)
    flagged = (score >= thresholds.flag) & readable & ~risk
    probabilities = softmax(xp, logits[:, WHICH] / calibration.temperature)
    named = flagged & (xp.max(probabilities, axis=1) >= thresholds.label)
    return {
        "score": score,
        "flagged": flagged,
        "label": xp.where(named, xp.argmax(probabilities, axis=1), len(manifest.labels)),
        "risk": risk,
        "readable": readable,
        "probabilities": probabilities,
    }
