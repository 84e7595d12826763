"""A trained model of any kind."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from icodle.data.tables import MOST_CHARACTERS
from icodle.data.texts import as_texts
from icodle.errors import IcodleError
from icodle.inference import explanations
from icodle.inference.analysis import Analysis, Sentence, Word, verdict_fields
from icodle.inference.manifest import Manifest
from icodle.inference.pooling import pool_sentences, with_wholes
from icodle.inference.verdicts import verdicts, with_detector
from icodle.scoring import Scorer
from icodle.text.sentences import is_short, sentence_spans, split_sentences

BATCH_CHARACTERS = 1_000_000
BATCH_TEXTS = 8_192


@dataclass(frozen=True, eq=False)
class Model:
    manifest: Manifest
    scorer: Scorer
    detector: Scorer | None = None
    """Marks risk, for a model of the ten forms that has not learnt to."""
    folder: Path | None = None

    def __repr__(self) -> str:
        return f"<icodle.Model {self.manifest.name!r}: {', '.join(self.labels)}>"

    @property
    def labels(self) -> tuple[str, ...]:
        return self.manifest.labels

    @property
    def marks_risk(self) -> bool:
        return self.manifest.risk != "none"

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        """The uncalibrated matrix of `icodle.scoring`, with each text taken whole."""
        if not texts:
            return np.empty((0, len(self.labels) + 3), np.float32)
        own = self.scorer.logits(texts)
        return with_detector(np, own, self.detector.logits(texts)) if self.detector else own

    def predict(self, texts: Iterable[str]) -> dict[str, np.ndarray]:
        """Classify each text whole. The arrays are named as in the SavedModel."""
        return self._named(verdicts(np, self.logits(_checked(texts)), self.manifest))

    def judge(self, texts: Iterable[str]) -> dict[str, np.ndarray]:
        """Like `predict`, but a sentence model reads a long text by sentence, as `analyze` does."""
        texts = _checked(texts)
        pieces = [[t] if self._takes_whole(t) else split_sentences(t) for t in texts]
        logits = self.logits([piece for each in pieces for piece in each])
        pooled = pool_sentences(logits, np.array(list(map(len, pieces)), int), self.manifest)
        return self._named(verdicts(np, pooled, self.manifest))

    def analyze(self, text: str, *, id: str | None = None, explain: bool = False) -> Analysis:
        """A verdict on the text and on each of its sentences."""
        return self._analyze([id], _checked([text]), explain)[0]

    def analyze_many(
        self, documents: Iterable[str | tuple[str, str]], *, explain: bool = False
    ) -> Iterator[Analysis]:
        """Stream over texts, or (id, text) pairs, in level memory."""
        for ids, texts in text_batches(as_texts(documents)):
            yield from self._analyze(ids, _checked(texts), explain)

    def explain(self, text: str) -> list[Word]:
        """The words behind the text's likeliest label, weightiest first."""
        return explanations.explain(self.scorer.logits, self.manifest, _checked([text])[0])

    def _takes_whole(self, text: str) -> bool:
        return self.manifest.unit != "sentence" or is_short(text)

    def _named(self, outputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        names = np.array([*self.labels, ""])
        return outputs | {"label": names[outputs["label"]], "labels": names[:-1]}

    def _analyze(self, ids: list[str | None], texts: list[str], explain: bool) -> list[Analysis]:
        spans = [sentence_spans(text) or [(0, 0)] for text in texts]
        counts = np.array(list(map(len, spans)))
        pieces = [text[s:e] for text, each in zip(texts, spans, strict=True) for s, e in each]
        several = np.flatnonzero(counts > 1)
        whole = [i for i in several.tolist() if self._takes_whole(texts[i])]
        logits = self.logits(pieces + [texts[i] for i in whole])
        own, pooled = with_wholes(
            logits[: len(pieces)], counts, whole, logits[len(pieces) :], self.manifest
        )
        outputs = verdicts(np, np.vstack([own, pooled[several]]), self.manifest)
        fields = verdict_fields(outputs, self.labels)
        sentences = list(map(Sentence, *fields, *zip(*chain(*spans), strict=True), pieces))
        for sentence in sentences if explain else ():
            if sentence.flagged:
                sentence.words = explanations.explain(
                    self.scorer.logits, self.manifest, sentence.text, sentence.start
                )
        ends = np.cumsum(counts)
        bounds = pairwise([0, *ends.tolist()])
        parts = [sentences[start:end] if pieces[start] else [] for start, end in bounds]
        # A text of one sentence has that sentence's verdict.
        rows = np.where(counts > 1, len(pieces) + np.cumsum(counts > 1), ends) - 1
        chosen = rows.tolist()
        return list(map(Analysis, *(map(each.__getitem__, chosen) for each in fields), ids, parts))


def _checked(texts: Iterable[str]) -> list[str]:
    listed = list(as_texts(texts))
    for kind in set(map(type, listed)):
        if not issubclass(kind, str):
            raise IcodleError(f"Expected each text to be a str, but one is a {kind.__name__}.")
    if (longest := max(map(len, listed), default=0)) > MOST_CHARACTERS:
        raise IcodleError(
            f"A text has {longest:,} characters; the limit is {MOST_CHARACTERS:,}. Split it up."
        )
    return listed


def text_batches(documents: Iterable[str | tuple[str, str]]) -> Iterator[tuple[list, list[str]]]:
    ids: list[str | None] = []
    texts: list[str] = []
    size = 0
    for document in documents:
        name, text = document if isinstance(document, tuple) else (None, document)
        ids.append(name)
        texts.append(text)
        size += len(text) if isinstance(text, str) else BATCH_CHARACTERS
        if size >= BATCH_CHARACTERS or len(texts) >= BATCH_TEXTS:
            yield ids, texts
            ids, texts, size = [], [], 0
    if texts:
        yield ids, texts
