"""The journal page, and the requests that it makes. The browser holds all of the state."""

import io
from pathlib import Path

import jinja2
import msgspec
from django.http import HttpRequest, HttpResponse
from msgspec.structs import replace

from icodle.data.spreadsheets import write_rows
from icodle.forms import FORMS, display_name
from icodle.reports import highlight
from icodle.reports.marks import Mark
from icodle.reports.wording import CAVEAT, describe
from icodle.web import examples, phrases
from icodle.web.entries import Entry
from icodle.web.messages import Refusal, read, reply
from icodle.web.site import Site, site_of

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_ASSETS = {
    file.name: file.read_text(encoding="utf-8")
    for file in Path(__file__).with_name("static").iterdir()
} | {"highlight.css": str(highlight.STYLE)}
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("icodle.web"), autoescape=True, undefined=jinja2.StrictUndefined
)
_TEMPLATES.globals |= {
    "FORMS": FORMS,
    "CAVEAT": CAVEAT,
    "highlight": highlight,
    "display_name": display_name,
}
_LOG_HEADER = (
    *("Upsetting event", "Automatic thought", "Distortions", "Rational response"),
    *("Belief before (%)", "Belief after (%)"),
)


class Choice(Entry):
    sentence: int
    """Its position in the entry."""


class MoodLog(msgspec.Struct, forbid_unknown_fields=True):
    rows: list[tuple[str, str, str, str, str, str]]


def journal(request: HttpRequest) -> HttpResponse:
    return _render("journal.html", site_of(request))


def asset(request: HttpRequest, name: str) -> HttpResponse:
    if name not in _ASSETS:
        raise Refusal(404, "There is no such file.")
    return HttpResponse(_ASSETS[name], content_type=f"{_TYPES[Path(name).suffix]}; charset=utf-8")


def marks(request: HttpRequest) -> HttpResponse:
    site, entry = site_of(request), read(request, Entry)
    analysis = entry.analyze(site)
    by_sentence = [entry.mark(sentence) for sentence in analysis.sentences]
    found = [mark for mark in by_sentence if mark]
    shown = (label for mark in found for label in mark.labels)
    return reply(
        {
            "html": str(highlight.highlight(entry.text, found)),
            "legend": str(highlight.legend(shown, site.model.labels)),
            "summary": phrases.summary(analysis, found),
            "risk": analysis.risk,
            "sentences": [
                {"text": sentence.text} | (_for_log(mark) if mark else {})
                for sentence, mark in zip(analysis.sentences, by_sentence, strict=True)
            ],
        }
    )


def thought(request: HttpRequest) -> HttpResponse:
    """All about one sentence. The whole entry comes too, as risk may lie in the context."""
    site, choice = site_of(request), read(request, Choice)
    sentences = choice.analyze(site).sentences
    if choice.sentence not in range(len(sentences)) or sentences[choice.sentence].risk:
        raise Refusal(400, "There is no thought to examine there.")
    sentence = sentences[choice.sentence]
    mark = choice.mark(sentence)
    labels = mark.labels if mark else ()
    words = site.model.explain(sentence.text) if sentence.flagged and labels else []
    return _render(
        "thought.html",
        site,
        sentence=replace(sentence, start=0, words=words),
        labels=labels,
        corrected=sentence.text in choice.corrections,
        suggested=describe(sentence) if sentence.flagged else "",
        certainty=phrases.certainty(sentence, site.model.manifest.has_none),
        example=examples.similar(sentence.text, labels[0], choice.text) if labels else None,
    )


def check_response(request: HttpRequest) -> HttpResponse:
    state, message = phrases.feedback(read(request, Entry).analyze(site_of(request)))
    return reply({"state": state, "message": message})


def mood_log(request: HttpRequest) -> HttpResponse:
    table = io.StringIO()
    write_rows(table, [_LOG_HEADER, *read(request, MoodLog).rows])
    # Excel takes a CSV file for UTF-8 only if it starts with a byte order mark.
    return HttpResponse(table.getvalue().encode("utf-8-sig"), "text/csv; charset=utf-8")


def _for_log(mark: Mark) -> dict[str, str]:
    tags = " ".join(highlight.tag(label, mark.sentence.probabilities) for label in mark.labels)
    return {"kind": mark.kind, "tags": tags}


def _render(template: str, site: Site, **values: object) -> HttpResponse:
    return HttpResponse(_TEMPLATES.get_template(template).render(site=site, **values))
