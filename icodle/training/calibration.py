"""Calibration and thresholds, fitted on dev data."""

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_expit, log_softmax

from icodle.inference.manifest import Calibration, Platt, Thresholds
from icodle.inference.verdicts import probability, softmax
from icodle.scoring import ANY, FAMILIARITY, RISK, WHICH
from icodle.training.examples import WHICH_WEIGHT, Examples

RISK_RECALL = 0.95
"""The share of the dev data's risk sentences that the risk threshold lets through."""
MAX_FAMILIARITY = 0.45
_PRIOR = 1.0
"""Pulls a calibration towards no change, which keeps it sane on a few dev rows."""


def _platt(logits: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> tuple[Platt, float]:
    logits = logits.astype(float)

    def loss(point: np.ndarray) -> float:
        z = np.exp(point[0]) * logits + point[1]
        fit = weights @ (targets * log_expit(z) + (1 - targets) * log_expit(-z))
        return _PRIOR * point @ point - fit

    best = minimize(loss, np.zeros(2), method="L-BFGS-B", bounds=[(-5, 5), (-20, 20)])
    return Platt(float(np.exp(best.x[0])), float(best.x[1])), best.fun


def _temperature(
    logits: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> tuple[float, float]:
    def loss(point: float) -> float:
        fit = weights @ (targets * log_softmax(logits.astype(float) / np.exp(point), axis=1)).sum(1)
        return _PRIOR * point**2 - fit

    best = minimize_scalar(loss, bounds=(-5, 5), method="bounded")
    return float(np.exp(best.x)), best.fun


def calibrate(logits: np.ndarray, dev: Examples) -> tuple[Calibration, float]:
    """The calibration, and the mean loss that is left after it.

    That loss picks the best epoch: unlike the raw loss, it does not punish mere overconfidence.
    """
    which = logits[:, 2 : dev.targets.shape[1]]
    score, any_loss = _platt(logits[:, ANY], dev.targets[:, ANY], dev.weights[:, ANY])
    risk, risk_loss = _platt(logits[:, RISK], dev.targets[:, RISK], dev.weights[:, RISK])
    temperature, which_loss = _temperature(which, dev.targets[:, 2:], dev.weights[:, WHICH_WEIGHT])
    return Calibration(score, risk, temperature), float(any_loss + risk_loss + which_loss) / len(
        dev
    )


def choose_thresholds(logits: np.ndarray, dev: Examples, calibration: Calibration) -> Thresholds:
    has_none = dev.weights[:, ANY].any()
    present = dev.weights[:, WHICH_WEIGHT] > 0
    scores = probability(np, logits[:, ANY], calibration.score)
    risks = probability(np, logits[dev.targets[:, RISK] > 0.5, RISK], calibration.risk)
    which = softmax(np, logits[present, WHICH] / calibration.temperature)
    familiarity = logits[logits[:, FAMILIARITY] >= 0, FAMILIARITY]
    return Thresholds(
        flag=_flag(scores, present) if has_none and present.any() else 0.5,
        risk=_capped(np.quantile(risks, 1 - RISK_RECALL), 0.5) if len(risks) else 0.5,
        label=_unsure(which, dev.targets[present, 2:]) if has_none and present.any() else 0.0,
        # A model must not refuse the kind of text that it was made for.
        familiarity=_capped(0.8 * np.quantile(familiarity, 0.002), MAX_FAMILIARITY)
        if len(familiarity)
        else 0.0,
    )


def _capped(value: float, maximum: float) -> float:
    return round(float(min(value, maximum)), 4)


def _flag(scores: np.ndarray, present: np.ndarray) -> float:
    """Calibrated scores reach their best F1 at half of that F1 (Lipton and others 2014).

    That is steadier than the exact cut at which the dev data happen to reach it.
    """
    found = np.cumsum(present[np.argsort(-scores)])
    f1 = 2 * found / (np.arange(1, len(found) + 1) + present.sum())
    return _capped(f1.max() / 2, 0.5)


def _unsure(which: np.ndarray, targets: np.ndarray) -> float:
    """The confidence below which the likeliest label is wrong two times in three.

    At most a tenth of the rows may fall below it.
    """
    order = np.argsort(which.max(axis=1))[: len(which) // 10]
    chosen = targets[order, which[order].argmax(axis=1)]
    right = chosen >= targets[order].max(axis=1) / 2
    poor = np.flatnonzero(np.cumsum(right) < np.arange(1, len(order) + 1) / 3)
    return _capped(which[order[poor[-1]]].max(), 0.5) if len(poor) else 0.0
