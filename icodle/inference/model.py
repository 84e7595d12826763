"""A trained model of any kind."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from itertools import pairwise, tee
from numbers import Real
from pathlib import Path
from typing import Any, cast

import msgspec
import numpy as np
from msgspec import structs

from icodle import arrays
from icodle.data.tables import MAX_CHARACTERS
from icodle.data.texts import as_texts
from icodle.errors import IcodleError
from icodle.files import BUNDLED
from icodle.forms import are_forms
from icodle.inference import explanations
from icodle.inference.analysis import Analysis, verdict_fields
from icodle.inference.folder import read_manifest
from icodle.inference.manifest import SECOND_STAGE, Manifest
from icodle.inference.pickling import pack, unpack
from icodle.inference.predictions import Predictions
from icodle.inference.reader import FOLDER as READER_FOLDER
from icodle.inference.reader import Reader, Reading, bundled_reader
from icodle.inference.verdicts import Outputs, judge, needs_reading, scores_sentences, verdicts
from icodle.judgements import Sentence, Word
from icodle.scoring import FAMILIARITY, RISK, Scorer
from icodle.text.vocabulary import blocks

FAST = "fast"
BATCH_CHARACTERS = 250_000
BATCH_TEXTS = 8_192


@dataclass(frozen=True, eq=False)
class Model:
    manifest: Manifest
    scorer: Scorer
    folder: Path | None = None
    reader: Reader = field(default_factory=bundled_reader)
    """Finds the sentences and, for a model of the ten forms, the risk."""

    def __repr__(self) -> str:
        return f"<icodle.Model {self.manifest.name!r}: {', '.join(self.labels)}>"

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the model's files, so it needs no folder."""
        state = {each.name: getattr(self, each.name) for each in fields(self)}
        reader = None if self.reader is bundled_reader() else pack(self.reader)
        return state | {"scorer": pack(self.scorer), "reader": reader}

    def __setstate__(self, state: dict[str, Any]) -> None:
        reader = unpack(state["reader"]) if state["reader"] else bundled_reader()
        vars(self).update(state, scorer=unpack(state["scorer"]), reader=reader)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.manifest.labels

    @property
    def marks_risk(self) -> bool:
        return self.manifest.risk != "none"

    @cached_property
    def rules(self) -> Manifest:
        """The manifest, with a threshold for the reader's risk just where that counts."""
        own, detector = self.manifest, None
        if own.risk == "detector" or (own.risk == "own" and are_forms(own.labels)):
            chosen = own.thresholds.detector
            detector = self.reader.limits.risk if chosen is None else chosen
        return structs.replace(own, thresholds=structs.replace(own.thresholds, detector=detector))

    @cached_property
    def hash(self) -> str:
        """The SHA-256 of the model's and its reader's files, labels, calibration and thresholds."""
        rules, shipped = self.rules, read_manifest(BUNDLED).files
        files = {k: v for k, v in shipped.items() if k.startswith(READER_FOLDER)} | rules.files
        parts = files, rules.labels, rules.calibration, rules.thresholds
        return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()

    def with_thresholds(self, *, flag: float | None = None, risk: float | None = None) -> "Model":
        """`risk` is for both of the ways to the notice: the model's own and the reader's."""
        own, changes = self.manifest, {}
        if flag is not None:
            if not own.has_none:
                problem = 'The model has no "none", so it flags every text'
                raise IcodleError(f"{problem}. Leave out the flag threshold.")
            changes["flag"] = _threshold("flag", flag)
        if risk is not None:
            if not self.marks_risk:
                raise IcodleError("The model does not mark risk. Leave out the risk threshold.")
            changes["risk"] = changes["detector"] = _threshold("risk", risk)

        def changed(stage: Any) -> Any:
            return structs.replace(stage, thresholds=structs.replace(stage.thresholds, **changes))

        alone = own.first_stage and changed(own.first_stage)
        return replace(self, manifest=structs.replace(changed(own), first_stage=alone))

    def first_stage(self) -> "Model":
        """A model of two stages without its second, which is far quicker and less often right."""
        alone, scorer = self.manifest.first_stage, cast(Any, self.scorer).first_stage()
        assert alone
        files = {k: v for k, v in self.manifest.files.items() if not k.startswith(SECOND_STAGE)}
        changes = structs.asdict(alone) | {"name": FAST, "first_stage": None, "files": files}
        return replace(self, manifest=structs.replace(self.manifest, **changes), scorer=scorer)

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        """The uncalibrated matrix of `icodle.scoring`, with each text taken whole."""
        if not texts:
            return np.empty((0, len(self.labels) + 3), np.float32)
        logits = self.scorer.logits(texts)
        if self.manifest.risk == "detector":
            found = self.reader.findings(texts)
            logits[:, RISK], logits[:, FAMILIARITY] = found.risk, found.familiarity(arrays)
        return logits

    def predict(self, texts: Iterable[str]) -> Predictions:
        """`analyze`'s verdict on each text, as arrays that are named as in the SavedModel."""
        outputs = self._predict(_checked(texts))
        names = np.array([*self.labels, ""])
        return Predictions(outputs | {"label": names[outputs["label"]]}, names[:-1])

    judge = predict

    def analyze(self, text: str, *, id: str | None = None, explain: bool = False) -> Analysis:
        """A verdict on the text and on each of its sentences."""
        return self._analyze([id], _checked([text]), explain)[0]

    def analyze_many(
        self, documents: Iterable[str | tuple[str, str]], *, explain: bool = False
    ) -> Iterator[Analysis]:
        """Stream over texts, or (id, text) pairs, in constant memory."""
        for ids, texts in text_batches(as_texts(documents)):
            yield from self._analyze(ids, _checked(texts), explain)

    def explain(self, text: str) -> list[Word]:
        """The words behind the text's likeliest label, weightiest first."""
        return explanations.explain(self.scorer.logits, self.manifest, _checked([text])[0])

    def _predict(self, texts: Sequence[str]) -> Outputs:
        if texts and needs_reading(self.manifest):
            each = [
                self._texts(one, self._sentences(one) if scores_sentences(self.manifest) else None)
                for one in self.reader.read_blocks(texts)
            ]
        else:
            each = [verdicts(arrays, self.logits(one), self.rules, None) for one in blocks(texts)]
        return {name: np.concatenate([block[name] for block in each]) for name in each[0]}

    def _sentences(self, reading: Reading) -> Outputs:
        logits = self.scorer.logits(reading.clean_sentences)
        return verdicts(arrays, logits, self.rules, reading.findings)

    def _texts(self, reading: Reading, sentences: Outputs | None) -> Outputs:
        def span_logits(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
            data, spans = reading.clean_sentences.data, map(slice, starts.tolist(), ends.tolist())
            texts = [data[span].decode(errors="surrogatepass") for span in spans]
            return self.scorer.logits(texts) if texts else self.logits([])

        whole, found = partial(self.scorer.logits, reading.texts), reading.sentences
        return judge(arrays, self.rules, found, reading.findings, sentences, whole, span_logits)

    def _analyze(self, ids: list[str | None], texts: list[str], explain: bool) -> list[Analysis]:
        reading = self.reader.read(texts)
        outputs, counts = self._sentences(reading), reading.sentences.counts
        starts, ends = reading.spans()
        owners = np.repeat(np.arange(len(texts)), counts).tolist()
        pieces = [texts[n][start:end] for n, start, end in zip(owners, starts, ends, strict=True)]
        sentences = list(map(Sentence, *verdict_fields(outputs, self.labels), starts, ends, pieces))
        for sentence in sentences if explain else ():
            if sentence.flagged:
                sentence.words = explanations.explain(
                    self.scorer.logits, self.manifest, sentence.text, sentence.start
                )
        bounds = pairwise([0, *np.cumsum(counts).tolist()])
        parts = [sentences[first:last] if pieces[first] else [] for first, last in bounds]
        whole = verdict_fields(self._texts(reading, outputs), self.labels)
        return list(map(Analysis, *whole, ids, parts))


def _threshold(name: str, given: Any) -> float:
    if not (isinstance(given, Real) and 0 <= float(given) <= 1):
        raise IcodleError(f"The {name} threshold is a probability from 0 to 1, but got {given!r}.")
    return float(given)


def _checked(texts: Iterable[str]) -> list[str]:
    listed = list(as_texts(texts))
    for kind in set(map(type, listed)):
        if not issubclass(kind, str):
            raise IcodleError(f"Expected each text to be a str, but one is a {kind.__name__}.")
    if (longest := max(map(len, listed), default=0)) > MAX_CHARACTERS:
        raise IcodleError(
            f"A text has {longest:,} characters; the limit is {MAX_CHARACTERS:,}. Split it up."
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


def with_texts(
    model: Model, documents: Iterable[tuple[str, str]], explain: bool
) -> Iterator[tuple[str, Analysis]]:
    ours, theirs = tee(documents)
    return zip((text for _, text in ours), model.analyze_many(theirs, explain=explain), strict=True)
