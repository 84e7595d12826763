"""The one reading of a text that every model shares: its sentences, and the risk in each.

A small network says of each token whether a sentence ends there, and whether the words around it
speak of suicide or self-harm. A sentence's risk is that of its highest token, so no amount of other
text can dilute it.
"""

import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from icodle import arrays
from icodle.files import BUNDLED
from icodle.inference.onnx import BATCH_TOKENS, on_every_core, open_session
from icodle.scoring import NO_WORDS
from icodle.text import chunks
from icodle.text.cleaning import Edits, clean
from icodle.text.sentences import GAP, Chunks, Sentences, describe, find_sentences, own_spans
from icodle.text.sequences import Sequences
from icodle.text.vocabulary import EncodedTexts, Vocabulary, blocks

FOLDER, FILE = "reader", "reader.json"
END, RISK, KNOWN, WORDS = range(4)
"""The network's columns: two logits, and what a token adds to each side of the familiarity."""
REACH = 32
"""The network sees fewer tokens than this on each side."""


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The probabilities from which a sentence ends, and from which it shows risk."""

    end: float
    risk: float


class Findings(NamedTuple):
    """For each sentence, or each text."""

    risk: Any
    """In log odds."""
    known: Any
    words: Any

    def familiarity(self, xp: Any) -> Any:
        return xp.where(self.words > 0, self.known / xp.maximum(self.words, 0.5), NO_WORDS)

    def pooled(self, xp: Any, lengths: Any) -> "Findings":
        known, words = (xp.run_sum(each, lengths) for each in (self.known, self.words))
        return Findings(xp.run_max(self.risk, lengths), known, words)


def log_odds(probability: float) -> float:
    with np.errstate(divide="ignore"):
        return float(np.log(probability) - np.log1p(-probability))


def conclude(xp: Any, chunks: Chunks, outputs: Any, limits: Limits) -> tuple[Sentences, Findings]:
    """From the network's outputs for each token."""
    sentences = find_sentences(xp, chunks, outputs[:, END], log_odds(limits.end))
    tokens = Findings(outputs[:, RISK], outputs[:, KNOWN], outputs[:, WORDS])
    return sentences, tokens.pooled(xp, sentences.tokens)


def tokenize(vocabulary: Vocabulary, data: bytes) -> tuple[Chunks, np.ndarray, np.ndarray]:
    """The chunks of clean, joined texts, and each token's id and shape."""
    array = np.frombuffer(data, np.uint8)
    starts, ends = chunks.shortened(arrays, array, *chunks.bounds(arrays, chunks.kinds_of(data)))
    ids, counts = vocabulary.encode_chunks(data, starts, ends)
    described = describe(arrays, array, starts, ends, counts)
    return described, ids, np.repeat(described.shapes.astype(np.int32), counts)


@dataclass(frozen=True, eq=False)
class Reading:
    texts: Sequence[str]
    sentences: Sentences
    findings: Findings
    clean_sentences: EncodedTexts
    """What a scorer is given."""
    edits: list[Edits]

    def spans(self) -> tuple[list[int], list[int]]:
        """Where each sentence starts and ends in its own text, in code points."""
        data = np.frombuffer(self.clean_sentences.data, np.uint8)
        sizes = np.fromiter(map(len, self.texts), np.intp, len(self.texts))
        starts, ends = own_spans(arrays, self.sentences, data, self.edits, sizes)
        return starts.tolist(), ends.tolist()


class Reader:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.vocabulary = Vocabulary.load(folder)
        self.limits = msgspec.json.decode((folder / FILE).read_bytes(), type=Limits)
        self._session = open_session(folder)

    def read(self, texts: Sequence[str]) -> Reading:
        """There must be at least one text."""
        joined, edits = clean(chunks.join(texts, GAP))
        data = joined.encode(errors="surrogatepass")
        described, ids, shapes = tokenize(self.vocabulary, data)
        found, findings = conclude(arrays, described, self._outputs(ids, shapes), self.limits)
        lengths = found.tokens - GAP * found.closes_text
        own_ids = Sequences(ids, np.cumsum(found.tokens) - found.tokens, lengths)
        sentences = EncodedTexts(data, found.starts, found.ends, self.vocabulary, own_ids)
        return Reading(texts, found, findings, sentences, edits)

    def read_blocks(self, texts: Sequence[str]) -> Iterator[Reading]:
        """Each block is read while the caller works on the one before.

        Tokenising keeps only one core busy, and the other can run a network meanwhile.
        """
        first, *rest = blocks(texts)
        reading = self.read(first)
        with ThreadPoolExecutor(1) as pool:
            for block in rest:
                ahead = pool.submit(self.read, block)
                yield reading
                reading = ahead.result()
        yield reading

    def findings(self, texts: Sequence[str]) -> Findings:
        """For each text as a whole."""
        readings = map(self.read, blocks(texts))
        each = [reading.findings.pooled(arrays, reading.sentences.counts) for reading in readings]
        return Findings(*map(np.concatenate, zip(*each, strict=True)))

    def save(self, folder: Path) -> None:
        shutil.copytree(self.folder, folder / FOLDER)

    @classmethod
    def load(cls, folder: Path) -> "Reader":
        return cls(folder / FOLDER)

    def _outputs(self, ids: np.ndarray, shapes: np.ndarray) -> np.ndarray:
        def run(start: int) -> np.ndarray:
            window = slice(max(start - REACH, 0), start + BATCH_TOKENS + REACH)
            inputs = {"ids": ids[None, window], "shapes": shapes[None, window]}
            return self._session.run(None, inputs)[0][0, start - window.start :][:BATCH_TOKENS]

        return on_every_core(run, range(0, len(ids), BATCH_TOKENS))


@cache
def bundled_reader() -> Reader:
    return Reader(BUNDLED / FOLDER)


def split_sentences(texts: Sequence[str]) -> list[list[str]]:
    """The sentences of each text, as they are written."""
    split = []
    for reading in map(bundled_reader().read, blocks(texts) if texts else []):
        spans = zip(*reading.spans(), strict=True)
        for text, count in zip(reading.texts, reading.sentences.counts.tolist(), strict=True):
            split.append([text[start:end] for start, end in islice(spans, count) if end])
    return split
