"""What a model says about one text."""

from itertools import repeat
from typing import Any

import msgspec
import numpy as np

from icodle.judgements import TextVerdict

CANDIDATE = 0.25
"""A label at least this likely is offered beside the likeliest."""


class Analysis(TextVerdict):
    def to_dict(self) -> dict[str, Any]:
        return msgspec.to_builtins(self, enc_hook=_plain_id)

    def _repr_html_(self) -> str:
        from icodle.reports.highlight import notebook

        return notebook(self)


def _plain_id(id: object) -> object:
    """Ids are the caller's, and often come from a NumPy array or a DataFrame."""
    return id.item() if isinstance(id, np.number | np.bool_) else str(id)


def verdict_fields(outputs: dict[str, np.ndarray], labels: tuple[str, ...]) -> list[list]:
    """For each field of a Verdict, its value in each row of `verdicts`."""
    probabilities, flagged = outputs["probabilities"], outputs["flagged"]
    candidates: list[list[str]] = [[] for _ in flagged]
    rows = np.flatnonzero(flagged)
    likeliest = np.argsort(-probabilities[rows], axis=1)[:, :3].tolist()
    counts = np.maximum((probabilities[rows] >= CANDIDATE).sum(axis=1), 1)
    counts[outputs["label"][rows] == len(labels)] = 2
    for row, order, count in zip(rows.tolist(), likeliest, counts.tolist(), strict=True):
        candidates[row] = [labels[position] for position in order[:count]]
    return [
        outputs["score"].astype(float).round(6).tolist(),
        flagged.tolist(),
        list(map([*labels, None].__getitem__, outputs["label"].tolist())),
        outputs["risk"].tolist(),
        outputs["readable"].tolist(),
        candidates,
        list(map(dict, map(zip, repeat(labels), probabilities.astype(float).round(6).tolist()))),
    ]
