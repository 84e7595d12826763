"""The output formats of `icodle analyze`. All but the page stream."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TextIO

import msgspec

from icodle.data.documents import Document
from icodle.data.spreadsheets import write_rows
from icodle.inference.analysis import Analysis
from icodle.inference.model import Model, with_texts
from icodle.models.registry import family_of
from icodle.reports.wording import SUPPORT_NOTICE


def write_jsonl(model: Model, documents: Iterable[Document], out: TextIO, explain: bool) -> None:
    analyses, encoder = model.analyze_many(documents, explain=explain), msgspec.json.Encoder()
    while batch := list(islice(analyses, 1_000)):
        out.buffer.write(encoder.encode_lines(batch))


def write_csv(model: Model, documents: Iterable[Document], out: TextIO, explain: bool) -> None:
    """A row for each document."""
    verdict = ["score", "flagged", "label", "risk", "readable"]
    write_rows(out, [["id", "text", *verdict, *model.labels, "notice", *["words"] * explain]])
    rows = (
        (
            *(each.id, text, each.score, each.flagged, each.label, each.risk, each.readable),
            *each.probabilities.values(),
            SUPPORT_NOTICE if each.risk else "",
            *([_words(each)] if explain else []),
        )
        for text, each in with_texts(model, documents, explain)
    )
    write_rows(out, rows)


def _words(analysis: Analysis) -> str:
    return " ".join(word.text for each in analysis.sentences for word in each.words or ())


def write_text(model: Model, documents: Iterable[Document], out: TextIO, explain: bool) -> None:
    from icodle.reports.terminal import show

    family = family_of(model.manifest.kind)
    show(
        with_texts(model, documents, explain),
        out,
        has_none=model.manifest.has_none,
        marks_risk=model.marks_risk,
        research=family.for_research,
        by_post=family.weighs_posts,
    )


def write_html(
    model: Model, documents: Iterable[Document], out: TextIO, explain: bool, caveat: str = ""
) -> None:
    from icodle.reports.highlight import document

    # Half a page would look like a whole one, so none is written until every text has been read.
    out.writelines(list(document(with_texts(model, documents, explain), model.labels, caveat)))


WRITERS: dict[str, Callable[[Model, Iterable[Document], TextIO, bool], None]] = {
    "text": write_text,
    "jsonl": write_jsonl,
    "csv": write_csv,
    "html": write_html,
}
