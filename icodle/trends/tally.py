"""What the model finds in each post: the second pass, which keeps a few bytes for each."""

from dataclasses import dataclass

import numpy as np

from icodle import progress
from icodle.forms import are_forms, display_name
from icodle.inference.analysis import Analysis
from icodle.inference.model import Model, with_texts
from icodle.trends.metadata import Metadata
from icodle.trends.words import Reservoirs

MAX_QUOTED = 1_000


@dataclass(frozen=True)
class Measure:
    key: str
    name: str
    is_label: bool = False


ANY_FORM, ANY_LABEL = Measure("any", "Any form"), Measure("any", "Any label")
UNSURE = Measure("unsure", "Unsure which")
SENTENCES = Measure("marked_sentences", "Marked sentences")


@dataclass(frozen=True, eq=False)
class Tally:
    """The arrays have a row for each post."""

    measures: list[Measure]
    shown: np.ndarray
    """(posts, measures): whether a post shows each. The column of SENTENCES is unused."""
    marked_sentences: np.ndarray
    read_sentences: np.ndarray
    read: np.ndarray
    empty: np.ndarray
    risk: np.ndarray
    samples: Reservoirs
    quoted: dict[int, tuple[str, Analysis]]

    @property
    def labels(self) -> list[int]:
        """The positions of the measures that are the model's labels."""
        return [position for position, measure in enumerate(self.measures) if measure.is_label]


def by_sentence(model: Model) -> bool:
    """Otherwise a post is judged whole, since every sentence would have some label."""
    return model.manifest.unit == "sentence" and model.manifest.has_none


def measures_of(model: Model) -> list[Measure]:
    several = len(model.labels) > 1
    return [
        *[ANY_FORM if are_forms(model.labels) else ANY_LABEL]
        * (model.manifest.has_none and several),
        *(Measure(label, display_name(label), is_label=True) for label in model.labels),
        *[UNSURE] * (model.manifest.thresholds.label > 0 and several),
        *[SENTENCES] * by_sentence(model),
    ]


def latest(metadata: Metadata, count: int) -> list[int]:
    """The last posts by date, and then by their order in the source; the oldest is first."""
    return np.argsort(metadata.day, kind="stable")[-count:].tolist()


def tally(model: Model, metadata: Metadata) -> Tally:
    measures, posts = measures_of(model), len(metadata.person)
    column = {m.key: position for position, m in enumerate(measures) if m.is_label}
    shown = np.zeros((posts, len(measures)), bool)
    marked, readable = np.zeros((2, posts), np.int32)
    read, empty, risk, flagged, unsure = np.zeros((5, posts), bool)
    samples, quoted = Reservoirs(metadata.groupings), {}
    to_quote = set(latest(metadata, MAX_QUOTED) if metadata.request.show_text else ())
    in_parts = by_sentence(model)

    analyses = with_texts(model, (("", text) for text in metadata.texts()), explain=False)
    for post, (text, analysis) in enumerate(progress.track(analyses, "Reading", posts)):
        if post in to_quote or (to_quote and analysis.risk):
            quoted[post] = text, analysis
        risk[post] = analysis.risk
        if not (analysis.sentences and analysis.readable):
            empty[post] = not analysis.sentences
            continue
        read[post] = True
        readable[post] = len([each for each in analysis.sentences if each.readable]) or 1
        if in_parts and (sentences := [each for each in analysis.sentences if each.flagged]):
            marked[post] = len(sentences)
            found = [(each.text, each.candidates if each.label else []) for each in sentences]
        elif analysis.flagged:
            found = [(text, [analysis.label] if analysis.label else [])]
        else:
            samples.add_unmarked(post, "" if analysis.risk else analysis.sentences[0].text)
            continue
        flagged[post] = True
        for words, labels in found:
            samples.add(post, words, labels)
            if not labels:
                unsure[post] = True
            for label in labels:
                shown[post, column[label]] = True

    for position, measure in enumerate(measures):
        if measure in (ANY_FORM, ANY_LABEL, UNSURE):
            shown[:, position] = unsure if measure == UNSURE else flagged
    return Tally(measures, shown, marked, readable, read, empty, risk, samples, quoted)
