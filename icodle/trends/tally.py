"""What the model finds in each post: the second pass, which keeps a few bytes for each."""

from dataclasses import dataclass

import numpy as np

from icodle import progress
from icodle.forms import FORMS, display_name
from icodle.inference.analysis import Analysis, Verdict
from icodle.inference.formats import with_texts
from icodle.inference.model import Model
from icodle.trends.groups import NO_GROUP
from icodle.trends.roster import Roster
from icodle.trends.words import Samples

ANY, UNSURE = "any", "unsure"
MOST_QUOTED = 1_000


@dataclass(frozen=True)
class Measure:
    key: str
    name: str
    is_label: bool = False
    of_sentences: bool = False


@dataclass(frozen=True, eq=False)
class Tally:
    """The arrays have a row for each post."""

    measures: list[Measure]
    shown: np.ndarray
    """(posts, measures): whether a post shows each. A measure of sentences is all False."""
    sentences: np.ndarray
    """(posts, 2): how many were marked, and how many were read."""
    read: np.ndarray
    empty: np.ndarray
    risk: np.ndarray
    samples: Samples
    quoted: dict[int, tuple[str, Analysis]]

    @property
    def labels(self) -> list[int]:
        """The positions of the measures that are the model's labels."""
        return [position for position, measure in enumerate(self.measures) if measure.is_label]


def are_forms(model: Model) -> bool:
    return FORMS.keys() >= set(model.labels)


def by_sentence(model: Model) -> bool:
    """Otherwise a post is judged whole, since every sentence would have some label."""
    return model.manifest.unit == "sentence" and model.manifest.has_none


def measures_of(model: Model) -> list[Measure]:
    noun = "form" if are_forms(model) else "label"
    several = len(model.labels) > 1
    return [
        *[Measure(ANY, f"Any {noun}")] * (model.manifest.has_none and several),
        *(Measure(label, display_name(label), is_label=True) for label in model.labels),
        *[Measure(UNSURE, "Unsure which")] * (model.manifest.thresholds.label > 0 and several),
        *[Measure("marked_sentences", "Marked sentences", of_sentences=True)] * by_sentence(model),
    ]


def latest(roster: Roster, count: int) -> list[int]:
    """The last posts by date, and then by their order in the source; the oldest is first."""
    return np.argsort(roster.day, kind="stable")[-count:].tolist()


def tally(model: Model, roster: Roster) -> Tally:
    measures, posts = measures_of(model), len(roster.person)
    column = {m.key: position for position, m in enumerate(measures) if m.is_label}
    extra = {m.key: position for position, m in enumerate(measures) if not m.is_label}
    shown = np.zeros((posts, len(measures)), bool)
    sentences = np.zeros((posts, 2), np.int32)
    read, empty, risk, flagged, unsure = np.zeros((5, posts), bool)
    samples, quoted = Samples(), {}
    to_quote = set(latest(roster, MOST_QUOTED) if roster.request.show_text else ())
    sentence_by_sentence = by_sentence(model)

    analyses = with_texts(model, (("", text) for text in roster.texts()), explain=False)
    for post, (text, analysis) in enumerate(progress.track(analyses, "Reading", posts)):
        if post in to_quote:
            quoted[post] = text, analysis
        risk[post] = analysis.risk
        if not (analysis.sentences and analysis.readable):
            empty[post] = not analysis.sentences
            continue
        read[post] = True
        marked = [sentence for sentence in analysis.sentences if sentence.flagged]
        sentences[post] = len(marked), sum([each.readable for each in analysis.sentences])
        found: list[tuple[Verdict, str]] = [(analysis, text)] * analysis.flagged
        if marked and sentence_by_sentence:
            found = [(sentence, sentence.text) for sentence in marked]
        for verdict, words in found:
            flagged[post] = True
            unsure[post] |= verdict.label is None
            for label in _labels(verdict, sentence_by_sentence):
                shown[post, column[label]] = True
                samples.add(("", label), post, words)
            for grouping in roster.groupings:
                if (group := grouping.of_post[post]) != NO_GROUP:
                    samples.add((grouping.title, grouping.names[group]), post, words)
        if not found and not analysis.risk:
            samples.add(("", None), post, analysis.sentences[0].text)

    for key, values in ((ANY, flagged), (UNSURE, unsure)):
        if key in extra:
            shown[:, extra[key]] = values
    return Tally(measures, shown, sentences, read, empty, risk, samples, quoted)


def _labels(verdict: Verdict, several: bool) -> list[str]:
    if verdict.label is None:
        return []
    return verdict.candidates if several else [verdict.label]
