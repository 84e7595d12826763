"""From labelled rows to the texts and targets that a model learns from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from icodle.data.labels import NONE, LabelSet
from icodle.data.rows import Row
from icodle.inference.reader import split_sentences
from icodle.scoring import ANY, RISK
from icodle.text.privacy import Writer
from icodle.text.sentences import is_short

VOTES_SHARE = 0.6
"""How much of a target comes from the raters' votes, and not from the row's own labels."""
WHICH_WEIGHT = 2


@dataclass(frozen=True, eq=False)
class Examples:
    texts: list[str]
    writers: list[Writer]
    """Who wrote each text. Altered copies come last and have none, so they add no words."""
    targets: np.ndarray
    """(texts, 2 + labels): the probabilities that a scorer's logits should give."""
    weights: np.ndarray
    """(texts, 3): for any, risk and which. Zero where that target is not known."""
    unused: int = 0
    """Long distorted rows with no span, which a sentence model cannot learn from."""

    def __len__(self) -> int:
        return len(self.texts)

    def balanced(self, strength: float) -> "Examples":
        """With each class weighted by its rarity to the power of `strength`."""
        present = self.targets[:, [ANY]]
        weights = self.weights.copy()
        for column, classes in [
            (ANY, np.hstack([present, 1 - present])),
            (WHICH_WEIGHT, self.targets[:, 2:]),
        ]:
            own = weights[:, column]
            if own.any():
                lifted = own * (classes @ (own @ classes + 1) ** -strength)
                weights[:, column] = lifted * own.sum() / lifted.sum()
        return replace(self, weights=weights)


def make_examples(
    rows: Sequence[Row], labels: LabelSet, unit: str, source_weights: Mapping[str, float] = {}
) -> Examples:
    pieces = list(_pieces(rows)) if unit == "sentence" else [[row.text] for row in rows]
    counts = [len(each) for each in pieces]
    targets = np.array([_target(row, labels) for row in rows], np.float32)
    weights = np.zeros((len(rows), 3), np.float32)
    weights[:, ANY] = labels.has_none
    weights[:, RISK] = [row.risk is not None for row in rows]
    weights[:, WHICH_WEIGHT] = [bool(row.labels) for row in rows]
    weights *= np.array([source_weights.get(row.source, 1) for row in rows], np.float32)[:, None]
    return Examples(
        [text for each in pieces for text in each],
        [row.writer for row, count in zip(rows, counts, strict=True) for _ in range(count)],
        targets.repeat(counts, axis=0),
        weights.repeat(counts, axis=0),
        unused=counts.count(0),
    )


def _pieces(rows: Sequence[Row]) -> Iterator[list[str]]:
    """What a sentence model learns from in each row."""
    plain = [row.text for row in rows if not (row.labels or row.risk or is_short(row.text))]
    split = iter(split_sentences(plain))
    for row in rows:
        if is_short(row.text):
            yield [row.text]
        elif not (row.labels or row.risk):
            yield next(split)
        else:
            yield [row.text[slice(*row.span)]] if row.span else []


def _target(row: Row, labels: LabelSet) -> np.ndarray:
    """The main label counts double. Votes are squared, which favours what raters agree on."""
    which = np.zeros(len(labels.names))
    for position, name in enumerate(row.labels or ()):
        which[labels.names.index(name)] = 1 if position else 2
    which /= max(which.sum(), 1)
    present = row.certainty * bool(row.labels)
    votes = np.array([row.votes.get(name, 0) for name in labels.names]) ** 2
    if votes.any():
        voted = votes.sum() / (votes.sum() + row.votes.get(NONE, 0) ** 2)
        present += VOTES_SHARE * (voted - present)
        which += VOTES_SHARE * (votes / votes.sum() - which)
    return np.array([present, row.risk or 0, *which])
