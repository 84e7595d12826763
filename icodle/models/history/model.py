"""A model of a person's history, whose analysis gives each post its weight in the verdict."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np

from icodle import arrays
from icodle.data.people import SEPARATOR, split_posts
from icodle.inference.analysis import Analysis, verdict_fields
from icodle.inference.model import Model
from icodle.inference.verdicts import verdicts
from icodle.judgements import Sentence


class Post(Sentence):
    """Its scores are those of a history of this post alone. Only a whole history is flagged."""

    weight: float | None = None
    """Its share of the attention. A person's posts sum to one."""


class HistoryModel(Model):
    def _analyze(self, ids: list[str | None], texts: list[str], explain: bool) -> list[Analysis]:
        scorer: Any = self.scorer
        logits, attention = scorer.attend(texts)
        outputs = verdicts(arrays, logits, self.rules, self.reader.findings(texts))
        fields = zip(*verdict_fields(outputs, self.labels), strict=True)
        return [
            Analysis(*verdict, name, list(self._posts(text, weights)) if text.strip() else [])  # type: ignore[call-arg]
            for name, text, weights, verdict in zip(ids, texts, attention, fields, strict=True)
        ]

    def _posts(self, history: str, weights: np.ndarray) -> Iterator[Post]:
        posts = split_posts(history)
        starts = accumulate((len(post) + len(SEPARATOR) for post in posts), initial=0)
        alone = self._predict(posts)
        alone["flagged"][:], alone["label"][:] = False, len(self.labels)
        shares = weights.astype(float).round(6).tolist()
        fields = zip(*verdict_fields(alone, self.labels), strict=True)
        for post, verdict, share, start in zip(posts, fields, shares, starts, strict=False):
            yield Post(*verdict, start, start + len(post), post, weight=share)  # type: ignore[call-arg, misc]
