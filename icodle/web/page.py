"""The journal page, and the requests that it makes. The browser holds all of the state."""

from pathlib import Path

import jinja2
from django.http import HttpRequest, HttpResponse
from msgspec.structs import replace

from icodle.forms import FORMS, display_name
from icodle.reports import highlight
from icodle.reports.wording import CAVEAT, describe
from icodle.web import examples, phrases
from icodle.web.entries import Entry, Placed
from icodle.web.messages import LIMITS, Refusal, read, reply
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


class Choice(Entry):
    at: int
    """A position in the chosen sentence."""


def journal(request: HttpRequest) -> HttpResponse:
    return _render("journal.html", site_of(request))


def wrong_token(request: HttpRequest) -> HttpResponse:
    return _render("wrong_token.html", site_of(request))


def asset(request: HttpRequest, name: str) -> HttpResponse:
    if name not in _ASSETS:
        raise Refusal(404, "There is no such file.")
    return HttpResponse(_ASSETS[name], content_type=f"{_TYPES[Path(name).suffix]}; charset=utf-8")


def marks(request: HttpRequest) -> HttpResponse:
    site, entry = site_of(request), read(request, Entry)
    analysis = entry.analyze(site)
    placed = entry.place(analysis)
    return reply(
        {
            "summary": phrases.summary(analysis, [mark for each in placed if (mark := each.mark)]),
            "risk": analysis.risk,
            "sentences": [_for_page(each) for each in placed],
        }
    )


def thought(request: HttpRequest) -> HttpResponse:
    """All about one sentence. The whole entry comes too, as risk may lie in the context."""
    site, choice = site_of(request), read(request, Choice)
    placed = choice.place(choice.analyze(site))
    chosen = next((each for each in placed if each.start <= choice.at < each.end), None)
    if not chosen or chosen.sentence.risk:
        raise Refusal(400, "There is no thought to examine there.")
    sentence, labels = chosen.sentence, chosen.mark.labels if chosen.mark else ()
    explained = sentence.flagged and labels and len(sentence.text) <= LIMITS.explained_characters
    words = site.model.explain(sentence.text) if explained else []
    return _render(
        "thought.html",
        site,
        sentence=replace(sentence, start=0, words=words),
        labels=labels,
        corrected=chosen.correction is not None,
        suggested=describe(sentence) if sentence.flagged else "",
        certainty=phrases.certainty(sentence, site.model.manifest.has_none),
        example=examples.similar(sentence.text, labels[0], choice.text) if labels else None,
    )


def check_response(request: HttpRequest) -> HttpResponse:
    state, message = phrases.feedback(read(request, Entry).analyze(site_of(request)))
    return reply({"state": state, "message": message})


def _for_page(placed: Placed) -> dict[str, object]:
    mark = placed.mark
    kind, name, labels = (mark.kind, mark.name, mark.labels) if mark else ("", "", ())
    return {
        "start": placed.start,
        "end": placed.end,
        "kind": kind,
        "name": name.replace("unsure", "Unsure", 1) if kind == "unsure" else name,
        "labels": labels,
        "unsure": kind == "unsure",
        "corrected": placed.correction is not None,
    }


def _render(template: str, site: Site, **values: object) -> HttpResponse:
    return HttpResponse(_TEMPLATES.get_template(template).render(site=site, **values))
