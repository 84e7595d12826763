"""The output formats of `icodle analyze`. All but the page stream."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, tee
from operator import attrgetter, itemgetter
from typing import TextIO

import msgspec

from icodle.data.posts.post import Post
from icodle.data.spreadsheets import write_rows
from icodle.inference.analysis import Analysis
from icodle.inference.model import Model
from icodle.models.registry import family_of
from icodle.reports.wording import SUPPORT_NOTICE


def _analysed(
    model: Model,
    posts: Iterable[Post],
    explain: bool,
    name: Callable[[Post], str] = attrgetter("id"),
) -> Iterator[tuple[tuple[str, str, dict[str, str]], Analysis]]:
    """Each post's name, text and `about`. A batch of whole rows would be slow to hold."""
    ours, theirs = tee((name(post), post.text, post.about) for post in posts)
    analyses = model.analyze_many(map(itemgetter(0, 1), theirs), explain=explain)
    return zip(ours, analyses, strict=True)


def write_jsonl(model: Model, posts: Iterable[Post], out: TextIO, explain: bool) -> None:
    lines = (
        msgspec.structs.asdict(analysis) | about if about else analysis
        for (_, _, about), analysis in _analysed(model, posts, explain)
    )
    encoder = msgspec.json.Encoder()
    while batch := list(islice(lines, 1_000)):
        out.buffer.write(encoder.encode_lines(batch))


def write_csv(model: Model, posts: Iterable[Post], out: TextIO, explain: bool) -> None:
    """A row for each post."""
    analyses = _analysed(model, posts, explain)
    first = list(islice(analyses, 1))
    keys = [key for (_, _, about), _ in first for key in about]
    verdict = ["score", "flagged", "label", "risk", "readable"]
    last = ["notice", *["words"] * explain, *keys]
    write_rows(out, [["id", "text", *verdict, *model.labels, *last]])
    rows = (
        (
            *(each.id, text, each.score, each.flagged, each.label, each.risk, each.readable),
            *each.probabilities.values(),
            SUPPORT_NOTICE if each.risk else "",
            *([_words(each)] if explain else []),
            *map(about.get, keys),
        )
        for (_, text, about), each in chain(first, analyses)
    )
    write_rows(out, rows)


def _words(analysis: Analysis) -> str:
    return " ".join(word.text for each in analysis.sentences for word in each.words or ())


def write_text(model: Model, posts: Iterable[Post], out: TextIO, explain: bool) -> None:
    from icodle.reports.terminal import show

    family = family_of(model.manifest.kind)
    analyses = _analysed(model, posts, explain, lambda p: p.heading if p.about else p.id)
    show(
        ((text, analysis) for (_, text, _), analysis in analyses),
        out,
        has_none=model.manifest.has_none,
        marks_risk=model.marks_risk,
        research=family.for_research,
        by_post=family.weighs_posts,
    )


def write_html(
    model: Model, posts: Iterable[Post], out: TextIO, explain: bool, caveat: str = ""
) -> None:
    from icodle.reports.highlight import document

    analyses = _analysed(model, posts, explain, attrgetter("heading"))
    texts = ((text, analysis) for (_, text, _), analysis in analyses)
    # Half a page would look like a whole one, so none is written until every text has been read.
    out.writelines(list(document(texts, model.labels, caveat)))


WRITERS: dict[str, Callable[[Model, Iterable[Post], TextIO, bool], None]] = {
    "text": write_text,
    "jsonl": write_jsonl,
    "csv": write_csv,
    "html": write_html,
}
