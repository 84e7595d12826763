"""Labels that a model is confident of, to train on, and a sample of them for people to check."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path

import msgspec

from icodle.data.audit import write_audit
from icodle.data.documents import Passage
from icodle.data.labels import NONE
from icodle.errors import IcodleError
from icodle.files import staged
from icodle.inference.model import Model
from icodle.judgements import Verdict
from icodle.text.sentences import is_short

LABELS_FILE, SHEET_FILE = "labels.jsonl", "audit.csv"


class PseudoLabel(msgspec.Struct, frozen=True):
    id: str
    text: str
    label: str
    confidence: float
    group: str | None
    split: str = "train"
    """So that beside rows that people labelled, these are never the ones to be tested on."""


def pseudo_labels(
    model: Model, passages: Iterable[Passage], confidence: float, left_out: Counter[str]
) -> Iterator[PseudoLabel]:
    """The confident labels. The other texts are counted in `left_out`, by the reason.

    A sentence model labels a long text by sentence. Nothing of a text that shows risk is labelled.
    """
    ours, theirs = tee(passages)
    for passage, analysis in zip(ours, model.analyze_many(p.text for p in theirs), strict=True):
        if analysis.risk or any(sentence.risk for sentence in analysis.sentences):
            left_out["risk"] += 1
            continue
        pieces: list[tuple[str, str, Verdict]] = [(passage.id, passage.text, analysis)]
        if model.manifest.unit == "sentence" and not is_short(passage.text):
            pieces = [
                (f"{passage.id}+{each.start}", each.text, each) for each in analysis.sentences
            ]
        for name, text, verdict in pieces:
            label, probability = _answer(verdict)
            if not verdict.readable:
                left_out["unreadable"] += 1
            elif not label or probability < confidence:
                left_out["unsure"] += 1
            else:
                yield PseudoLabel(name, text, label, probability, passage.group)


def _answer(verdict: Verdict) -> tuple[str | None, float]:
    """The verdict's class, and the probability of that very class."""
    if not verdict.flagged:
        return NONE, round(1 - verdict.score, 4)
    return verdict.label, round(verdict.score * max(verdict.probabilities.values()), 4)


def write_labels(
    labels: Iterable[PseudoLabel], folder: Path, audited: int, seed: int
) -> Counter[str]:
    """Write the labels and a sheet of `audited` rows of each class, in constant memory."""
    generator, counts = random.Random(seed), Counter[str]()
    samples: dict[str, list[PseudoLabel]] = defaultdict(list)
    with staged(folder) as new:
        new.mkdir()
        with (new / LABELS_FILE).open("wb") as file:
            for each in labels:
                file.write(msgspec.json.encode(each) + b"\n")
                counts[each.label] += 1
                # Reservoir sampling: every row of a class is as likely to be on the sheet.
                if counts[each.label] <= audited:
                    samples[each.label].append(each)
                elif (position := generator.randrange(counts[each.label])) < audited:
                    samples[each.label][position] = each
        if not counts:
            raise IcodleError("No text got a label at this confidence. Try a lower --confidence.")
        sheet = [(each.id, each.text, each.label) for own in samples.values() for each in own]
        generator.shuffle(sheet)
        write_audit(new / SHEET_FILE, sheet)
    return counts
