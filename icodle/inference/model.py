"""A trained model of any kind."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from icodle.data.tables import MOST_CHARACTERS
from icodle.errors import IcodleError
from icodle.inference import explanations
from icodle.inference.analysis import Analysis, Sentence, Word, verdict_fields
from icodle.inference.manifest import Manifest
from icodle.inference.verdicts import verdicts, with_detector
from icodle.scoring import ANY, FAMILIARITY, RISK, WHICH, Scorer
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
        combined = self._combine(logits, np.array([len(each) for each in pieces], int))
        return self._named(verdicts(np, combined, self.manifest))

    def analyze(self, text: str, *, id: str | None = None, explain: bool = False) -> Analysis:
        """A verdict on the text and on each of its sentences."""
        return self._analyze([id], _checked([text]), explain)[0]

    def analyze_many(
        self, documents: Iterable[str | tuple[str, str]], *, explain: bool = False
    ) -> Iterator[Analysis]:
        """Stream over texts, or (id, text) pairs, in level memory."""
        for ids, texts in _batches(_not_one_text(documents)):
            yield from self._analyze(ids, _checked(texts), explain)

    def explain(self, text: str) -> list[Word]:
        """The words behind the text's likeliest label, weightiest first."""
        return explanations.explain(self.scorer.logits, self.manifest, _checked([text])[0])

    def _takes_whole(self, text: str) -> bool:
        return self.manifest.unit != "sentence" or is_short(text)

    def _named(self, outputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        names = np.array([*self.labels, ""])
        return outputs | {"label": names[outputs["label"]], "labels": names[:-1]}

    def _combine(self, logits: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """One row of logits for each run of `counts` sentences. No run is empty."""
        if len(logits) == len(counts):
            return logits
        starts = np.cumsum(counts) - counts
        outputs = verdicts(np, logits, self.manifest)
        readable = outputs["readable"]
        evidence = logits.copy()
        evidence[~readable, ANY] = evidence[logits[:, FAMILIARITY] <= 0, RISK] = -1e4
        combined = np.maximum.reduceat(evidence, starts)
        weights = (outputs["score"] * readable + 1e-6)[:, None] ** 2
        mixed = np.add.reduceat(weights * outputs["probabilities"], starts)
        combined[:, WHICH] = np.log(mixed + 1e-36) * self.manifest.calibration.temperature
        return np.where(counts[:, None] == 1, logits[starts], combined)

    def _analyze(self, ids: list[str | None], texts: list[str], explain: bool) -> list[Analysis]:
        spans = [sentence_spans(text) or [(0, 0)] for text in texts]
        counts = np.array([len(each) for each in spans])
        pieces = [text[s:e] for text, each in zip(texts, spans, strict=True) for s, e in each]
        whole = [i for i in np.flatnonzero(counts > 1).tolist() if self._takes_whole(texts[i])]
        logits = self.logits(pieces + [texts[i] for i in whole])
        parts, wholes = logits[: len(pieces)], logits[len(pieces) :]
        overall = self._combine(parts, counts).copy()
        if whole:
            self._take_whole(overall, parts, counts, whole, wholes)

        fields = verdict_fields(
            verdicts(np, np.vstack([parts, overall]), self.manifest), self.labels
        )
        flat = (span for each in spans for span in each)
        sentences = [
            Sentence(*verdict, *span, piece)  # type: ignore[call-arg]
            for piece, span, verdict in zip(pieces, flat, fields, strict=False)
        ]
        for sentence in sentences if explain else ():
            if sentence.flagged:
                sentence.words = explanations.explain(
                    self.scorer.logits, self.manifest, sentence.text, sentence.start
                )
        ends = np.cumsum(counts).tolist()
        return [
            Analysis(*verdict, name, sentences[end - count : end] if pieces[end - 1] else [])  # type: ignore[call-arg]
            for name, end, count, verdict in zip(ids, ends, counts.tolist(), fields, strict=True)
        ]

    def _take_whole(
        self,
        overall: np.ndarray,
        parts: np.ndarray,
        counts: np.ndarray,
        rows: list[int],
        wholes: np.ndarray,
    ) -> None:
        """Put the verdicts on whole texts in place. Risk seen either way counts for the text."""
        in_a_sentence = overall[rows, RISK]
        seen = verdicts(np, overall[rows], self.manifest)["risk"]
        overall[rows] = wholes
        overall[rows, RISK] = np.maximum(wholes[:, RISK], in_a_sentence)
        overall[rows, FAMILIARITY] = np.where(seen, 1, wholes[:, FAMILIARITY])
        if self.manifest.unit == "sentence":
            # Where only the sentences together show risk, none of them is a thinking error.
            lift = np.full(len(counts), -np.inf, np.float32)
            lift[rows] = np.where(seen, -np.inf, wholes[:, RISK])
            parts[:, RISK] = np.maximum(parts[:, RISK], np.repeat(lift, counts))


def _not_one_text(texts: Iterable) -> Iterable:
    if isinstance(texts, str | bytes):
        raise IcodleError("Expected several texts, but got one. Put it in a list.")
    return texts


def _checked(texts: Iterable[str]) -> list[str]:
    listed = list(_not_one_text(texts))
    for kind in set(map(type, listed)):
        if not issubclass(kind, str):
            raise IcodleError(f"Expected each text to be a str, but one is a {kind.__name__}.")
    if (longest := max(map(len, listed), default=0)) > MOST_CHARACTERS:
        raise IcodleError(
            f"A text has {longest:,} characters; the limit is {MOST_CHARACTERS:,}. Split it up."
        )
    return listed


def _batches(documents: Iterable[str | tuple[str, str]]) -> Iterator[tuple[list, list[str]]]:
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
